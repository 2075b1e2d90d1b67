import { MockLanguageModelV3 } from 'ai/test';

const NO_USAGE = { inputTokens: {}, outputTokens: {} };

const update = (position, patch) => ['update_plan_item', { target: { type: 'position', position }, patch }];
const done = (evidence) => ({ status: 'completed', outcome: { status: 'successful' }, evidence });

const CALLS = [
  [
    'create_plan',
    {
      title: 'Announce the release',
      items: [
        { label: 'Draft the notes', completionCriteria: 'Every change is listed', status: 'in_progress' },
        { label: 'Publish the notes', completionCriteria: 'They are on the site' },
      ],
    },
  ],
  // Too early, as models often are: the first item is still under way, so the ledger refuses this.
  update(2, { status: 'in_progress' }),
  update(1, done({ changes: 4 })),
  update(2, { status: 'in_progress' }),
  update(2, done({ page: '/releases/1.0' })),
  ['close_plan', { status: 'completed' }],
];

/** Stands in for a provider's model, so that the example needs no key: one call a turn, then a last word. */
export function scriptedModel() {
  let turn = 0;
  return new MockLanguageModelV3({
    doGenerate: async () => {
      const [toolName, input] = CALLS[turn++] ?? [];
      const part = toolName
        ? { type: 'tool-call', toolCallId: `call-${turn}`, toolName, input: JSON.stringify(input) }
        : { type: 'text', text: 'The release is announced.' };
      const finishReason = { unified: toolName ? 'tool-calls' : 'stop' };
      return { content: [part], finishReason, usage: NO_USAGE, warnings: [] };
    },
  });
}
