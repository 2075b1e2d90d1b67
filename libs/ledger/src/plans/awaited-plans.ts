import { awaitedResources, type Decision, isRefusal, OWN_KINDS, type Refusal, UUID } from '#plan';
import { streamOfPlan } from '#streams';
import { type Caller, reaches } from '../caller.js';
import { planNotFound } from './plan-locator.js';
import type { PlanRepository } from './plan-repository.js';

export type Vet = (decision: Decision) => Decision;

/**
 * A plan's closing tells its summary to whoever waits on it, so a pinned caller may wait only on plans within reach.
 * A decision cannot read other plans: `vet` refuses those not yet looked up, and `attempt` runs again once they are.
 */
export async function vettingAwaitedPlans<Outcome>(
  plans: PlanRepository,
  caller: Caller,
  attempt: (vet: Vet) => Promise<Outcome>,
): Promise<Outcome | Refusal> {
  if (caller.scope === undefined) return attempt((decision) => decision);
  const reached = new Set<string>();
  for (;;) {
    let unknown: string[] = [];
    const outcome = await attempt((decision) => {
      unknown = awaitedPlanIds(decision).filter((planId) => !reached.has(planId));
      return unknown[0] === undefined ? decision : outOfReach(unknown[0]);
    });
    if (unknown.length === 0) return outcome;
    for (const planId of unknown) {
      if (!reaches(caller, (await plans.recall(streamOfPlan(planId))).state)) return outOfReach(planId);
      reached.add(planId);
    }
  }
}

const outOfReach = (planId: string): Refusal => planNotFound(planId, 'evidence.externalId');

function awaitedPlanIds(decision: Decision): string[] {
  return (isRefusal(decision) ? [] : decision.events)
    .flatMap((event) => (event.type === 'ItemWaiting' ? awaitedResources(event.data) : []))
    .flatMap(({ externalKind, externalId }) =>
      externalKind === OWN_KINDS.plan && UUID.test(externalId) ? externalId : [],
    );
}
