import { EventEmitter, once } from 'node:events';
import type { JSONRPCMessage } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

/** A call that is still running this long after the input ended is aborted. */
const DRAIN_TIMEOUT_MS = 10_000;

/**
 * A request's id may be its last field, so even a refusal takes reading all of it. Up to this size the ledger answers
 * LIMIT_EXCEEDED; past it the connection ends.
 */
const MESSAGE_BYTES = 64 * 1024 * 1024;

/**
 * Stdio that answers the requests it has read before it closes. The plain transport drops them when its input ends,
 * which would leave a script that pipes calls in with writes that landed and no word of them.
 */
export class DrainingTransport extends StdioServerTransport {
  private readonly unanswered = new Set<unknown>();
  private readonly progress = new EventEmitter();
  private closing?: Promise<void>;

  /** Aborts when the connection begins to end. */
  readonly ending = new AbortController();
  readonly closed: Promise<void> = once(this.progress, 'closed').then(() => undefined);

  constructor() {
    super(process.stdin, process.stdout, { maxBufferSize: MESSAGE_BYTES });
    // Each answer that waits for a slow reader listens on stdout, and that is no leak.
    process.stdout.setMaxListeners(0);
  }

  override start(): Promise<void> {
    const deliver = this.onmessage;
    this.onmessage = (message): void => {
      this.track(message);
      deliver?.(message);
    };
    return super.start();
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    try {
      await super.send(message);
    } finally {
      if (!('method' in message)) this.settle(message.id);
    }
  }

  override close(): Promise<void> {
    return (this.closing ??= this.drainAndClose());
  }

  private async drainAndClose(): Promise<void> {
    this.ending.abort();
    if (this.unanswered.size > 0) {
      const deadline = setTimeout(() => this.progress.emit('drained'), DRAIN_TIMEOUT_MS);
      await once(this.progress, 'drained');
      clearTimeout(deadline);
    }
    await super.close();
    this.progress.emit('closed');
  }

  private track(message: JSONRPCMessage): void {
    if (!('method' in message)) return;
    // A cancelled request is never answered, and a subscription only when it ends.
    if (message.method === 'notifications/cancelled') this.settle(message.params?.requestId);
    else if ('id' in message && message.method !== 'subscriptions/listen') this.unanswered.add(message.id);
  }

  private settle(requestId: unknown): void {
    this.unanswered.delete(requestId);
    if (this.unanswered.size === 0) this.progress.emit('drained');
  }
}
