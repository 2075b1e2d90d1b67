import {
  add,
  batch,
  blocked,
  completed,
  fresh,
  given,
  idOf,
  keep,
  pending,
  planOf,
  removed,
  replace,
  unsuccessful,
  update,
} from '../../../../test/support/plan-scenario.js';

describe('rule 7: links look back', () => {
  const plan = planOf(pending('Build'), removed('Lint'), pending('Test'), pending('Deploy'));

  it.each([
    ['Deploy', 'stands later'],
    ['Test', 'the item itself'],
    ['Lint', 'is removed'],
    ['Elsewhere', 'no item of this plan'],
  ])('refuses a link to %s', (label, reason) => {
    given(plan)
      .when(update('Test', { parentItemId: idOf(label) }))
      .thenRefused({ code: 'INVALID_LINK', path: 'patch.parentItemId' }, reason);
    given(plan)
      .when(update('Test', { dependsOnItemIds: [idOf('Build'), idOf(label)] }))
      .thenRefused({ code: 'INVALID_LINK', path: 'patch.dependsOnItemIds' }, reason);
  });

  it('judges a link on the list as the call leaves it', () => {
    given(plan)
      .when(batch(['Test', { parentItemId: idOf('Deploy') }], ['Deploy', { position: 1 }]))
      .thenItem('Test', { parentItemId: idOf('Deploy') });
    given(plan)
      .when(batch(['Test', { parentItemId: idOf('Build') }], ['Build', { status: 'removed' }]))
      .thenRefused({ code: 'INVALID_LINK', updateIndex: 0 });
  });

  it('judges the link of an item that is being removed by where it stood', () => {
    given(plan)
      .when(batch(['Build', { status: 'removed' }], ['Test', { status: 'removed', parentItemId: idOf('Deploy') }]))
      .thenRefused({ code: 'INVALID_LINK', updateIndex: 1 });
    given(plan)
      .when(update('Test', { status: 'removed', parentItemId: idOf('Build') }))
      .thenEvents('ItemRemoved');
  });

  it('gates nothing, and leaves an old link alone that a move turned forward', () => {
    given(planOf(completed('Plan'), pending('Build'), pending('Test', { dependsOnItemIds: [idOf('Build')] })))
      .when(update('Test', { status: 'in_progress', position: 2 }))
      .when(update('Test', { dependsOnItemIds: [idOf('Build'), idOf('Plan')] }))
      .thenList('Plan: completed', 'Test: in_progress', 'Build: pending');
  });

  it('refuses a cycle', () => {
    given(
      planOf(pending('A'), pending('B', { parentItemId: idOf('A') }), pending('C', { dependsOnItemIds: [idOf('B')] })),
    )
      .when(update('A', { position: 3, parentItemId: idOf('C') }))
      .thenRefused({ code: 'INVALID_LINK' }, 'cycle');
  });
});

describe('rule 8: follow-ups name what failed', () => {
  const failed = planOf(unsuccessful('Backtest'));
  const link = { parentItemId: idOf('Backtest') };

  it('makes a new item name the attempt before it', () => {
    given(failed)
      .when(add('Tune'))
      .thenRefused({
        code: 'UNRESOLVED_ATTEMPTS',
        path: 'item.dependsOnItemIds',
        unresolvedAttemptIds: [idOf('Backtest')],
        remedy: { kind: 'link', index: 0, attempts: [idOf('Backtest')] },
      });
  });

  it.each([link, { dependsOnItemIds: [idOf('Backtest')] }])('takes %j, after which nothing is owed', (fields) => {
    given(failed).when(add('Tune', fields)).thenWarned([]).when(add('Report')).thenEvents('ItemAdded');
  });

  it('wants several attempts all in dependsOnItemIds', () => {
    const plan = planOf(unsuccessful('Backtest'), completed('Review', { outcome: { status: 'partial' } }));
    const both = [idOf('Backtest'), idOf('Review')];
    given(plan)
      .when(add('Tune', { ...link, dependsOnItemIds: [idOf('Review')] }))
      .thenRefused({ code: 'UNRESOLVED_ATTEMPTS', unresolvedAttemptIds: both });
    given(plan)
      .when(add('Tune', { dependsOnItemIds: both }))
      .thenEvents('ItemAdded');
  });

  it('advises links that keep those the caller sent', () => {
    given(planOf(completed('Fetch'), unsuccessful('Backtest')))
      .when(add('Tune', { dependsOnItemIds: [idOf('Fetch')] }))
      .thenRefused({ code: 'UNRESOLVED_ATTEMPTS' }, JSON.stringify([idOf('Fetch'), idOf('Backtest')]));
  });

  it('counts neither unfinished work nor an attempt that stands later', () => {
    given(planOf(blocked('Backtest', { outcome: { status: 'unsuccessful' } })))
      .when(add('Tune'))
      .thenEvents('ItemAdded');
    given(failed)
      .when(add('Fetch', { status: 'completed', position: 1 }))
      .thenList('Fetch: completed', 'Backtest: completed');
  });

  it('lets an existing item take an attempt up, until it is removed', () => {
    const takenUp = given(planOf(unsuccessful('Backtest'), pending('Tune'))).when(update('Tune', link));
    takenUp.when(add('Report')).thenEvents('ItemAdded');
    takenUp
      .when(update('Tune', { status: 'removed' }))
      .when(add('Report'))
      .thenRefused({ code: 'UNRESOLVED_ATTEMPTS' });
  });

  it('counts the links of existing items and earlier new ones, not of later new ones', () => {
    given(planOf(unsuccessful('Backtest'), pending('Tune')))
      .when(replace(fresh('Fetch'), keep('Tune', link)))
      .thenList('Backtest: completed', 'Fetch: pending', 'Tune: pending');
    given(failed)
      .when(replace(fresh('Tune', link), fresh('Report')))
      .thenEvents('ItemAdded', 'ItemAdded');
    given(failed)
      .when(replace(fresh('Report'), fresh('Tune', link)))
      .thenRefused({ code: 'UNRESOLVED_ATTEMPTS', path: 'items[0].dependsOnItemIds' });
  });

  it('points to an attempt of the same call by its entry', () => {
    given(planOf())
      .when(replace(unsuccessful('Backtest'), fresh('Tune')))
      .thenRefused({
        code: 'UNRESOLVED_ATTEMPTS',
        unresolvedAttemptIds: [],
        remedy: { kind: 'link', index: 1, attempts: [0] },
      });
  });
});
