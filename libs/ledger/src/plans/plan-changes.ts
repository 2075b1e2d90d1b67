import { Inject, Injectable } from '@nestjs/common';
import {
  checkChangeable,
  type Decision,
  type DecisionContext,
  isRefusal,
  type PlanEvent,
  type PlanState,
  type Refusal,
} from '#plan';
import { type KeyUse, type Mode, streamOfPlan, type Verdict, type World } from '#streams';
import type { ChangeResult, ChangeTool } from '#tools';
import { actorOf, type Caller, reaches } from '../caller.js';
import { WORLD } from '../tokens.js';
import { type Vet, vettingAwaitedPlans } from './awaited-plans.js';
import { changeResult } from './change-result.js';
import { callOf, findKeyUse, Idempotency, type ToolCall } from './idempotency.js';
import { type Address, checkAddress, checkReach, noActivePlan, PlanLocator } from './plan-locator.js';
import { PlanRepository, type PlanSnapshot } from './plan-repository.js';

export interface ChangeRequest {
  readonly tool: ChangeTool;
  readonly input: Address & { readonly idempotencyKey?: string; readonly expectedRevision?: number };
  readonly caller: Caller;
  readonly mode: Mode;
  readonly decide: (plan: PlanState, context: DecisionContext) => Decision;
}

type Outcome = ChangeResult | Refusal;

/** Takes a call to its plan, has the rules decide, and appends what they accept. */
@Injectable()
export class PlanChanges {
  constructor(
    private readonly plans: PlanRepository,
    private readonly locator: PlanLocator,
    private readonly idempotency: Idempotency,
    @Inject(WORLD) private readonly world: World,
  ) {}

  async apply(request: ChangeRequest): Promise<Outcome> {
    const { tool, input, caller, mode } = request;
    const destination = this.locator.destinationOf(input, caller);
    if (!destination) return this.locator.conversationRequired(caller);

    const call = callOf(tool, input);
    const outcome =
      'planId' in destination
        ? ((await this.applyTo(destination.planId, call, request, false)) ??
          (await this.locator.notFound(destination.planId, input, caller)))
        : await this.applyIn(destination.conversationId, call, request);

    if (mode === 'commit' && !isRefusal(outcome)) {
      if (tool === 'close_plan') caller.affinity?.closed(outcome.planId);
      else if (outcome.changed.length > 0 && !outcome.replayed) caller.affinity?.changed(outcome.planId);
    }
    return outcome;
  }

  /** Tries the plan last seen in the conversation, which is nearly always right and takes no read. */
  private async applyIn(conversationId: string, call: ToolCall, request: ChangeRequest): Promise<Outcome> {
    let planId = this.locator.lastSeenIn(conversationId);
    for (;;) {
      const outcome = planId === undefined ? undefined : await this.applyTo(planId, call, request, true);
      if (outcome) return outcome;

      const latest = await this.locator.latestIn(conversationId);
      const outOfReach = checkReach(request.caller, conversationId, latest?.state);
      if (outOfReach) return outOfReach;
      if (latest?.state.status === 'active') {
        planId = latest.state.id;
        continue;
      }
      const earlier = await this.plansBefore(latest?.state, call, request);
      const use = findKeyUse(call, latest ? [latest, ...earlier] : earlier);
      return use ? this.idempotency.replay(call, use) : noActivePlan(latest?.state);
    }
  }

  /** Gives nothing if there is no such plan, or if it had to be active and is not. */
  private async applyTo(
    planId: string,
    call: ToolCall,
    request: ChangeRequest,
    onlyIfActive: boolean,
  ): Promise<Outcome | undefined> {
    const stream = streamOfPlan(planId);
    const earlier =
      call.key === undefined ? [] : await this.plansBefore((await this.plans.recall(stream)).state, call, request);
    const attempt = (vet: Vet): Promise<Outcome | KeyUse | undefined> =>
      this.plans.transact<Outcome | KeyUse | undefined>(
        stream,
        (snapshot, at) => {
          const plan = snapshot.state;
          if (!reaches(request.caller, plan) || (onlyIfActive && plan.status !== 'active'))
            return { answer: undefined };
          const settled = checkAddress(plan, request.input) ?? findKeyUse(call, [snapshot, ...earlier]);
          return settled ? { answer: settled } : this.decide(plan, at, call, request, vet);
        },
        request.mode,
      );
    const answer = await vettingAwaitedPlans(this.plans, request.caller, attempt);
    return answer && 'digest' in answer ? this.idempotency.replay(call, answer) : answer;
  }

  private decide(
    plan: PlanState,
    at: string,
    call: ToolCall,
    request: ChangeRequest,
    vet: Vet,
  ): Verdict<Outcome, PlanEvent> {
    const decision =
      checkChangeable(plan, request.input.expectedRevision) ??
      vet(request.decide(plan, { at, newId: this.world.newId }));
    if (isRefusal(decision)) return { answer: { ...decision, revision: plan.revision } };
    const append = { events: decision.events, revision: decision.plan.revision, actor: actorOf(request.caller), call };
    return { answer: changeResult(call.tool, plan, decision), append };
  }

  private async plansBefore(
    plan: PlanState | undefined,
    call: ToolCall,
    { input, caller }: ChangeRequest,
  ): Promise<PlanSnapshot[]> {
    if (call.key === undefined || input.planId !== undefined) return [];
    return this.idempotency.plansBefore(plan, input.conversationId ? undefined : caller.affinity?.closedPlanId);
  }
}
