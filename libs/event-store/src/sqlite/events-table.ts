import type { Database, Statement, Transaction } from 'better-sqlite3';
import type { AppendVerdict, FeedRecord, StreamRecord } from '../event-store.js';
import type { Append } from '../group-commit.js';

const FEED = 'SELECT CAST(position AS TEXT) AS position, stream, sequence, body AS text FROM events';

/** The statements on the events table, prepared once. */
export class EventsTable {
  readonly streamAfter: Statement<[stream: string, sequence: number, limit: number], StreamRecord>;
  readonly feedAfter: Statement<[position: number, limit: number], FeedRecord>;
  readonly at: Statement<[position: number], FeedRecord>;
  readonly last: Statement<[], FeedRecord>;
  readonly appendAll: Transaction<(appends: readonly Append[]) => AppendVerdict[]>;
  private readonly version: Statement<[stream: string], number | null>;
  private readonly insert: Statement<[stream: string, sequence: number, type: string, body: string]>;

  constructor(database: Database) {
    this.streamAfter = database.prepare(
      'SELECT stream, sequence, body AS text FROM events WHERE stream = ? AND sequence > ? ORDER BY sequence LIMIT ?',
    );
    // Unqualified, ORDER BY would take the position as text.
    this.feedAfter = database.prepare(`${FEED} WHERE events.position > ? ORDER BY events.position LIMIT ?`);
    this.at = database.prepare(`${FEED} WHERE events.position = ?`);
    this.last = database.prepare(`${FEED} ORDER BY events.position DESC LIMIT 1`);
    this.version = database.prepare('SELECT max(sequence) FROM events WHERE stream = ?');
    this.version.pluck();
    this.insert = database.prepare('INSERT INTO events (stream, sequence, type, body) VALUES (?, ?, ?, ?)');
    this.appendAll = database.transaction((appends: readonly Append[]) => appends.map((one) => this.append(one)));
  }

  private append({ stream, expectedVersion, records }: Append): AppendVerdict {
    if ((this.version.get(stream) ?? 0) !== expectedVersion) return 'conflict';
    records.forEach(({ type, text }, index) => this.insert.run(stream, expectedVersion + index + 1, type, text));
    return 'appended';
  }
}
