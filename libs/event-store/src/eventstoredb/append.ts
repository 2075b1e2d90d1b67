import { checkAppendSize } from '../append-size.js';
import type { AppendVerdict } from '../event-store.js';
import type { Append } from '../group-commit.js';
import type { Channel } from './channel.js';
import type { Connection } from './connection.js';
import { isRefusal } from './faults.js';
import { appendRequests, streamRequest } from './messages.js';

/**
 * Every try first looks at the place where the records would go. That settles an earlier try whose reply was lost,
 * and makes a caller's resend a conflict, where the server would see known ids and report success without writing.
 */
export async function appendOnce(connection: Connection, append: Append): Promise<AppendVerdict> {
  const { stream, expectedVersion, records } = append;
  checkAppendSize(records);
  const requests = appendRequests(stream, expectedVersion, records);
  let unanswered = 0;

  async function look(channel: Channel, deadline: number): Promise<AppendVerdict | undefined> {
    const [occupant] = await channel.read(streamRequest(stream, expectedVersion, 1), deadline);
    if (!occupant) return undefined;
    return unanswered > 0 && occupant.id === records[0]?.id.toLowerCase() ? 'appended' : 'conflict';
  }

  async function send(channel: Channel, deadline: number): Promise<AppendVerdict> {
    unanswered += 1;
    const verdict = await channel.append(requests, deadline).catch((error: unknown) => {
      if (isRefusal(error)) unanswered -= 1;
      throw error;
    });
    unanswered -= 1;
    // An earlier try may have landed between the look and this one.
    return verdict === 'conflict' && unanswered > 0 ? ((await look(channel, deadline)) ?? verdict) : verdict;
  }

  return connection.run(
    async (channel, deadline) => (await look(channel, deadline)) ?? send(channel, deadline),
    () => unanswered > 0,
  );
}
