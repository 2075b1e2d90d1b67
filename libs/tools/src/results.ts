import type { Change, Item, Observation, Plan, PlanEvent, Refusal, Wake, Warning } from '#plan';
import type { Recorded } from '#streams';

/** The caller's own call, repaired. It has been run through the rules: sent next, it succeeds. */
export interface Fix {
  readonly tool: string;
  readonly arguments: Record<string, unknown>;
}

export interface Refused {
  readonly ok: false;
  readonly error: Omit<Refusal, 'remedy'> & { readonly fix?: Fix };
}

export interface ChangeResult extends Change {
  readonly ok: true;
  /** Only from `create_plan` and `replace_plan_items`. */
  readonly plan?: Plan;
  /** This is the first result of an earlier call with the same idempotency key. */
  readonly replayed?: true;
}

export interface ActivePlanResult {
  readonly ok: true;
  readonly plan: Plan | null;
  readonly nextItem: Item | null;
  readonly unresolvedAttemptIds: readonly string[];
  readonly wakes: readonly Wake[];
  /** The latest for each resource that the waiting item names. */
  readonly observations: readonly Observation[];
  readonly warnings: readonly Warning[];
}

export interface WakesResult {
  readonly ok: true;
  /** Empty if the time ran out. */
  readonly wakes: readonly Wake[];
}

export type RecordedPlanEvent = Recorded<PlanEvent>;

export interface HistoryResult {
  readonly ok: true;
  readonly planId: string;
  readonly events: readonly RecordedPlanEvent[];
  /** There while more events follow. */
  readonly nextAfterSequence?: number;
}

export type ToolResult = ChangeResult | ActivePlanResult | HistoryResult | WakesResult | Refused;

export function refused({ remedy: _remedy, ...error }: Refusal, fix?: Fix): Refused {
  return { ok: false, error: fix ? { ...error, fix } : error };
}
