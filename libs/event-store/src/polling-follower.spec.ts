import { afterEach, expect, it, jest } from '@jest/globals';
import { StoreUnavailableError } from './errors.js';
import type { FeedRecord } from './event-store.js';
import { PollingFollower } from './polling-follower.js';

const record = { position: '1', stream: 'a', sequence: 1, text: 'one' };

function followReads(...answers: (FeedRecord[] | Error)[]) {
  const follower = new PollingFollower({
    async readFeed() {
      const answer = answers.shift() ?? [];
      if (answer instanceof Error) throw answer;
      return answer;
    },
  });
  return { follower, first: follower.follow(undefined, new AbortController().signal).next() };
}

afterEach(() => void jest.useRealTimers());

it('outlasts an outage', async () => {
  const { first } = followReads(new StoreUnavailableError('Down.'), new StoreUnavailableError('Down.'), [record]);
  expect((await first).value).toEqual([record]);
});

it('passes on an error that is no outage', async () => {
  await expect(followReads(new RangeError('Not a position.')).first).rejects.toThrow(RangeError);
});

it.each(['during a read', 'while it sleeps'])('needs no timer when woken %s', async (moment) => {
  jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick'] });
  const { follower, first } = followReads([], [record]);
  if (moment === 'while it sleeps') await new Promise(setImmediate);
  follower.wake();
  expect((await first).value).toEqual([record]);
});
