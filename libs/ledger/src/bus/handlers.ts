import { CommandHandler, type ICommandHandler, type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { addItem, closePlan, replaceItems, updateItem, updateItems } from '#plan';
import type { ChangeTool, ToolOutput } from '#tools';
import { PlanCreation } from '../plans/plan-creation.js';
import { PlanReads } from '../plans/plan-reads.js';
import { WakeWaiting } from '../wakes/wake-waiting.js';
import {
  AddPlanItem,
  ClosePlan,
  CreatePlan,
  GetActivePlan,
  GetPlanHistory,
  ReplacePlanItems,
  UpdatePlanItem,
  UpdatePlanItems,
  WaitForWake,
} from './messages.js';
import { ToolCalls } from './tool-calls.js';

type ChangeOutput = ToolOutput<ChangeTool>;

@CommandHandler(CreatePlan)
class CreatePlanHandler implements ICommandHandler<CreatePlan> {
  constructor(
    private readonly calls: ToolCalls,
    private readonly creation: PlanCreation,
  ) {}

  execute(command: CreatePlan): Promise<ChangeOutput> {
    return this.calls.answer(command, (input, mode) => this.creation.create(input, command.caller, mode));
  }
}

@CommandHandler(AddPlanItem)
class AddPlanItemHandler implements ICommandHandler<AddPlanItem> {
  constructor(private readonly calls: ToolCalls) {}

  execute(command: AddPlanItem): Promise<ChangeOutput> {
    return this.calls.change(command, (plan, { item }, context) => addItem(plan, item, context));
  }
}

@CommandHandler(UpdatePlanItem)
class UpdatePlanItemHandler implements ICommandHandler<UpdatePlanItem> {
  constructor(private readonly calls: ToolCalls) {}

  execute(command: UpdatePlanItem): Promise<ChangeOutput> {
    return this.calls.change(command, updateItem);
  }
}

@CommandHandler(UpdatePlanItems)
class UpdatePlanItemsHandler implements ICommandHandler<UpdatePlanItems> {
  constructor(private readonly calls: ToolCalls) {}

  execute(command: UpdatePlanItems): Promise<ChangeOutput> {
    return this.calls.change(command, (plan, { updates }, context) => updateItems(plan, updates, context));
  }
}

@CommandHandler(ReplacePlanItems)
class ReplacePlanItemsHandler implements ICommandHandler<ReplacePlanItems> {
  constructor(private readonly calls: ToolCalls) {}

  execute(command: ReplacePlanItems): Promise<ChangeOutput> {
    return this.calls.change(command, (plan, { items }, context) => replaceItems(plan, items, context));
  }
}

@CommandHandler(ClosePlan)
class ClosePlanHandler implements ICommandHandler<ClosePlan> {
  constructor(private readonly calls: ToolCalls) {}

  execute(command: ClosePlan): Promise<ChangeOutput> {
    return this.calls.change(command, closePlan);
  }
}

@QueryHandler(GetActivePlan)
class GetActivePlanHandler implements IQueryHandler<GetActivePlan> {
  constructor(
    private readonly calls: ToolCalls,
    private readonly reads: PlanReads,
  ) {}

  execute(query: GetActivePlan): Promise<ToolOutput<'get_active_plan'>> {
    return this.calls.answer(query, (input) => this.reads.activePlan(input, query.caller));
  }
}

@QueryHandler(GetPlanHistory)
class GetPlanHistoryHandler implements IQueryHandler<GetPlanHistory> {
  constructor(
    private readonly calls: ToolCalls,
    private readonly reads: PlanReads,
  ) {}

  execute(query: GetPlanHistory): Promise<ToolOutput<'get_plan_history'>> {
    return this.calls.answer(query, (input) => this.reads.history(input, query.caller));
  }
}

@CommandHandler(WaitForWake)
class WaitForWakeHandler implements ICommandHandler<WaitForWake> {
  constructor(
    private readonly calls: ToolCalls,
    private readonly waiting: WakeWaiting,
  ) {}

  execute(command: WaitForWake): Promise<ToolOutput<'wait_for_wake'>> {
    return this.calls.answer(command, (input, mode) => this.waiting.wait(input, command.caller, mode));
  }
}

export const TOOL_HANDLERS = [
  CreatePlanHandler,
  AddPlanItemHandler,
  UpdatePlanItemHandler,
  UpdatePlanItemsHandler,
  ReplacePlanItemsHandler,
  ClosePlanHandler,
  GetActivePlanHandler,
  GetPlanHistoryHandler,
  WaitForWakeHandler,
];
