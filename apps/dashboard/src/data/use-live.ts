import { useEffect, useState } from 'preact/hooks';
import type { Client, FeedEntry, Refused } from '#client';
import { useSession } from './session.js';

interface Options {
  /** Whether an event may change the answer. By default any may. */
  readonly concerns?: (event: FeedEntry['event']) => boolean;
  /** The least time between two requests, however fast events come. */
  readonly gapMs?: number;
  /** Some things change with no event: a wait falls overdue, a hook reports progress, a checkpoint is signed. */
  readonly everyMs?: number;
}

export interface Live<Result> {
  /** The last good answer, which stays while the server is out of reach. */
  readonly result?: Result;
  readonly problem?: string;
}

/** A request that is sent again whenever its answer may have changed, one at a time. */
export function useLive<Result extends { readonly ok: true }>(
  load: (client: Client, signal: AbortSignal, last: Result | undefined) => Promise<Result | Refused>,
  inputs: readonly unknown[],
  { concerns = () => true, gapMs = 200, everyMs = 15_000 }: Options = {},
): Live<Result> {
  const session = useSession();
  const [live, setLive] = useState<Live<Result>>({});

  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    let last: Result | undefined;
    let [isWanted, isBusy] = [false, false];

    async function request(): Promise<Live<Result>> {
      try {
        const answer = await load(session.client, signal, last);
        return answer.ok ? { result: (last = answer) } : { problem: answer.error.message };
      } catch {
        return last ? { result: last } : { problem: 'The ledger cannot be reached.' };
      }
    }
    async function refresh(): Promise<void> {
      isWanted = true;
      if (isBusy) return;
      for (isBusy = true; isWanted; await new Promise((resolve) => setTimeout(resolve, gapMs))) {
        isWanted = false;
        const answer = await request();
        if (signal.aborted) return;
        setLive(answer);
      }
      isBusy = false;
    }
    const hear = (event?: FeedEntry['event']): void => {
      if (!document.hidden && (!event || concerns(event))) void refresh();
    };

    void refresh();
    session.listeners.add(hear);
    const timer = setInterval(hear, everyMs);
    return () => {
      clearInterval(timer);
      session.listeners.delete(hear);
      leaving.abort();
    };
  }, [session, ...inputs]);

  return live;
}
