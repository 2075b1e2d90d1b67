import colors from 'picocolors';
import type { Item, ItemStatus } from '#plan';

/** How an item stands, at a glance. The mark and the words carry it all, so colour is only an aid. */
export interface Standing {
  readonly mark: string;
  readonly words: string;
  readonly paint: (text: string) => string;
}

const STANDINGS: Record<ItemStatus | 'partial' | 'unsuccessful', Standing> = {
  pending: { mark: '○', words: 'pending', paint: colors.dim },
  in_progress: { mark: '●', words: 'in progress', paint: colors.cyan },
  waiting: { mark: '◐', words: 'waiting', paint: colors.yellow },
  completed: { mark: '✓', words: 'completed', paint: colors.green },
  partial: { mark: '△', words: 'partial', paint: colors.yellow },
  unsuccessful: { mark: '✗', words: 'unsuccessful', paint: colors.red },
  blocked: { mark: '■', words: 'blocked', paint: colors.red },
  skipped: { mark: '»', words: 'skipped', paint: colors.dim },
  removed: { mark: '−', words: 'removed', paint: colors.dim },
};

/** An attempt stands by its outcome, so that work which is over but failed never looks like a success. */
export function standingOf({ status, outcome }: Pick<Item, 'status' | 'outcome'>): Standing {
  return STANDINGS[status === 'completed' && outcome && outcome.status !== 'successful' ? outcome.status : status];
}
