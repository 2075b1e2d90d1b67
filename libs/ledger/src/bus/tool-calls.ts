import { Injectable } from '@nestjs/common';
import type { Decision, DecisionContext, PlanState } from '#plan';
import { answerCall, type ChangeTool, type RunTool, type ToolArguments, type ToolName, type ToolOutput } from '#tools';
import { refusalOfFault } from '../faults.js';
import { PlanChanges } from '../plans/plan-changes.js';
import type { ToolMessage } from './messages.js';

/** What every handler shares: decoding, repair, and faults told as refusals. */
@Injectable()
export class ToolCalls {
  private readonly inFlight = new Set<Promise<unknown>>();

  constructor(private readonly changes: PlanChanges) {}

  answer<Tool extends ToolName>({ tool, input }: ToolMessage<Tool>, run: RunTool<Tool>): Promise<ToolOutput<Tool>> {
    const output = answerCall(tool, input, (decoded, mode) => run(decoded, mode).catch(refusalOfFault));
    this.inFlight.add(output);
    return output.finally(() => this.inFlight.delete(output));
  }

  /** Resolves once the calls that have begun are answered. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.inFlight);
  }

  /** Answers a call that one rule decides, on an existing plan. */
  change<Tool extends Exclude<ChangeTool, 'create_plan'>>(
    message: ToolMessage<Tool>,
    rule: (plan: PlanState, input: ToolArguments<Tool>, context: DecisionContext) => Decision,
  ): Promise<ToolOutput<Tool>> {
    const { tool, caller } = message;
    const run: RunTool<ChangeTool> = (input, mode) =>
      this.changes.apply({
        tool,
        input,
        caller,
        mode,
        decide: (plan, context) => rule(plan, input as ToolArguments<Tool>, context),
      });
    return this.answer(message, run as RunTool<Tool>);
  }
}
