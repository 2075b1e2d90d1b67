import pRetry from 'p-retry';
import pTimeout from 'p-timeout';
import { Channel, type Contact } from './channel.js';
import { explainFault, isRefusal, leaderNamedBy, storeClosed } from './faults.js';
import type { Location } from './location.js';

/** What a silent try leaves of the budget is for finding out its outcome. */
const TRY_TIMEOUT_MS = 6000;
/** Leaves a caller time to answer within ten seconds. */
const CALL_BUDGET_MS = 8000;
const RETRY = { retries: 5, minTimeout: 25, maxRetryTime: CALL_BUDGET_MS - 500 };

/** Gets calls to the leader within a budget of time. It connects on first use, and afresh after any failure. */
export class Connection {
  private readonly hosts: Iterator<Contact, never>;
  private channel: Channel;
  private isClosed = false;

  constructor(private readonly location: Location) {
    this.hosts = inTurn(location);
    this.channel = new Channel(location, this.hosts.next().value);
  }

  /** `work` runs again after a passing fault, so it must be safe to repeat. */
  async run<Result>(
    work: (channel: Channel, deadline: number) => Promise<Result>,
    mayHaveLanded = (): boolean => false,
  ): Promise<Result> {
    const lastDeadline = Date.now() + CALL_BUDGET_MS;
    try {
      return await pRetry(() => this.tryOnce(work, Math.min(Date.now() + TRY_TIMEOUT_MS, lastDeadline)), {
        ...RETRY,
        shouldRetry: ({ error }) => !this.isClosed && !isRefusal(error),
      });
    } catch (error) {
      throw this.isClosed ? storeClosed() : explainFault(error, this.location.name, mayHaveLanded());
    }
  }

  close(): void {
    this.isClosed = true;
    this.channel.close();
  }

  private async tryOnce<Result>(
    work: (channel: Channel, deadline: number) => Promise<Result>,
    deadline: number,
  ): Promise<Result> {
    if (this.isClosed) throw storeClosed();
    const { channel } = this;
    try {
      // The deadline does not cover finding the leader, hence the timer.
      const milliseconds = Math.max(deadline - Date.now(), 1);
      return await pTimeout(work(channel, deadline), { milliseconds, message: 'it did not answer in time' });
    } catch (error) {
      if (channel === this.channel && !isRefusal(error)) {
        channel.close();
        this.channel = new Channel(this.location, leaderNamedBy(error) ?? this.hosts.next().value);
      }
      throw error;
    }
  }
}

function* inTurn({ hosts, discovers }: Location): Generator<Contact, never> {
  for (;;) for (const host of hosts) yield { ...host, isSeed: discovers };
}
