import { hash as digest } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';
import { checkAppendSize, type NewRecord, StoreUnavailableError, type StreamRecord } from '#event-store';
import { type Append, EVENT_FORMAT, type Fact, type Head, type Recorded } from './envelope.js';

const DAMAGE = {
  unreadable: 'is not a readable event',
  altered: 'does not match its hash, so it was changed after it was written',
  misplaced: 'is missing, or another event stands in its place',
  unlinked: 'does not link to the event before it, so one of the two was replaced',
  unfinished: 'is missing, so the last call is cut short',
  cut: 'is missing, with all that followed it, so the history was cut short',
  deleted: 'is missing, with all that followed it, though a checkpoint holds the stream: it was deleted',
  rewritten: 'is not the event that was recorded as a head, so the history up to there was rewritten',
  surplus: 'comes after the head, so it was added',
  impossible: 'cannot follow from the events before it',
} as const;

export type Damage = keyof typeof DAMAGE;

export class HistoryCorruptError extends Error {
  override readonly name = 'HistoryCorruptError';

  constructor(
    readonly stream: string,
    readonly sequence: number,
    readonly damage: Damage,
  ) {
    super(`The history of ${stream} is damaged: sequence ${sequence} ${DAMAGE[damage]}.`);
  }
}

/** Gives nothing for a damaged stream, for work that must not be held up by one. It says so itself when it is read. */
export function unlessCorrupt<Result>(reading: Promise<Result>): Promise<Result | undefined> {
  return reading.catch((error: unknown) => {
    if (error instanceof HistoryCorruptError) return undefined;
    throw error;
  });
}

/** Sorted keys and JSON's own strings and numbers are RFC 8785, given that no text holds half a surrogate pair. */
export const hashOf = (value: object): string => digest('sha256', stringify(value));

export const emptyHead = (stream: string): Head => ({ stream, sequence: 0, hash: null });

/** Gives each fact its place and hash behind `head`, ready for the store. */
export function seal(head: Head, append: Append, at: string, newId: () => string): NewRecord[] {
  const { events, revision, actor } = append;
  const { stream } = head;
  let { sequence, hash } = head;
  const records = events.map(({ type, itemId, data }, index) => {
    const event = {
      v: EVENT_FORMAT,
      id: newId(),
      stream,
      sequence: ++sequence,
      revision,
      type,
      itemId,
      at,
      actor,
      data,
      call: index === events.length - 1 ? append.call : undefined,
      previousHash: hash,
      hash: undefined as string | undefined,
    };
    hash = event.hash = hashOf(event);
    return { id: event.id, type, text: JSON.stringify(event) };
  });
  checkAppendSize(records);
  return records;
}

/** Reads the event at a place in a stream, and checks that it is whole and belongs there. */
export function unseal<Event extends Fact>(stream: string, sequence: number, text: string): Recorded<Event> {
  const damaged = (damage: Damage): Error => new HistoryCorruptError(stream, sequence, damage);
  const event = parseObject(text) as Recorded<Event> | undefined;
  if (!event) throw damaged('unreadable');
  if (hashOf({ ...event, hash: undefined }) !== event.hash) throw damaged('altered');
  if (event.stream !== stream || event.sequence !== sequence) throw damaged('misplaced');
  const format: number = event.v;
  if (format !== EVENT_FORMAT) {
    throw new StoreUnavailableError(
      `${stream} holds events of format ${format}, from a newer plan-ledger. Upgrade to read it.`,
    );
  }
  return event;
}

/** The events of one type among some records. A damaged one is passed over: its own stream says so when it is read. */
export function soundEvents<Event extends Fact, Type extends Event['type']>(
  records: readonly StreamRecord[],
  type: Type,
): Recorded<Event & { type: Type }>[] {
  return records.flatMap(({ stream, sequence, text }) => {
    try {
      const event = text.includes(type) ? unseal<Event & { type: Type }>(stream, sequence, text) : undefined;
      return event?.type === type ? event : [];
    } catch (error) {
      if (error instanceof HistoryCorruptError) return [];
      throw error;
    }
  });
}

/** Reads the event that follows `head`, and checks the link between them too. */
export function unsealNext<Event extends Fact>(head: Head, text: string): Recorded<Event> {
  const event = unseal<Event>(head.stream, head.sequence + 1, text);
  if (event.previousHash !== head.hash) throw new HistoryCorruptError(head.stream, event.sequence, 'unlinked');
  return event;
}

function parseObject(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
