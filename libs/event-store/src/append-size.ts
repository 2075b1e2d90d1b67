import { AppendTooLargeError } from './errors.js';
import type { NewRecord } from './event-store.js';

/** Below EventStoreDB's 1 MiB and the same everywhere, so that what one store holds can be copied to any other. */
const MAX_APPEND_BYTES = 900 * 1024;

export function checkAppendSize(records: readonly NewRecord[]): void {
  const bytes = records.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
  if (bytes > MAX_APPEND_BYTES) {
    throw new AppendTooLargeError(`The events take ${bytes} bytes, and one call writes at most ${MAX_APPEND_BYTES}.`);
  }
}
