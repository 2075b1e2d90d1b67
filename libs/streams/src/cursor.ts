import { hash } from 'node:crypto';
import type { EventStore, FeedRecord, Position } from '#event-store';

/**
 * A feed position that is safe to save. After a copy or a restore a bare position may point at another event, so a
 * cursor also carries a digest of the one that it was saved at.
 */
export type Cursor = string;

/** The cursor before the first event of any store. */
export const FEED_START: Cursor = 'start';

const DIGEST_CHARACTERS = 16;

export function cursorOf(record: FeedRecord | undefined): Cursor {
  return record
    ? `${record.position}.${hash('sha256', record.text, 'base64url').slice(0, DIGEST_CHARACTERS)}`
    : FEED_START;
}

/** Where to read on from, or nothing if the cursor does not fit this store. */
export async function resolveCursor(
  store: EventStore,
  cursor: Cursor,
): Promise<{ after: Position | undefined } | undefined> {
  if (cursor === FEED_START) return { after: undefined };
  const record = await store.recordAt(cursor.slice(0, -DIGEST_CHARACTERS - 1));
  return record && cursorOf(record) === cursor ? { after: record.position } : undefined;
}
