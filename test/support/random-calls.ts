import fc from 'fast-check';

/** A call is drawn before its plan exists, so it names items by number, and is given their ids when it is sent. */
type Drawn = (items: any[]) => [tool: string, input: any];

const pick = fc.nat(7);
const sometimes = (arbitrary) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 5 }, arbitrary);
const idAt = (items, number) => items[number % items.length]?.id ?? '00000000-0000-4000-8000-000000000000';

const standing = fc.constantFrom(
  {},
  { status: 'pending' },
  { status: 'in_progress' },
  { status: 'in_progress', outcome: { status: 'partial' } },
  { status: 'completed' },
  { status: 'completed', outcome: { status: 'successful' } },
  { status: 'completed', outcome: { status: 'unsuccessful', summary: 'Fell short' } },
  { status: 'completed', outcome: { status: 'partial' } },
  { status: 'blocked' },
  { status: 'skipped' },
  { status: 'removed' },
  { status: 'waiting', waitReason: 'waiting_for_user' },
  { status: 'waiting', waitReason: 'waiting_for_external_event', evidence: { externalKind: 'job', externalId: 1 } },
);

const fields = fc
  .record({
    standing,
    notes: sometimes(fc.constantFrom('a', 'b')),
    evidence: sometimes(fc.dictionary(fc.constantFrom('x', 'y'), fc.nat(2), { noNullPrototype: true })),
    position: sometimes(pick),
    parent: sometimes(pick),
    dependsOn: sometimes(fc.array(pick, { maxLength: 2 })),
  })
  .map(({ standing, position, parent, dependsOn, ...rest }: any) => (items) => ({
    ...rest,
    ...standing,
    position: position === undefined ? undefined : (position % (items.length + 1)) + 1,
    parentItemId: parent === undefined ? undefined : idAt(items, parent),
    dependsOnItemIds: dependsOn?.map((number) => idAt(items, number)),
  }));

const newItem = fc
  .tuple(fc.constantFrom('A', 'B', 'C', 'D'), fields)
  .map(([label, rest]) => (items) => ({ label, completionCriteria: 'Done', ...rest(items) }));

const update = fc.tuple(pick, fc.boolean(), fields).map(([number, byId, patch]) => (items) => ({
  target: byId
    ? { type: 'id', itemId: idAt(items, number) }
    : { type: 'position', position: (number % Math.max(items.length, 1)) + 1 },
  patch: patch(items),
}));

/** The list as it was read, with one entry moved, one patched, one left out or one added. */
const rewrittenList = fc
  .tuple(pick, pick, sometimes(fields), sometimes(pick), fc.option(newItem))
  .map(([from, to, patch, dropped, added]: any) => (items) => {
    const entries = items.map(({ id }, index) => ({ id, ...(index === from && patch?.(items)) }));
    entries.splice(to, 0, ...entries.splice(from, 1));
    if (added) entries.splice(to, 0, added(items));
    return entries.filter((_, index) => index !== dropped);
  });

const cleanCall: fc.Arbitrary<Drawn> = fc.oneof(
  { weight: 3, arbitrary: newItem.map((item): Drawn => (items) => ['add_plan_item', { item: item(items) }]) },
  { weight: 5, arbitrary: update.map((one): Drawn => (items) => ['update_plan_item', one(items)]) },
  fc
    .array(update, { minLength: 1, maxLength: 3 })
    .map((all): Drawn => (items) => ['update_plan_items', { updates: all.map((one) => one(items)) }]),
  {
    weight: 2,
    arbitrary: rewrittenList.map((list): Drawn => (items) => ['replace_plan_items', { items: list(items) }]),
  },
);

const slip = fc.constantFrom(
  (input) => ({ ...input, planId: 'current' }),
  (input, items) => ({ ...input, planId: idAt(items, 0) }),
  ({ item, patch, ...rest }) => ({ ...rest, ...item, ...patch }),
  (input) => JSON.parse(JSON.stringify(input).replaceAll('"completionCriteria"', '"completion_criteria"')),
);

/** Any change to a plan's items, right or wrong, now and then with a slip of the kind that models make. */
export const randomCall: fc.Arbitrary<Drawn> = fc
  .tuple(cleanCall, sometimes(slip))
  .map(([call, slipped]: any) => (items) => {
    const [tool, input] = call(items);
    return [tool, slipped ? slipped(input, items) : input];
  });
