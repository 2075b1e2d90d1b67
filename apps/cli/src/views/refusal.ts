import colors from 'picocolors';
import type { Refused } from '#tools';
import { escapeControls, jsonLine } from './escape.js';
import { hang } from './layout.js';

export function refusalLines({ error: { code, message, fix } }: Refused): string[] {
  const lines = hang(colors.red('Refused: '), `${escapeControls(message)} ${colors.dim(`(${code})`)}`);
  if (!fix) return lines;
  // The arguments are never wrapped, so that they can be copied.
  return [...lines, `${colors.green('Fix:')}     ${fix.tool} ${shellWord(jsonLine(fix.arguments))}`];
}

/** In single quotes a shell expands nothing, and JSON has its own spelling for a single quote. */
const shellWord = (json: string): string => `'${json.replaceAll("'", '\\u0027')}'`;
