import { at, row } from '../support/ledger.js';

export const question = (label = 'Ask') => row(label, { status: 'waiting', waitReason: 'waiting_for_user' });

export function accepted(result) {
  expect(result.error).toBeUndefined();
  return result;
}

export const newPlan = async (server, title, items: object[] = [row('First')], fields = {}) =>
  accepted(await server.call('create_plan', { title, items, ...fields })).plan;

export const update = async (server, { id: planId }, position, patch) =>
  accepted(await server.call('update_plan_item', { planId, ...at(position, patch) }));

/**
 * Plans that use every field that an agent, a hook or a person writes, each filled with `text(name of the field)`.
 * Gives each view of them, with the fields that it shows.
 */
export async function fillEveryField(server, text: (field: string) => string) {
  const item = (label, fields = {}) => ({ label: text(label), completionCriteria: text('criteria'), ...fields });
  const job = { externalKind: text('kind'), externalId: text('job') };
  const working = await newPlan(server, text('title'), [
    item('attempt', {
      key: 'attempt',
      status: 'completed',
      outcome: { status: 'unsuccessful', summary: text('outcome') },
      evidence: { [text('key')]: text('value') },
    }),
    item('label', { parentItemId: 'attempt', status: 'in_progress', notes: text('notes') }),
    item('later'),
  ]);
  const waitUntil = new Date(Date.now() + 3_600_000).toISOString();
  await update(server, working, 2, {
    status: 'waiting',
    waitReason: 'waiting_for_external_event',
    evidence: job,
    waitUntil,
  });
  const report = { ...job, status: text('status'), terminal: true, data: { log: text('data') } };
  accepted(await (await server.post('/v1/observations', report)).json());

  const parent = { planId: working.id, itemId: working.items[1].id };
  const outcomes = ['successful', 'partial'].map((status) =>
    item(status, { status: 'completed', outcome: { status } }),
  );
  const others = [item('blocked', { status: 'blocked' }), item('skipped', { status: 'skipped' })];
  const child = await newPlan(server, text('child'), [...others, ...outcomes], { parent });
  accepted(await server.call('close_plan', { planId: child.id, status: 'cancelled', summary: text('summary') }));

  const asking = await newPlan(server, text('asking'), [question(text('question'))]);
  accepted(
    await (
      await server.post(`/v1/plans/${asking.id}/items/${asking.items[0].id}/reply`, { text: text('answer') })
    ).json(),
  );
  await newPlan(server, text('unanswered'), [question(text('open'))]);

  const ofWorking = [
    'title',
    'attempt',
    'criteria',
    'outcome',
    'key',
    'value',
    'label',
    'notes',
    'kind',
    'job',
    'status',
  ];
  return {
    overview: { path: '/', fields: ['title', 'label', 'child', 'summary', 'asking', 'unanswered', 'open'] },
    plan: { path: `/plans/${working.id}`, fields: [...ofWorking, 'data', 'child', 'summary'] },
    question: { path: `/plans/${asking.id}`, fields: ['question', 'answer'] },
    'closed plan': { path: `/plans/${child.id}`, fields: ['child', 'summary'] },
    history: { path: `/plans/${working.id}/history`, fields: ofWorking },
  };
}
