import { existsSync } from 'node:fs';
import type { Logger } from 'pino';
import { Checkpointer, defaultKeyPath, SigningKey } from '#audit';
import type { EventStore } from '#event-store';
import type { ServerSettings } from '../settings.js';

/** One round of signing. A key that was named is read, or made, at once; the default one is used if it exists. */
export function signingRound(
  store: EventStore,
  settings: ServerSettings,
  log: Logger,
): (closing: AbortSignal) => Promise<void> {
  const named = settings.key === undefined ? undefined : new SigningKey(settings.key);
  let signer: Checkpointer | undefined;
  let lastLogged: string | undefined;
  return async (closing) => {
    if (!named && !existsSync(defaultKeyPath())) return;
    signer ??= new Checkpointer(store, named ?? new SigningKey(defaultKeyPath()), 'server', closing);
    const { checkpoint, publicKey, findings } = await signer.checkpoint();
    for (const { message } of findings) log.error(message);
    // Logs are shipped off the machine, which is where a checkpoint is of use.
    if (checkpoint !== lastLogged) log.info({ checkpoint, publicKey }, 'Signed a checkpoint');
    lastLogged = checkpoint;
  };
}
