/** One call of the demo's agent, and what a spectator is told of it. */
export interface Scene {
  readonly caption: string;
  /** A tool, or `observe` for a hook's report. */
  readonly tool: string;
  readonly arguments: unknown;
}

const at = (position: number): object => ({ type: 'position', position });

export const BACKTEST_STORY: readonly Scene[] = [
  {
    caption: 'The agent plans its work, and starts on the first item.',
    tool: 'create_plan',
    arguments: {
      title: 'Ship the momentum strategy',
      items: [
        { label: 'Backtest the signal', completionCriteria: 'Sharpe ratio above 1.0', status: 'in_progress' },
        { label: 'Deploy to paper trading', completionCriteria: 'The first order is filled' },
      ],
    },
  },
  {
    caption: 'The backtest runs elsewhere, so the item waits on the id of that run.',
    tool: 'update_plan_item',
    arguments: {
      target: at(1),
      patch: {
        status: 'waiting',
        waitReason: 'waiting_for_external_event',
        evidence: { externalKind: 'backtest', externalId: 'bt-41' },
      },
    },
  },
  {
    caption: 'The run ends. Its hook reports that, knowing nothing of the plan.',
    tool: 'observe',
    arguments: {
      externalKind: 'backtest',
      externalId: 'bt-41',
      status: 'FINISHED',
      terminal: true,
      data: { sharpe: 0.4 },
    },
  },
  { caption: 'The agent wakes. The plan itself has not changed.', tool: 'wait_for_wake', arguments: {} },
  {
    caption: 'The run missed its mark, so the item is over, but unsuccessful.',
    tool: 'update_plan_item',
    arguments: {
      target: at(1),
      patch: {
        status: 'completed',
        outcome: { status: 'unsuccessful', summary: 'Trading costs eat the edge' },
        evidence: { sharpe: 0.4 },
      },
    },
  },
  {
    caption: 'The agent adds a retry, and carelessly leaves out what it follows.',
    tool: 'add_plan_item',
    arguments: {
      item: { label: 'Retry with weekly rebalancing', completionCriteria: 'Sharpe ratio above 1.0', position: 2 },
    },
  },
  {
    caption: 'The retry succeeds.',
    tool: 'update_plan_item',
    arguments: {
      target: at(2),
      patch: {
        status: 'completed',
        outcome: { status: 'successful', summary: 'Fewer trades keep the edge' },
        evidence: { sharpe: 1.3 },
      },
    },
  },
  {
    caption: 'Only now does the deployment start.',
    tool: 'update_plan_item',
    arguments: { target: at(3), patch: { status: 'in_progress' } },
  },
];
