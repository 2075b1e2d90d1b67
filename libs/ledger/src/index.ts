export { type Caller, directoryConversation, PlanAffinity } from './caller.js';
export { type Ledger, openLedger } from './open-ledger.js';
export type { LedgerOptions } from './plan-ledger.module.js';
