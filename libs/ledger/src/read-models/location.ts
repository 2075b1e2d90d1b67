import { hash } from 'node:crypto';
import { defaultStoreUrl } from '#event-store';
import type { LedgerOptions } from '../options.js';

/** In the store itself where that speaks SQL, else in a local file that is that store's own. */
export function readModelsUrl({ readModels, store, eventStore }: LedgerOptions): string {
  if (readModels !== undefined) return readModels;
  if (store === undefined) return eventStore ? 'sqlite::memory:' : defaultStoreUrl();
  if (/^(sqlite|postgres|postgresql):/i.test(store)) return store;
  const name = hash('sha256', store.replace(/\/\/.*@/, '//')).slice(0, 16);
  return defaultStoreUrl().replace(/ledger\.db$/, `read-models-${name}.db`);
}
