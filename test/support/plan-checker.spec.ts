import type { Item, Plan } from '#plan';
import { brokenByCall, brokenRules } from './plan-checker.js';

const planOf = (rows: Partial<Item>[], fields: Partial<Plan> = {}) =>
  ({
    status: 'active',
    revision: 1,
    items: rows.map((row, index) => ({ id: 'abc'[index], position: index + 1, status: 'pending', ...row })),
    ...fields,
  }) as Plan;

const done = { status: 'completed' } as const;
const failed = { ...done, outcome: { status: 'partial' } } as const;

describe('the checker notices a plan that breaks', () => {
  it.each<[string, Partial<Item>[]]>([
    ['at most one item', [{ status: 'in_progress' }, { status: 'in_progress' }]],
    ['no gaps', [{ position: 2 }]],
    ['nothing open before it', [{}, { status: 'blocked' }]],
    ['successful', [{ outcome: { status: 'successful' } }]],
    ['waits are real', [{ status: 'waiting', waitReason: 'waiting_for_external_event' }]],
    ['no cycle', [{ parentItemId: 'b' }, { dependsOnItemIds: ['a'] }]],
  ])('"%s"', (rule, rows) => {
    expect(brokenRules(planOf(rows)).join()).toContain(rule);
  });

  it.each<[string, Partial<Item>[], Partial<Item>[]]>([
    ['one revision', [{}], [{ notes: 'new' }]],
    [
      'in their order',
      [done, done],
      [
        { ...done, id: 'b' },
        { ...done, id: 'a' },
      ],
    ],
    ['completed is history', [done], [{ ...done, label: 'new' }]],
    ['no evidence key is lost', [{ evidence: { a: 1 } }], [{}]],
    ['looks back', [{}, {}], [{ parentItemId: 'b' }, {}]],
    ['names what failed', [failed], [failed, {}]],
  ])('"%s" in a change', (rule, before, after) => {
    expect(brokenByCall(planOf(before), planOf(after)).join()).toContain(rule);
  });
});
