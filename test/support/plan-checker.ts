// The rules once more, written apart from the product's code, so that one mistake is not made on both sides.

const OPEN = ['pending', 'in_progress', 'waiting'];
const BEGUN = ['in_progress', 'waiting', 'completed', 'blocked'];

const linksOf = (item) => [item.parentItemId ?? [], item.dependsOnItemIds ?? []].flat();

/** What is wrong with a plan as a read gives it. */
export function brokenRules({ items, status }): string[] {
  const broken: string[] = [];
  if (items.filter((item) => item.status === 'in_progress').length > 1) broken.push('two items are in progress');
  if (status === 'completed' && items.some((item) => OPEN.includes(item.status)))
    broken.push('completed with open work');
  items.forEach((item, index) => {
    const faults = {
      'is out of place': item.position !== index + 1,
      'is removed but visible': item.status === 'removed',
      'has passed open work':
        BEGUN.includes(item.status) && items.slice(0, index).some((earlier) => OPEN.includes(earlier.status)),
      'is successful but unfinished': item.outcome?.status === 'successful' && item.status !== 'completed',
      'has a wait that does not match its status': (item.status === 'waiting') !== (item.waitReason !== undefined),
      'is on a cycle of links': reachable(items, item).has(item.id),
    };
    for (const [fault, holds] of Object.entries(faults)) if (holds) broken.push(`item ${index + 1} ${fault}`);
  });
  return broken;
}

function reachable(items, from): Set<string> {
  const ids = new Set<string>(linksOf(from));
  for (const id of ids) for (const next of linksOf(items.find((item) => item.id === id) ?? {})) ids.add(next);
  return ids;
}

/** How a step from one read to a later one rewrote completed work. */
export function rewrittenHistory(before, after): string[] {
  const record = ({ id, status, label, completionCriteria, parentItemId, dependsOnItemIds, completedAt }) =>
    JSON.stringify([id, status, label, completionCriteria, parentItemId, dependsOnItemIds, completedAt]);
  const completed = before.items.filter((item) => item.status === 'completed');
  const still = after.items.filter((item) => completed.some(({ id }) => id === item.id));
  return completed.flatMap((item, index) => {
    const keepsEvidence = Object.entries(item.evidence ?? {}).every(
      ([key, value]) => JSON.stringify(still[index]?.evidence?.[key]) === JSON.stringify(value),
    );
    return still[index] && record(still[index]) === record(item) && keepsEvidence
      ? []
      : [`completed item ${item.position} changed`];
  });
}
