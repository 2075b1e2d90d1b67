import { defaultStoreUrl, type EventStore, openStore } from '#event-store';
import { fromEnvironment, type GlobalOptions } from './invocation.js';

export const storeUrlOf = ({ store }: GlobalOptions): string =>
  store ?? fromEnvironment('PLAN_LEDGER_STORE') ?? defaultStoreUrl();

export const readModelsOf = ({ readModels }: GlobalOptions): string | undefined =>
  readModels ?? fromEnvironment('PLAN_LEDGER_READ_MODELS');

/** Opens a store, and closes it once `use` has settled. */
export async function withStore<T>(url: string, use: (store: EventStore) => Promise<T>): Promise<T> {
  const store = await openStore(url);
  try {
    return await use(store);
  } finally {
    await store.close();
  }
}
