import { Injectable } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ClosePlan, CreatePlan, type Refused, type ToolInput, UpdatePlanItem } from 'plan-ledger';

export interface Step {
  readonly label: string;
  readonly completionCriteria: string;
  /** Does the work, and gives the facts that show it. */
  readonly run: () => Promise<Record<string, string | number>>;
}

type Patch = ToolInput<'update_plan_item'>['patch'];

/** The ledger gives a refusal as a value. This orchestrator expects none, so it stops at one. */
export function accepted<Result extends { ok: true }>(result: Result | Refused): Result {
  if (!result.ok) throw new Error(`${result.error.code}: ${result.error.message}`);
  return result;
}

@Injectable()
export class Orchestrator {
  constructor(private readonly commands: CommandBus) {}

  /** Runs the steps in order, records each one, and gives the id of the plan. */
  async run(title: string, steps: readonly Step[]): Promise<string> {
    const items = steps.map(({ label, completionCriteria }) => ({ label, completionCriteria }));
    const { planId } = accepted(await this.commands.execute(new CreatePlan({ title, items })));

    for (const [index, step] of steps.entries()) {
      await this.update(planId, index + 1, { status: 'in_progress' });
      const evidence = await step.run();
      await this.update(planId, index + 1, { status: 'completed', outcome: { status: 'successful' }, evidence });
    }

    accepted(await this.commands.execute(new ClosePlan({ planId, status: 'completed' })));
    return planId;
  }

  private async update(planId: string, position: number, patch: Patch): Promise<void> {
    const target = { type: 'position', position } as const;
    accepted(await this.commands.execute(new UpdatePlanItem({ planId, target, patch })));
  }
}
