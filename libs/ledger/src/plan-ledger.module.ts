import { ConfigurableModuleBuilder, Inject, Module, type OnApplicationShutdown } from '@nestjs/common';
import { defaultStoreUrl, type EventStore, openStore } from '#event-store';
import { REAL_WORLD, type World } from '#streams';
import { TOOL_HANDLERS } from './bus/handlers.js';
import { ToolCalls } from './bus/tool-calls.js';
import { ToolDispatcher } from './bus/tool-dispatcher.js';
import { Idempotency } from './plans/idempotency.js';
import { PlanChanges } from './plans/plan-changes.js';
import { PlanCreation } from './plans/plan-creation.js';
import { PlanLocator } from './plans/plan-locator.js';
import { PlanReads } from './plans/plan-reads.js';
import { PlanRepository } from './plans/plan-repository.js';
import { EVENT_STORE, WORLD } from './tokens.js';

export interface LedgerOptions {
  /** A store's URL, or an open store, which the ledger then owns. The default is a file in the user's data folder. */
  readonly store?: string | EventStore;
  readonly world?: World;
}

const { ConfigurableModuleClass, MODULE_OPTIONS_TOKEN } = new ConfigurableModuleBuilder<LedgerOptions>()
  .setClassMethodName('forRoot')
  .build();

/** The host supplies `CqrsModule.forRoot()`: importing it here would give the host a second set of buses. */
@Module({
  providers: [
    {
      provide: EVENT_STORE,
      inject: [MODULE_OPTIONS_TOKEN],
      useFactory: ({ store = defaultStoreUrl() }: LedgerOptions) =>
        typeof store === 'string' ? openStore(store) : store,
    },
    { provide: WORLD, inject: [MODULE_OPTIONS_TOKEN], useFactory: ({ world = REAL_WORLD }: LedgerOptions) => world },
    PlanRepository,
    PlanLocator,
    Idempotency,
    PlanChanges,
    PlanCreation,
    PlanReads,
    ToolCalls,
    ToolDispatcher,
    ...TOOL_HANDLERS,
  ],
  exports: [ToolDispatcher],
})
export class PlanLedgerModule extends ConfigurableModuleClass implements OnApplicationShutdown {
  constructor(
    @Inject(EVENT_STORE) private readonly store: EventStore,
    private readonly calls: ToolCalls,
  ) {
    super();
  }

  async onApplicationShutdown(): Promise<void> {
    await this.calls.settled();
    await this.store.close();
  }
}
