import { randomUUID } from 'node:crypto';
import { resultText } from '#tools';
import { useLedgers } from '../support/ledger.js';
import { answer, ASKING, on, waiter, WORKING } from './waiter.js';

const ledgers = useLedgers();
let ledger, agent;
beforeEach(async () => {
  ledger = await ledgers.open();
  agent = await waiter(ledger, ASKING);
});

const say = (text, fields = {}, caller = {}) => answer(ledger, { planId: agent.planId, text, ...fields }, caller);
const textsOf = (wakes) => wakes.map(({ observation }) => observation.data.text);

test('a reply from another ledger wakes the agent with its words, and leaves the plan as it was', async () => {
  const before = await agent.read();
  const wait = agent.wait();
  const { planId, itemId } = agent;
  const { wake } = await answer(await ledgers.open(), { planId, itemId, text: 'Yes,\nship it' }, { actor: 'reviewer' });
  expect(wake).toMatchObject({
    planId,
    itemId,
    reason: 'user_reply',
    observation: { data: { text: 'Yes,\nship it' } },
  });
  expect(await wait).toEqual([wake]);
  expect(await agent.read()).toEqual(before);
  expect(await agent.raised()).toMatchObject([{ actor: 'reviewer', revision: before.revision }]);
  expect(resultText(await agent.ok('wait_for_wake'))).toContain('"Yes,\\nship it"');
});

test('a reply belongs to its wait alone', async () => {
  await say('Yes');
  await agent.update(WORKING);
  await agent.update(ASKING);
  expect(await agent.ok('get_active_plan')).toMatchObject({ wakes: [], observations: [] });
  await say('Yes');
  expect(textsOf(await agent.pending())).toEqual(['Yes']);
});

test('the same words are a resend while they are pending, and a new reply afterwards', async () => {
  const [first, resent] = await Promise.all([say('Yes'), say('Yes')]);
  expect(resent).toEqual(first);
  await say('No, wait');
  expect(textsOf(await agent.acknowledge(first.wake))).toEqual(['No, wait']);
  await say('Yes');
  expect(textsOf(await agent.pending())).toEqual(['No, wait', 'Yes']);
});

test('twenty replies may be pending, and an acknowledgement makes room', async () => {
  for (let count = 0; count < 20; count++) expect((await say(`Reply ${count}`)).ok).toBe(true);
  expect((await say('One more')).error.code).toBe('LIMIT_EXCEEDED');
  await agent.acknowledge((await say('Reply 0')).wake);
  expect((await say('One more')).ok).toBe(true);
});

test.each([
  ['in_progress', WORKING],
  ['waiting_for_external_event', on(7)],
])('an item that is %s takes no reply', async (state, patch) => {
  await agent.update(patch);
  const { error } = await say('Yes', { itemId: agent.itemId });
  expect(error).toMatchObject({ code: 'NOT_WAITING', message: expect.stringContaining(`is ${state}`) });
  expect((await say('Yes')).error.code).toBe('NOT_WAITING');
  expect(await agent.raised()).toEqual([]);
});

test('a reply that is blank, too long or misaddressed is refused', async () => {
  const { items } = await agent.read();
  const refusals = [
    await say(' '),
    await say('x'.repeat(10_001)),
    await say('Yes', { itemId: items[1].id }),
    await say('Yes', { itemId: randomUUID() }),
    await say('Yes', { planId: randomUUID() }),
  ];
  const codes = ['INVALID_INPUT', 'LIMIT_EXCEEDED', 'NOT_WAITING', 'ITEM_NOT_FOUND', 'PLAN_NOT_FOUND'];
  expect(refusals.map(({ error }) => error?.code)).toEqual(codes);
  await agent.ok('close_plan', { status: 'cancelled', summary: 'Dropped' });
  expect((await say('Yes')).error.code).toBe('PLAN_CLOSED');
  expect(await agent.raised()).toEqual([]);
});

test('a pinned caller answers only within its conversation', async () => {
  expect((await say('No', {}, { scope: randomUUID() })).error.code).toBe('PLAN_NOT_FOUND');
  await say('Yes', {}, { scope: agent.conversationId });
  expect(textsOf(await agent.pending())).toEqual(['Yes']);
});
