import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { type ObservationResult, type Refused, type ReplyResult, SIGNAL_SCHEMAS, type SignalInput } from '#tools';
import type { Caller } from '../caller.js';
import { Observations } from '../wakes/observations.js';
import { Wakes } from '../wakes/wakes.js';
import { answerRequest } from './requests.js';

/** A hook's word on an outside resource. It need not know which plan waits. */
export class ReportObservation extends Command<ObservationResult | Refused> {
  constructor(
    readonly input: SignalInput<'observation'>,
    readonly caller: Caller = {},
  ) {
    super();
  }
}

/** A person's answer to an item that is `waiting_for_user`. */
export class ReplyToItem extends Command<ReplyResult | Refused> {
  constructor(
    readonly input: SignalInput<'reply'>,
    readonly caller: Caller = {},
  ) {
    super();
  }
}

@CommandHandler(ReportObservation)
export class ReportObservationHandler implements ICommandHandler<ReportObservation> {
  constructor(private readonly observations: Observations) {}

  execute({ input, caller }: ReportObservation): Promise<ObservationResult | Refused> {
    return answerRequest(SIGNAL_SCHEMAS.observation, input, (decoded) => this.observations.report(decoded, caller));
  }
}

@CommandHandler(ReplyToItem)
export class ReplyToItemHandler implements ICommandHandler<ReplyToItem> {
  constructor(private readonly wakes: Wakes) {}

  execute({ input, caller }: ReplyToItem): Promise<ReplyResult | Refused> {
    return answerRequest(SIGNAL_SCHEMAS.reply, input, (decoded) => this.wakes.reply(decoded, caller));
  }
}
