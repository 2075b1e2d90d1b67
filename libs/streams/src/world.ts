import { randomUUID } from 'node:crypto';

/** The clock and the source of ids, which a test or a simulation may replace. */
export interface World {
  readonly now: () => Date;
  readonly newId: () => string;
  /** Pauses for a random time of up to `maxMs`. Real time and chance, unless given. */
  readonly jitter?: (maxMs: number) => Promise<void>;
}

export const REAL_WORLD: World = { now: () => new Date(), newId: () => randomUUID() };
