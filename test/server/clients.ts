import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as TransportV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { CLIENT_KINDS } from '../support/mcp.js';

const MODES = { 'client 2, 2025 era': 'legacy', 'client 2, 2026 era': { pin: '2026-07-28' } } as const;

interface McpOptions {
  kind?: (typeof CLIENT_KINDS)[number];
  name?: string;
  query?: string;
  headers?: Record<string, string>;
  fetch?: typeof fetch;
}

/** Connects official MCP clients over HTTP, and closes them after each test. */
export function useMcpClients() {
  const clients: any[] = [];
  afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));
  return async (server, { kind = 'sdk 1', name = 'test-agent', query = '', headers, fetch }: McpOptions = {}) => {
    const info = { name, version: '1.0.0' };
    const client: any =
      kind === 'sdk 1' ? new ClientV1(info) : new Client(info, { versionNegotiation: { mode: MODES[kind] } });
    const Transport = kind === 'sdk 1' ? TransportV1 : StreamableHTTPClientTransport;
    clients.push(client);
    await client.connect(new Transport(new URL(`${server.url}/mcp${query}`), { requestInit: { headers }, fetch }));
    const call = async (tool: string, input: object = {}, _meta?: object) =>
      (await client.callTool({ name: tool, arguments: input, _meta })).structuredContent;
    return { client, call };
  };
}

/** Reads server-sent events up to the first that `isLast`, or else to the end of the stream. */
export async function readEvents(response: Response, isLast: (event) => boolean = () => false) {
  expect(response.status).toBe(200);
  const events: any[] = [];
  const messages = response.body!.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  for await (const { id, data } of messages) {
    events.push({ ...JSON.parse(data), cursor: id });
    if (isLast(events.at(-1))) break;
  }
  return events;
}

/** Unlike `fetch`, this sends any Host header, and reads nothing until it is asked to. */
export async function rawGet(url: string, headers = {}): Promise<IncomingMessage> {
  return (await once(get(url, { headers, agent: false }), 'response'))[0];
}

/** `ok`, or the status and code of a refusal. */
export async function verdictOf(answer: Response | Promise<Response>): Promise<string> {
  const response = await answer;
  if (!response.ok) return `${response.status} ${((await response.json()) as any).error.code}`;
  await response.body?.cancel();
  return 'ok';
}
