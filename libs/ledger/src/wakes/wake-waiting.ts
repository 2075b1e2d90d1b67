import { Inject, Injectable } from '@nestjs/common';
import type { EventStore } from '#event-store';
import { checkChangeable, isRefusal, pendingDeadline, type PlanState, type Refusal, type Wake } from '#plan';
import { type Mode, streamOfPlan, type World } from '#streams';
import type { ToolArguments, WakesResult } from '#tools';
import type { Caller } from '../caller.js';
import { PlanLocator } from '../plans/plan-locator.js';
import { PlanRepository } from '../plans/plan-repository.js';
import { EVENT_STORE, WORLD } from '../tokens.js';
import { wakesToShow } from './data-budget.js';
import { StreamWatch } from './stream-watch.js';
import { awaitedStreams, Wakes } from './wakes.js';

const DEFAULT_TIMEOUT_SECONDS = 25;

/** A sleep that can be cut short. A ring that comes before the sleep is not lost. */
class Alarm {
  private hasRung = false;
  private rouse: (() => void) | undefined;

  readonly ring = (): void => {
    this.hasRung = true;
    this.rouse?.();
  };

  async sleep(ms: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    if (!this.hasRung) await new Promise<void>((resolve) => (timer = setTimeout((this.rouse = resolve), ms)));
    clearTimeout(timer);
    this.hasRung = false;
  }
}

/** `wait_for_wake`. A waiter does nothing until one of its streams moves or its time comes, and needs no server. */
@Injectable()
export class WakeWaiting {
  private readonly watch: StreamWatch;
  private readonly alarms = new Set<Alarm>();
  private isClosed = false;

  constructor(
    @Inject(EVENT_STORE) store: EventStore,
    @Inject(WORLD) private readonly world: World,
    private readonly plans: PlanRepository,
    private readonly locator: PlanLocator,
    private readonly wakes: Wakes,
  ) {
    this.watch = new StreamWatch(store);
  }

  async wait(input: ToolArguments<'wait_for_wake'>, caller: Caller, mode: Mode): Promise<WakesResult | Refusal> {
    const { acknowledge = [], timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = input;
    const endsAtMs = performance.now() + timeoutSeconds * 1000;
    const found = await this.locator.findMeant(input, caller);
    if (isRefusal(found)) return found;
    const closed = checkChangeable(found.state);
    if (closed) return closed;
    if (mode === 'trial') return { ok: true, wakes: [] };
    if (acknowledge.length > 0) await this.wakes.acknowledge(found.state, acknowledge, caller);
    return { ok: true, wakes: await this.untilWoken(found.state, endsAtMs, caller.signal) };
  }

  /** Ends every wait as its time-out would. */
  close(): void {
    this.isClosed = true;
    for (const alarm of this.alarms) alarm.ring();
  }

  private async untilWoken(seen: PlanState, endsAtMs: number, signal: AbortSignal | undefined): Promise<Wake[]> {
    const stream = streamOfPlan(seen.id);
    const watched = new Set<string>();
    const unwatched = (plan: PlanState): string[] => [stream, ...awaitedStreams(plan)].filter((s) => !watched.has(s));
    const isOver = (): boolean => this.isClosed || signal?.aborted === true;
    const alarm = new Alarm();
    this.alarms.add(alarm);
    signal?.addEventListener('abort', alarm.ring);
    try {
      for (let plan = seen; ;) {
        // Watching comes before looking, so that nothing can land in between.
        const streams = unwatched(plan);
        for (const name of streams) watched.add(name);
        await this.watch.join(streams, alarm.ring);
        ({ plan } = await this.wakes.raiseDue((await this.plans.read(stream)).state ?? plan));

        const leftMs = endsAtMs - performance.now();
        if (plan.wakes?.length || plan.status !== 'active' || leftMs <= 0) return wakesToShow(plan);
        if (!isOver() && unwatched(plan).length === 0) await alarm.sleep(Math.min(leftMs, this.msToDeadline(plan)));
        if (isOver()) return [];
      }
    } finally {
      signal?.removeEventListener('abort', alarm.ring);
      this.alarms.delete(alarm);
      this.watch.leave(watched, alarm.ring);
    }
  }

  private msToDeadline(plan: PlanState): number {
    const deadline = pendingDeadline(plan);
    return deadline ? Math.max(1, Date.parse(deadline) - this.world.now().getTime()) : Infinity;
  }
}
