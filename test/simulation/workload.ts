import fc from 'fast-check';
import { type PlanState, viewPlan } from '#plan';
import { type Call, story, type Story } from '../properties/calls.js';
import type { Surroundings } from './surroundings.js';

const CONVERSATIONS = 3;
/** Few, so that waits and observations meet, in either order. A number and its text are one id. */
const RUN_IDS = ['run-1', 1, 2, '2', 3];
const MAX_DEADLINE_MS = 20_000;

const row = (label: string) => ({ label, completionCriteria: 'It is done' });
const nextItemOf = ({ items }: PlanState) =>
  items.find(({ status }) => ['pending', 'in_progress', 'waiting'].includes(status));

/** Makes up the calls of agents, hooks and people. They crowd on a few plans, which may move on before a call arrives. */
export class Workload {
  private readonly conversationIds: string[];
  private readonly carelessCalls: Story['calls'];
  private serial = 0;

  constructor(private readonly around: Surroundings) {
    const { random } = around;
    this.conversationIds = Array.from({ length: CONVERSATIONS }, random.uuid);
    this.carelessCalls = fc.sample(story, { seed: random.seed, numRuns: 2 }).flatMap(({ calls }) => calls);
  }

  next(): Call {
    const { random } = this.around;
    const active = this.plans().filter(({ status }) => status === 'active');
    const idle = this.conversationIds.filter((id) => !active.some(({ conversationId }) => conversationId === id));
    if (active.length === 0 || (idle.length > 0 && random.oneIn(3))) return this.create(random.pick(idle));

    // Half of all calls go to one plan, so that they race.
    const plan = random.oneIn(2) ? active[0] : random.pick(active);
    const asking = active.filter((other) => nextItemOf(other)?.waitReason === 'waiting_for_user');
    const woken = active.filter(({ wakes }) => wakes?.length);
    const children = active.filter(({ parent }) => parent);
    const awaitedIds = active.flatMap((other) => nextItemOf(other)?.evidence?.externalId ?? []);
    const awaited = children.filter(({ id }) => awaitedIds.includes(id));
    const weighted: [number, () => Call][] = [
      [6, () => this.careless(plan)],
      [7, () => this.wait(plan)],
      [2, () => this.moveOn(plan)],
      [5, () => this.observe()],
      [asking.length > 0 ? 2 : 0, () => this.reply(random.pick(asking))],
      [woken.length > 0 ? 4 : 0, () => this.acknowledge(random.pick(woken))],
      [1, () => ({ tool: 'get_active_plan', input: this.addressOf(plan) })],
      [1, () => this.create(plan.conversationId)],
      [children.length < 3 && nextItemOf(plan) ? 2 : 0, () => this.createChild(plan)],
      [children.length > 0 ? 1 : 0, () => this.close(random.pick(children))],
      [awaited.length > 0 ? 8 : 0, () => this.close(random.pick(awaited))],
      [1, () => this.close(plan)],
    ];
    return random.pick(weighted.flatMap(([weight, make]) => Array<() => Call>(weight).fill(make)))();
  }

  private create(conversationId: string): Call {
    const items = ['Build', 'Test', 'Deploy'].slice(this.around.random.below(3)).map(row);
    return { tool: 'create_plan', input: { conversationId, title: 'A plan', items, idempotencyKey: this.key() } };
  }

  private createChild(plan: PlanState): Call {
    const parent = { planId: plan.id, itemId: nextItemOf(plan)!.id };
    return {
      tool: 'create_plan',
      input: { parent, title: 'A part', items: [row('Review')], idempotencyKey: this.key() },
    };
  }

  private careless(plan: PlanState): Call {
    const { tool, input } = this.around.random.pick(this.carelessCalls)(viewPlan(plan));
    return this.change(plan, tool, input);
  }

  private wait(plan: PlanState): Call {
    const { random, scheduler } = this.around;
    const external = (externalKind, externalId) => ({
      waitReason: 'waiting_for_external_event',
      evidence: { externalKind, externalId },
    });
    const waitUntil = new Date(scheduler.nowMs + random.below(MAX_DEADLINE_MS) - 1000).toISOString();
    const childIds = this.plans().flatMap(({ id, parent }) => (parent?.planId === plan.id ? id : []));
    const onChildren = childIds.length > 0 ? [external('plan', childIds)] : [];
    const wait = random.pick([
      external('ci', random.pick(RUN_IDS)),
      external('ci', [random.pick(RUN_IDS), random.pick(RUN_IDS)]),
      { ...external('ci', random.pick(RUN_IDS)), waitUntil },
      { ...external(null, null), waitUntil },
      { waitReason: 'waiting_for_user' },
      ...onChildren,
      ...onChildren,
      ...onChildren,
    ]);
    return this.patchNext(plan, { status: 'waiting', ...wait });
  }

  private moveOn(plan: PlanState): Call {
    return this.patchNext(plan, { status: this.around.random.pick(['in_progress', 'completed', 'completed']) });
  }

  private observe(): Call {
    const { random } = this.around;
    const report = { status: `status ${++this.serial}`, terminal: !random.oneIn(3), observationId: this.key() };
    return { tool: 'observe', input: { externalKind: 'ci', externalId: random.pick(RUN_IDS), ...report } };
  }

  private reply(plan: PlanState): Call {
    return { tool: 'reply', input: { planId: plan.id, itemId: nextItemOf(plan)!.id, text: `Answer ${++this.serial}` } };
  }

  private acknowledge({ id: planId, wakes = [] }: PlanState): Call {
    const acknowledge = wakes.slice(this.around.random.below(wakes.length)).map(({ wake }) => wake.id);
    return { tool: 'wait_for_wake', input: { planId, acknowledge, timeoutSeconds: 0 } };
  }

  private close(plan: PlanState): Call {
    return this.change(plan, 'close_plan', {
      status: this.around.random.pick(['completed', 'cancelled', 'cancelled']),
    });
  }

  private patchNext(plan: PlanState, patch: object): Call {
    const itemId = nextItemOf(plan)?.id;
    return itemId
      ? this.change(plan, 'update_plan_item', { target: { type: 'id', itemId }, patch })
      : this.change(plan, 'add_plan_item', { item: { ...row('More'), ...patch } });
  }

  private change(plan: PlanState, tool: string, input: object): Call {
    const expectedRevision = this.around.random.oneIn(8) ? plan.revision : undefined;
    return { tool, input: { ...this.addressOf(plan), idempotencyKey: this.key(), expectedRevision, ...input } };
  }

  private addressOf({ id, conversationId }: PlanState) {
    return this.around.random.oneIn(2) ? { planId: id } : { conversationId };
  }

  private key(): string | undefined {
    return this.around.random.oneIn(6) ? undefined : `key ${++this.serial}`;
  }

  private plans(): PlanState[] {
    return [...this.around.history.states.values()];
  }
}
