import { isAttempt, linksOf } from './items.js';
import type { Item, ItemState, PlanState } from './model.js';
import { viewItem } from './view.js';

export interface LineageStep extends Item {
  readonly added: ItemState['added'];
}

/** The chain of attempts around one item, each list by the revision that added them. Removed items count. */
export interface Lineage {
  readonly item: LineageStep;
  /** The partial and unsuccessful items that it follows, directly or through others. */
  readonly attempts: readonly LineageStep[];
  /** The items that follow it, directly or through others. */
  readonly followUps: readonly LineageStep[];
}

export function lineageOf(plan: PlanState, item: ItemState): Lineage {
  const all = [...plan.items];
  for (let removed = plan.removed; removed; removed = removed.earlier) all.push(removed.item);
  all.sort((a, b) => a.added.revision - b.added.revision);

  const earlier = new Map(all.map((other) => [other.id, linksOf(other)]));
  const later = new Map(all.map(({ id }): [string, string[]] => [id, []]));
  for (const [id, links] of earlier) for (const link of links) later.get(link)?.push(id);

  const reachedBy = (edges: ReadonlyMap<string, readonly string[]>): ItemState[] => {
    const reached = new Set(edges.get(item.id));
    for (const id of reached) for (const next of edges.get(id) ?? []) reached.add(next);
    return all.filter(({ id }) => id !== item.id && reached.has(id));
  };
  const stepOf = (step: ItemState): LineageStep => ({ ...(viewItem(plan, step.id) as Item), added: { ...step.added } });
  return {
    item: stepOf(item),
    attempts: reachedBy(earlier).filter(isAttempt).map(stepOf),
    followUps: reachedBy(later).map(stepOf),
  };
}
