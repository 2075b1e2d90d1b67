import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { type Client, createClient, type FeedEntry, RefusedError } from '#client';

export type Line =
  { readonly state: 'connecting' | 'live' | 'lost' } | { readonly state: 'refused'; readonly why: string };

/** With no event, anything may have changed. */
type Listener = (event?: FeedEntry['event']) => void;

/** The page's one client and one event stream. */
export class Session {
  readonly client: Client;
  readonly listeners = new Set<Listener>();

  constructor(
    token: string | undefined,
    private readonly onLine: (line: Line) => void,
  ) {
    this.client = createClient({ url: location.origin, token, retries: 1 });
  }

  /** A browser allows few connections to one server, so a hidden tab gives up its stream. Gives the way to stop. */
  listen(): () => void {
    let stream = new AbortController();
    const update = (): void => {
      stream.abort();
      if (!document.hidden) void this.follow((stream = new AbortController()).signal);
    };
    update();
    document.addEventListener('visibilitychange', update);
    return () => {
      document.removeEventListener('visibilitychange', update);
      stream.abort();
    };
  }

  private async follow(signal: AbortSignal): Promise<void> {
    const onConnectionChange = (isConnected: boolean): void => {
      this.onLine({ state: isConnected ? 'live' : 'lost' });
      if (isConnected) this.tell();
    };
    try {
      for await (const { event } of this.client.events({ signal, onConnectionChange })) this.tell(event);
    } catch (error) {
      const { code, message } =
        error instanceof RefusedError ? error.error : { code: undefined, message: String(error) };
      // The cursor no longer fits, as after a restore, so start again from now.
      if (code === 'INVALID_INPUT') return this.follow(signal);
      this.onLine({
        state: 'refused',
        why: code === 'UNAUTHENTICATED' ? 'That token is unknown or revoked.' : message,
      });
    }
  }

  private tell(event?: FeedEntry['event']): void {
    for (const listener of this.listeners) listener(event);
  }
}

export const SessionContext = createContext<Session | undefined>(undefined);

export const useSession = (): Session => useContext(SessionContext) as Session;
