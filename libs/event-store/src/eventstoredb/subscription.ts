import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { setImmediate as endOfTurn, setTimeout as delay } from 'node:timers/promises';
import type { ReadReq, ReadResp } from '@eventstore/db-client/generated/streams_pb.js';
import pTimeout from 'p-timeout';
import { StoreUnavailableError } from '../errors.js';
import type { Position } from '../event-store.js';
import type { Channel } from './channel.js';
import type { Connection } from './connection.js';
import { isBadPosition } from './faults.js';
import { eventsOf, type ServerEvent, subscriptionRequest } from './messages.js';
import { ForeignPositionError } from './position.js';

/** Each side of the buffer holds this many messages. Beyond that, flow control holds the server back. */
const BUFFERED_MESSAGES = 250;
const RESUBSCRIBE_DELAY_MS = 100;
/** A subscription that has stalled looks just like a quiet one, so a quiet one is renewed. */
const MAX_QUIET_MS = 30_000;

/** The events under `prefix`. It resumes after the last event that it gave out, and never from a checkpoint. */
export async function* subscribe(
  connection: Connection,
  prefix: string,
  after: Position | undefined,
  signal: AbortSignal,
): AsyncGenerator<ServerEvent[]> {
  let position = after;
  while (!signal.aborted) {
    const request = subscriptionRequest(prefix, position);
    const buffer = await pTimeout(
      connection.run((channel, deadline) => start(channel, request, deadline, signal)),
      { milliseconds: Infinity, signal },
    ).catch((error: unknown) => {
      if (position !== undefined && isBadPosition(error)) throw new ForeignPositionError(position);
      if (signal.aborted || error instanceof StoreUnavailableError) return undefined;
      throw error;
    });
    try {
      for (let responses; buffer && (responses = await nextResponses(buffer));) {
        const events = responses.flatMap(eventsOf);
        position = events.at(-1)?.position ?? position;
        if (events.length > 0) yield events;
      }
    } finally {
      buffer?.destroy();
    }
    await delay(RESUBSCRIBE_DELAY_MS, undefined, { signal }).catch(() => undefined);
  }
}

/** Resolves once the server confirms. However the subscription ends, the buffer is destroyed, and the other way round. */
async function start(channel: Channel, request: ReadReq, deadline: number, signal: AbortSignal): Promise<PassThrough> {
  if (signal.aborted) return new PassThrough().destroy();
  const call = await channel.open(request, Infinity);
  const buffer = new PassThrough({ objectMode: true, highWaterMark: BUFFERED_MESSAGES, signal });
  buffer.on('error', () => undefined).on('close', () => call.cancel());
  call.on('error', (error) => buffer.destroy(error)).pipe(buffer);
  try {
    await pTimeout(once(buffer, 'readable'), { milliseconds: Math.max(deadline - Date.now(), 1) });
    return buffer;
  } catch (error) {
    buffer.destroy();
    if (error instanceof Error && error.name === 'AbortError') return buffer;
    throw error;
  }
}

/** What has arrived, or nothing once the subscription is over. */
async function nextResponses(buffer: PassThrough): Promise<ReadResp[] | undefined> {
  const waiting = buffer.iterator({ destroyOnReturn: false });
  const first = await pTimeout(waiting.next(), { milliseconds: MAX_QUIET_MS }).catch(() => undefined);
  if (!first || first.done) return undefined;
  await waiting.return?.();

  await endOfTurn();
  const rest = Array.from({ length: buffer.readableLength }, () => buffer.read() as ReadResp | null);
  return [first.value as ReadResp, ...rest.filter((response) => response !== null)];
}
