import { hash, randomUUID } from 'node:crypto';
import Database from 'better-sqlite3';
import { stringify } from 'safe-stable-stringify';
import { openStore } from '#event-store';
import { SCHEMAS } from '#tools';
import { halfDone } from '../workload.mjs';

function open(rig, path) {
  const database = new Database(path);
  rig.defer(() => database.close());
  database.pragma('journal_mode = WAL');
  database.pragma('synchronous = FULL');
  return database;
}

/** One durable commit of one row of an event's size, into a table with no index. */
export function rawCommit(rig) {
  const database = open(rig, rig.newPath());
  database.exec('CREATE TABLE rows (id INTEGER PRIMARY KEY, body TEXT)');
  const [insert, body] = [database.prepare('INSERT INTO rows (body) VALUES (?)'), 'x'.repeat(600)];
  return () => insert.run(body);
}

/** One commit of an event for each of so many plans: validated, hashed and put in the ledger's table, and no more. */
export async function bareLoop(rig, plans) {
  const path = rig.newPath();
  await (await openStore(`sqlite:${path}`)).close();
  const database = open(rig, path);
  const insert = database.prepare('INSERT INTO events (stream, sequence, type, body) VALUES (?, ?, ?, ?)');
  const heads = Array.from({ length: plans }, () => ({ id: randomUUID(), sequence: 0, hash: null, ...halfDone() }));
  return database.transaction(() => {
    for (const head of heads) {
      const { planId, patch } = SCHEMAS.update_plan_item.parse(head.nextUpdate(head.id));
      const [stream, sequence, type] = [`plan-${planId}`, ++head.sequence, 'ItemStarted'];
      const event = {
        v: 1,
        id: randomUUID(),
        stream,
        sequence,
        revision: sequence,
        type,
        itemId: head.id,
        at: new Date().toISOString(),
        actor: 'orchestrator',
        data: { notes: patch.notes },
        call: { tool: 'update_plan_item' },
        previousHash: head.hash,
      };
      event.hash = head.hash = hash('sha256', stringify(event));
      insert.run(stream, sequence, type, JSON.stringify(event));
    }
  });
}
