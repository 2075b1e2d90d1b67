import { pipeline } from 'node:stream/promises';
import { Exporter } from '#audit';
import { quote, UUID } from '#plan';
import { streamOfPlan } from '#streams';
import { type AnchorOptions, anchorsOf } from '../anchors.js';
import type { Invocation } from '../invocation.js';
import { storeUrlOf, withStore } from '../store.js';
import { asciiJson } from '../views/escape.js';

export async function run({ args: [planId = ''], options }: Invocation<AnchorOptions>): Promise<void> {
  const { since } = await anchorsOf(options);
  await withStore(storeUrlOf(options), async (store) => {
    const exporter = new Exporter(store);
    const header = UUID.test(planId) && (await exporter.headerOf(streamOfPlan(planId.toLowerCase()), since));
    if (!header)
      throw new Error(`There is no plan ${quote(planId)}. \`plan-ledger list\` shows the plans with their ids.`);
    if (since && !header.proofs.some(({ size }) => size === since.size))
      process.stderr.write(
        'Nothing ties this plan to your checkpoint: the plan is newer, or the store did not grow from it.\n',
      );
    await pipeline(exporter.lines(header), safeToPrint, process.stdout, { end: false }).catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
    });
  });
}

/** Windows PowerShell's `>` garbles all but ASCII, which would look like tampering. Escapes change no hash. */
async function* safeToPrint(lines: AsyncIterable<string>): AsyncGenerator<string> {
  for await (const line of lines) yield `${asciiJson(line.trimEnd())}\n`;
}
