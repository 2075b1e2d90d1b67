import type * as z from 'zod';
import { isRefusal, type Refusal } from '#plan';
import { decode, type Refused, refused } from '#tools';
import { refusalOfFault } from '../faults.js';

/** Answers a message that is no tool call: decoded as a tool's is, with faults as refusals, but with no repair. */
export async function answerRequest<Schema extends z.ZodType, Result extends { readonly ok: true }>(
  schema: Schema,
  sent: unknown,
  run: (input: z.output<Schema>) => Promise<Result | Refusal>,
): Promise<Result | Refused> {
  const decoded = decode(schema, sent);
  const outcome = isRefusal(decoded) ? decoded : await run(decoded.value).catch(refusalOfFault);
  return isRefusal(outcome) ? refused(outcome) : outcome;
}
