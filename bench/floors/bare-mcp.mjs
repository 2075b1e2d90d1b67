// An MCP server on the same library as ours, with one tool that does nothing.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';

serveStdio(() => {
  const server = new McpServer({ name: 'bare', version: '1.0.0' });
  server.registerTool('nothing', { inputSchema: z.object({}) }, () => ({ content: [{ type: 'text', text: 'OK' }] }));
  return server;
});
