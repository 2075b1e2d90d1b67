import { setImmediate as endOfTurn } from 'node:timers/promises';
import { StoreUnavailableError } from './errors.js';
import type { EventStore, FeedRecord, Position } from './event-store.js';

const POLL_INTERVAL_MS = 50;
const BATCH_RECORDS = 500;

/** Follows a feed by reading it again: at once after this process appends, and on a timer for other processes. */
export class PollingFollower {
  private readonly sleepers = new Set<() => void>();
  private wakeCount = 0;
  private isClosed = false;

  constructor(private readonly feed: Pick<EventStore, 'readFeed'>) {}

  async *follow(after: Position | undefined, signal: AbortSignal): AsyncGenerator<FeedRecord[]> {
    const hasEnded = (): boolean => signal.aborted || this.isClosed;
    let position = after;
    while (!hasEnded()) {
      const wakesBeforeRead = this.wakeCount;
      const batch = await this.readThroughOutage(position);
      if (hasEnded()) return;

      position = batch.at(-1)?.position ?? position;
      const isFull = batch.length === BATCH_RECORDS;
      if (batch.length > 0) yield batch;

      // A long catch-up on a synchronous driver must still let the rest of the process run.
      if (isFull || this.wakeCount !== wakesBeforeRead) await endOfTurn();
      else if (!hasEnded()) await this.sleep(signal);
    }
  }

  /** Tells the followers that the feed has grown. */
  wake(): void {
    this.wakeCount += 1;
    for (const wakeUp of this.sleepers) wakeUp();
  }

  close(): void {
    this.isClosed = true;
    this.wake();
  }

  private async readThroughOutage(after: Position | undefined): Promise<FeedRecord[]> {
    try {
      return await this.feed.readFeed(after, BATCH_RECORDS);
    } catch (error) {
      if (error instanceof StoreUnavailableError) return [];
      throw error;
    }
  }

  private sleep(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wakeUp = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', wakeUp);
        this.sleepers.delete(wakeUp);
        resolve();
      };
      const timer = setTimeout(wakeUp, POLL_INTERVAL_MS);
      signal.addEventListener('abort', wakeUp);
      this.sleepers.add(wakeUp);
    });
  }
}
