// An MCP server on the same library as ours, with one tool. It does nothing, or given a file, one raw commit there.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';

const [path] = process.argv.slice(2);
const commit = path && (await import('./raw-sqlite.mjs')).rawCommit(path);

serveStdio(() => {
  const server = new McpServer({ name: 'bare', version: '1.0.0' });
  server.registerTool('act', { inputSchema: z.object({}) }, () => {
    commit?.();
    return { content: [{ type: 'text', text: 'OK' }] };
  });
  return server;
});
