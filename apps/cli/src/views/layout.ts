import { stripVTControlCharacters } from 'node:util';
import colors from 'picocolors';
import wrapAnsi from 'wrap-ansi';

const WIDEST_COLUMNS = 110;
const NARROWEST_TEXT_COLUMNS = 20;

/** `text` after `lead`, with further lines hung beneath the first. Only a terminal gets long lines wrapped. */
export function hang(lead: string, text: string): string[] {
  const indent = stripVTControlCharacters(lead).length;
  const { isTTY, columns } = process.stdout;
  const room = Math.min(columns, WIDEST_COLUMNS) - indent;
  const wrapped = isTTY && room >= NARROWEST_TEXT_COLUMNS ? wrapAnsi(text, room, { hard: true }) : text;
  return wrapped.split('\n').map((line, index) => (index === 0 ? lead : ' '.repeat(indent)) + line);
}

/** A named value beneath an item's heading. */
export const detail = (name: string, value: string): string[] => hang(`        ${colors.dim(name.padEnd(11))}`, value);

/** Blocks of lines with a blank line between them. Empty blocks leave no gap. */
export const paragraphs = (blocks: readonly (readonly string[])[]): string[] =>
  blocks.filter((block) => block.length > 0).flatMap((block, index) => (index === 0 ? block : ['', ...block]));

export const dotted = (...parts: string[]): string => parts.join(' · ');

export const timeOf = (instant: string): string => `${instant.slice(0, 10)} ${instant.slice(11, 19)} UTC`;
