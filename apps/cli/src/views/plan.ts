import colors from 'picocolors';
import { type Item, type Plan, unresolvedAttempts, type Warning } from '#plan';
import type { ActivePlanResult } from '#tools';
import { escapeControls, escapeLines } from './escape.js';
import { itemLines, nameOf } from './item.js';
import { dotted, hang, paragraphs, timeOf } from './layout.js';
import { type Standing, standingOf } from './standing.js';
import { observationLines, wakeLines } from './wakes.js';

export function planLines(reading: Pick<ActivePlanResult, 'plan'> & Partial<ActivePlanResult>): string[] {
  const { plan, nextItem = null, warnings = [], wakes = [], observations = [] } = reading;
  if (!plan) return ['This conversation has no active plan.', colors.dim('Name a plan by its id, or create one.')];
  const itemsById = new Map(plan.items.map((item) => [item.id, item]));
  return paragraphs([
    headerLines(plan),
    ...plan.items.map((item) => itemLines(item, (id) => itemsById.get(id))),
    [
      tallyOf(plan.items),
      ...unresolvedAttempts(plan.items).flatMap((item) => hang(colors.yellow('No follow-up yet: '), nameOf(item))),
      ...observations.flatMap(observationLines),
      ...wakes.flatMap((wake) => wakeLines(wake)),
      ...outlookLines(nextItem, warnings),
    ],
  ]);
}

export function outlookLines(nextItem: Item | null, warnings: readonly Warning[]): string[] {
  return [
    ...(nextItem ? hang(colors.dim('Next: '), nameOf(nextItem)) : []),
    ...warnings.flatMap(({ code, message }) =>
      hang(colors.yellow('Warning: '), `${escapeControls(message)} ${colors.dim(`(${code})`)}`),
    ),
  ];
}

function headerLines({ id, title, status, revision, updatedAt, parent, summary }: Plan): string[] {
  return [
    ...hang('', colors.bold(escapeControls(title))),
    colors.dim(dotted(status, `revision ${revision}`, timeOf(updatedAt))),
    colors.dim(`plan ${id}${parent ? `, a child of plan ${parent.planId}` : ''}`),
    ...(summary ? hang(colors.dim('Summary: '), escapeLines(summary)) : []),
  ];
}

function tallyOf(items: readonly Item[]): string {
  if (items.length === 0) return colors.dim('No items.');
  const counts = new Map<Standing, number>();
  for (const standing of items.map(standingOf)) counts.set(standing, (counts.get(standing) ?? 0) + 1);
  return dotted(...[...counts].map(([{ words, paint }, count]) => paint(`${count} ${words}`)));
}
