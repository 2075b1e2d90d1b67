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
  const { url } = server;
  process.stdout.write(
    `listening on ${url}\n  Dashboard  ${url}/\n  MCP        ${url}/mcp\n  REST       ${url}/openapi.json\n`,
  );
  await signalled;
  await server.stop();
}
