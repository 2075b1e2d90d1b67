// An AI SDK agent that keeps its plan in the ledger, through the SDK's MCP client. After `npm run build`:
//
//   node examples/ai-sdk-agent/main.mjs sqlite:example.db
import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { createMCPClient } from '@ai-sdk/mcp';
import { Experimental_StdioMCPTransport as StdioTransport } from '@ai-sdk/mcp/mcp-stdio';
import { generateText, stepCountIs } from 'ai';
import { openLedger } from 'plan-ledger';
import { scriptedModel } from './scripted-model.mjs';

const [store = 'sqlite:example.db'] = process.argv.slice(2);
const bin = fileURLToPath(new URL('dist/bin/plan-ledger.js', import.meta.resolve('plan-ledger/package.json')));
const conversation = randomUUID();

const mcp = await createMCPClient({
  clientName: 'release-agent',
  transport: new StdioTransport({
    command: process.execPath,
    args: [bin, 'mcp', '--store', store, '--conversation', conversation],
  }),
});

let planId;
try {
  const { text } = await generateText({
    model: scriptedModel(),
    system: mcp.instructions,
    prompt: 'Announce the release.',
    tools: await mcp.tools(),
    stopWhen: stepCountIs(20),
    onStepFinish({ toolResults }) {
      for (const { toolName, output } of toolResults) {
        const result = output.structuredContent;
        planId ??= result.planId;
        console.log(`${toolName}: ${result.ok ? 'accepted' : `refused with ${result.error.code}`}`);
      }
    },
  });
  console.log(text);
} finally {
  await mcp.close();
}

// The model says that it is done. The host asks the ledger.
const ledger = await openLedger({ store });
try {
  const result = await ledger.call('get_active_plan', { planId });
  console.log(result.ok ? `Plan ${planId} is ${result.plan.status}.` : result.error.message);
} finally {
  await ledger.close();
}
