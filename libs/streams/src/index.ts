export {
  type Damage,
  emptyHead,
  hashOf,
  HistoryCorruptError,
  seal,
  soundEvents,
  unlessCorrupt,
  unseal,
  unsealNext,
} from './chain.js';
export * from './envelope.js';
export { type Link, readChain } from './read-chain.js';
export { type KeyUse, type Mode, Repository, type Snapshot, type Verdict } from './repository.js';
export { REAL_WORLD, type World } from './world.js';
export { ChainScan } from './chain-scan.js';
export { copyLedger, type CopyReport } from './copy.js';
export { type Cursor, cursorOf, FEED_START, resolveCursor } from './cursor.js';
export * from './names.js';
export { StreamQueue } from './stream-queue.js';
