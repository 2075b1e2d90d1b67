import { existsSync, readdirSync } from 'node:fs';
import { Cli } from '../support/cli.js';

const cli = new Cli();
afterAll(() => cli.dispose());

describe('demo', () => {
  it('waits, fails, is refused a careless follow-up, and gets a linked retry', async () => {
    const { steps, plan, events } = await cli.json(['demo']);
    const [backtest, retry] = plan.items;
    expect(steps.flatMap(({ result }) => result.error?.code ?? [])).toEqual(['UNRESOLVED_ATTEMPTS']);
    expect(events).toContainEqual(expect.objectContaining({ type: 'ItemWaiting', itemId: backtest.id }));
    expect(backtest.outcome.status).toBe('unsuccessful');
    expect(retry).toMatchObject({ dependsOnItemIds: [backtest.id], outcome: { status: 'successful' } });
  });

  it('prints the refusal, the history and the plan, and leaves nothing behind', async () => {
    const run = await cli.run(['demo']);
    expect(run).toMatchObject({ status: 0, stderr: '' });
    expect(run.stdout).toMatch(/Refused: [^]*Fix: [^]*Revision 6[^]*1 unsuccessful · 1 completed · 1 in progress/);
    expect(existsSync(cli.storePath)).toBe(false);
    expect(readdirSync(cli.temporaryFolder)).toEqual([]);
  });
});
