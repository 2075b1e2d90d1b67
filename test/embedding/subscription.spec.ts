import { row, talkTo, useLedgers } from '../support/ledger.js';

const ledgers = useLedgers();

async function take(subscription, count: number) {
  expect(subscription.error).toBeUndefined();
  const entries: any[] = [];
  for await (const entry of subscription) if (entries.push(entry) === count) break;
  return entries;
}

const placeOf = ({ event }) => `${event.planId}#${event.sequence}`;

test('a reader that restarts after every few events, while others write, has no hole and no repeat', async () => {
  const [WRITERS, ITEMS, EVENTS_A_RUN] = [3, 13, 7];
  const writing = Array.from({ length: WRITERS }, async () => {
    const writer = talkTo(await ledgers.open());
    // Several events in one append, so that some restarts fall inside one.
    const plan = await writer.create(...Array.from({ length: 8 }, (_, index) => row(`Planned ${index}`)));
    for (let index = 8; index < ITEMS; index++) await writer.ok('add_plan_item', { item: row(`Added ${index}`) });
    return plan.id;
  });

  const seen: any[] = [];
  while (seen.length < WRITERS * (ITEMS + 1)) {
    const reader = await ledgers.open();
    seen.push(...(await take(await reader.subscribe({ after: seen.at(-1)?.cursor ?? 'start' }), EVENTS_A_RUN)));
    await reader.close();
  }

  for (const planId of await Promise.all(writing)) {
    const sequences = seen.filter(({ event }) => event.planId === planId).map(({ event }) => event.sequence);
    expect(sequences).toEqual(Array.from({ length: ITEMS + 1 }, (_, index) => index + 1));
  }
  expect(await take(await (await ledgers.open()).subscribe({ after: 'start' }), seen.length)).toEqual(seen);
});

test('without a cursor it starts now, and says where that is', async () => {
  const ledger = await ledgers.open();
  await talkTo(ledger).create(row('Earlier'));
  const subscription: any = await ledger.subscribe();
  const { id } = await talkTo(ledger).create();

  expect((await take(subscription, 1)).map(placeOf)).toEqual([`${id}#1`]);
  expect((await take(await ledger.subscribe({ after: subscription.cursor }), 1)).map(placeOf)).toEqual([`${id}#1`]);
});

test('planId keeps it to one plan', async () => {
  const ledger = await ledgers.open();
  await talkTo(ledger).create(row('Another'));
  const { id } = await talkTo(ledger).create(row('Mine'));

  const entries = await take(await ledger.subscribe({ after: 'start', planId: id.toUpperCase() }), 2);
  expect(entries.map(placeOf)).toEqual([`${id}#1`, `${id}#2`]);
});

test("another store's cursor is refused, though this store has an event at that position", async () => {
  const [ledger, other] = [await ledgers.open(), await ledgers.open({ store: `${ledgers.url()}.other` })];
  await talkTo(ledger).create(row('Here'));
  await talkTo(other).create(row('There'));
  const [{ cursor }] = await take(await other.subscribe({ after: 'start' }), 1);

  expect(await ledger.subscribe({ after: cursor })).toMatchObject({ error: { code: 'INVALID_INPUT', path: 'after' } });
});

test.each([
  ['after', ''],
  ['after', 'nonsense'],
  ['after', '999.AAAAAAAAAAAAAAAA'],
  ['after', 1],
  ['after', { cursor: 'start' }],
  ['planId', ''],
  ['planId', 'the first'],
  ['planId', 1],
])('%s: %j is refused', async (path, value) => {
  const ledger = await ledgers.open();
  expect(await ledger.subscribe({ [path]: value })).toMatchObject({ error: { code: 'INVALID_INPUT', path } });
});

test.each(['its signal aborts', 'the ledger closes'])('a waiting subscription ends when %s', async (cause) => {
  const ledger = await ledgers.open();
  const stop = new AbortController();
  const reading = take(await ledger.subscribe({ signal: stop.signal }), 1);

  await (cause === 'the ledger closes' ? ledger.close() : stop.abort());
  expect(await reading).toEqual([]);
});
