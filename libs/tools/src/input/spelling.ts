import { closest, distance } from 'fastest-levenshtein';

const LONGEST_NAME = 64;

const folded = (name: string): string => name.slice(0, LONGEST_NAME).toLowerCase().replace(/[-_ ]/g, '');

/** The one known name that this is plainly a misspelling or a short form of, if there is just one. */
export function onlyNearMatch(name: string, known: readonly string[]): string | undefined {
  const sent = folded(name);
  const tests = [
    (candidate: string): boolean => candidate === sent,
    (candidate: string): boolean => distance(candidate, sent) <= (sent.length > 5 ? 2 : 1),
    (candidate: string): boolean => sent.length > 5 && (candidate.startsWith(sent) || candidate.endsWith(sent)),
  ];
  const matches = tests
    .map((isNear) => known.filter((candidate) => isNear(folded(candidate))))
    .find(({ length }) => length > 0);
  return matches?.length === 1 ? matches[0] : undefined;
}

export function nearest(name: string, known: readonly string[]): string {
  return onlyNearMatch(name, known) ?? closest(name.slice(0, LONGEST_NAME), known);
}
