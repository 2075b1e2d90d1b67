import colors from 'picocolors';
import type { Observation, Wake } from '#plan';
import { escapeControls, jsonLine } from './escape.js';
import { dotted, hang, timeOf } from './layout.js';

export function wakeLines({ id, reason, message, observation }: Wake, indent = ''): string[] {
  const data = observation?.data ? `\n${jsonLine(observation.data)}` : '';
  return hang(
    `${indent}${colors.magenta('Wake: ')}`,
    `${escapeControls(message)}${data}\n${colors.dim(dotted(reason, id))}`,
  );
}

export function observationLines({ externalKind, externalId, status, terminal, at }: Observation): string[] {
  const what = escapeControls(`${externalKind} ${externalId} is ${status}`);
  return hang(colors.dim('Observed: '), `${what}  ${colors.dim(dotted(terminal ? 'final' : 'not final', timeOf(at)))}`);
}
