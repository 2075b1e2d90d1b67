// Random calls, as a careless agent sends them. A call is drawn before its plan exists, so each is a function of the plan.
import fc from 'fast-check';
import type { Plan } from '#plan';

type Fields = Record<string, unknown>;
export interface Call {
  readonly tool: string;
  readonly input: Fields;
}
export type CallFor = (plan: Plan) => Call;

const UNKNOWN_ID = '00000000-0000-4000-8000-000000000000';

const sometimes = <Value>(value: fc.Arbitrary<Value>, oneIn: number) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: oneIn - 1 }, { arbitrary: value, weight: 1 });

const row = fc.nat(11);
const label = fc.constantFrom('Build', 'Test', 'Tune', 'Deploy', '{"a":1}', 'Ünï\u0000 🚀');
const status = fc.constantFrom(
  'pending',
  'in_progress',
  'in_progress',
  'waiting',
  'completed',
  'completed',
  'completed',
  'blocked',
  'blocked',
  'skipped',
  'removed',
);
const evidence = fc.constantFrom<Fields>(
  { externalKind: 'ci', externalId: 'run-1' },
  { externalKind: 'ci', externalId: [1, 2] },
  { externalId: 'tbd' },
  { log: null },
  { log: { lines: [1] } },
);

const patch = fc.record({
  status: fc.option(status, { nil: undefined }),
  label: sometimes(label, 10),
  notes: sometimes(label, 5),
  evidence: sometimes(evidence, 4),
  outcome: sometimes(
    fc.record({
      status: fc.constantFrom('successful', 'partial', 'unsuccessful', 'unsuccessful'),
      summary: sometimes(label, 2),
    }),
    3,
  ),
  waitReason: sometimes(fc.constantFrom('waiting_for_user', 'waiting_for_external_event'), 2),
  waitUntil: sometimes(fc.constant('2999-01-01T00:00:00Z'), 8),
  parent: sometimes(row, 10),
  dependsOn: sometimes(fc.array(row, { maxLength: 2 }), 10),
  place: sometimes(row, 4),
});
type DrawnPatch = typeof patch extends fc.Arbitrary<infer Drawn> ? Drawn : never;

const idAt = ({ items }: Plan, index: number) => items[index % items.length]?.id ?? UNKNOWN_ID;
const positionAt = ({ items }: Plan, index: number) => (index % (items.length + 1)) + 1;

function patchFor(plan: Plan, { parent, dependsOn, place, ...fields }: DrawnPatch): Fields {
  return {
    ...fields,
    parentItemId: parent === undefined ? undefined : idAt(plan, parent),
    dependsOnItemIds: dependsOn && [...new Set(dependsOn.map((index) => idAt(plan, index)))],
    position: place === undefined ? undefined : positionAt(plan, place),
  };
}

const itemFor = (plan: Plan, drawn: DrawnPatch) => ({
  ...patchFor(plan, drawn),
  label: drawn.label ?? 'Step',
  completionCriteria: 'It is done',
});

// Most updates aim at the first open item, or few plans would get far.
const update = fc
  .record({ aim: fc.constantFrom('next', 'next', 'id', 'position'), row, patch })
  .map((drawn) => (plan: Plan) => {
    const next = plan.items.find((item) => ['pending', 'in_progress', 'waiting'].includes(item.status));
    const itemId = drawn.aim === 'next' && next ? next.id : idAt(plan, drawn.row);
    const target =
      drawn.aim === 'position' ? { type: 'position', position: positionAt(plan, drawn.row) } : { type: 'id', itemId };
    return { target, patch: patchFor(plan, drawn.patch) };
  });

const edit = fc.record({
  kind: fc.constantFrom('drop', 'move', 'insert', 'insert', 'patch', 'by label'),
  from: row,
  to: row,
  patch,
});

