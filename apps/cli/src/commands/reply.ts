import { ReplyToItem } from '#ledger';
import { withLedger } from '../connection.js';
import type { Invocation } from '../invocation.js';
import { report } from '../output.js';

export async function run({ args: [text = ''], options }: Invocation<{ plan?: string; item?: string }>): Promise<void> {
  const reply = { planId: options.plan, itemId: options.item, text };
  const result = await withLedger(options, ({ ledger, caller }) => ledger.execute(new ReplyToItem(reply, caller)));
  report(result, options, ({ wake }) => [`Sent. The agent gets it as the wake ${wake.id}.`]);
}
