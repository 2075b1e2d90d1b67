// The wakes once more, from docs/waits.md and the order of commits. It calls none of the ledger's wake logic.
import type { Item, Plan } from '#plan';
import type { Exchange } from '../clients.js';
import type { Commit } from '../history.js';
import { Tally } from '../tally.js';

/** A terminal observation, or a plan's closing. */
interface Result {
  readonly resource: string;
  readonly index: number;
  readonly at: string;
  readonly status: string;
}

interface Wake {
  readonly id: string;
  readonly planId: string;
  readonly itemId: string;
  readonly cause: string;
  readonly actor: string;
  readonly raisedAt: number;
  endedAt: number;
}

/** What one item has been told of one cause. Results are placed by the index of their commit. */
interface Told {
  hasWoken?: boolean;
  waitingFrom?: number;
  /** Results before this one are old news. */
  oldBefore?: number;
  /** Results before this one raced an acknowledgement, and may count as old or as new. */
  doubtfulBefore?: number;
  leftAt?: string;
}

const resourceOf = (kind: unknown, id: unknown) => `${kind} ${id}`;
const deadlineOf = (waitUntil: string) => `deadline ${Date.parse(waitUntil)}`;
const waitingIn = (plan?: Plan) =>
  plan?.status === 'active' ? plan.items.find(({ status }) => status === 'waiting') : undefined;

function causesOf(item?: Item): string[] {
  if (!item) return [];
  const { externalKind, externalId } = item.evidence ?? {};
  const ids = externalKind ? [externalId].flat() : [];
  const awaited = item.waitReason === 'waiting_for_user' ? ['reply'] : ids.map((id) => resourceOf(externalKind, id));
  return item.waitUntil ? [...awaited, deadlineOf(item.waitUntil)] : awaited;
}

/** Follows a history, and finds each wake that came twice, came without cause, or is due and has not come. */
export class WakeCheck {
  readonly tally = new Tally();
  private readonly problems: string[] = [];
  private readonly plans = new Map<string, Plan>();
  private readonly results: Result[] = [];
  private readonly wakes: Wake[] = [];
  private readonly told = new Map<string, Told>();

  constructor(
    private readonly exchanges: readonly Exchange[],
    commits: readonly Commit[],
  ) {
    for (const commit of commits) this.follow(commit);
  }

  /** All that is wrong, given that the ledger has had its chance to raise what was due by `nowMs`. */
  problemsAt(nowMs: number): string[] {
    const missing = [...this.plans.values()].flatMap((plan) =>
      this.dueCauses(plan, nowMs).map((cause) => `plan ${plan.id} is due a wake for "${cause}", and has none`),
    );
    const misinformed = this.exchanges.flatMap((exchange) => this.checkAnswer(exchange) ?? []);
    return [...this.problems, ...missing, ...misinformed].map((problem) => `wakes: ${problem}`);
  }

  private follow(commit: Commit): void {
    const { index, plan, events } = commit;
    for (const event of events) {
      const { type, data, at } = event;
      if (type === 'ObservationReported') this.tally.add('observations', data.terminal ? 'terminal' : 'not terminal');
      if (type === 'ObservationReported' && data.terminal)
        this.results.push({ resource: resourceOf(data.externalKind, data.externalId), index, at, status: data.status });
      if (type === 'PlanClosed')
        this.results.push({ resource: resourceOf('plan', plan!.id), index, at, status: data.status });
      if (type === 'WakeRaised') this.raised(event, commit);
      if (type === 'WakeAcknowledged') this.acknowledged(data.wakeId, commit);
    }
    if (plan) this.planMoved(plan, index, events[0].at);
  }

  private planMoved(plan: Plan, index: number, at: string): void {
    const [was, item] = [waitingIn(this.plans.get(plan.id)), waitingIn(plan)];
    this.plans.set(plan.id, plan);
    const kept = causesOf(was).filter((cause) => was!.id === item?.id && causesOf(item).includes(cause));
    for (const cause of causesOf(item)) if (!kept.includes(cause)) this.toldOf(item!.id, cause).waitingFrom = index;
    for (const cause of causesOf(was)) {
      if (kept.includes(cause)) continue;
      this.toldOf(was!.id, cause).leftAt = at;
      for (const wake of this.pending(was!.id, cause)) wake.endedAt = index;
    }
  }

  private raised({ data, at }, { plan, index, actor }: Commit): void {
    const { id, itemId, reason, observation, waitUntil } = data;
    const cause =
      reason === 'observation'
        ? resourceOf(observation.externalKind, observation.externalId)
        : reason === 'deadline'
          ? deadlineOf(waitUntil)
          : 'reply';
    const item = waitingIn(plan);
    const problem =
      item?.id !== itemId || !causesOf(item).includes(cause)
        ? 'its item does not wait for that'
        : reason === 'observation'
          ? this.observationCame(itemId, cause, observation.status)
          : reason === 'deadline'
            ? this.deadlineCame(itemId, cause, Date.parse(at) >= Date.parse(waitUntil))
            : this.replyCame(itemId, actor, observation.data.text);
    if (problem) this.problems.push(`wake ${id} for "${cause}" was raised, but ${problem}`);
    this.wakes.push({ id, planId: plan!.id, itemId, cause, actor, raisedAt: index, endedAt: Infinity });
  }