/** The list as read, with a few edits. */
const entries = fc.array(edit, { maxLength: 3 }).map((edits) => (plan: Plan) => {
  const list: Fields[] = plan.items.map((item) => ({ ...item }));
  for (const { kind, from, to, patch: drawn } of edits) {
    const [index, place] = [from % Math.max(list.length, 1), to % (list.length + 1)];
    const entry = list[index];
    if (kind === 'insert' || !entry) list.splice(place, 0, itemFor(plan, drawn));
    else if (kind === 'drop') list.splice(index, 1);
    else if (kind === 'move') list.splice(place, 0, ...list.splice(index, 1));
    else list[index] = kind === 'patch' ? { id: entry.id, ...patchFor(plan, drawn) } : { label: entry.label };
  }
  return list;
});

const cleanCall = fc.oneof(
  { weight: 10, arbitrary: update.map((make): CallFor => (plan) => ({ tool: 'update_plan_item', input: make(plan) })) },
  {
    weight: 8,
    arbitrary: patch.map((drawn): CallFor => (plan) => ({
      tool: 'add_plan_item',
      input: { item: itemFor(plan, drawn) },
    })),
  },
  {
    weight: 4,
    arbitrary: fc.array(update, { minLength: 1, maxLength: 3 }).map((makers): CallFor => (plan) => ({
      tool: 'update_plan_items',
      input: { updates: makers.map((make) => make(plan)) },
    })),
  },
  {
    weight: 6,
    arbitrary: entries.map((make): CallFor => (plan) => ({ tool: 'replace_plan_items', input: { items: make(plan) } })),
  },
);

const without = (fields: Fields, name: string) =>
  Object.fromEntries(Object.entries(fields).filter(([key]) => key !== name));

/** Each slip spoils the shape of a call that it applies to, and returns any other as it is. */
export const SLIPS = {
  'flat target': (input) =>
    input.target ? { ...without(input, 'target'), ...without(input.target as Fields, 'type') } : input,
  'target with no type': (input) =>
    input.target ? { ...input, target: without(input.target as Fields, 'type') } : input,
  // A top-level position could as well be a target, so only patches with none are flattened.
  'flat patch': (input) =>
    input.patch && !('position' in (input.patch as Fields))
      ? { ...without(input, 'patch'), ...(input.patch as Fields) }
      : input,
  'flat item': (input) => (input.item ? { ...without(input, 'item'), ...(input.item as Fields) } : input),
  'misspelt field': (input) =>
    JSON.parse(JSON.stringify(input).replace(/"(completionCriteri|statu|note)[as]":/, '"$1":')) as Fields,
  'placeholder planId': (input) => ({ ...input, planId: '<plan id>' }),
  'placeholder conversationId': (input) => ({ ...input, conversationId: 'current' }),
  'item id as planId': (input, plan) => ({ ...input, planId: idAt(plan, 0) }),
} satisfies Record<string, (input: Fields, plan: Plan) => Fields>;

export type Slip = keyof typeof SLIPS;

const slips = sometimes(
  fc.uniqueArray(fc.constantFrom(...(Object.keys(SLIPS) as Slip[])), { minLength: 1, maxLength: 2 }),
  4,
);

/** A call, and the slips that really changed it. */
const call = fc.tuple(cleanCall, slips).map(([make, drawn = []]) => (plan: Plan) => {
  const { tool, input: clean } = make(plan);
  let input = JSON.parse(JSON.stringify(clean)) as Fields;
  const made = drawn.filter((slip) => {
    const was = JSON.stringify(input);
    input = SLIPS[slip](input, plan);
    return JSON.stringify(input) !== was;
  });
  return { tool, input, slips: made };
});

export const story = fc.record({
  labels: fc.array(label, { maxLength: 5 }),
  calls: fc.array(call, { minLength: 1, maxLength: 40, size: 'max' }),
});
export type Story = typeof story extends fc.Arbitrary<infer Drawn> ? Drawn : never;
