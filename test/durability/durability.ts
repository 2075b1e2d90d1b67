import { type Agent, item, labelsOf, useAgents } from '../support/mcp.js';

const PROCESSES = 4;

const range = (length: number) => Array.from({ length }, (_, index) => index);
const sorted = (labels: string[]) => labels.toSorted();

/** What any store must bear from real processes. `newStore` gives the URL of an empty store that nothing has opened. */
export function describeDurability(storeName: string, newStore: () => string | Promise<string>): void {
  describe(`durability on ${storeName}`, () => {
    const { startAgent } = useAgents();
    const open = (store: string) => startAgent({ store, conversation: 'shared' });
    const openTogether = (store: string) => Promise.all(range(PROCESSES).map(() => open(store)));
    const planSeenBy = async (agent: Agent) => (await agent.ok('get_active_plan')).plan;
    const codesOf = (results) => sorted(results.map(({ ok, error }) => (ok ? 'ok' : error.code)));
    const oneWinner = (code: string) => [...range(PROCESSES - 1).map(() => code), 'ok'];

    it('four processes that open an empty store at once add 50 items each, and lose none', async () => {
      const agents = await openTogether(await newStore());
      const created = await Promise.all(agents.map((agent) => agent.call('create_plan', { title: 'Shared' })));
      expect(codesOf(created)).toEqual(oneWinner('ACTIVE_PLAN_EXISTS'));

      const labelsBy = (writer: number) => range(50).map((index) => `${writer}:${index}`);
      const revisions: number[] = [];
      await Promise.all(
        agents.map(async (agent, writer) => {
          for (const label of labelsBy(writer)) {
            revisions.push((await agent.ok('add_plan_item', { item: item(label) })).revision);
          }
        }),
      );

      expect(revisions.toSorted((a, b) => a - b)).toEqual(range(200).map((index) => index + 2));
      const plan = await planSeenBy(agents[0]);
      for (const [writer, agent] of agents.entries()) {
        expect(labelsOf(plan).filter((label) => label.startsWith(`${writer}:`))).toEqual(labelsBy(writer));
        expect(await planSeenBy(agent)).toEqual(plan);
      }
    });

    it('of racers at one expectedRevision exactly one wins, and a key that all send lands once', async () => {
      const agents = await openTogether(await newStore());
      await agents[0].ok('create_plan', { title: 'Race' });
      const winners: string[] = [];
      for (const round of range(15)) {
        const results = await Promise.all(
          agents.map((agent, racer) =>
            agent.call('add_plan_item', { expectedRevision: round + 1, item: item(`${round}:${racer}`) }),
          ),
        );
        expect(codesOf(results)).toEqual(oneWinner('REVISION_CONFLICT'));
        winners.push(results.find(({ ok }) => ok).changed[0].label);
      }

      const keyed = { idempotencyKey: 'once', item: item('Once') };
      const results = await Promise.all(agents.map((agent) => agent.ok('add_plan_item', keyed)));
      expect(results.filter(({ replayed }) => !replayed)).toHaveLength(1);
      expect(labelsOf(await planSeenBy(agents[0]))).toEqual([...winners, 'Once']);
    });

    it('after kill -9 under load every acknowledged write is there, and resent keys land once', async () => {
      const store = await newStore();
      const add = (agent: Agent, label: string) =>
        agent.call('add_plan_item', { idempotencyKey: label, item: item(label) });
      const sent: string[] = [];
      const acknowledged = new Map();

      /** Keeps eight calls in flight, and kills the process as the given answer arrives. */
      async function writeUntilKilled(agent: Agent, answers: number) {
        const killAt = acknowledged.size + answers;
        const keepWriting = async () => {
          while (acknowledged.size < killAt) {
            const label = `item ${sent.length}`;
            sent.push(label);
            const result = await add(agent, label).catch(() => undefined);
            if (!result) return;
            expect(result).toMatchObject({ ok: true });
            acknowledged.set(label, result);
            if (acknowledged.size === killAt) agent.kill();
          }
        };
        await Promise.all(range(8).map(keepWriting));
        expect(acknowledged.size).toBeGreaterThanOrEqual(killAt);
      }

      let agent = await open(store);
      await agent.ok('create_plan', { title: 'Crash' });
      for (const answers of [5, 23, 60]) {
        await writeUntilKilled(agent, answers);
        agent = await open(store);
        expect(labelsOf(await planSeenBy(agent))).toEqual(expect.arrayContaining([...acknowledged.keys()]));
      }

      for (const label of sent) {
        const first = acknowledged.get(label);
        expect(await add(agent, label)).toMatchObject(first ? { ...first, replayed: true } : { ok: true });
      }
      const plan = await planSeenBy(agent);
      expect(sorted(labelsOf(plan))).toEqual(sorted(sent));
      expect(plan.revision).toBe(sent.length + 1);
    });
  });
}
