import { verifyExport, verifyStore } from '#audit';
import { type AnchorOptions, anchorsOf } from '../anchors.js';
import type { Invocation } from '../invocation.js';
import { reportFinding } from '../output.js';
import { progressLines } from '../progress.js';
import { storeUrlOf, withStore } from '../store.js';
import { linesOf } from '../text-files.js';
import { exportVerdictLines, storeVerdictLines } from '../views/verdict.js';

export async function run({ args: [file], options }: Invocation<AnchorOptions>): Promise<void> {
  const anchors = await anchorsOf(options);
  if (file !== undefined) {
    const verdict = await verifyExport(linesOf(file), anchors);
    reportFinding(verdict, options, exportVerdictLines(verdict, anchors));
    return;
  }
  const progress = progressLines();
  const verdict = await withStore(storeUrlOf(options), (store) =>
    verifyStore(store, anchors, (events) => progress('Checking', events)),
  );
  reportFinding(verdict, options, storeVerdictLines(verdict, anchors));
}
