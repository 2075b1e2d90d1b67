import { afterAll, beforeAll } from '@jest/globals';
import { openStore } from '#event-store';
import { type EventStoreDb, startEventStoreDb } from '../support/eventstoredb/index.js';
import { describeEventStore } from './store-contract.js';

let server: EventStoreDb;
beforeAll(async () => {
  server = await startEventStoreDb();
});
afterAll(() => server.stop());

describeEventStore(process.env.EVENTSTOREDB_URL ? 'EventStoreDB' : 'the EventStoreDB stand-in', async () => {
  const url = server.newStoreUrl();
  return { open: () => openStore(url), destroy: async () => undefined };
});
