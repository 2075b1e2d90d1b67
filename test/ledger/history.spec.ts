import { createHash, randomUUID } from 'node:crypto';
import Database from 'better-sqlite3';
import canonicalize from 'canonicalize';
import fc from 'fast-check';
import { openStore } from '#event-store';
import { at, row, talkTo, useLedgers, withMethods } from '../support/ledger.js';

const ledgers = useLedgers();

function tamper(sql) {
  const database = new Database(ledgers.path());
  expect(database.prepare(sql).run().changes).toBeGreaterThan(0);
  database.close();
}

describe('the history', () => {
  it('chains events by the SHA-256 of their RFC 8785 form, whatever the evidence holds', async () => {
    const agent = talkTo(await ledgers.open());
    const values = fc.sample(fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' }), { seed: 8785, numRuns: 200 });
    const awkward = JSON.parse(
      '{"toJSON":1,"__proto__":{"b":1,"a":2},"10":1,"9":-0,"\\ud83d\\ude00":1,"\\ufb33":1e21,"\\ud83d":1}',
    );
    await agent.create(...[awkward, ...values].map((value) => row('A', { evidence: { value } })));

    const { events } = await talkTo(await ledgers.open(), agent.caller).ok('get_plan_history', { limit: 1000 });
    expect(events).toHaveLength(202);
    let previousHash = null;
    for (const { hash, ...hashed } of events) {
      expect(hashed.previousHash).toBe(previousHash);
      expect(hash).toBe(createHash('sha256').update(canonicalize(hashed)!).digest('hex'));
      previousHash = hash;
    }
  });

  it('marks the last event of each call, and records who made it', async () => {
    const agent = talkTo(await ledgers.open(), { conversation: 'c', actor: 'planner' });
    await agent.ok('create_plan', { title: 'T', items: [row('A')], idempotencyKey: 'k' });
    const { events } = await agent.ok('get_plan_history');
    expect(events.map(({ actor, call }) => [actor, call])).toEqual([
      ['planner', undefined],
      ['planner', { tool: 'create_plan', key: 'k', digest: expect.stringMatching(/^[0-9a-f]{64}$/) }],
    ]);
  });

  it('pages through one item, a removed one too', async () => {
    const agent = talkTo(await ledgers.open());
    const itemId = (await agent.create(row('A'), row('B'))).items[0].id;
    await agent.ok('update_plan_item', at(1, { status: 'removed' }));
    await agent.ok('update_plan_item', at(1, { notes: 'n' }));
    expect(await agent.ok('get_plan_history', { itemId, limit: 1 })).toMatchObject({
      events: [{ type: 'ItemAdded' }],
      nextAfterSequence: 2,
    });
    const last = await agent.ok('get_plan_history', { itemId, limit: 1, afterSequence: 2 });
    expect([last.events[0].type, last.nextAfterSequence]).toEqual(['ItemRemoved', undefined]);
    await agent.refused('ITEM_NOT_FOUND', 'get_plan_history', { itemId: randomUUID() });
  });

  it('never runs backwards in time, and calls untouched work stale', async () => {
    let nowMs = Date.parse('2030-01-01T12:00:00Z');
    const agent = talkTo(await ledgers.open({ world: { now: () => new Date(nowMs), newId: randomUUID } }));
    const { createdAt } = await agent.create(row('A'));
    nowMs -= 60_000;
    expect((await agent.ok('update_plan_item', at(1, { status: 'in_progress' }))).changed[0].startedAt).toBe(createdAt);
    nowMs += 31 * 60_000;
    expect((await agent.ok('get_active_plan')).warnings).toMatchObject([{ code: 'STALE_ITEM' }]);
  });

  it.each([
    ['a changed field', `UPDATE events SET body = replace(body, '"A"', '"Z"') WHERE position = 2`, 2],
    ['a dropped event', 'DELETE FROM events WHERE position = 2', 2],
    ['text that is no event', `UPDATE events SET body = 'x' WHERE position = 3`, 3],
    ['a call cut short', 'DELETE FROM events WHERE position = 3', 3],
  ])('refuses a plan with %s, and leaves the others usable', async (_, sql, sequence) => {
    const { caller } = talkTo(undefined);
    await talkTo(await ledgers.open(), caller).create(row('A'), row('B'));
    tamper(sql);
    const ledger = await ledgers.open();
    const { message } = await talkTo(ledger, caller).refused('HISTORY_CORRUPT', 'get_active_plan');
    expect(message).toContain(`sequence ${sequence} `);
    await talkTo(ledger).create(row('C'));
  });

  it('follows a store that was restored to an earlier state', async () => {
    const agent = talkTo(await ledgers.open());
    await agent.create(row('A'));
    await agent.ok('add_plan_item', { item: row('B') });
    tamper('DELETE FROM events WHERE position = 3');
    expect(await agent.ok('add_plan_item', { item: row('C') })).toMatchObject({
      revision: 2,
      changed: [{ position: 2 }],
    });
  });

  it('is not read again for an update, however long it is', async () => {
    const store = await openStore(ledgers.url());
    let recordsRead = 0;
    const read = async (...range: [any, any, any]) => {
      const records = await store.read(...range);
      recordsRead += records.length;
      return records;
    };
    const agent = talkTo(await ledgers.open({ eventStore: withMethods(store, { read }) }));
    await agent.create(...Array.from({ length: 600 }, () => row('A')));
    recordsRead = 0;
    await agent.ok('update_plan_item', { ...at(1, { notes: 'n' }), idempotencyKey: 'k' });
    expect(recordsRead).toBe(0);
    await agent.read();
    expect(recordsRead).toBe(1);
  });

  it('shares nothing with the objects that a caller sends or gets', async () => {
    const agent = talkTo(await ledgers.open());
    const evidence = { runs: [1] };
    (await agent.create(row('A', { evidence }))).items[0].evidence.runs.push(2);
    evidence.runs.push(3);
    (await agent.read()).items[0].evidence.runs.push(4);
    expect((await agent.read()).items[0].evidence).toEqual({ runs: [1] });
  });
});
