import { GetLineage } from '#ledger';
import { withLedger } from '../connection.js';
import type { Invocation } from '../invocation.js';
import { report } from '../output.js';
import { lineageLines } from '../views/lineage.js';

export async function run({ args: [item = ''], options }: Invocation<{ readonly plan?: string }>): Promise<void> {
  const input = { planId: options.plan, ...(/^\d+$/.test(item) ? { position: Number(item) } : { itemId: item }) };
  const result = await withLedger(options, ({ ledger, caller }) => ledger.execute(new GetLineage(input, caller)));
  report(result, options, lineageLines);
}
