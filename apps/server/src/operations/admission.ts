import { Inject, Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { type Refused, refused } from '#tools';
import { grantOf } from '../access/index.js';
import { type ServerSettings, SETTINGS } from '../settings.js';

const MAX_HELD = 5000;

const turnedAway = (why: string): Refused =>
  refused({ code: 'STORE_UNAVAILABLE', message: `${why} Nothing was written. Retry shortly.` });

/** Bounds the work that the server takes on, so that overload is a quick refusal and not a queue without end. */
@Injectable()
export class Admission {
  inFlight = 0;
  isStopping = false;
  /** Requests that stay open and idle, such as event streams. They have a bound of their own. */
  readonly held = new Set<AbortController>();

  constructor(@Inject(SETTINGS) private readonly settings: ServerSettings) {}

  async run<Result>(work: () => Promise<Result>): Promise<Result | Refused> {
    const refusal = this.check(this.inFlight, this.settings.maxInFlight);
    if (refusal) return refusal;
    this.inFlight++;
    try {
      return await work();
    } finally {
      this.inFlight--;
    }
  }

  /** The signal aborts when the client leaves, its token is revoked, or the server stops. */
  async hold<Result>(reply: FastifyReply, work: (signal: AbortSignal) => Promise<Result>): Promise<Result | Refused> {
    const refusal = this.check(this.held.size, MAX_HELD);
    if (refusal) return refusal;
    const lifetime = new AbortController();
    const end = (): void => lifetime.abort();
    const stopWatching = grantOf(reply.request).onEnd(end);
    reply.raw.once('close', end);
    if (reply.raw.destroyed) end();
    this.held.add(lifetime);
    try {
      return await work(lifetime.signal);
    } finally {
      this.held.delete(lifetime);
      stopWatching();
    }
  }

  stop(): void {
    this.isStopping = true;
    for (const lifetime of this.held) lifetime.abort();
  }

  private check(count: number, limit: number): Refused | undefined {
    if (this.isStopping) return turnedAway('This server is shutting down.');
    return count < limit ? undefined : turnedAway('This server is overloaded.');
  }
}
