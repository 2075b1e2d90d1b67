import { directoryConversation } from '#ledger';
import { serveOnStdio } from '#mcp';
import { withLedger } from '../connection.js';
import type { Invocation } from '../invocation.js';

export async function run({ options, version }: Invocation): Promise<void> {
  // A second signal of the same kind finds no listener, and ends the process at once.
  const signalled = new Promise((resolve) => process.once('SIGTERM', resolve).once('SIGINT', resolve));

  await withLedger(options, async ({ ledger, store, conversation }) => {
    const server = serveOnStdio(ledger, { version, conversation, fallback: directoryConversation(store) });
    await Promise.race([server.closed, signalled]);
    await server.close();
  });
  // A host that sent a signal may still hold the pipe open.
  process.stdin.destroy();
}
