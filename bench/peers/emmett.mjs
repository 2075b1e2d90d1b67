import { randomUUID } from 'node:crypto';
import { CommandHandler } from '@event-driven-io/emmett';
import { getPostgreSQLEventStore } from '@event-driven-io/emmett-postgresql';
import { getSQLiteEventStore, sqliteConnection } from '@event-driven-io/emmett-sqlite';

const COMMANDS_A_STREAM = 10;

/** Its best case: one connection that stays open. Its flushes are as full as ours. */
export async function onSqlite(rig) {
  const fileName = rig.newPath();
  const connection = sqliteConnection({ fileName });
  rig.defer(() => connection.close());
  await connection.querySingle('PRAGMA journal_mode = WAL');
  await connection.command('PRAGMA synchronous = FULL');
  return getSQLiteEventStore({ fileName, connectionOptions: { singleton: true, connection } });
}

export function onPostgres(rig, url) {
  const store = getPostgreSQLEventStore(url);
  rig.defer(() => store.close());
  return store;
}

const changed = (turn) => ({
  type: 'ItemChanged',
  data: { position: 11, status: turn % 2 ? 'in_progress' : 'pending', notes: `As it stands after turn ${turn}` },
});

// It is given no rule to check and nothing to hash.
const handle = CommandHandler({
  initialState: () => ({ turn: 0 }),
  evolve: (state, { data }) => ({ ...state, [data.position]: data, turn: state.turn + 1 }),
});

/** Commands a second on streams of about so many events. Making the streams is not timed. */
export async function commandsPerSecond(store, events, forMs = 1000) {
  let [commands, ms] = [0, 0];
  for (; ms < forMs; commands += COMMANDS_A_STREAM) {
    const stream = `plan-${randomUUID()}`;
    const earlier = Array.from({ length: events - COMMANDS_A_STREAM / 2 }, (_, turn) => changed(turn));
    await store.appendToStream(stream, earlier);
    const startedMs = performance.now();
    for (let command = 0; command < COMMANDS_A_STREAM; command++)
      await handle(store, stream, ({ turn }) => changed(turn));
    ms += performance.now() - startedMs;
  }
  return (commands * 1000) / ms;
}
