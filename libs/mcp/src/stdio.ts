import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Ledger } from '#ledger';
import type { Connection } from './caller.js';
import { DrainingTransport } from './draining-transport.js';
import { createMcpServer } from './server.js';

export interface StdioService {
  /** Resolves when the connection has ended, for whatever reason, and the ledger may be closed. */
  readonly closed: Promise<void>;
  /** Answers the calls in flight, then ends the connection. */
  close(): Promise<void>;
}

/** Serves the ledger on this process's stdin and stdout, in whichever protocol era the client opens with. */
export function serveOnStdio(ledger: Ledger, connection: Connection): StdioService {
  const transport = new DrainingTransport();
  serveStdio(() => createMcpServer(ledger, connection), { transport, onerror: report });
  return { closed: transport.closed, close: () => transport.close() };
}

/** Hosts keep stderr as the server's log. The message may hold a client's text, so it is quoted. */
function report({ message }: Error): void {
  console.error('plan-ledger: MCP connection error: %j', message.replace(/\s+/g, ' ').slice(0, 300));
}
