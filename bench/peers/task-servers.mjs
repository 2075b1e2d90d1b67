import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { rows } from '../rig.mjs';

// Other MCP servers that keep a list of tasks. Each function gives an update on a list of 20. Neither flushes to disk.

const installed = (path) => fileURLToPath(new URL(`node_modules/${path}`, import.meta.url));

function textOf({ content, isError }) {
  if (isError) throw new Error(`A peer refused: ${content[0].text}`);
  return content[0].text;
}

export async function taskManager(rig) {
  const program = installed('@kazuph/mcp-taskmanager/dist/index.js');
  const client = await rig.mcp([program], { TASK_MANAGER_FILE_PATH: rig.newPath() });
  const call = async (name, input) => JSON.parse(textOf(await client.callTool({ name, arguments: input })));
  const tasks = rows(20).map(({ label, completionCriteria }) => ({ title: label, description: completionCriteria }));
  const { requestId, tasks: made } = await call('request_planning', { originalRequest: 'Ship the release', tasks });
  let turn = 0;
  // A task's status can change only once, so this is the update that can be repeated.
  return async () => {
    const { status } = await call('update_task', { requestId, taskId: made[10].id, description: `Turn ${++turn}` });
    if (status !== 'task_updated') throw new Error(`The task manager answered ${status}`);
  };
}

export async function backlog(rig) {
  const [program, cwd] = [installed('backlog.md/cli.js'), join(rig.folder, 'backlog')];
  mkdirSync(cwd);
  const options = { cwd, env: rig.env, stdio: 'ignore' };
  execFileSync('git', ['init'], options);
  execFileSync(process.execPath, [program, 'init', 'Bench', '--defaults', '--integration-mode', 'none'], options);
  const client = await rig.mcp([program, 'mcp', 'start'], {}, cwd);
  const call = async (name, input) => textOf(await client.callTool({ name, arguments: input }));
  for (const { label, completionCriteria } of rows(20))
    await call('task_create', { title: label, description: completionCriteria });
  let turn = 0;
  return () => call('task_edit', { id: 'task-11', status: ++turn % 2 ? 'In Progress' : 'To Do' });
}
