import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { openLedger } from 'plan-ledger';
import { figure, interleaved, latencies, percentile, ratio } from '../measure.mjs';
import { accepted, rows } from '../rig.mjs';

/** Of every hundred plans one waits for a person, one is a child of the first, and a third are closed. */
async function fill(store, plans) {
  const ledger = await openLedger({ store });
  const call = async (tool, input) => accepted(await ledger.call(tool, input));
  const { plan: first } = await call('create_plan', { title: 'The first', items: rows(1) });
  async function onePlan(index) {
    const wait = index % 100 === 1 && { status: 'waiting', waitReason: 'waiting_for_user' };
    const parent = index % 100 === 2 ? { planId: first.id, itemId: first.items[0].id } : undefined;
    const items = rows(3).with(0, { ...rows(1)[0], ...wait });
    const { planId } = await call('create_plan', { title: `Plan number ${index}`, items, parent });
    if (index % 3 === 0) await call('close_plan', { planId, status: 'cancelled' });
  }
  await pMap(Array(plans - 1).keys(), onePlan, { concurrency: 64 });
  await ledger.close();
  return first;
}

async function serveFilled(rig, plans) {
  const store = `sqlite:${rig.newPath()}`;
  const first = await fill(store, plans);
  const server = await rig.serve(store);
  const list = async (query) => accepted(await (await fetch(`${server.url}/v1/plans?${query}`)).json());

  // The server builds the read models itself, which is when it needs the most memory.
  const resident = [];
  const noteMemory = async () => resident.push((await server.metric('process_resident_memory_bytes')) / 1e6);
  do await Promise.all([noteMemory(), sleep(200)]);
  while ((await server.metric('plan_ledger_projection_lag_seconds')) !== 0);

  const queries = [
    '',
    'status=active',
    'status=completed',
    'waitReason=waiting_for_user',
    'needs=any',
    `conversationId=${first.conversationId}`,
    `parentPlanId=${first.id}`,
    `cursor=${(await list('limit=1000')).nextCursor}`,
  ];
  const p95 = async (work, times) => percentile(await latencies(work, times).finally(noteMemory), 0.95);
  return {
    resident,
    filtering: () => p95((index) => list(queries[index % queries.length]), 400),
    // No plan has the word, so every one is looked at.
    searching: () => p95(() => list('q=zeppelin'), 20),
  };
}

export default async function* measure(rig) {
  const [small, large] = [await serveFilled(rig, 10_000), await serveFilled(rig, 100_000)];
  const lists = await interleaved({ small: small.filtering, large: large.filtering });
  yield ratio('List queries at 100,000 plans, p95, against 10,000', lists.large, lists.small, ' ms', { atMost: 2 });
  const searches = await interleaved({ small: small.searching, large: large.searching });
  yield ratio('The same for a text search that finds nothing', searches.large, searches.small, ' ms', { atMost: 10 });
  yield figure("The server's highest memory meanwhile", [Math.max(...large.resident)], ' MB', { atMost: 300 });
}
