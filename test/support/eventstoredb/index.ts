import { StandIn, withNewPrefix } from './stand-in.js';

export { StandIn };

export interface EventStoreDb {
  /** The URL of an empty store that nothing has opened. */
  newStoreUrl(): string;
  stop(): Promise<void>;
}

/** The server at EVENTSTOREDB_URL, or else a stand-in. Tests that inject faults start a `StandIn` themselves. */
export async function startEventStoreDb(): Promise<EventStoreDb> {
  const url = process.env.EVENTSTOREDB_URL;
  return url ? { newStoreUrl: () => withNewPrefix(url), stop: async () => undefined } : new StandIn().start();
}
