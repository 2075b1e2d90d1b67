import { batch, fresh, given, idOf, NOW, pending, planOf, update } from '../../../../test/support/plan-scenario.js';

describe('rule 9: batches', () => {
  const plan = planOf(pending('Build'), pending('Test'), pending('Deploy'));

  it('resolves every target against the list before the call', () => {
    given(plan)
      .when(batch([1, { status: 'removed' }], [2, { status: 'in_progress' }]))
      .thenList('Test: in_progress', 'Deploy: pending');
  });

  it('applies patches in order, as one revision', () => {
    const result = given(plan)
      .when(batch([3, { position: 1 }], [2, { position: 1 }]))
      .thenList('Test: pending', 'Deploy: pending', 'Build: pending');
    expect(result.plan).toMatchObject({ revision: 2, updatedAt: NOW });
  });

  it('takes moves that cancel out as no change', () => {
    given(plan)
      .when(batch([1, { position: 2 }], [2, { position: 2 }]))
      .thenUnchanged();
  });

  it('refuses two targets that are one item', () => {
    given(plan)
      .when(batch(['Test', { notes: 'a' }], [2, { notes: 'b' }]))
      .thenRefused({ code: 'DUPLICATE_TARGET', path: 'updates[1].target', updateIndex: 1, itemIds: [idOf('Test')] });
  });

  it('creates no item', () => {
    given(plan)
      .when(batch([1, { notes: 'a' }], [4, fresh('Report')]))
      .thenRefused({ code: 'POSITION_OUT_OF_RANGE', updateIndex: 1 }, 'add_plan_item');
    given(plan)
      .when(update('Report', fresh('Report')))
      .thenRefused({ code: 'ITEM_NOT_FOUND', path: 'target.itemId', updateIndex: undefined });
  });

  it('refuses a move past the list', () => {
    given(plan)
      .when(update(1, { position: 4 }))
      .thenRefused({ code: 'POSITION_OUT_OF_RANGE', path: 'patch.position' });
  });

  it('names the update at fault', () => {
    given(plan)
      .when(batch([1, { status: 'completed' }], [3, { status: 'completed' }]))
      .thenRefused({ code: 'OUT_OF_ORDER', updateIndex: 1, itemIds: [idOf('Test')] });
  });
});
