import { Controller, Post, Res } from '@nestjs/common';
import { type Command, CommandBus } from '@nestjs/cqrs';
import type { FastifyReply } from 'fastify';
import { ReplyToItem, ReportObservation } from '#ledger';
import { Allow } from '../access/index.js';
import { Admission } from '../operations/admission.js';
import { type Result, send } from '../refusals.js';
import { callerOf, planIdOf } from './caller.js';

/** What ends a wait: a hook's report, or a person's answer. */
@Controller('v1')
export class SignalsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly admission: Admission,
  ) {}

  @Post('observations')
  @Allow('observe')
  observe(@Res() reply: FastifyReply): Promise<void> {
    return this.answer(reply, new ReportObservation(reply.request.body as never, callerOf(reply.request)));
  }

  @Post('plans/:planId/items/:itemId/reply')
  @Allow('reply')
  reply(@Res() reply: FastifyReply): Promise<void> {
    const { request } = reply;
    const { body, params } = request as { body: unknown; params: { itemId: string } };
    const isObject = typeof body === 'object' && !Array.isArray(body);
    const input = isObject ? { ...body, planId: planIdOf(request), itemId: params.itemId } : body;
    return this.answer(reply, new ReplyToItem(input as never, callerOf(request)));
  }

  private async answer(reply: FastifyReply, command: Command<Result>): Promise<void> {
    send(reply, await this.admission.run(() => this.commands.execute(command)));
  }
}
