import { type IQueryHandler, Query, QueryHandler } from '@nestjs/cqrs';
import { type PlanListResult, QUERY_SCHEMAS, type QueryInput, type Refused, refused, type StatsResult } from '#tools';
import type { Caller } from '../caller.js';
import { refusalOfFault } from '../faults.js';
import { Projections } from '../read-models/projections.js';
import { answerRequest } from './requests.js';

/** A page of plans, latest change first. */
export class ListPlans extends Query<PlanListResult | Refused> {
  constructor(
    readonly input: QueryInput<'listPlans'> = {},
    readonly caller: Caller = {},
  ) {
    super();
  }
}

export class GetStats extends Query<StatsResult | Refused> {
  constructor(readonly caller: Caller = {}) {
    super();
  }
}

@QueryHandler(ListPlans)
export class ListPlansHandler implements IQueryHandler<ListPlans> {
  constructor(private readonly projections: Projections) {}

  execute({ input, caller }: ListPlans): Promise<PlanListResult | Refused> {
    return answerRequest(QUERY_SCHEMAS.listPlans, input, (filter) => this.projections.list(filter, caller));
  }
}

@QueryHandler(GetStats)
export class GetStatsHandler implements IQueryHandler<GetStats> {
  constructor(private readonly projections: Projections) {}

  execute({ caller }: GetStats): Promise<StatsResult | Refused> {
    return this.projections.stats(caller).catch((error: unknown) => refused(refusalOfFault(error)));
  }
}
