import { setMaxListeners } from 'node:events';
import type { ReadReq } from '@eventstore/db-client/generated/streams_pb.js';
import type { AppendVerdict, EventStore, FeedRecord, NewRecord, Position, StreamRecord } from '../event-store.js';
import { appendOnce } from './append.js';
import { Connection } from './connection.js';
import { isBadPosition, storeClosed } from './faults.js';
import { parseLocation } from './location.js';
import { type Direction, logRequest, type ServerEvent, streamRequest } from './messages.js';
import { ForeignPositionError, isPosition } from './position.js';
import { subscribe } from './subscription.js';

/** Long reads go by pages, each with a deadline of its own. */
const PAGE_EVENTS = 500;

/** Asks nothing of the server, so that a process can start while it is down. */
export function openEventStoreDb(url: string): EventStore {
  const location = parseLocation(url);
  return new EventStoreDbStore(new Connection(location), location.streamPrefix);
}

class EventStoreDbStore implements EventStore {
  private readonly appends = new Set<Promise<unknown>>();
  private readonly closing = new AbortController();

  constructor(
    private readonly connection: Connection,
    private readonly prefix: string,
  ) {
    setMaxListeners(0, this.closing.signal);
  }

  async append(stream: string, expectedVersion: number, records: readonly NewRecord[]): Promise<AppendVerdict> {
    if (this.closing.signal.aborted) throw storeClosed();
    const append = appendOnce(this.connection, { stream: this.prefix + stream, expectedVersion, records });
    this.appends.add(append);
    return append.finally(() => this.appends.delete(append));
  }

  async read(stream: string, afterSequence: number, limit: number): Promise<StreamRecord[]> {
    const records: StreamRecord[] = [];
    while (records.length < limit) {
      const count = Math.min(limit - records.length, PAGE_EVENTS);
      const page = await this.fetch(
        streamRequest(this.prefix + stream, records.at(-1)?.sequence ?? afterSequence, count),
      );
      records.push(...page.map(({ sequence, text }) => ({ stream, sequence, text })));
      if (page.length < count) break;
    }
    return records;
  }

  async readFeed(after: Position | undefined, limit: number): Promise<FeedRecord[]> {
    try {
      return await this.scan(after, 'forwards', limit);
    } catch (error) {
      throw after !== undefined && isBadPosition(error) ? new ForeignPositionError(after) : error;
    }
  }

  async *follow(after: Position | undefined, signal: AbortSignal): AsyncGenerator<FeedRecord[]> {
    const ending = AbortSignal.any([signal, this.closing.signal]);
    for await (const events of subscribe(this.connection, this.prefix, after, ending)) yield this.ours(events);
  }

  async recordAt(position: Position): Promise<FeedRecord | undefined> {
    if (!isPosition(position)) return undefined;
    try {
      const events = await this.fetch(logRequest(position, 'forwards', 1));
      return this.ours(events).find((record) => record.position === position);
    } catch (error) {
      if (isBadPosition(error)) return undefined;
      throw error;
    }
  }

  async lastRecord(): Promise<FeedRecord | undefined> {
    return (await this.scan(undefined, 'backwards', 1))[0];
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled(this.appends);
    this.connection.close();
  }

  /** Our records beyond `start` in `$all`. Pages grow, since any number of others' events may lie between ours. */
  private async scan(start: Position | undefined, direction: Direction, limit: number): Promise<FeedRecord[]> {
    const records: FeedRecord[] = [];
    let from = start;
    for (let wanted = limit + 1; records.length < limit; wanted *= 4) {
      const count = Math.min(wanted, PAGE_EVENTS);
      const page = await this.fetch(logRequest(from, direction, count));
      records.push(...this.ours(page).filter(({ position }) => position !== from));
      if (page.length < count) break;
      from = page.at(-1)?.position;
    }
    return records.slice(0, limit);
  }

  private fetch(request: ReadReq): Promise<ServerEvent[]> {
    return this.connection.run((channel, deadline) => channel.read(request, deadline));
  }

  private ours(events: readonly ServerEvent[]): FeedRecord[] {
    return events
      .filter(({ stream }) => stream.startsWith(this.prefix))
      .map(({ stream, sequence, text, position }) => ({
        stream: stream.slice(this.prefix.length),
        sequence,
        text,
        position,
      }));
  }
}
