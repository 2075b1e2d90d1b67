import { randomUUID } from 'node:crypto';

/** The clock and the source of ids, which a test or a simulation may replace. */
export interface World {
  readonly now: () => Date;
  readonly newId: () => string;
}

export const REAL_WORLD: World = { now: () => new Date(), newId: () => randomUUID() };
