import { Global, Inject, Module, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { defaultStoreUrl, type EventStore, openStore } from '#event-store';
import { REAL_WORLD } from '#streams';
import { GetLineageHandler } from './bus/get-lineage.js';
import { GetPlanHandler } from './bus/get-plan.js';
import { TOOL_HANDLERS } from './bus/handlers.js';
import { GetStatsHandler, ListPlansHandler } from './bus/overviews.js';
import { ReplyToItemHandler, ReportObservationHandler } from './bus/signals.js';
import { ToolCalls } from './bus/tool-calls.js';
import { ToolDispatcher } from './bus/tool-dispatcher.js';
import { ConfigurableModuleClass, LEDGER_OPTIONS, type LedgerOptions } from './options.js';
import { Idempotency } from './plans/idempotency.js';
import { PlanChanges } from './plans/plan-changes.js';
import { PlanCreation } from './plans/plan-creation.js';
import { PlanFeed } from './plans/plan-feed.js';
import { PlanLocator } from './plans/plan-locator.js';
import { PlanReads } from './plans/plan-reads.js';
import { PlanReplay } from './plans/plan-replay.js';
import { PlanRepository } from './plans/plan-repository.js';
import { Projections } from './read-models/projections.js';
import { EVENT_STORE, WORLD } from './tokens.js';
import { Observations } from './wakes/observations.js';
import { Sweeper } from './wakes/sweeper.js';
import { WakeWaiting } from './wakes/wake-waiting.js';
import { Wakes } from './wakes/wakes.js';

/** The host supplies `CqrsModule.forRoot()`: importing it here would give the host a second set of buses. */
@Global()
@Module({
  providers: [
    {
      provide: EVENT_STORE,
      inject: [LEDGER_OPTIONS],
      useFactory: ({ eventStore, store = defaultStoreUrl() }: LedgerOptions) => eventStore ?? openStore(store),
    },
    { provide: WORLD, inject: [LEDGER_OPTIONS], useFactory: ({ world = REAL_WORLD }: LedgerOptions) => world },
    PlanRepository,
    PlanLocator,
    Idempotency,
    PlanChanges,
    PlanCreation,
    PlanReads,
    PlanReplay,
    PlanFeed,
    Projections,
    Observations,
    Wakes,
    WakeWaiting,
    Sweeper,
    ToolCalls,
    ToolDispatcher,
    ...TOOL_HANDLERS,
    GetPlanHandler,
    GetLineageHandler,
    ListPlansHandler,
    GetStatsHandler,
    ReportObservationHandler,
    ReplyToItemHandler,
  ],
  exports: [ToolDispatcher, PlanFeed, Projections, EVENT_STORE, WORLD],
})
export class PlanLedgerModule extends ConfigurableModuleClass implements OnApplicationBootstrap, OnApplicationShutdown {
  constructor(
    @Inject(EVENT_STORE) private readonly store: EventStore,
    @Inject(LEDGER_OPTIONS) private readonly options: LedgerOptions,
    private readonly calls: ToolCalls,
    private readonly waiting: WakeWaiting,
    private readonly sweeper: Sweeper,
    private readonly projections: Projections,
  ) {
    super();
  }

  onApplicationBootstrap(): void {
    if (this.options.sweep !== false) this.sweeper.start();
  }

  async onApplicationShutdown(): Promise<void> {
    this.waiting.close();
    await this.calls.settled();
    await this.projections.close();
    await this.store.close();
  }
}
