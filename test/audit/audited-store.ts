import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import Database from 'better-sqlite3';
import { Checkpointer, Exporter, parseCheckpoint, parsePublicKey, SigningKey, verifyExport } from '#audit';
import { openStore } from '#event-store';
import { emptyHead, hashOf, readChain, seal } from '#streams';
import { useLedgers } from '../support/ledger.js';

export const pinning = (report) => ({ publicKey: parsePublicKey(report.publicKey) });
export const since = (report) => ({ since: parseCheckpoint(report.checkpoint) });
export const verifyLines = (lines, anchors = {}) =>
  verifyExport(Readable.from(lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line)))), anchors);

/** The same events as a sound chain, whatever was done to them. */
export function rechained(events) {
  let previousHash = null as string | null;
  return events.map((event, index) => {
    const placed = { ...event, sequence: index + 1, previousHash, hash: undefined };
    previousHash = hashOf(placed);
    return { ...placed, hash: previousHash };
  });
}

export async function eventsOf(store, stream) {
  const events: any[] = [];
  for await (const { event } of readChain(store, stream)) events.push(event);
  return events;
}

/** Appends one sound event. */
export async function write(store, stream, data = {}, type = 'Noted') {
  const head = (await eventsOf(store, stream)).at(-1) ?? emptyHead(stream);
  const append = { events: [{ type, data }], revision: head.sequence + 1, actor: 'test', call: { tool: 'test' } };
  const records = seal(head, append, '2030-01-01T00:00:00.000Z', randomUUID);
  expect(await store.append(stream, head.sequence, records)).toBe('appended');
}

export async function exportOf(store, stream, anchors: any = {}) {
  const exporter = new Exporter(store);
  const lines: string[] = [];
  for await (const line of exporter.lines((await exporter.headerOf(stream, anchors.since))!)) lines.push(line);
  return lines;
}

/** Gives each test a SQLite store that it can write to behind the ledger's back, and keys in the same folder. */
export function useAuditedStore() {
  let store;
  let database;
  afterEach(async () => {
    database.close();
    await store.close();
  });
  const ledgers = useLedgers();
  beforeEach(async () => {
    store = await openStore(ledgers.url());
    database = new Database(ledgers.path());
  });
  const fileOf = (name) => join(dirname(ledgers.path()), name);
  const insert = (row) =>
    database.prepare('INSERT INTO events VALUES (@position, @stream, @sequence, @type, @body)').run(row);
  return {
    ledgers,
    fileOf,
    get store() {
      return store;
    },
    signer: (key = 'key', on = store) => new Checkpointer(on, new SigningKey(fileOf(key)), 'test'),
    replace(stream, events) {
      database.prepare('DELETE FROM events WHERE stream = ?').run(stream);
      for (const [index, event] of events.entries()) {
        const body = typeof event === 'string' ? event : JSON.stringify(event);
        insert({ position: null, stream, sequence: index + 1, type: event.type ?? '', body });
      }
    },
    /** Gives a function that restores the store to how it is now. */
    backUp() {
      const rows = database.prepare('SELECT * FROM events').all();
      return database.transaction(() => {
        database.exec('DELETE FROM events');
        rows.forEach(insert);
      });
    },
  };
}
