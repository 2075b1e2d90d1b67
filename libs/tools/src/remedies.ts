import type { Entry, NewItem, Patch, Remedy, Update } from '#plan';

/** The parts of a call that a remedy may touch. A tool has at most one of them. */
interface Repairable {
  readonly item?: NewItem;
  readonly patch?: Patch;
  readonly updates?: readonly Update[];
  readonly items?: readonly Entry[];
}

/** The call with a remedy applied. Whether it then succeeds is for the rules to say. */
export function applyRemedy(call: object, remedy: Remedy): unknown {
  if (remedy.kind === 'rewrite') return remedy.input;
  const { item, patch, updates, items }: Repairable = call;
  if (items)
    return { ...call, items: remedy.kind === 'place' ? reordered(items, remedy) : linkedEntries(items, remedy) };

  const amended = (fields: Patch): Patch =>
    remedy.kind === 'place' ? { ...fields, position: remedy.position } : linked(fields, remedy.attempts.map(String));
  if (item) return { ...call, item: amended(item) };
  if (patch) return { ...call, patch: amended(patch) };
  return {
    ...call,
    updates: updates?.map((update, index) =>
      index === remedy.index ? { ...update, patch: amended(update.patch) } : update,
    ),
  };
}

function linked<Fields extends Patch>(fields: Fields, names: readonly string[]): Fields {
  const others = fields.dependsOnItemIds?.filter((name) => !names.includes(name)) ?? [];
  return { ...fields, dependsOnItemIds: [...others, ...names] };
}

function reordered(entries: readonly Entry[], { index, entryIndex }: Extract<Remedy, { kind: 'place' }>): Entry[] {
  const isOther = (_: Entry, at: number): boolean => at !== index;
  const before = entries.slice(0, entryIndex).filter(isOther);
  const after = entries.filter((entry, at) => at >= entryIndex && isOther(entry, at));
  return [...before, ...entries.slice(index, index + 1), ...after];
}

/** An attempt that the same call adds is named by its key, and is given one if it has none. */
function linkedEntries(entries: readonly Entry[], { index, attempts }: Extract<Remedy, { kind: 'link' }>): Entry[] {
  const keyOf = (at: number): string => entries[at]?.key ?? `attempt-${at + 1}`;
  const names = attempts.map((attempt) => (typeof attempt === 'number' ? keyOf(attempt) : attempt));
  return entries.map((entry, at) => {
    if (at === index) return linked(entry, names);
    return attempts.includes(at) ? { ...entry, key: keyOf(at) } : entry;
  });
}
