// After a build, `node test/released-formats/write.mjs NAME` records what this version writes in a new folder, NAME.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Database from 'better-sqlite3';
import { accepted, BIN, Rig } from '../../bench/rig.mjs';
import { finishedRelease, openWaits } from './story.mjs';

const [name = ''] = process.argv.slice(2);
const destination = fileURLToPath(new URL(name, import.meta.url));
if (!/^\d+$/.test(name) || existsSync(destination)) {
  console.error('Give a number that no folder here has yet. A released format is never written again.');
  process.exit(2);
}

const rig = new Rig();
const [draft, path] = [join(rig.folder, 'draft'), rig.newPath()];
const store = `sqlite:${path}`;
const save = (file, text) => writeFileSync(join(draft, file), text);
const run = (args, on = store) =>
  execFileSync(process.execPath, [BIN, ...args, '--store', on], { env: rig.env, encoding: 'utf8', stdio: 'pipe' });
const command = (...args) => accepted(JSON.parse(run([...args, '--json'])));

function checkpoint(file) {
  const { checkpoint, publicKey } = command('checkpoint', '--key', join(rig.folder, 'signing-key'));
  save(file, checkpoint);
  save('public-key.txt', `${publicKey}\n`);
}

function createTokens() {
  const create = (role, name, ...more) => command('token', 'create', '--role', role, '--name', name, ...more);
  const revoked = create('agent', 'retired-agent');
  command('token', 'revoke', revoked.id);
  return {
    revoked: revoked.token,
    agent: create('agent', 'release-agent').token,
    user: create('user', 'operator').token,
    hook: create('hook', 'ci-hook').token,
    pinnedHook: create('hook', 'deploy-hook', '--conversation', 'release').token,
    pinnedViewer: create('viewer', 'release-viewer', '--conversation', 'release').token,
  };
}

/** Has a webhook, so that the table of deliveries is made too. */
async function serve(on) {
  const receiver = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
  rig.defer(() => receiver.close());
  await once(receiver, 'listening');
  const { url } = await rig.serve(on, '--webhook', `http://127.0.0.1:${receiver.address().port}`);
  return async ({ token, route, body }) => {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const init = { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) };
    return accepted(await (await fetch(url + route, init)).json());
  };
}

/** The story's parts. Each request that is safe to resend goes into `calls`, with its answer. */
function castOf(send, tokens, calls) {
  async function keyed(token, route, body, keyName) {
    const request = { token, route, body: { ...body, [keyName]: `clé-${calls.length + 1}` } };
    const answer = await send(request);
    calls.push({ request, answer });
    return answer;
  }
  return {
    checkpoint,
    agent(conversation) {
      return (tool, body = {}) => {
        const route = `/v1/tools/${tool}?${new URLSearchParams({ conversation })}`;
        if (tool === 'wait_for_wake') return send({ token: tokens.agent, route, body });
        return keyed(tokens.agent, route, body, 'idempotencyKey');
      };
    },
    observe: (body) => keyed(tokens.hook, '/v1/observations', body, 'observationId'),
    pinnedObserve: (body) => keyed(tokens.pinnedHook, '/v1/observations', body, 'observationId'),
    reply: ({ id, items }, text) =>
      send({ token: tokens.user, route: `/v1/plans/${id}/items/${items[0].id}/reply`, body: { text } }),
  };
}

/** The answers to the list, and to every revision, history and lineage, by route. */
async function readAll(send, token) {
  const reads = {};
  const read = async (route) => (reads[route] = await send({ token, route }));
  for (const { id } of (await read('/v1/plans')).plans) {
    const { events } = await read(`/v1/plans/${id}/history?limit=1000`);
    await read(`/v1/plans/${id}`);
    for (const revision of new Set(events.map((event) => event.revision)))
      await read(`/v1/plans/${id}?revision=${revision}`);
    for (const { type, itemId } of events)
      if (type === 'ItemAdded') await read(`/v1/plans/${id}/items/${itemId}/lineage`);
  }
  return reads;
}

async function dumpOfCopy(token, itemId) {
  const { url } = await rig.postgres();
  command('copy', '--to', url);
  await (
    await serve(url)
  )({ token, route: '/v1/plans' });
  run(['why', itemId], url);
  const dump = execFileSync('pg_dump', ['--inserts', '--no-owner', '--no-privileges', url], { encoding: 'utf8' });
  // Without psql's own commands, any driver can run it.
  return dump.replace(/^(--|\\).*\n+/gm, '');
}

try {
  mkdirSync(draft);
  const [tokens, calls] = [createTokens(), []];
  const send = await serve(store);
  const cast = castOf(send, tokens, calls);
  const exportedPlanId = await finishedRelease(cast);
  const stillWaiting = await openWaits(cast);
  checkpoint('checkpoint.txt');
  save('export.jsonl', run(['export', exportedPlanId, '--since', join(draft, 'earlier-checkpoint.txt')]));

  const reads = await readAll(send, tokens.agent);
  const pinnedList = await send({ token: tokens.pinnedViewer, route: '/v1/plans' });
  const wakes = {};
  for (const { id } of reads['/v1/plans'].plans.filter(({ status }) => status === 'active'))
    wakes[id] = command('call', 'get_active_plan', JSON.stringify({ planId: id })).wakes ?? [];
  const recorded = { tokens, exportedPlanId, stillWaiting, wakes, pinnedList, calls, reads };
  save('recorded.json', `${JSON.stringify(recorded, null, 1)}\n`);

  // Only `why` fills the index of items.
  const itemId = reads[`/v1/plans/${exportedPlanId}`].plan.items[0].id;
  command('why', itemId);
  save('postgres.sql', await dumpOfCopy(tokens.agent, itemId));
  const database = new Database(path);
  await database.backup(join(draft, 'ledger.db'));
  database.close();
  cpSync(draft, destination, { recursive: true });
} finally {
  await rig.close();
}
