import {
  add,
  batch,
  blocked,
  completed,
  given,
  idOf,
  NOW,
  pending,
  planOf,
  running,
  skipped,
  update,
  waiting,
} from '../../../../test/support/plan-scenario.js';

describe('rule 1: one at a time', () => {
  it('refuses a second item in progress, ahead of the order that it also breaks', () => {
    given(planOf(running('Build'), pending('Test')))
      .when(update('Test', { status: 'in_progress' }))
      .thenRefused({
        code: 'MULTIPLE_IN_PROGRESS',
        path: 'patch.status',
        itemIds: [idOf('Build'), idOf('Test')],
        remedy: undefined,
      });
  });

  it('gives no id for an item that the refused call would have added', () => {
    given(planOf(running('Build')))
      .when(add('Test', { status: 'in_progress' }))
      .thenRefused({ code: 'MULTIPLE_IN_PROGRESS', path: 'item.status', itemIds: [idOf('Build')] });
  });

  it('takes a handoff in either order', () => {
    const plan = planOf(running('Build'), pending('Test'));
    given(plan)
      .when(batch([1, { status: 'completed' }], [2, { status: 'in_progress' }]))
      .thenList('Build: completed', 'Test: in_progress');
    given(plan)
      .when(batch([2, { status: 'in_progress' }], [1, { status: 'completed' }]))
      .thenList('Build: completed', 'Test: in_progress');
  });

  it('allows none in progress, and says what to start', () => {
    const { change } = given(planOf(running('Build'), pending('Test'))).when(update('Build', { status: 'completed' }));
    expect(change.nextItem).toMatchObject({ label: 'Test', position: 2 });
  });
});

describe('rule 2: order', () => {
  it.each(['in_progress', 'waiting', 'completed', 'blocked'] as const)('refuses %s behind open items', (status) => {
    given(planOf(pending('Build'), skipped('Lint'), pending('Test'), pending('Deploy')))
      .when(update('Deploy', { status, waitReason: 'waiting_for_user' }))
      .thenRefused(
        { code: 'OUT_OF_ORDER', itemIds: [idOf('Build'), idOf('Test')], remedy: undefined },
        'to position 1',
      );
  });

  it('holds later items back behind a wait', () => {
    given(planOf(waiting('Ask'), pending('Build')))
      .when(update('Build', { status: 'completed' }))
      .thenRefused({ code: 'OUT_OF_ORDER', itemIds: [idOf('Ask')] });
  });

  it('lets work pass a blocked item', () => {
    given(planOf(blocked('Ask'), pending('Build')))
      .when(update('Build', { status: 'in_progress' }))
      .thenList('Ask: blocked', 'Build: in_progress');
  });

  it('lets any item be skipped or removed early', () => {
    given(planOf(pending('Build'), pending('Test'), pending('Deploy')))
      .when(batch(['Test', { status: 'removed' }], ['Deploy', { status: 'skipped' }]))
      .thenList('Build: pending', 'Deploy: skipped');
  });

  it('lets a pending item go straight to completed', () => {
    given(planOf(pending('Build')))
      .when(update('Build', { status: 'completed' }))
      .thenItem('Build', { status: 'completed', completedAt: NOW });
  });

  it('resumes a blocked item that later work has passed by moving it', () => {
    const plan = planOf(blocked('Ask'), completed('Build'), pending('Test'));
    given(plan)
      .when(update('Ask', { status: 'in_progress' }))
      .thenRefused(
        { code: 'OUT_OF_ORDER', remedy: { kind: 'place', index: 0, position: 2, entryIndex: Infinity } },
        'position 2',
      );
    given(plan)
      .when(update('Ask', { status: 'in_progress', position: 2 }))
      .thenList('Build: completed', 'Ask: in_progress', 'Test: pending');
  });

  it('places a new pending item behind all that has begun', () => {
    given(planOf(completed('Build'), running('Test'), pending('Deploy')))
      .when(add('Lint', { position: 1 }))
      .thenRefused({ code: 'OUT_OF_ORDER', remedy: { kind: 'place', index: 0, position: 3, entryIndex: Infinity } });
  });

  it('moves a new item no further ahead than it must, so that its links still look back', () => {
    given(planOf(completed('Build'), skipped('Lint'), pending('Test')))
      .when(add('Format', { status: 'in_progress', parentItemId: idOf('Lint') }))
      .thenRefused({ code: 'OUT_OF_ORDER', remedy: { kind: 'place', index: 0, position: 3, entryIndex: Infinity } });
  });

  it('never advises a move alone where two items would be under way', () => {
    given(planOf(waiting('Ask'), pending('Build')))
      .when(update('Build', { status: 'in_progress' }))
      .thenRefused({ code: 'OUT_OF_ORDER' }, 'set item 1 "Ask" back to pending and move it ahead, to position 1');
    given(planOf(blocked('Build'), waiting('Ask')))
      .when(update('Build', { status: 'in_progress' }))
      .thenRefused({ code: 'OUT_OF_ORDER', remedy: undefined }, 'Set item 2 "Ask" back to pending');
  });

  it('refuses a move that puts open work before begun work', () => {
    given(planOf(running('Build'), pending('Test')))
      .when(update('Test', { position: 1 }))
      .thenRefused({ code: 'OUT_OF_ORDER', itemIds: [idOf('Test')] });
  });
});
