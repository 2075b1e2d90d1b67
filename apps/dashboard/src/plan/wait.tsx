import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Item, Observation, Wake } from '#client';
import { awaitedResources } from '#plan';
import { useSession } from '../data/session.js';
import { counted } from '../parts/page.js';
import { Badge } from '../parts/status.js';
import { useNow, When } from '../parts/time.js';
import { Evidence, Fact, Text, textOf } from './facts.js';

interface Props {
  readonly planId: string;
  readonly item: Item;
  readonly reading: { readonly wakes: readonly Wake[]; readonly observations: readonly Observation[] };
}

/** What an item waits on, and what has been heard of that. */
export function Wait({ planId, item, reading: { wakes, observations } }: Props): VNode {
  const nowMs = useNow();
  const { waitReason, waitUntil } = item;
  const isForAPerson = waitReason === 'waiting_for_user';
  const replies = wakes.filter(({ reason }) => reason === 'user_reply');
  const lastWake = wakes.at(-1);
  return (
    <div class="wait">
      <dl class="facts">
        <Fact name="Waits for" isKey>
          {isForAPerson ? 'An answer from a person' : awaitedText(item)}
        </Fact>
        {waitUntil && (
          <Fact name="Due">
            {Date.parse(waitUntil) <= nowMs && <Badge standing="waiting">Overdue</Badge>}
            <When at={waitUntil} />
          </Fact>
        )}
        {observations.map((observation) => (
          <Observed key={observation.externalId} {...observation} />
        ))}
        {replies.map(({ id, observation }) => (
          <Fact key={id} name="Answered" isKey>
            {textOf(observation?.data?.text)}
          </Fact>
        ))}
        {lastWake && (
          <Fact name="Agent">
            Woken <When at={lastWake.at} />, and yet to act on it
          </Fact>
        )}
      </dl>
      {isForAPerson && <ReplyBox planId={planId} itemId={item.id} />}
    </div>
  );
}

function awaitedText(item: Item): string {
  const resources = awaitedResources(item);
  const kind = resources[0]?.externalKind;
  if (kind === undefined) return 'A time';
  if (kind === 'plan') return `${counted(resources.length, 'plan')} to close`;
  return `${kind} ${resources.map(({ externalId }) => externalId).join(', ')}`;
}

function Observed({ externalKind, externalId, status, terminal, data, at }: Observation): VNode {
  const isPlan = externalKind === 'plan';
  return (
    <>
      <Fact name="Latest">
        <Text>{textOf((isPlan && data?.title) || externalId)}</Text> {terminal ? 'ended as' : 'is'}{' '}
        <b>
          <bdi>{status}</bdi>
        </b>
        , <When at={at} />
      </Fact>
      {data && !isPlan && <Evidence name="Reported" values={data} />}
    </>
  );
}

function ReplyBox({ planId, itemId }: { readonly planId: string; readonly itemId: string }): VNode {
  const { client } = useSession();
  const [text, setText] = useState('');
  const [{ isSending, problem }, setState] = useState<{ isSending?: boolean; problem?: string }>({});

  async function send(event: Event): Promise<void> {
    event.preventDefault();
    if (isSending || text.trim() === '') return;
    setState({ isSending: true });
    const result = await client.reply(planId, itemId, text).catch(() => undefined);
    if (result?.ok) setText('');
    setState(result?.ok ? {} : { problem: result?.error.message ?? 'The ledger cannot be reached. Send it again.' });
  }

  return (
    <form onSubmit={(event) => void send(event)}>
      <div class="inline">
        <textarea
          aria-label="Your answer"
          placeholder="Your answer wakes the agent"
          rows={2}
          required
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key === 'Enter' && (event.metaKey || event.ctrlKey)) void send(event);
          }}
        />
        <button class="primary" disabled={isSending}>
          Send
        </button>
      </div>
      {problem && (
        <p role="alert" class="problem">
          {problem}
        </p>
      )}
    </form>
  );
}
