import * as z from 'zod';
import {
  CLOSED_STATUSES,
  type Item,
  type Json,
  type Lineage,
  type Plan,
  WAIT_REASONS,
  type WaitReason,
  type Wake,
} from '#plan';
import { counted, countedUpTo, identifier, instant, text, uuid } from './input/fields.js';
import type { RecordedPlanEvent } from './results.js';

// The reads that people and dashboards make, beside the agents' tools.

/** Why an active plan may need a person. */
export const NEEDS = ['reply', 'overdue', 'stale', 'blocked', 'attempts'] as const;
export type Need = (typeof NEEDS)[number];

const planId = uuid({ error: 'must be the UUID of a plan.' });

export const QUERY_SCHEMAS = {
  listPlans: z.strictObject({
    status: z.enum(['active', ...CLOSED_STATUSES]).optional(),
    waitReason: z.enum(WAIT_REASONS).optional(),
    needs: z
      .enum([...NEEDS, 'any'])
      .describe('Only active plans that need a person, for this reason.')
      .optional(),
    conversationId: identifier().describe("A conversation's UUID or name.").optional(),
    parentPlanId: planId.optional(),
    q: text(200).describe("Text to find in a plan's title or its items' labels.").optional(),
    limit: countedUpTo(1, 1000).describe('50 unless given; at most 1,000.').optional(),
    cursor: identifier().describe('The nextCursor of the page before.').optional(),
  }),
  events: z.strictObject({
    after: identifier()
      .describe('A cursor to resume behind, or "start". Without one, the stream starts now.')
      .optional(),
    planId: planId.describe("Only this plan's events.").optional(),
  }),
  lineage: z
    .strictObject({
      planId: planId.optional(),
      itemId: uuid({ error: "must be an item's UUID." }).optional(),
      position: counted(1).optional(),
    })
    .refine(
      ({ itemId, position }) => (itemId === undefined) !== (position === undefined),
      'take an itemId or a position.',
    ),
  getPlan: z
    .strictObject({
      planId,
      revision: counted(1).describe('The plan as this revision left it.').optional(),
      at: instant().describe('The plan as it stood at this time: ISO 8601, with offset.').optional(),
    })
    .refine(({ revision, at }) => revision === undefined || at === undefined, 'take a revision or a time, not both.'),
};

export type QueryInput<Name extends keyof typeof QUERY_SCHEMAS> = z.input<(typeof QUERY_SCHEMAS)[Name]>;

export interface PlanResult {
  readonly ok: true;
  readonly plan: Plan;
}

export interface LineageResult extends Lineage {
  readonly ok: true;
  readonly planId: string;
}

/** A plan's chain is whole, and agrees with the latest checkpoint. */
export interface ProofResult {
  readonly ok: true;
  readonly planId: string;
  readonly events: number;
  /** The checkpoint covers the events up to this sequence. */
  readonly coveredSequence: number;
  readonly checkpoint?: {
    readonly origin: string;
    readonly size: number;
    readonly publicKey: string;
    readonly at: string;
  };
}

export interface PlanSummary extends Omit<Plan, 'items'> {
  /** Counts of visible items. `completed` leaves out the partial and the unsuccessful, which are `attempts`. */
  readonly progress: Readonly<Record<'total' | 'resolved' | 'completed' | 'attempts' | 'blocked' | 'skipped', number>>;
  /** The first open item, and when it last changed. */
  readonly currentItem: (Pick<Item, 'id' | 'position' | 'label' | 'status'> & { readonly touchedAt: string }) | null;
  readonly wait?: {
    readonly itemId: string;
    readonly reason: WaitReason;
    readonly since: string;
    readonly until?: string;
    readonly externalKind?: Json;
    readonly externalId?: Json;
    /** Why the agent has been woken, while it has yet to act on that. */
    readonly wokenBy?: readonly Wake['reason'][];
  };
  readonly unresolvedAttemptIds: readonly string[];
  readonly needs: readonly Need[];
  readonly lastChange: { readonly at: string; readonly actor: string };
}

export interface PlanListResult {
  readonly ok: true;
  readonly plans: readonly PlanSummary[];
  /** There while more plans follow. */
  readonly nextCursor?: string;
}

/** How many durations fall in each span. The last span has no `upToSeconds`. */
export type Histogram = readonly { readonly upToSeconds?: number; readonly count: number }[];

export interface StatsResult {
  readonly ok: true;
  readonly plans: Readonly<Record<Plan['status'] | 'total', number>>;
  readonly waits: { readonly byReason: Readonly<Record<WaitReason, number>>; readonly byAge: Histogram };
  /** Active plans, by why they need a person. */
  readonly needs: Readonly<Record<Need, number>>;
  /** Completed items, by outcome. */
  readonly outcomes: Readonly<Record<'successful' | 'partial' | 'unsuccessful' | 'unstated', number>>;
  /** From start to completion, over the items that had both. */
  readonly itemDuration: { readonly count: number; readonly meanSeconds: number | null; readonly histogram: Histogram };
}

/** One event of the public feed. To resume behind it, save its cursor. */
export interface FeedEntry {
  readonly cursor: string;
  readonly event: RecordedPlanEvent & { readonly planId: string };
}
