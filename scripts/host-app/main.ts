// The application that check-install.mjs builds outside the checkout. It prints what it completed and what it heard.
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { CommandBus, CqrsModule, EventBus, EventsHandler, type IEventHandler, ofType } from '@nestjs/cqrs';
import { CreatePlan, ItemCompleted, PlanLedgerModule, UpdatePlanItem } from 'plan-ledger';
import type { Client } from 'plan-ledger/client';

const inHandler: string[] = [];
const onBus: string[] = [];

@EventsHandler(ItemCompleted)
class Listener implements IEventHandler<ItemCompleted> {
  handle({ itemId }: ItemCompleted): void {
    inHandler.push(itemId);
  }
}

@Module({
  imports: [CqrsModule.forRoot(), PlanLedgerModule.forRoot({ store: 'sqlite:ledger.db' })],
  providers: [Listener],
})
class HostModule {}

const app = await NestFactory.createApplicationContext(HostModule, { logger: ['error'] });
const [commands, events] = [app.get(CommandBus), app.get(EventBus)];
events.pipe(ofType(ItemCompleted)).subscribe(({ itemId }) => onBus.push(itemId));

const items = [{ label: 'Embed the ledger', completionCriteria: 'The host hears of it' }];
const created = await commands.execute(new CreatePlan({ title: 'Check the install', items }));
if (!created.ok) throw new Error(created.error.message);

const completed = await commands.execute(
  new UpdatePlanItem({
    planId: created.planId,
    target: { type: 'position', position: 1 },
    patch: { status: 'completed', outcome: { status: 'successful' } },
  }),
);
if (!completed.ok) throw new Error(completed.error.message);

await app.close();
console.log(JSON.stringify({ itemId: created.nextItem?.id, inHandler, onBus }));

/** Never called. It fails to compile if the published types have decayed to `any`. */
export async function misuse(client: Client, event: ItemCompleted): Promise<unknown[]> {
  return [
    // @ts-expect-error -- a plan needs a title
    new CreatePlan({ items }),
    // @ts-expect-error -- the result may be a refusal
    (await commands.execute(new CreatePlan({ title: 'A plan' }))).planId,
    // @ts-expect-error -- the event has no such field
    event.data.colour,
    // @ts-expect-error -- there is no such tool
    client.call('make_plan', {}),
  ];
}
