import { type EventStoreDb, startEventStoreDb } from '../support/eventstoredb/index.js';
import { describeFollowing } from './following.js';

let server: EventStoreDb;
beforeAll(async () => {
  server = await startEventStoreDb();
});
afterAll(() => server.stop());

describeFollowing(() => server.newStoreUrl());
