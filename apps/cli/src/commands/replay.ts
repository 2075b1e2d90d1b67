import { GetPlan } from '#ledger';
import type { QueryInput } from '#tools';
import { withLedger } from '../connection.js';
import type { Invocation } from '../invocation.js';
import { report } from '../output.js';
import { planLines } from '../views/plan.js';

export async function run({ args: [planId = ''], options }: Invocation<QueryInput<'getPlan'>>): Promise<void> {
  const query = new GetPlan({ planId, revision: options.revision, at: options.at });
  report(await withLedger(options, ({ ledger }) => ledger.execute(query)), options, planLines);
}
