import { openLedger } from 'plan-ledger';
import { perSecond } from './measure.mjs';
import { accepted, rows } from './rig.mjs';

/** The same work for every door: a plan that is half done, whose next item is started and reset in turn, with a note. */
export function halfDone(rowCount = 20) {
  const items = rows(rowCount).map((row, index) => (index < rowCount / 2 ? { ...row, status: 'completed' } : row));
  const target = { type: 'position', position: rowCount / 2 + 1 };
  let turn = 0;
  return {
    creation: { title: 'Ship the release', items },
    nextUpdate: (planId) => ({
      planId,
      target,
      patch: { status: ++turn % 2 ? 'in_progress' : 'pending', notes: `As it stands after turn ${turn}` },
    }),
  };
}

/** Makes such a plan through `call`, with at least `events` in its history, and gives the function that updates it. */
export async function updaterOn(call, { rowCount, events = 0 } = {}) {
  const { creation, nextUpdate } = halfDone(rowCount);
  const { planId } = accepted(await call('create_plan', creation));
  let revision = 1;
  async function update() {
    const result = accepted(await call('update_plan_item', nextUpdate(planId)));
    if (result.revision !== ++revision) throw new Error('An update wrote nothing');
  }
  while (revision < events) await update();
  return update;
}

/** The command bus of a ledger on a store, warmed up. */
export async function busOn(rig, store) {
  const ledger = await openLedger({ store });
  rig.defer(() => ledger.close());
  // The compiler needs some thousands of calls to settle, which a lone caller would take many rounds to make.
  await perSecond(await manyUpdaters(ledger.call, 8), { callers: 8, forMs: 2000 });
  return ledger.call;
}

export async function manyUpdaters(call, count) {
  const updates = await Promise.all(Array.from({ length: count }, () => updaterOn(call)));
  return (caller) => updates[caller]();
}
