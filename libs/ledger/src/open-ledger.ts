import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { CqrsModule } from '@nestjs/cqrs';
import { ToolDispatcher } from './bus/tool-dispatcher.js';
import { type LedgerOptions, PlanLedgerModule } from './plan-ledger.module.js';

export interface Ledger extends Pick<ToolDispatcher, 'call' | 'callByName'> {
  /** Answers the calls in flight, then closes the store. */
  close(): Promise<void>;
}

/** Nest logs to stdout, which is MCP's channel, and would end the process where it can throw. */
export const QUIET = { logger: false, abortOnError: false } as const;

@Module({})
class StandaloneModule {}

/** A ledger with buses of its own, for programs that have no Nest application. */
export async function openLedger(options: LedgerOptions = {}): Promise<Ledger> {
  const app = await NestFactory.createApplicationContext(
    { module: StandaloneModule, imports: [CqrsModule.forRoot(), PlanLedgerModule.forRoot(options)] },
    QUIET,
  );
  const tools = app.get(ToolDispatcher);
  return { call: tools.call.bind(tools), callByName: tools.callByName.bind(tools), close: () => app.close() };
}
