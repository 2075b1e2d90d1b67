import {
  type ChangeEvent,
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
  if (event.type === 'PlanCreated') return { ...created(event, at), createdBy: actor, updatedBy: actor };
  if (!plan) throw new Error(`${event.type} comes before PlanCreated`);
  // A wake stands beside the plan: it changes no item, revision or time.
  if (event.type === 'WakeRaised') return { ...plan, ...afterWakeRaised(plan, event) };
  if (event.type === 'WakeAcknowledged') return { ...plan, ...afterWakeAcknowledged(plan, event) };
  return { ...plan, ...changesOf(plan, event, { at, revision, actor }), revision, updatedAt: at, updatedBy: actor };
}

function created({ data }: PlanCreated, at: string): PlanState {
  const { planId: id, conversationId, ancestorConversationIds, ordinal, title, parent } = data;
  const identity = { id, conversationId, ancestorConversationIds, ordinal, title, parent };
  return { ...identity, status: 'active', revision: 1, items: [], createdAt: at, updatedAt: at };
}

function changesOf(plan: PlanState, event: ChangeEvent, stamp: Stamp): Partial<PlanState> {
  const { items } = plan;
  const { at } = stamp;
  if (event.type === 'PlanClosed') return { ...event.data, wakes: undefined, heard: undefined };
  if (event.type === 'ItemAdded') {
    const { position, ...fields } = event.data;
    const item: ItemState = {
      id: event.itemId,
      status: 'pending',
      added: stamp,
      touchedAt: at,
      outcomeIsFinal: false,
      ...fields,
    };
    return { items: items.toSpliced(position - 1, 0, item) };
  }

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
    ...(status !== 'waiting' && { waitReason: undefined, waitUntil: undefined }),
    status,
    evidence: data.evidence ? { ...item.evidence, ...data.evidence } : item.evidence,
    startedAt: status === 'pending' ? undefined : startedAt,
    completedAt: type === 'ItemCompleted' ? at : item.completedAt,
    touchedAt: at,
    waitingSince: status === 'waiting' ? (item.waitingSince ?? at) : undefined,
    outcomeIsFinal: item.outcomeIsFinal || (status === 'completed' && data.outcome !== undefined),
  };
}
