import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type Driver from 'better-sqlite3';
import pRetry, { type Options } from 'p-retry';
import { StoreUnavailableError } from '../errors.js';
import { type Activity, cannotOpen, explainFault, isLocked } from './faults.js';
import { IN_MEMORY, makeFolder, pathOf } from './location.js';
import { checkFormat, migrate } from './schema.js';

/** SQLite's own wait for a lock stops the whole process, so it is short, and the long wait is made of retries. */
const BLOCKING_WAIT_MS = 10;
const WHILE_LOCKED: Options = {
  maxRetryTime: 5_000,
  retries: Infinity,
  minTimeout: 1,
  factor: 1,
  randomize: true,
  shouldRetry: ({ error }) => isLocked(error),
};

/** A connection to a ledger's file: durable commits, the current schema, and faults as the store's own errors. */
export class SqliteConnection {
  private constructor(readonly database: Driver.Database) {}

  /** Opens the file that a `sqlite:PATH` URL names, and creates it and its folders if need be. */
  static async open(url: string): Promise<SqliteConnection> {
    const path = pathOf(url);
    const { default: driver } = await import('better-sqlite3');
    return new SqliteConnection(await whenUnlocked('open', path, () => connect(driver, path)));
  }

  /** Runs one statement or one whole transaction, again if it meets a lock. A write must begin as `immediate`. */
  async run<Result>(activity: 'read' | 'write', work: () => Result): Promise<Result> {
    return whenUnlocked(activity, this.database.name, () => {
      if (!this.database.open) throw new StoreUnavailableError('The store is closed.');
      return work();
    });
  }

  close(): void {
    this.database.close();
  }
}

async function whenUnlocked<Result>(activity: Activity, path: string, work: () => Result): Promise<Result> {
  const attempt = (): Result => {
    try {
      return work();
    } catch (error) {
      throw explainFault(error, activity, path);
    }
  };
  try {
    return attempt();
  } catch (error) {
    // Setting up the retries costs as much as a read, so it waits until there is a lock.
    if (isLocked(error)) return pRetry(attempt, WHILE_LOCKED);
    throw error;
  }
}

function connect(driver: typeof Driver, path: string): Driver.Database {
  if (path !== IN_MEMORY) {
    makeFolder(dirname(path));
    inspectFile(driver, path);
  }
  const database = new driver(path, { timeout: BLOCKING_WAIT_MS });
  try {
    checkFormat(database);
    database.pragma('journal_mode = WAL');
    // The driver's default under WAL is NORMAL, with which a power cut loses commits that were acknowledged.
    database.pragma('synchronous = FULL');
    migrate(database);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** Refuses the files that a writing connection would change before it could tell that they are not ours. */
function inspectFile(driver: typeof Driver, path: string): void {
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file) return;
  if (file.isDirectory()) throw cannotOpen(path, 'the path is a folder, not a file');
  // SQLite takes a file of one byte for an empty one.
  if (!file.isFile() || file.size === 1) throw cannotOpen(path, 'the file is not a plan ledger');

  // The last writing connection to close moves a left-over log into the file.
  if (existsSync(`${path}-wal`)) {
    const reader = new driver(path, { readonly: true, timeout: BLOCKING_WAIT_MS });
    try {
      checkFormat(reader);
    } finally {
      reader.close();
    }
  }
}
