import type { ItemFields, ItemState, PlanState } from './model.js';

type HasStatus = Pick<ItemState, 'status'>;

export const isActive = ({ status }: HasStatus): boolean => status === 'in_progress' || status === 'waiting';

export const isOpen = (item: HasStatus): boolean => item.status === 'pending' || isActive(item);

export const hasBegun = (item: HasStatus): boolean =>
  isActive(item) || item.status === 'completed' || item.status === 'blocked';

export const isAttempt = ({ status, outcome }: Pick<ItemState, 'status' | 'outcome'>): boolean =>
  status === 'completed' && outcome !== undefined && outcome.status !== 'successful';

export function linksOf({ parentItemId, dependsOnItemIds = [] }: ItemFields): readonly string[] {
  return parentItemId === undefined ? dependsOnItemIds : [parentItemId, ...dependsOnItemIds];
}

export function unresolvedAttempts<Row extends ItemFields & Pick<ItemState, 'id' | 'status'>>(
  items: readonly Row[],
): Row[] {
  const attempts = items.filter(isAttempt);
  if (attempts.length === 0) return attempts;
  const linked = new Set(items.flatMap(linksOf));
  return attempts.filter(({ id }) => !linked.has(id));
}

export const idsOf = (items: readonly { id: string }[]): string[] => items.map(({ id }) => id);

/** Counts from 1; 0 for an item that is not in the list. */
export const positionOf = (items: readonly ItemState[], itemId: string): number =>
  items.findIndex(({ id }) => id === itemId) + 1;

/** Any item that the plan ever had, visible or removed. */
export function findItem(plan: PlanState, itemId: string): ItemState | undefined {
  const visible = plan.items.find(({ id }) => id === itemId);
  if (visible) return visible;
  let removed = plan.removed;
  while (removed && removed.item.id !== itemId) removed = removed.earlier;
  return removed?.item;
}

export function moved(items: readonly ItemState[], item: ItemState, position: number): ItemState[] {
  return items.filter((other) => other !== item).toSpliced(position - 1, 0, item);
}
