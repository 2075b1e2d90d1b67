import type { ClosedStatus, ItemFields, ItemStatus, PlanParent } from './model.js';

/** The event that takes an item into each status. */
export const STATUS_EVENTS = {
  pending: 'ItemReset',
  in_progress: 'ItemStarted',
  waiting: 'ItemWaiting',
  completed: 'ItemCompleted',
  blocked: 'ItemBlocked',
  skipped: 'ItemSkipped',
  removed: 'ItemRemoved',
} as const satisfies Record<ItemStatus, string>;

export interface PlanCreated {
  readonly type: 'PlanCreated';
  readonly itemId?: undefined;
  readonly data: {
    readonly planId: string;
    readonly conversationId: string;
    readonly ancestorConversationIds: readonly string[];
    readonly ordinal: number;
    readonly title: string;
    readonly parent?: PlanParent;
    /** The finished plan that was closed to make way for this one. */
    readonly closedPlanId?: string;
  };
}

export interface PlanClosed {
  readonly type: 'PlanClosed';
  readonly itemId?: undefined;
  readonly data: { readonly status: ClosedStatus; readonly summary?: string };
}

/** A new item is pending; any other status follows as an event of its own. */
export interface ItemAdded {
  readonly type: 'ItemAdded';
  readonly itemId: string;
  readonly data: ItemFields & {
    readonly position: number;
    readonly label: string;
    readonly completionCriteria: string;
  };
}

export interface ItemMoved {
  readonly type: 'ItemMoved';
  readonly itemId: string;
  readonly data: { readonly position: number };
}

/**
 * `data` holds the fields that changed, and of `evidence` only the keys that did. Beyond that, `ItemWaiting` always
 * states the whole wait, and `ItemCompleted` has `outcome` exactly when the caller stated one.
 */
export interface ItemChanged {
  readonly type: (typeof STATUS_EVENTS)[ItemStatus] | 'ItemEdited';
  readonly itemId: string;
  readonly data: ItemFields;
}

export type PlanEvent = PlanCreated | PlanClosed | ItemAdded | ItemMoved | ItemChanged;

/** When an event happened, and the revision that it belongs to. */
export interface Stamp {
  readonly at: string;
  readonly revision: number;
  readonly actor?: string;
}
