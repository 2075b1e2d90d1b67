import { EventsHandler, type IEventHandler } from '@nestjs/cqrs';
import { ItemCompleted } from 'plan-ledger';

@EventsHandler(ItemCompleted)
export class ProgressLog implements IEventHandler<ItemCompleted> {
  handle({ revision, data }: ItemCompleted): void {
    console.log(`Revision ${revision} completed an item: ${JSON.stringify(data.evidence)}`);
  }
}
