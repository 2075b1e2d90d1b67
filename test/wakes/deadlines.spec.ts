import { at, talkTo, useLedgers } from '../support/ledger.js';
import { answer, ASKING, EXTERNAL, observe, on, steppingWorld, waiter, WORKING } from './waiter.js';

const ledgers = useLedgers();
const SIX = '2030-01-31T18:00:00Z';
const SEVEN = '2030-01-31T19:00:00Z';
let world, ledger;
beforeEach(async () => {
  world = steppingWorld('2030-01-31T17:00:00Z');
  ledger = await ledgers.open({ world });
});

const reasonsOf = (wakes) => wakes.map(({ reason }) => reason);

test.each([
  ['a time alone', EXTERNAL],
  ['an outside event', on(7)],
  ['a person', ASKING],
])('a wait for %s wakes once its time has passed, and the plan stays as it was', async (_, patch) => {
  const agent = await waiter(ledger, { ...patch, waitUntil: '2030-01-31T20:00:00+02:00' });
  const before = await agent.read();
  world.set('2030-01-31T17:59:59Z');
  expect(await agent.pending()).toEqual([]);
  world.set(SIX);
  const { planId, conversationId, itemId } = agent;
  const [id, at, message] = [expect.any(String), expect.any(String), expect.stringContaining(itemId)];
  expect(await agent.pending()).toEqual([{ id, planId, conversationId, itemId, reason: 'deadline', at, message }]);
  expect(await agent.read()).toEqual(before);
});

test('a waiter that sleeps is woken by the time alone', async () => {
  const waitUntil = new Date(Date.now() + 400).toISOString();
  const agent = await waiter(await ledgers.open(), { ...EXTERNAL, waitUntil });
  const [wake] = await agent.wait({ timeoutSeconds: 50 });
  expect(wake.reason).toBe('deadline');
  expect(Date.parse(wake.at)).toBeGreaterThanOrEqual(Date.parse(waitUntil));
});

test('a deadline that passed while the ledger was down wakes once, over any number of restarts', async () => {
  const { caller } = await waiter(ledger, { ...EXTERNAL, waitUntil: SIX });
  await ledger.close();
  world.set(SEVEN);
  const restart = async () => talkTo(await ledgers.open({ world }), caller);
  const { wakes } = await (await restart()).ok('get_active_plan');
  expect(reasonsOf(wakes)).toEqual(['deadline']);
  expect((await (await restart()).ok('wait_for_wake')).wakes).toEqual(wakes);
  await (await restart()).ok('wait_for_wake', { acknowledge: [wakes[0].id], timeoutSeconds: 0 });
  expect((await (await restart()).ok('get_active_plan')).wakes).toEqual([]);
});

test('each value wakes once, however it is spelt, and a new value ends the old wake', async () => {
  const agent = await waiter(ledger, { ...EXTERNAL, waitUntil: SIX });
  world.set(SIX);
  const wakes = await agent.pending();
  await agent.update({ waitUntil: '2030-01-31T13:00:00-05:00' });
  expect(await agent.pending()).toEqual(wakes);
  await agent.update({ waitUntil: SEVEN });
  expect(await agent.pending()).toEqual([]);
  world.set(SEVEN);
  expect(reasonsOf(await agent.pending())).toEqual(['deadline']);
  await agent.update(WORKING);
  await agent.update({ ...EXTERNAL, waitUntil: SIX });
  expect(await agent.pending()).toEqual([]);
  expect(await agent.raised()).toHaveLength(2);
});

test('a deadline goes with its wait', async () => {
  const agent = await waiter(ledger, { ...on(7), waitUntil: SIX });
  await agent.update(WORKING);
  await agent.update(on(8));
  world.set(SEVEN);
  expect(await agent.pending()).toEqual([]);
});

test('a result or a reply that comes after the deadline still wakes', async () => {
  const building = await waiter(ledger, { ...on(7), waitUntil: SIX });
  const asking = await waiter(ledger, { ...ASKING, waitUntil: SIX });
  world.set(SEVEN);
  await Promise.all([building.pending(), asking.pending()]);
  await observe(ledger, 7);
  await answer(ledger, { planId: asking.planId, text: 'Yes' });
  expect(reasonsOf(await building.pending())).toEqual(['deadline', 'observation']);
  expect(reasonsOf(await asking.pending())).toEqual(['deadline', 'user_reply']);
});

test.each(['2030-01-31T18:00:00', '2030-02-31T18:00:00Z', 'in an hour'])('%j is no deadline', async (waitUntil) => {
  const agent = await waiter(ledger, on(7));
  const { message } = await agent.refused('INVALID_INPUT', 'update_plan_item', at(1, { waitUntil }));
  expect(message).toContain('waitUntil');
});
