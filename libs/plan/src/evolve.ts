import {
  type ChangeEvent,
  type ItemAdded,
  type ItemChanged,
  type PlanCreated,
  type PlanEvent,
  type Stamp,
  STATUS_EVENTS,
} from './events.js';
import { isActive, moved } from './items.js';
import { ITEM_STATUSES, type ItemState, type ItemStatus, type PlanState } from './model.js';
import { afterWaitChanged, afterWakeAcknowledged, afterWakeRaised } from './wakes/evolve-wakes.js';

const STATUS_AFTER = new Map<string, ItemStatus>(ITEM_STATUSES.map((status) => [STATUS_EVENTS[status], status]));

/** The plan after one more event. It judges nothing: what was recorded has happened. */
export function evolve(plan: PlanState | undefined, event: PlanEvent, { at, revision, actor }: Stamp): PlanState {
  if (event.type === 'PlanCreated') return created(event, at, actor);
  if (!plan) throw new Error(`${event.type} comes before PlanCreated`);
  // A wake stands beside the plan: it changes no item, revision or time.
  if (event.type === 'WakeRaised') return { ...plan, ...afterWakeRaised(plan, event) };
  if (event.type === 'WakeAcknowledged') return { ...plan, ...afterWakeAcknowledged(plan, event) };
  return { ...plan, ...changesOf(plan, event, { at, revision, actor }), revision, updatedAt: at, updatedBy: actor };
}

// A plan and an item have every key from the start: V8 copies and reads objects of one shape many times faster.

function created({ data }: PlanCreated, at: string, actor: string | undefined): PlanState {
  return {
    id: data.planId,
    conversationId: data.conversationId,
    ancestorConversationIds: data.ancestorConversationIds,
    ordinal: data.ordinal,
    title: data.title,
    parent: data.parent,
    status: 'active',
    summary: undefined,
    revision: 1,
    items: [],
    removed: undefined,
    wakes: undefined,
    heard: undefined,
    createdAt: at,
    createdBy: actor,
    updatedAt: at,
    updatedBy: actor,
  };
}

function added({ itemId, data }: ItemAdded, stamp: Stamp): ItemState {
  return {
    id: itemId,
    label: data.label,
    completionCriteria: data.completionCriteria,
    status: 'pending',
    notes: data.notes,
    evidence: data.evidence,
    outcome: data.outcome,
    outcomeIsFinal: false,
    parentItemId: data.parentItemId,
    dependsOnItemIds: data.dependsOnItemIds,
    waitReason: undefined,
    waitUntil: undefined,
    waitingSince: undefined,
    added: stamp,
    startedAt: undefined,
    completedAt: undefined,
    touchedAt: stamp.at,
  };
}

function changesOf(plan: PlanState, event: ChangeEvent, stamp: Stamp): Partial<PlanState> {
  const { items } = plan;
  const { at } = stamp;
  if (event.type === 'PlanClosed') return { ...event.data, wakes: undefined, heard: undefined };
  if (event.type === 'ItemAdded') return { items: items.toSpliced(event.data.position - 1, 0, added(event, stamp)) };

  const index = items.findIndex(({ id }) => id === event.itemId);
  const item = items[index];
  if (!item) throw new Error(`${event.type} names ${event.itemId}, which is no visible item`);
  if (event.type === 'ItemMoved') return { items: moved(items, item, event.data.position) };

  const changed = evolveItem(item, event, at);
  const wakes = item.status === 'waiting' && afterWaitChanged(plan, item, changed, at);
  if (changed.status !== 'removed') return { ...wakes, items: items.with(index, changed) };
  return { ...wakes, items: items.toSpliced(index, 1), removed: { item: changed, earlier: plan.removed } };
}

function evolveItem(item: ItemState, { type, data }: ItemChanged, at: string): ItemState {
  const status = STATUS_AFTER.get(type) ?? item.status;
  const startedAt = item.startedAt ?? (isActive({ status }) ? at : undefined);
  return {
    ...item,
    ...data,
    status,
    waitReason: status === 'waiting' ? (data.waitReason ?? item.waitReason) : undefined,
    waitUntil: status === 'waiting' ? (data.waitUntil ?? item.waitUntil) : undefined,
    evidence: data.evidence ? { ...item.evidence, ...data.evidence } : item.evidence,
    startedAt: status === 'pending' ? undefined : startedAt,
    completedAt: type === 'ItemCompleted' ? at : item.completedAt,
    touchedAt: at,
    waitingSince: status === 'waiting' ? (item.waitingSince ?? at) : undefined,
    outcomeIsFinal: item.outcomeIsFinal || (status === 'completed' && data.outcome !== undefined),
  };
}
