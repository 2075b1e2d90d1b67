import { verifyStore } from '#audit';
import { at, row, talkTo, withMethods } from '../support/ledger.js';
import { eventsOf, exportOf, pinning, rechained, since, useAuditedStore, verifyLines, write } from './audited-store.js';

const rig = useAuditedStore();
let agent, bystander, planId, stream, older, latest, header, events;

const exported = async (anchors = {}) => (await exportOf(rig.store, stream, anchors)).map((line) => JSON.parse(line));
const changed = (all, index) => all.with(index, { ...all[index], actor: 'someone else' });
const failure = (damage, sequence?) => ({ ok: false, findings: [{ planId, damage, ...(sequence && { sequence }) }] });

// Events 1 to 3 are one call, and in the older checkpoint. 4 and 5 are a call each, and in the latest.
beforeEach(async () => {
  const ledger = await rig.ledgers.open();
  [agent, bystander] = [talkTo(ledger), talkTo(ledger)];
  await bystander.create(row('X'));
  planId = (await agent.create(row('A'), row('B'))).id;
  stream = `plan-${planId}`;
  older = await rig.signer().checkpoint();
  for (const position of [1, 2]) await agent.ok('update_plan_item', at(position, { notes: 'a "quoted" \\ note' }));
  latest = await rig.signer().checkpoint();
  [header, ...events] = await exported();
});

it('passes what is whole, and says what is not covered', async () => {
  await agent.ok('close_plan', { status: 'cancelled' });
  const anchors = { ...pinning(latest), ...since(older) };
  const open = { ok: true, planId, events: 5, isClosed: false, isSignerChecked: false };
  expect(await verifyLines([header, ...events])).toMatchObject(open);
  const closed = { ok: true, events: 6, coveredSequence: 5, sinceSequence: 3, isClosed: true, isSignerChecked: true };
  expect(await verifyLines(await exported(anchors), anchors)).toMatchObject(closed);
  const uncovered = { streams: [{ stream, fromSequence: 6, toSequence: 6 }] };
  expect(await verifyStore(rig.store, anchors)).toMatchObject({ ok: true, plans: 2, uncovered });
});

describe.each<any>([
  ['a changed field', (all) => changed(all, 1), 'altered', 2],
  ['a dropped event', (all) => all.toSpliced(1, 1), 'misplaced', 2],
  ['an added event', (all) => all.toSpliced(2, 0, all[1]), 'misplaced', 3],
  ['swapped events', (all) => all.with(3, all[4]).with(4, all[3]), 'misplaced', 4],
  ['an event replaced, with its hash', (all) => all.with(1, rechained(changed(all, 1))[1]), 'unlinked', 3],
  ['an event cut short', (all) => all.with(4, JSON.stringify(all[4]).slice(0, 50)), 'unreadable', 5],
])('%s', (_, tamper, damage, sequence) => {
  it('is caught in an export', async () => {
    expect(await verifyLines([header, ...tamper(events)])).toMatchObject(failure(damage, sequence));
  });

  it('is caught in a store, where the other plans stay usable', async () => {
    rig.replace(stream, tamper(events));
    expect(await verifyStore(rig.store)).toMatchObject(failure(damage, sequence));
    await expect(exported()).rejects.toMatchObject({ stream, damage, sequence });

    const ledger = await rig.ledgers.open();
    await talkTo(ledger, agent.caller).refused('HISTORY_CORRUPT', 'get_active_plan');
    await talkTo(ledger, bystander.caller).ok('add_plan_item', { item: row('Y') });
    const other = `plan-${(await bystander.read()).id}`;
    await rig.signer().checkpoint();
    expect(await verifyLines(await exportOf(rig.store, other), pinning(latest))).toMatchObject({ coveredSequence: 3 });
  });
});

describe('an export', () => {
  const headed = (all, fields = {}) => [
    { ...header, head: { stream, sequence: all.length, hash: all.at(-1).hash }, ...fields },
    ...all,
  ];

  it('may be saved again with a byte-order mark, CRLF, blank lines and spaces', async () => {
    const lines = [header, ...events].flatMap((line) => [JSON.stringify(line, null, 1).replaceAll('\n', ''), '\r']);
    expect(await verifyLines(lines.with(0, `\ufeff${lines[0]}\r`), pinning(latest))).toMatchObject({ ok: true });
  });

  it.each(['', 'null', '{"a":1}', '{"format":"plan-ledger-export","ver'])('is not %j', async (line) => {
    await expect(verifyLines([line])).rejects.toThrow('no export of a plan');
  });

  it.each([0, 2, 4])('fails when it is cut to %i events', async (kept) => {
    expect(await verifyLines([header, ...events.slice(0, kept)])).toMatchObject(failure('cut', kept + 1));
  });

  it('fails when its head is cut back too', async () => {
    expect(await verifyLines(headed(events.slice(0, 4)))).toMatchObject(failure('cut', 5));
  });

  it('fails with an event after its head', async () => {
    expect(await verifyLines([header, ...rechained([...events, events[4]])])).toMatchObject(failure('surplus', 6));
  });

  it('fails with a second value for a key', async () => {
    const line = JSON.stringify(events[1]).replace('{', '{"actor":"someone else",');
    expect(await verifyLines([header, ...events.with(1, line)])).toMatchObject(failure('altered', 2));
  });

  it('fails with all its hashes recomputed', async () => {
    const forged = rechained(changed(events, 1));
    expect(await verifyLines(headed(forged))).toMatchObject(failure('rewritten', 5));
    header.proofs[0].leaf.hash = forged[4].hash;
    expect(await verifyLines(headed(forged))).toMatchObject(failure('bad_proof', 5));
  });

  it('fails with a changed checkpoint', async () => {
    header.checkpoint.note = header.checkpoint.note.replace(/\n\d+\n/, '\n99\n');
    expect(await verifyLines([header, ...events])).toMatchObject(failure('bad_signature'));
  });

  it.each([{ proofs: [] }, { checkpoint: undefined }])('fails under a pinned key with %o', async (stripped) => {
    expect(await verifyLines(headed(events, stripped))).toMatchObject({ ok: true, coveredSequence: 0 });
    expect(await verifyLines(headed(events, stripped), pinning(latest))).toMatchObject(failure('not_covered'));
  });
});

