import type { Accepted } from './draft.js';
import type { Item, PlanState } from './model.js';
import type { Warning } from './refusal.js';
import { viewItem, viewNextItem } from './view.js';
import { warningsOfChange } from './warnings.js';

/** What a caller is told of an accepted call. Its size does not grow with the plan. */
export interface Change {
  readonly planId: string;
  readonly revision: number;
  /** The items that the call added, changed or removed; not those that only shifted. */
  readonly changed: readonly Item[];
  readonly nextItem: Item | null;
  readonly warnings: readonly Warning[];
}

export function describeChange(before: PlanState | undefined, { events, plan }: Accepted): Change {
  const itemIds = new Set(events.map(({ itemId }) => itemId).filter((itemId) => itemId !== undefined));
  return {
    planId: plan.id,
    revision: plan.revision,
    changed: [...itemIds].map((itemId) => viewItem(plan, itemId)).filter((item) => item !== undefined),
    nextItem: viewNextItem(plan),
    warnings: warningsOfChange(before, events, plan),
  };
}
