import type { WakeAcknowledged, WakeRaised } from '../events.js';
import type { Heard, ItemState, PlanState, Wake } from '../model.js';
import { awaitedResources, CAUSE_OF_REPLY, causeOfDeadline, causeOfResource, causesOf } from './causes.js';

/** Ten times the longest list that an item may wait on. */
const REMEMBERED_CAUSES = 1000;

type WakeState = Pick<PlanState, 'wakes' | 'heard'>;

export const heardOf = ({ heard }: WakeState, itemId: string, cause: string): Heard | undefined =>
  heard?.get(`${itemId} ${cause}`);

/** Remembers more of what an item has heard. The causes that were touched longest ago make way. */
function remember(plan: WakeState, itemId: string, causes: readonly string[], news: Heard): WakeState['heard'] {
  const heard = new Map(plan.heard);
  for (const cause of causes) {
    heard.delete(`${itemId} ${cause}`);
    heard.set(`${itemId} ${cause}`, { ...heardOf(plan, itemId, cause), ...news });
  }
  return heard.size > REMEMBERED_CAUSES ? new Map([...heard].slice(-REMEMBERED_CAUSES)) : heard;
}

export function wakeOf({ data: { observationSequence: _, waitUntil: __, ...wake } }: WakeRaised): Wake {
  return wake;
}

export function afterWakeRaised(plan: WakeState, event: WakeRaised): WakeState {
  const { itemId, observationSequence: sequence, waitUntil } = event.data;
  const wake = wakeOf(event);
  const cause = waitUntil
    ? causeOfDeadline(waitUntil)
    : wake.reason === 'observation' && wake.observation
      ? causeOfResource(wake.observation)
      : CAUSE_OF_REPLY;
  return { wakes: [...(plan.wakes ?? []), { cause, wake }], heard: remember(plan, itemId, [cause], { sequence }) };
}

export function afterWakeAcknowledged(plan: WakeState, { itemId, data }: WakeAcknowledged): WakeState {
  const ended = plan.wakes?.find(({ wake }) => wake.id === data.wakeId);
  if (!ended) throw new Error(`WakeAcknowledged names ${data.wakeId}, which is no pending wake`);
  const sequence = data.observationSequence;
  return {
    wakes: plan.wakes?.filter((pending) => pending !== ended),
    heard: sequence === undefined ? plan.heard : remember(plan, itemId, [ended.cause], { sequence }),
  };
}

/**
 * A wake ends when its item stops waiting for its cause. What was observed until then is old news, whether or not
 * anyone had raised the wake yet, so the outcome does not depend on whether a server was running.
 */
export function afterWaitChanged(plan: WakeState, was: ItemState, item: ItemState, at: string): WakeState {
  const causes = causesOf(item);
  const left = awaitedResources(was)
    .map(causeOfResource)
    .filter((cause) => !causes.has(cause));
  return {
    wakes: plan.wakes?.filter(({ cause, wake }) => wake.itemId !== item.id || causes.has(cause)),
    heard: left.length > 0 ? remember(plan, item.id, left, { leftAt: at }) : plan.heard,
  };
}
