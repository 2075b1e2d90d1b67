import { Inject, Injectable } from '@nestjs/common';
import type { EventStore } from '#event-store';
import { evolve, type PlanEvent, type PlanState } from '#plan';
import { Repository, type Snapshot, type World } from '#streams';
import { EVENT_STORE, WORLD } from '../tokens.js';

export type PlanSnapshot = Snapshot<PlanState>;

@Injectable()
export class PlanRepository extends Repository<PlanState, PlanEvent> {
  constructor(@Inject(EVENT_STORE) store: EventStore, @Inject(WORLD) world: World) {
    super({
      store,
      world,
      evolve: (plan, event) => evolve(plan, event, event),
    });
  }
}
