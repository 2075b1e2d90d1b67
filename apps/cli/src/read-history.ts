import type { Caller, Ledger } from '#ledger';
import { LIMITS } from '#plan';
import type { RecordedPlanEvent } from '#tools';
import type { Refused } from './views/refusal.js';

export interface History {
  readonly ok: true;
  readonly events: readonly RecordedPlanEvent[];
}

/** Every event of one plan, however many pages that takes. */
export async function readHistory(ledger: Ledger, caller: Caller, planId?: string): Promise<History | Refused> {
  const events: RecordedPlanEvent[] = [];
  let afterSequence: number | undefined;
  do {
    // Later pages name the plan, since the conversation may move on to another in between.
    const [first] = events;
    const pinnedId = first?.type === 'PlanCreated' ? first.data.planId : planId;
    const input = { planId: pinnedId, afterSequence, limit: LIMITS.historyPage };
    const page = await ledger.call('get_plan_history', input, caller);
    if (!page.ok) return page;
    events.push(...page.events);
    afterSequence = page.nextAfterSequence;
  } while (afterSequence !== undefined);
  return { ok: true, events };
}
