import * as z from 'zod';
import {
  CLOSED_STATUSES,
  type Item,
  ITEM_STATUSES,
  OUTCOME_STATUSES,
  type Plan,
  WAIT_REASONS,
  type Wake,
  WAKE_REASONS,
} from '#plan';
import {
  type ActivePlanResult,
  type ChangeResult,
  NEEDS,
  type LineageResult,
  type PlanListResult,
  type PlanResult,
  type ProofResult,
  type StatsResult,
} from '#tools';
import { HTTP_STATUS } from '../refusals.js';

// Results as schemas, for the document alone. `satisfies` holds each to the type that the ledger returns.

export const COMPONENTS = z.registry<{ id: string }>();

function named<Schema extends z.ZodType>(id: string, schema: Schema): Schema {
  COMPONENTS.add(schema, { id });
  return schema;
}

const id = z.string().meta({ format: 'uuid' });
const time = z.string().meta({ format: 'date-time' });
const ids = z.array(id);
const count = z.int().min(0);
const ok = z.literal(true);
const json = z.custom<never>();
const object = z.custom<Record<string, never>>().meta({ type: 'object' });

const item = named(
  'Item',
  z.object({
    id,
    position: count.optional(),
    label: z.string(),
    completionCriteria: z.string(),
    status: z.enum(ITEM_STATUSES),
    notes: z.string().optional(),
    evidence: object.optional(),
    outcome: z.object({ status: z.enum(OUTCOME_STATUSES), summary: z.string().optional() }).optional(),
    waitReason: z.enum(WAIT_REASONS).optional(),
    waitUntil: z.string().optional(),
    parentItemId: id.optional(),
    dependsOnItemIds: ids.optional(),
    startedAt: time.optional(),
    completedAt: time.optional(),
  }) satisfies z.ZodType<Item>,
);

const heading = {
  id,
  conversationId: id,
  title: z.string(),
  status: z.enum(['active', ...CLOSED_STATUSES]),
  revision: count,
  createdAt: time,
  updatedAt: time,
  summary: z.string().optional(),
  parent: z.object({ planId: id, itemId: id }).optional(),
};
const plan = named('Plan', z.object({ ...heading, items: z.array(item) }) satisfies z.ZodType<Plan>);
const warnings = z.array(named('Warning', z.object({ code: z.string(), message: z.string() })));

const observation = named(
  'Observation',
  z.object({
    externalKind: z.string(),
    externalId: z.union([z.string(), z.number()]),
    status: z.string(),
    terminal: z.boolean(),
    data: object.optional(),
    observationId: z.string().optional(),
    at: time,
  }),
);

const wake = named(
  'Wake',
  z.object({
    id,
    planId: id,
    conversationId: id,
    itemId: id,
    reason: z.enum(WAKE_REASONS),
    at: time,
    message: z.string(),
    observation: observation.optional(),
  }) satisfies z.ZodType<Wake>,
);

const event = named(
  'Event',
  z.object({
    v: z.literal(1),
    id,
    stream: z.string(),
    sequence: count,
    revision: count,
    type: z.string(),
    itemId: id.optional(),
    at: time,
    actor: z.string(),
    data: object,
    call: z.object({ tool: z.string(), key: z.string().optional(), digest: z.string().optional() }).optional(),
    previousHash: z.string().nullable(),
    hash: z.string(),
  }),
);

const summary = named(
  'PlanSummary',
  z.object({
    ...heading,
    progress: z.record(z.enum(['total', 'resolved', 'completed', 'attempts', 'blocked', 'skipped']), count),
    currentItem: z
      .object({ id, position: count, label: z.string(), status: z.enum(ITEM_STATUSES), touchedAt: time })
      .nullable(),
    wait: z
      .object({
        itemId: id,
        reason: z.enum(WAIT_REASONS),
        since: time,
        until: z.string().optional(),
        externalKind: json.optional(),
        externalId: json.optional(),
        wokenBy: z.array(z.enum(WAKE_REASONS)).optional(),
      })
      .optional(),
    unresolvedAttemptIds: ids,
    needs: z.array(z.enum(NEEDS)),
    lastChange: z.object({ at: time, actor: z.string() }),
  }),
);

const step = named(
  'LineageStep',
  item.extend({ added: z.object({ at: time, revision: count, actor: z.string().optional() }) }),
);

const histogram = z.array(z.object({ upToSeconds: count.optional(), count }));

const SCHEMAS = {
  Change: z.object({
    ok,
    planId: id,
    revision: count,
    changed: z.array(item),
    nextItem: item.nullable(),
    warnings,
    plan: plan.optional(),
    replayed: ok.optional(),
  }) satisfies z.ZodType<ChangeResult>,
  ActivePlan: z.object({
    ok,
    plan: plan.nullable(),
    nextItem: item.nullable(),
    unresolvedAttemptIds: ids,
    wakes: z.array(wake),
    observations: z.array(observation),
    warnings,
  }) satisfies z.ZodType<ActivePlanResult>,
  History: z.object({ ok, planId: id, events: z.array(event), nextAfterSequence: count.optional() }),
  Wakes: z.object({ ok, wakes: z.array(wake) }),
  Observed: z.object({ ok, replayed: ok.optional() }),
  Reply: z.object({ ok, wake }),
  Lineage: z.object({
    ok,
    planId: id,
    item: step,
    attempts: z.array(step),
    followUps: z.array(step),
  }) satisfies z.ZodType<LineageResult>,
  Proof: z.object({
    ok,
    planId: id,
    events: count,
    coveredSequence: count,
    checkpoint: z.object({ origin: z.string(), size: count, publicKey: z.string(), at: time }).optional(),
  }) satisfies z.ZodType<ProofResult>,
  OnePlan: z.object({ ok, plan }) satisfies z.ZodType<PlanResult>,
  PlanList: z.object({
    ok,
    plans: z.array(summary),
    nextCursor: z.string().optional(),
  }) satisfies z.ZodType<PlanListResult>,
  Stats: z.object({
    ok,
    plans: z.record(z.enum(['active', ...CLOSED_STATUSES, 'total']), count),
    waits: z.object({ byReason: z.record(z.enum(WAIT_REASONS), count), byAge: histogram }),
    needs: z.record(z.enum(NEEDS), count),
    outcomes: z.record(z.enum([...OUTCOME_STATUSES, 'unstated']), count),
    itemDuration: z.object({ count, meanSeconds: z.number().nullable(), histogram }),
  }) satisfies z.ZodType<StatsResult>,
  Health: z.object({ ok, projectionLagSeconds: z.number().optional() }),
  Refusal: z.object({
    ok: z.literal(false),
    error: z.object({
      code: z.enum([...Object.keys(HTTP_STATUS), 'INTERNAL_ERROR']),
      message: z.string(),
      path: z.string().optional(),
      updateIndex: count.optional(),
      itemIds: ids.optional(),
      unresolvedAttemptIds: ids.optional(),
      planId: id.optional(),
      revision: count.optional(),
      fix: z.object({ tool: z.string(), arguments: object }).optional(),
    }),
  }),
};

for (const [name, schema] of Object.entries(SCHEMAS)) named(name, schema);

export type ResultName = keyof typeof SCHEMAS;
