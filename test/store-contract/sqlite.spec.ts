import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openStore } from '#event-store';
import { describeEventStore } from './store-contract.js';

describeEventStore('SQLite', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'plan-ledger-'));
  return {
    open: () => openStore(`sqlite:${join(folder, 'ledger.db')}`),
    destroy: () => rm(folder, { recursive: true }),
  };
});
