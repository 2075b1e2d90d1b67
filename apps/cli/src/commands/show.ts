import { withLedger } from '../connection.js';
import type { Invocation } from '../invocation.js';
import { report } from '../output.js';
import { planLines } from '../views/plan.js';

export async function run({ args: [planId], options }: Invocation): Promise<void> {
  const result = await withLedger(options, ({ ledger, caller }) => ledger.call('get_active_plan', { planId }, caller));
  report(result, options, planLines);
}
