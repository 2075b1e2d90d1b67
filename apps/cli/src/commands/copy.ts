import { copyLedger } from '#streams';
import type { Invocation } from '../invocation.js';
import { reportFinding } from '../output.js';
import { progressLines } from '../progress.js';
import { storeUrlOf, withStore } from '../store.js';
import { escapeControls } from '../views/escape.js';

export async function run({ options }: Invocation<{ readonly to: string }>): Promise<void> {
  const copy = await withStore(storeUrlOf(options), (source) =>
    withStore(options.to, (target) => copyLedger(source, target, progressLines())),
  );
  reportFinding({ ok: copy.damage.length === 0, ...copy }, options, [
    `Copied ${copy.copied} events; ${copy.alreadyThere} were there already. All ${copy.streams} streams read back with the same hashes.`,
    ...copy.damage.map((damage) => `${escapeControls(damage)} It was copied only up to that call.`),
  ]);
}
