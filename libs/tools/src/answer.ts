import { isRefusal, type Refusal } from '#plan';
import type { Mode } from '#streams';
import { decode, type Decoded } from './input/decode.js';
import { applyRemedy } from './remedies.js';
import { type Fix, refused } from './results.js';
import { SCHEMAS } from './schemas.js';
import type { ToolArguments, ToolName, ToolOutput, ToolSuccess } from './table.js';

const REPAIR_ROUNDS = 4;

export type RunTool<Tool extends ToolName> = (
  input: ToolArguments<Tool>,
  mode: Mode,
) => Promise<ToolSuccess<Tool> | Refusal>;

interface Attempt<Tool extends ToolName> {
  /** The decoded arguments, if they decoded. */
  readonly input: object;
  readonly outcome: ToolSuccess<Tool> | Refusal;
}

/** Decodes a call and runs it. If it is refused, looks for a repair that the same rules accept. */
export async function answerCall<Tool extends ToolName>(
  tool: Tool,
  sent: unknown,
  run: RunTool<Tool>,
): Promise<ToolOutput<Tool>> {
  const first = await attempt(tool, sent, run, 'commit');
  return isRefusal(first.outcome) ? refused(first.outcome, await findFix(tool, first, run)) : first.outcome;
}

async function attempt<Tool extends ToolName>(
  tool: Tool,
  sent: unknown,
  run: RunTool<Tool>,
  mode: Mode,
): Promise<Attempt<Tool>> {
  const decoded = decode(SCHEMAS[tool], sent) as Decoded<ToolArguments<Tool>>;
  if (isRefusal(decoded)) return { input: {}, outcome: decoded };
  return { input: decoded.value, outcome: await run(decoded.value, mode) };
}

async function findFix<Tool extends ToolName>(
  tool: Tool,
  first: Attempt<Tool>,
  run: RunTool<Tool>,
): Promise<Fix | undefined> {
  let { input, outcome } = first;
  for (let round = 0; round < REPAIR_ROUNDS && isRefusal(outcome) && outcome.remedy; round++) {
    ({ input, outcome } = await attempt(tool, applyRemedy(input, outcome.remedy), run, 'trial'));
  }
  return isRefusal(outcome) ? undefined : { tool, arguments: { ...input } };
}
