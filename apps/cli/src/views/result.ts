import colors from 'picocolors';
import type { Change, Plan } from '#plan';
import type { RecordedPlanEvent } from '#tools';
import { escapeControls, jsonLine } from './escape.js';
import { itemLines } from './item.js';
import { detail, dotted, hang, paragraphs, timeOf } from './layout.js';
import { outlookLines, planLines, type Reading } from './plan.js';

type Changed = Change & { readonly plan?: Plan; readonly replayed?: boolean };

interface Page {
  readonly events: readonly RecordedPlanEvent[];
  readonly nextAfterSequence?: number;
}

/** What any tool answered, told by its shape. */
export function resultLines(result: Changed | Page | Reading): string[] {
  if ('changed' in result) return changeLines(result);
  return 'events' in result ? pageLines(result) : planLines(result);
}

function changeLines({ planId, revision, changed, nextItem, warnings, plan, replayed }: Changed): string[] {
  const verdict = replayed ? 'Replayed' : 'Accepted';
  const heading = `${colors.green(verdict)} ${colors.dim(`· ${dotted(`revision ${revision}`, `plan ${planId}`)}`)}`;
  const lookup = (itemId: string): Change['changed'][number] | undefined =>
    (plan?.items ?? changed).find(({ id }) => id === itemId);
  return paragraphs([
    [heading],
    ...changed.map((item) => [...itemLines(item, lookup), ...detail('id', colors.dim(item.id))]),
    outlookLines(nextItem, warnings),
  ]);
}

/** A page may start anywhere, so there is no state to fold: each event is shown as it was recorded. */
function pageLines({ events, nextAfterSequence }: Page): string[] {
  if (events.length === 0) return [colors.dim('No events.')];
  const lines = events.flatMap(({ sequence, type, revision, actor, at, itemId, data }) => {
    const about = dotted(`revision ${revision}`, escapeControls(actor), timeOf(at), ...(itemId ? [itemId] : []));
    return hang(colors.dim(`${String(sequence).padStart(4)}  `), `${type}  ${colors.dim(about)}\n${jsonLine(data)}`);
  });
  if (nextAfterSequence === undefined) return lines;
  return [...lines, '', colors.dim(`More follow: pass "afterSequence": ${nextAfterSequence}.`)];
}
