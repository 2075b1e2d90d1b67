import { hash, randomUUID } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';
import { openStore } from '#event-store';
import { SCHEMAS } from '#tools';
import { halfDone } from '../workload.mjs';
import { openDurable } from './raw-sqlite.mjs';

/** One commit of an event for each of so many plans: validated, hashed and put in the ledger's table, and no more. */
export async function bareLoop(path, plans) {
  await (await openStore(`sqlite:${path}`)).close();
  const database = openDurable(path);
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
