import { pipeline } from 'node:stream/promises';
import { Exporter } from '#audit';
import { quote } from '#plan';
import { streamOfPlan } from '#streams';
import { UUID } from '#tools';
import { type AnchorOptions, anchorsOf } from '../anchors.js';
import type { Invocation } from '../invocation.js';
import { storeUrlOf, withStore } from '../store.js';
import { escapeControls } from '../views/escape.js';

export async function run({ args: [planId = ''], options }: Invocation<AnchorOptions>): Promise<void> {
  const { since } = await anchorsOf(options);
  await withStore(storeUrlOf(options), async (store) => {
    const exporter = new Exporter(store);
    const header = UUID.test(planId) && (await exporter.headerOf(streamOfPlan(planId.toLowerCase()), since));
    if (!header)
      throw new Error(`There is no plan ${quote(planId)}. \`plan-ledger list\` shows the plans with their ids.`);
    await pipeline(exporter.lines(header), safeToPrint, process.stdout, { end: false }).catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
    });
  });
}

/** An escape means the same in JSON, and so leaves the hashes as they are. */
async function* safeToPrint(lines: AsyncIterable<string>): AsyncGenerator<string> {
  for await (const line of lines) yield `${escapeControls(line.trimEnd())}\n`;
}
