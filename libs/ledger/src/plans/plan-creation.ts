import { Inject, Injectable } from '@nestjs/common';
import { StoreUnavailableError } from '#event-store';
import {
  checkChangeable,
  createPlan,
  findVisibleItem,
  isRefusal,
  makeWay,
  type PlanCreated,
  type PlanParent,
  type PlanState,
  type Refusal,
} from '#plan';
import { type Mode, streamOfPlan, type World } from '#streams';
import type { ChangeResult, ToolArguments } from '#tools';
import { actorOf, type Caller, reaches } from '../caller.js';
import { WORLD } from '../tokens.js';
import { type Vet, vettingAwaitedPlans } from './awaited-plans.js';
import { changeResult } from './change-result.js';
import { callOf, findKeyUse, Idempotency } from './idempotency.js';
import { keyedConversationId, planIdOf } from './identity.js';
import { PlanLocator, planNotFound } from './plan-locator.js';
import { PlanRepository } from './plan-repository.js';

type Input = ToolArguments<'create_plan'>;
type Outcome = ChangeResult | Refusal;

const OTHER_CONVERSATION: Refusal = {
  code: 'FORBIDDEN',
  message:
    'You are kept to one conversation, and cannot start a plan in another. Leave conversationId out; for a second plan beside your own, give it a parent.',
  path: 'conversationId',
};

/** Starts a conversation's next plan. No transaction spans two streams, so each step may find that it lost a race. */
@Injectable()
export class PlanCreation {
  constructor(
    private readonly plans: PlanRepository,
    private readonly locator: PlanLocator,
    private readonly idempotency: Idempotency,
    @Inject(WORLD) private readonly world: World,
  ) {}

  async create(input: Input, caller: Caller, mode: Mode): Promise<Outcome> {
    if (caller.scope !== undefined && (input.conversationId ?? caller.scope) !== caller.scope)
      return OTHER_CONVERSATION;
    const named = await this.namedConversation(input, caller);
    const conversationId = named ?? this.newConversation(input, caller);
    let outcome: Outcome | undefined;
    while (!outcome) outcome = await this.createIn(conversationId, input, caller, mode);
    if (isRefusal(outcome)) return outcome;

    if (mode === 'commit' && !outcome.replayed) {
      this.locator.remember(conversationId, outcome.planId);
      if (!input.parent) caller.affinity?.created(outcome.planId);
    }
    if (named) return outcome;
    const message = `This plan is in a new conversation of its own. Pass "planId": "${outcome.planId}" in every call on it from now on.`;
    return { ...outcome, warnings: [...outcome.warnings, { code: 'NEW_CONVERSATION', message }] };
  }

  private async namedConversation(input: Input, caller: Caller): Promise<string | undefined> {
    if (input.parent) return input.conversationId;
    if (caller.scope !== undefined) return caller.scope;
    const destination = this.locator.destinationOf(input, caller);
    if (!destination || 'conversationId' in destination) return destination?.conversationId;
    return (await this.plans.recall(streamOfPlan(destination.planId))).state?.conversationId;
  }

  private newConversation({ idempotencyKey, parent }: Input, caller: Caller): string {
    return idempotencyKey === undefined
      ? this.world.newId()
      : keyedConversationId(actorOf(caller), caller.scope, parent?.planId, idempotencyKey);
  }

  /** Gives nothing if another writer got in between. */
  private async createIn(
    conversationId: string,
    input: Input,
    caller: Caller,
    mode: Mode,
  ): Promise<Outcome | undefined> {
    const latest = await this.locator.latestIn(conversationId);
    const call = callOf('create_plan', input);
    const use =
      latest &&
      call.key !== undefined &&
      findKeyUse(call, [latest, ...(await this.idempotency.plansBefore(latest.state))]);
    if (use) return this.idempotency.replay(call, use);

    const parent = input.parent && (await this.findParent(input.parent, caller));
    if (parent && isRefusal(parent)) return parent;

    const ordinal = (latest?.state.ordinal ?? 0) + 1;
    const data: PlanCreated['data'] = {
      planId: planIdOf(conversationId, ordinal),
      conversationId,
      ancestorConversationIds: parent ? [...parent.ancestorConversationIds, parent.conversationId] : [],
      ordinal,
      title: input.title,
      parent: input.parent,
      closedPlanId: latest?.state.status === 'active' ? latest.state.id : undefined,
    };
    if (data.closedPlanId) {
      // Only a valid call may close the plan before it.
      const trial = await this.start(data, input, caller, 'trial');
      if (!trial || isRefusal(trial)) return trial;
      const way = await this.closeFinished(data.closedPlanId, caller, mode);
      if (way !== true) return way;
      return this.start(data, input, caller, mode).catch(asPartlyWritten);
    }
    return this.start(data, input, caller, mode);
  }

  private async findParent({ planId, itemId }: PlanParent, caller: Caller): Promise<PlanState | Refusal> {
    const { state: plan } = await this.plans.read(streamOfPlan(planId));
    if (!reaches(caller, plan)) return planNotFound(planId, 'parent.planId');
    const item = checkChangeable(plan) ?? findVisibleItem(plan, itemId, 'parent.itemId');
    return isRefusal(item) ? item : plan;
  }

  private closeFinished(planId: string, caller: Caller, mode: Mode): Promise<true | Refusal | undefined> {
    return this.plans.transact<true | Refusal | undefined>(
      streamOfPlan(planId),
      ({ state: plan }, at) => {
        if (plan?.status !== 'active') return { answer: undefined };
        const decision = makeWay(plan, { at, newId: this.world.newId });
        if (isRefusal(decision)) return { answer: { ...decision, revision: plan.revision } };
        const { events, plan: closed } = decision;
        return {
          answer: true,
          append: { events, revision: closed.revision, actor: actorOf(caller), call: { tool: 'create_plan' } },
        };
      },
      mode,
    );
  }

  private start(data: PlanCreated['data'], input: Input, caller: Caller, mode: Mode): Promise<Outcome | undefined> {
    const attempt = (vet: Vet): Promise<Outcome | undefined> =>
      this.plans.transact<Outcome | undefined>(
        streamOfPlan(data.planId),
        ({ state }, at) => {
          if (state) return { answer: undefined };
          const decision = vet(createPlan(data, input.items ?? [], { at, newId: this.world.newId }));
          if (isRefusal(decision)) return { answer: decision };
          const append = {
            events: decision.events,
            revision: 1,
            actor: actorOf(caller),
            call: callOf('create_plan', input),
          };
          return { answer: changeResult('create_plan', undefined, decision), append };
        },
        mode,
      );
    return vettingAwaitedPlans(this.plans, caller, attempt);
  }
}

/** The plan before has been closed by now, so the caller must not hear that nothing was written. */
function asPartlyWritten(error: unknown): never {
  throw error instanceof StoreUnavailableError
    ? new StoreUnavailableError(error.message, true, { cause: error })
    : error;
}