describe('a store', () => {
  it.each([
    ['a cut tail', 4, 'cut'],
    ['a call cut short', 2, 'unfinished'],
    ['a deleted plan', 0, 'deleted'],
  ])('fails with %s', async (_, kept, damage) => {
    rig.replace(stream, events.slice(0, kept));
    expect(await verifyStore(rig.store)).toMatchObject(failure(damage, kept + 1));
  });

  it('fails with a deleted plan that its feed still shows', async () => {
    const read = async (name, ...range) => (name === stream ? [] : rig.store.read(name, ...range));
    expect(await verifyStore(withMethods(rig.store, { read }))).toMatchObject(failure('deleted', 1));
  });

  it.each([
    [2, 3],
    [4, 5],
  ])('fails with event %i changed and all hashes recomputed, at the head %i', async (sequence, head) => {
    rig.replace(stream, rechained(changed(events, sequence - 1)));
    expect(await verifyStore(rig.store)).toMatchObject(failure('rewritten', head));
  });

  it('fails when the recorded heads are forged to fit', async () => {
    const forged = rechained(changed(events, 4));
    const log = JSON.stringify(await eventsOf(rig.store, 'checkpoints')).replace(events[4].hash, forged[4].hash);
    rig.replace(stream, forged);
    rig.replace('checkpoints', rechained(JSON.parse(log)));
    const findings = [{ stream: 'checkpoints', sequence: 5, damage: 'impossible' }];
    expect(await verifyStore(rig.store, pinning(latest))).toMatchObject({ ok: false, findings });
  });

  it('fails with a recorded head that goes back', async () => {
    await write(rig.store, 'checkpoints', { heads: [[stream, 3, events[2].hash]] }, 'HeadsRecorded');
    const findings = [{ stream: 'checkpoints', sequence: 6, damage: 'impossible' }];
    expect(await verifyStore(rig.store)).toMatchObject({ ok: false, findings });
  });

  it('fails under a pinned key without its checkpoints', async () => {
    rig.replace('checkpoints', []);
    expect((await verifyStore(rig.store, pinning(latest))).findings).toMatchObject([{ damage: 'other_signer' }]);
  });
});

describe('a forged history that is sound in itself', () => {
  async function forge(sequence, keptOfLog) {
    rig.replace(stream, rechained(changed(events, sequence - 1)));
    rig.replace('checkpoints', (await eventsOf(rig.store, 'checkpoints')).slice(0, keptOfLog));
    await rig.signer('forger').checkpoint();
    expect([(await verifyStore(rig.store)).ok, (await verifyLines(await exported())).ok]).toEqual([true, true]);
  }

  it('is caught by the key', async () => {
    await forge(2, 1);
    expect((await verifyStore(rig.store, pinning(latest))).findings).toMatchObject([{ damage: 'other_signer' }]);
    expect(await verifyLines(await exported(), pinning(latest))).toMatchObject(failure('other_signer'));
  });

  it('is caught by a checkpoint kept elsewhere', async () => {
    await forge(2, 1);
    expect((await verifyStore(rig.store, since(older))).findings).toMatchObject([{ damage: 'not_extended' }]);
    expect(await verifyLines(await exported(since(older)), since(older))).toMatchObject(failure('bad_proof', 5));
    expect(await verifyLines(await exported(), since(latest))).toMatchObject(failure('not_covered'));
  });

  it('shows as not covered if it keeps an older checkpoint, and fails against the latest', async () => {
    await forge(4, 3);
    const { uncovered } = await verifyStore(rig.store, pinning(latest));
    expect(uncovered.streams).toEqual([{ stream, fromSequence: 4, toSequence: 5 }]);
    expect((await verifyStore(rig.store, since(latest))).findings).toMatchObject([{ damage: 'not_extended' }]);
  });
});
