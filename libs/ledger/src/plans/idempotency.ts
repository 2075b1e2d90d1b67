import { Injectable } from '@nestjs/common';
import { evolve, type PlanEvent, type PlanState, quote, type Refusal } from '#plan';
import { type Call, hashOf, HistoryCorruptError, type KeyUse, streamOfPlan } from '#streams';
import type { ChangeResult, ChangeTool } from '#tools';
import { changeResult } from './change-result.js';
import { planIdOf } from './identity.js';
import type { Address } from './plan-locator.js';
import { PlanRepository, type PlanSnapshot } from './plan-repository.js';

export interface ToolCall extends Call {
  readonly tool: ChangeTool;
}

/** The digest leaves the address out: a resend may well name the plan that the first call only implied. */
export function callOf(tool: ChangeTool, input: Address & { readonly idempotencyKey?: string }): ToolCall {
  const key = input.idempotencyKey;
  if (key === undefined) return { tool };
  const unaddressed = { ...input, planId: undefined, conversationId: undefined, idempotencyKey: undefined };
  return { tool, key, digest: hashOf({ tool, arguments: unaddressed }) };
}

export function findKeyUse({ key }: Call, snapshots: readonly PlanSnapshot[]): KeyUse | undefined {
  return key === undefined ? undefined : snapshots.find(({ keys }) => keys.has(key))?.keys.get(key);
}

/** Answers a call whose idempotency key has been used before. */
@Injectable()
export class Idempotency {
  constructor(private readonly plans: PlanRepository) {}

  /** The closed plans in which a call that names no plan may have landed the first time. */
  async plansBefore(plan: PlanState | undefined, alsoPlanId?: string): Promise<PlanSnapshot[]> {
    const previousId = plan && plan.ordinal > 1 ? planIdOf(plan.conversationId, plan.ordinal - 1) : undefined;
    const streams = [previousId, alsoPlanId].flatMap((planId) => (planId ? [streamOfPlan(planId)] : []));
    return Promise.all(
      streams.map(async (stream) => {
        const snapshot = await this.plans.recall(stream);
        return snapshot.state?.status === 'active' ? this.plans.read(stream) : snapshot;
      }),
    );
  }

  /** The first result is not stored: folding the stream up to that call gives it again. */
  async replay(call: ToolCall, use: KeyUse): Promise<ChangeResult | Refusal> {
    if (use.digest !== call.digest) return keyConflict(call);
    let before: PlanState | undefined;
    let plan: PlanState | undefined;
    let events: PlanEvent[] = [];
    for await (const { event } of this.plans.history(use.stream)) {
      plan = evolve(plan, event, event);
      events.push(event);
      if (event.sequence === use.sequence)
        return { ...changeResult(call.tool, before, { events, plan }), replayed: true };
      if (event.call) [before, events] = [plan, []];
    }
    throw new HistoryCorruptError(use.stream, use.sequence, 'misplaced');
  }
}

function keyConflict({ key = '' }: Call): Refusal {
  return {
    code: 'IDEMPOTENCY_CONFLICT',
    message: `The idempotencyKey ${quote(key)} was already used for a different call. Resend that call unchanged, or give this one a new key.`,
    path: 'idempotencyKey',
  };
}
