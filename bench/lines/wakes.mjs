import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { figure, interleaved, percentile } from '../measure.mjs';
import { rows } from '../rig.mjs';

const WAKES_A_ROUND = 40;
const IDLE_WAITERS = 1000;

async function startWait(node) {
  const evidence = { externalKind: 'ci_run', externalId: randomUUID() };
  const items = [{ ...rows(1)[0], status: 'waiting', waitReason: 'waiting_for_external_event', evidence }];
  const { planId } = await node.call('create_plan', { title: 'Wait', items });
  return { planId, evidence };
}

async function p95OfWakes(agentsNode, hooksNode) {
  const delays = [];
  while (delays.length < WAKES_A_ROUND) {
    const { planId, evidence } = await startWait(agentsNode);
    const woken = agentsNode
      .call('wait_for_wake', { planId })
      .then(({ wakes }) => ({ wakes, atMs: performance.now() }));
    // The report comes at any phase of the other node's polling.
    await sleep(20 + Math.random() * 50);
    await hooksNode.post('/v1/observations', { ...evidence, status: 'PASSED', terminal: true });
    const acknowledgedMs = performance.now();
    const { wakes, atMs } = await woken;
    if (wakes.length !== 1) throw new Error('The agent was not woken');
    delays.push(atMs - acknowledgedMs);
  }
  return percentile(delays, 0.95);
}

async function percentOfCoreWhileIdle(node) {
  const waits = await pMap(Array(IDLE_WAITERS).keys(), () => startWait(node), { concurrency: 32 });
  const leaving = new AbortController();
  setMaxListeners(0, leaving.signal);
  const waiting = Promise.allSettled(
    waits.map(({ planId }) => node.call('wait_for_wake', { planId, timeoutSeconds: 50 }, leaving.signal)),
  );
  while ((await node.metric('plan_ledger_held_requests')) < IDLE_WAITERS) await sleep(200);
  await sleep(2000);
  const { idle } = await interleaved({
    async idle() {
      const [before, startedMs] = [await node.metric('process_cpu_seconds_total'), performance.now()];
      await sleep(3000);
      return (((await node.metric('process_cpu_seconds_total')) - before) * 100_000) / (performance.now() - startedMs);
    },
  });
  leaving.abort();
  await waiting;
  return idle;
}

export default async function* measure(rig) {
  const alone = await rig.serve(`sqlite:${rig.newPath()}`);
  const store = await (await rig.postgres()).newStoreUrl();
  const [first, second] = [await rig.serve(store), await rig.serve(store)];

  const { one, two } = await interleaved(
    { one: () => p95OfWakes(alone, alone), two: () => p95OfWakes(first, second) },
    3,
  );
  yield figure('From an observation to its wake, one node on SQLite, p95', one, ' ms', { atMost: 50 });
  yield figure('The same across two nodes on PostgreSQL', two, ' ms', { atMost: 500 });
  yield figure('A node with 1,000 idle waiters, of one core, SQLite', await percentOfCoreWhileIdle(alone), '%', {
    atMost: 5,
  });
  yield figure('The same on PostgreSQL', await percentOfCoreWhileIdle(first), '%', { atMost: 5 });
}