  private observationCame(itemId: string, cause: string, status: string): string | undefined {
    const told = this.toldOf(itemId, cause);
    const result = this.results.find((other) => other.resource === cause && other.status === status);
    if (!result) return 'no such terminal observation was stored';
    if (this.pending(itemId, cause).length > 0) return 'one is pending already';
    if (result.index < (told.oldBefore ?? 0) || result.at < (told.leftAt ?? '')) return 'that is old news';

    const order = result.index < told.waitingFrom! ? 'before' : 'during';
    this.tally.add('wakes', `${cause.startsWith('plan ') ? 'sub-agent closed' : 'observation'} ${order} the wait`);
    if (told.hasWoken) this.tally.add('wakes, of which', 'woke an item again');
    Object.assign(told, { hasWoken: true, oldBefore: result.index + 1 });
    return undefined;
  }

  private deadlineCame(itemId: string, cause: string, hasPassed: boolean): string | undefined {
    const told = this.toldOf(itemId, cause);
    if (told.hasWoken) return 'that deadline has woken the item before';
    told.hasWoken = true;
    this.tally.add('wakes', 'deadline');
    return hasPassed ? undefined : 'the time had not come';
  }

  private replyCame(itemId: string, actor: string, text: string): string | undefined {
    if (this.exchangeOf(actor)?.input.text !== text) return 'nobody said that';
    this.tally.add('wakes', 'reply');
    return this.pending(itemId, 'reply').some((wake) => wake.actor === actor) ? 'that reply is pending' : undefined;
  }

  private acknowledged(wakeId: string, { actor, index }: Commit): void {
    const wake = this.wakes.find(({ id, endedAt }) => id === wakeId && endedAt === Infinity);
    const exchange = this.exchangeOf(actor);
    if (!wake || !exchange?.input.acknowledge?.includes(wakeId)) {
      this.problems.push(`wake ${wakeId} was acknowledged, but was not pending or not named`);
      return;
    }
    wake.endedAt = index;
    const told = this.toldOf(wake.itemId, wake.cause);
    Object.assign(told, { oldBefore: Math.max(told.oldBefore ?? 0, exchange.sentAt), doubtfulBefore: index });
    this.tally.add('wakes, of which', 'acknowledged');
  }

  private dueCauses(plan: Plan, nowMs: number): string[] {
    const item = waitingIn(plan);
    return causesOf(item).filter((cause) => {
      const { hasWoken, oldBefore = 0, doubtfulBefore = 0, leftAt = '' } = this.toldOf(item!.id, cause);
      if (cause.startsWith('deadline ')) return !hasWoken && Date.parse(item!.waitUntil!) <= nowMs;
      const isNews = ({ resource, index, at }: Result) =>
        resource === cause && index >= Math.max(oldBefore, doubtfulBefore) && at > leftAt;
      return this.pending(item!.id, cause).length === 0 && this.results.some(isNews);
    });
  }

  /** An answer shows the wakes that were pending all through its call, and none that had ended or was never stored. */
  private checkAnswer({ actor, input, answer, sentAt, endedAt }: Exchange): string | undefined {
    if (!answer?.wakes && !answer?.wake) return undefined;
    const shown: string[] = [answer.wakes ?? answer.wake].flat().map(({ id }) => id);
    const live = this.wakes.filter((wake) => wake.raisedAt < endedAt && wake.endedAt >= sentAt);
    if (!shown.every((id) => live.some((wake) => wake.id === id)))
      return `${actor} was shown a wake that was not pending`;
    if (answer.wake) return undefined;

    const planId = input.planId ?? answer.plan?.id;
    const lasting = live.filter((wake) => wake.planId === planId && wake.raisedAt < sentAt && wake.endedAt >= endedAt);
    if (lasting.some(({ id }) => input.acknowledge?.includes(id))) return `${actor} acknowledged a wake, which stayed`;
    return lasting.every(({ id }) => shown.includes(id)) ? undefined : `${actor} was not shown a pending wake`;
  }

  private pending(itemId: string, cause: string): Wake[] {
    return this.wakes.filter((wake) => wake.itemId === itemId && wake.cause === cause && wake.endedAt === Infinity);
  }

  private toldOf(itemId: string, cause: string): Told {
    const key = `${itemId} ${cause}`;
    if (!this.told.has(key)) this.told.set(key, {});
    return this.told.get(key)!;
  }

  private exchangeOf(actor: string): Exchange | undefined {
    return this.exchanges.find((exchange) => exchange.actor === actor);
  }
}
