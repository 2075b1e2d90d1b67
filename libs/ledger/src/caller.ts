import { realpathSync } from 'node:fs';
import { hostname } from 'node:os';
import type { PlanState } from '#plan';

/** Who makes a call, and what their connection knows. */
export interface Caller {
  /** The name that events record. */
  readonly actor?: string;
  /** The conversation of calls that name none: a UUID, or any name. */
  readonly conversation?: string;
  /** Keeps the caller to one conversation, by its UUID, and to the descendants of that conversation's plans. */
  readonly scope?: string;
  /** @internal */
  readonly affinity?: PlanAffinity;
  readonly signal?: AbortSignal;
}

const ACTOR_CHARACTERS = 200;

export const actorOf = ({ actor = 'orchestrator' }: Caller): string => actor.slice(0, ACTOR_CHARACTERS).toWellFormed();

/** A plan out of the caller's reach is treated as one that does not exist. */
export function reaches({ scope }: Caller, plan: PlanState | undefined): plan is PlanState {
  return (
    plan !== undefined &&
    (scope === undefined || scope === plan.conversationId || plan.ancestorConversationIds.includes(scope))
  );
}

/**
 * Two terminals in one directory share a conversation. So each stays with the plan that it last created, or else
 * first changed, until it closes that plan itself, and never writes into the other's next plan.
 */
export class PlanAffinity {
  planId?: string;
  /** Kept so that a resent `close_plan` finds its key, wherever that plan was. */
  closedPlanId?: string;

  created(planId: string): void {
    this.planId = planId;
  }

  changed(planId: string): void {
    this.planId ??= planId;
  }

  closed(planId: string): void {
    if (this.planId !== planId) return;
    this.planId = undefined;
    this.closedPlanId = planId;
  }
}

/** The working directory's conversation, in which a restarted agent finds its plan. */
export function directoryConversation(storeUrl: string): { conversation: string; affinity: PlanAffinity } {
  // Machines that share a database server may well have the same paths.
  const machine = storeUrl.startsWith('sqlite:') ? '' : hostname();
  return { conversation: `directory://${machine}${realpathSync(process.cwd())}`, affinity: new PlanAffinity() };
}
