// Installs the package outside the checkout, from `npm pack` and from a git URL (which holds the last commit),
// and has each installed `plan-ledger mcp` serve a plan.
//
// --reuse-addon offers the checkout's compiled SQLite addon to the installs as a prebuilt binary. Every install
// script still runs; what then goes unchecked is only that better-sqlite3 can fetch or compile its own.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const checkout = fileURLToPath(new URL('..', import.meta.url));
const { values: flags } = parseArgs({ options: { 'reuse-addon': { type: 'boolean' } } });
const scratch = mkdtempSync(join(tmpdir(), 'plan-ledger-install-'));

function run(program, args, cwd) {
  return execFileSync(program, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
}

function offerCompiledAddon() {
  const driver = join(checkout, 'node_modules/better-sqlite3');
  const { version } = JSON.parse(readFileSync(join(driver, 'package.json'), 'utf8'));
  const archive = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  run('tar', ['-czf', join(scratch, archive), 'build/Release/better_sqlite3.node'], driver);
  process.env.npm_config_better_sqlite3_local_prebuilds = scratch;
}

function pack() {
  const [{ filename }] = JSON.parse(run('npm', ['pack', '--json', '--pack-destination', scratch], checkout));
  return join(scratch, filename);
}

function install(source, project) {
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "private": true }\n');
  run('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error', source], project);
}

async function checkServesPlan(project) {
  const client = new Client({ name: 'check-install', version: '1.0.0' });
  await client.connect(
    new StdioClientTransport({
      command: join(project, 'node_modules/.bin/plan-ledger'),
      args: ['mcp'],
      cwd: project,
      env: { PLAN_LEDGER_STORE: `sqlite:${join(project, 'ledger.db')}` },
    }),
  );
  const call = async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent;
  try {
    const item = { label: 'Serve a plan', completionCriteria: 'It reads back' };
    const created = await call('create_plan', { title: 'Check the install', items: [item] });
    assert.equal(created.ok, true, JSON.stringify(created));

    const { plan } = await call('get_active_plan', {});
    assert.equal(plan.id, created.planId);
    assert.equal(plan.items[0].label, item.label);
  } finally {
    await client.close();
  }
}

try {
  if (flags['reuse-addon']) offerCompiledAddon();
  const sources = { pack: pack(), git: `git+${pathToFileURL(checkout).href.replace(/\/$/, '')}` };
  for (const [name, source] of Object.entries(sources)) {
    const project = join(scratch, name);
    install(source, project);
    await checkServesPlan(project);
    run(process.execPath, ['--input-type=module', '--eval', "import 'plan-ledger'"], project);
    console.log(`Installed from ${name}: the bin serves a plan, and the library loads.`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
