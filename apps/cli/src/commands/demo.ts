import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import colors from 'picocolors';
import { type Ledger, ReportObservation } from '#ledger';
import type { ActivePlanResult, ObservationResult, RecordedPlanEvent, Refused, ToolResult } from '#tools';
import { withLedger } from '../connection.js';
import { BACKTEST_STORY, type Scene } from '../demo/backtest-story.js';
import type { Invocation } from '../invocation.js';
import { report } from '../output.js';
import { readHistory } from '../read-history.js';
import { historyLines } from '../views/history.js';
import { dotted, hang, paragraphs } from '../views/layout.js';
import { planLines } from '../views/plan.js';
import { refusalLines } from '../views/refusal.js';
import { wakeLines } from '../views/wakes.js';

const AGENT = { actor: 'demo-agent', conversation: 'demo' };

interface Step extends Scene {
  readonly result: ToolResult | ObservationResult;
}

interface Performance extends ActivePlanResult {
  readonly events: readonly RecordedPlanEvent[];
  readonly steps: readonly Step[];
}

export async function run({ options, version }: Invocation<{ serve?: boolean; port: number }>): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'plan-ledger-demo-'));
  try {
    const store = `sqlite:${join(folder, 'ledger.db')}`;
    if (options.serve) await (await import('../demo/serve.js')).serveDemo(folder, options.port, version);
    else report(await withLedger({ store }, ({ ledger }) => perform(ledger)), options, performanceLines);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function perform(ledger: Ledger): Promise<Performance | Refused> {
  const steps: Step[] = [];
  for (const scene of BACKTEST_STORY) {
    const result = await (scene.tool === 'observe'
      ? ledger.execute(new ReportObservation(scene.arguments as never, { actor: 'demo-hook' }))
      : ledger.callByName(scene.tool, scene.arguments, AGENT));
    steps.push({ ...scene, result });
    if (result.ok) continue;

    // The agent does what any agent can: it sends the fix that came with the refusal.
    const { fix } = result.error;
    if (!fix) return result;
    const mended = await ledger.callByName(fix.tool, fix.arguments, AGENT);
    if (!mended.ok) return mended;
    steps.push({ caption: 'It sends the fix as it came. The retry now names what failed.', ...fix, result: mended });
  }

  const reading = await ledger.call('get_active_plan', {}, AGENT);
  if (!reading.ok) return reading;
  const history = await readHistory(ledger, AGENT);
  return history.ok ? { ...reading, steps, events: history.events } : history;
}

function performanceLines(performance: Performance): string[] {
  return paragraphs([
    [chapter('An agent at work')],
    ...performance.steps.map(stepLines),
    [chapter('The history')],
    historyLines(performance.events),
    [chapter('The plan')],
    planLines(performance),
  ]);
}

const chapter = (title: string): string => colors.cyan(`── ${title} `.padEnd(72, '─'));

function stepLines({ caption, tool, result }: Step, index: number): string[] {
  const verdict =
    'revision' in result ? `revision ${result.revision}` : result.ok ? 'no new revision' : 'nothing written';
  const lines = hang(colors.dim(`${index + 1}. `), `${caption}\n${colors.dim(dotted(tool, verdict))}`);
  if ('wakes' in result) return [...lines, '', ...result.wakes.flatMap((wake) => wakeLines(wake))];
  return result.ok ? lines : [...lines, '', ...refusalLines(result)];
}
