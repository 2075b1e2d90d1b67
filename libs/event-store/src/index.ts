export { AppendTooLargeError, StoreOpenError, StoreUnavailableError } from './errors.js';
export type { AppendVerdict, EventStore, FeedRecord, NewRecord, Position, StreamRecord } from './event-store.js';
export { defaultStoreUrl, openStore } from './open-store.js';
export { SqliteConnection } from './sqlite/connection.js';
