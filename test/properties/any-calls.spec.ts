import fc from 'fast-check';
import { openLedger } from '#ledger';
import { evolve, viewPlan } from '#plan';
import { at, row, talkTo } from '../support/ledger.js';
import { brokenRules, rewrittenHistory } from '../support/plan-checker.js';
import { randomCall } from '../support/random-calls.js';

let ledger;
beforeAll(async () => {
  ledger = await openLedger({ store: 'sqlite::memory:' });
});
afterAll(() => ledger.close());

/** Plays random calls on fresh plans, and shows `afterEach` every call with the plan on both sides of it. */
function afterAnyCalls(seed, { afterEach, atEnd }: any) {
  const play = async (calls) => {
    const agent = talkTo(ledger);
    let plan = await agent.create(row('A'), row('B'), row('C'));
    for (const drawn of calls) {
      const result = await agent.call(...(drawn(plan.items) as [any, any]));
      await afterEach?.({ agent, result, before: plan, after: await agent.read() });
      plan = await agent.read();
    }
    await atEnd?.({ agent, plan });
  };
  return fc.assert(fc.asyncProperty(fc.array(randomCall, { minLength: 10, maxLength: 30, size: 'max' }), play), {
    seed,
    numRuns: 100,
  });
}

describe('after any calls', () => {
  it('the rules hold, and completed work is as it was', async () => {
    let landed = 0;
    await afterAnyCalls(1, {
      afterEach({ before, after }) {
        expect([...brokenRules(after), ...rewrittenHistory(before, after)]).toEqual([]);
        landed += after.revision - before.revision;
      },
    });
    expect(landed).toBeGreaterThan(300);
  });

  it('a refusal has changed nothing, and a revision means a change', () =>
    afterAnyCalls(2, {
      afterEach({ result, before, after }) {
        if (!result.ok || result.changed.length === 0) expect(after).toEqual(before);
        else expect([result.revision, after.revision]).toEqual([before.revision + 1, before.revision + 1]);
      },
    }));

  it('a replay of the history is the live plan', () =>
    afterAnyCalls(3, {
      async atEnd({ agent, plan }) {
        const { events } = await agent.ok('get_plan_history', { limit: 1000 });
        expect(viewPlan(events.reduce((state, event) => evolve(state, event, event), undefined))).toEqual(plan);
      },
    }));

  it('every fix succeeds', async () => {
    const repaired = new Set();
    await afterAnyCalls(4, {
      async afterEach({ agent, result: { error } }) {
        if (!error?.fix) return;
        await agent.ok(error.fix.tool, JSON.parse(JSON.stringify(error.fix.arguments)));
        repaired.add(error.code);
      },
    });
    expect([...repaired].sort()).toEqual([
      'INVALID_INPUT',
      'OUT_OF_ORDER',
      'PLACEHOLDER_ID',
      'PLAN_ID_IS_ITEM_ID',
      'UNRESOLVED_ATTEMPTS',
    ]);
  });

  it('the plan can still be finished, by completing whatever is next', () =>
    afterAnyCalls(5, {
      async atEnd({ agent }) {
        let { nextItem } = await agent.ok('get_active_plan');
        while (nextItem)
          ({ nextItem } = await agent.ok('update_plan_item', at(nextItem.position, { status: 'completed' })));
        await agent.ok('close_plan', { status: 'completed' });
      },
    }));
});
