import pTimeout from 'p-timeout';
import type { ClientConfig, Pool, PoolClient } from 'pg';
import { StoreOpenError } from '../errors.js';

/** The longest wait for a connection and its answers together. */
export const ATTEMPT_MS = 4_000;
const MAX_CONNECTIONS = 10;

const ignore = (): void => undefined;

/** Loads the driver and connects to nothing. `place` names the database without its password. */
export async function createPool(url: string): Promise<{ pool: Pool; place: string }> {
  const { default: driver } = await import('pg');
  /** The driver leaves its socket open when it gives up a login, which would keep the process alive for a minute. */
  class Client extends driver.Client {
    constructor(config?: ClientConfig) {
      super(config);
      this.connection.on('error', () => this.connection.stream.destroy());
    }
  }
  // No setting lives in the server's session, which a pooler in transaction mode would not keep.
  const settings = {
    connectionString: url,
    fallback_application_name: 'plan-ledger',
    max: MAX_CONNECTIONS,
    connectionTimeoutMillis: ATTEMPT_MS,
    query_timeout: ATTEMPT_MS,
    keepAlive: true,
    allowExitOnIdle: true,
  };
  try {
    const { host, port, database = '' } = new driver.Client(settings);
    const pool = new driver.Pool({ ...settings, Client });
    // An unheard error would end the process. The pool drops a broken connection, and its query rejects.
    pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
    return { pool, place: `${host}:${port}/${database}` };
  } catch (error) {
    throw new StoreOpenError(`Cannot use the PostgreSQL URL: ${(error as Error).message}.`);
  }
}

/** Lends a connection until the deadline. One that failed is dropped, since it may be silent or in a transaction. */
export async function withClient<Result>(
  pool: Pool,
  deadlineMs: number,
  work: (client: PoolClient) => Promise<Result>,
): Promise<Result> {
  const connecting = pool.connect();
  let hasFailed = false;
  const working = connecting.then((client) => {
    if (hasFailed) throw new Error('The connection came after the deadline.');
    return work(client);
  });
  try {
    return await pTimeout(working, { milliseconds: Math.max(1, deadlineMs - performance.now()) });
  } catch (fault) {
    hasFailed = true;
    throw fault;
  } finally {
    connecting.then((client) => client.release(hasFailed), ignore);
  }
}
