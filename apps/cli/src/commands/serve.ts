import { type ServerSettings, startServer } from '../../../server/src/index.js';
import { fromEnvironment, type Invocation } from '../invocation.js';
import { askedToStop } from '../signals.js';
import { storeUrlOf } from '../store.js';

export async function run({ options, version }: Invocation<Omit<ServerSettings, 'store' | 'version'>>): Promise<void> {
  const signalled = askedToStop();
  const readModels = options.readModels ?? fromEnvironment('PLAN_LEDGER_READ_MODELS');
  const server = await startServer({ ...options, store: storeUrlOf(options), readModels, version });
  process.stdout.write(`listening on ${server.url}\n  MCP   ${server.url}/mcp\n  REST  ${server.url}/openapi.json\n`);
  await signalled;
  await server.stop();
}
