import { type ServerSettings, startServer } from '../../../server/src/index.js';
import { type Invocation } from '../invocation.js';
import { askedToStop } from '../signals.js';
import { readModelsOf, storeUrlOf } from '../store.js';

export async function run({ options, version }: Invocation<Omit<ServerSettings, 'store' | 'version'>>): Promise<void> {
  const signalled = askedToStop();
  const server = await startServer({
    ...options,
    store: storeUrlOf(options),
    readModels: readModelsOf(options),
    version,
  });
  process.stdout.write(`listening on ${server.url}\n  MCP   ${server.url}/mcp\n  REST  ${server.url}/openapi.json\n`);
  await signalled;
  await server.stop();
}
