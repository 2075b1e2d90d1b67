import { openStore, StoreUnavailableError } from '#event-store';
import { at, row, talkTo, useLedgers, withMethods } from '../support/ledger.js';

const ledgers = useLedgers();

async function twoNodes() {
  const first = talkTo(await ledgers.open());
  return [first, talkTo(await ledgers.open(), first.caller)];
}

describe('retries are safe', () => {
  it('does not say that nothing was written when create_plan fails after closing the plan before it', async () => {
    const store = await openStore(ledgers.url());
    let isDown = false;
    const append = (stream, version, records) =>
      isDown && version === 0
        ? Promise.reject(new StoreUnavailableError('Down.'))
        : store.append(stream, version, records);
    const agent = talkTo(await ledgers.open({ eventStore: withMethods(store, { append }) }));
    await agent.create(row('A', { status: 'completed' }));

    isDown = true;
    const { message } = await agent.refused('STORE_UNAVAILABLE', 'create_plan', { title: 'Next' });
    expect(message).toContain('may have landed');
    isDown = false;
    await agent.ok('create_plan', { title: 'Next' });
  });

  it('replays the first result on another node, warnings included, however the plan has moved on', async () => {
    const [here, there] = await twoNodes();
    await here.create(row('A', { status: 'in_progress', outcome: { status: 'partial' } }), row('B'));
    const input = { ...at(1, { status: 'completed' }), idempotencyKey: 'k', expectedRevision: 1 };
    const first = await here.ok('update_plan_item', input);
    await here.ok('close_plan', { status: 'cancelled' });

    expect(first.warnings).toHaveLength(1);
    expect(await there.ok('update_plan_item', input)).toEqual({ ...first, replayed: true });
    expect(await there.ok('update_plan_item', { ...input, planId: first.planId })).toEqual({
      ...first,
      replayed: true,
    });
  });

  it('finds a key that another node used while this one was warm', async () => {
    const [here, there] = await twoNodes();
    await here.create(row('A'));
    const input = { item: row('B'), idempotencyKey: 'k' };
    await there.ok('add_plan_item', input);
    expect(await here.ok('add_plan_item', input)).toMatchObject({ replayed: true, revision: 2 });
  });

  it('refuses a key with other arguments or another tool', async () => {
    const [agent] = await twoNodes();
    await agent.create(row('A'));
    await agent.ok('add_plan_item', { item: row('B'), idempotencyKey: 'k' });
    await agent.refused('IDEMPOTENCY_CONFLICT', 'add_plan_item', { item: row('C'), idempotencyKey: 'k' });
    await agent.refused('IDEMPOTENCY_CONFLICT', 'close_plan', { status: 'cancelled', idempotencyKey: 'k' });
  });

  it('uses no key up on a refusal or a no-op', async () => {
    const [agent] = await twoNodes();
    await agent.create(row('A'), row('B'));
    await agent.refused('OUT_OF_ORDER', 'update_plan_item', { ...at(2, { status: 'completed' }), idempotencyKey: 'k' });
    expect(await agent.ok('update_plan_item', { ...at(1, { status: 'pending' }), idempotencyKey: 'k' })).toMatchObject({
      revision: 1,
      changed: [],
    });
    expect(await agent.ok('update_plan_item', { ...at(1, { notes: 'n' }), idempotencyKey: 'k' })).toMatchObject({
      revision: 2,
    });
  });

  it('never closes the next plan with a resent close_plan', async () => {
    const [here, there] = await twoNodes();
    const { id } = await here.create(row('A'));
    const input = { status: 'cancelled', idempotencyKey: 'k' };
    await here.ok('close_plan', input);
    await there.create(row('B'));
    for (const node of [here, there])
      expect(await node.ok('close_plan', input)).toMatchObject({ planId: id, replayed: true });
    expect(await here.read()).toMatchObject({ status: 'active', items: [{ label: 'B' }] });
  });

  it('makes one plan of racing creations with one key, also where nothing names a conversation', async () => {
    const nodes = [talkTo(await ledgers.open(), { actor: 'x' }), talkTo(await ledgers.open(), { actor: 'x' })];
    const input = { title: 'T', idempotencyKey: 'k' };
    const results = await Promise.all(nodes.map((node) => node.ok('create_plan', input)));
    expect(results[0].planId).toBe(results[1].planId);
    expect(results.filter(({ replayed }) => replayed)).toHaveLength(1);
    expect((await talkTo(await ledgers.open(), { actor: 'y' }).ok('create_plan', input)).planId).not.toBe(
      results[0].planId,
    );
  });

  it('lets one of two racing creations through', async () => {
    const nodes = await twoNodes();
    const results = await Promise.all(nodes.map((node) => node.call('create_plan', { title: 'T' })));
    expect(results.map(({ error }) => error?.code).sort()).toEqual(['ACTIVE_PLAN_EXISTS', undefined]);
  });

  it('bases no refusal and no no-op on stale state', async () => {
    const [here, there] = await twoNodes();
    await here.create(row('A'), row('B'));
    await there.ok('update_plan_item', at(1, { status: 'completed' }));
    await here.ok('update_plan_item', at(2, { status: 'in_progress' }));
    await there.ok('update_plan_item', at(2, { status: 'pending' }));
    expect(await here.ok('update_plan_item', at(2, { status: 'in_progress' }))).toMatchObject({ revision: 5 });
    expect(
      await there.refused('REVISION_CONFLICT', 'update_plan_item', { ...at(2, { notes: 'n' }), expectedRevision: 4 }),
    ).toMatchObject({ revision: 5 });
  });

  it('says that a write may have landed when its reply is lost, and lands the resend once', async () => {
    const store = await openStore(ledgers.url());
    let losesReply = false;
    const append = async (...write: [any, any, any]) => {
      const verdict = await store.append(...write);
      if (losesReply) throw new StoreUnavailableError('The line went dead.', true);
      return verdict;
    };
    const agent = talkTo(await ledgers.open({ eventStore: withMethods(store, { append }) }));
    await agent.create(row('A'));
    const input = { item: row('B'), idempotencyKey: 'k' };

    losesReply = true;
    const [lost, queued] = await Promise.all([
      agent.call('add_plan_item', { item: row('C') }),
      agent.call('add_plan_item', input),
    ]);
    expect(lost.error).toMatchObject({
      code: 'STORE_UNAVAILABLE',
      message: expect.stringContaining('may have landed'),
    });
    expect(queued.error.message).toContain('Nothing was written');
    losesReply = false;
    await agent.read();
    losesReply = true;
    await agent.refused('STORE_UNAVAILABLE', 'add_plan_item', input);
    losesReply = false;

    expect(await agent.ok('add_plan_item', input)).toMatchObject({ replayed: true });
    expect((await agent.read()).items.map(({ label }) => label)).toEqual(['A', 'C', 'B']);
  });
});
