import { PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler } from 'kysely';
import pg from 'pg';
import { codeOf, messageOf } from '../../lib/errors.ts';
import { type Engine, type Run, StoreError } from './engine.ts';

/** Any number would do. It spells "tnty". */
const writersLock = 0x746e7479;
const statementMs = { writing: 20_000, reading: 60_000 };

// The time-out frees the lock of a replica that has frozen, or has lost its network, inside a transaction.
const begin = `
  begin isolation level read committed;
  set local idle_in_transaction_session_timeout = '10s';
  select pg_advisory_xact_lock(${writersLock})`;

/** A database that replicas share. */
export function postgresqlEngine(databaseUrl: string): Engine {
  const url = new URL(databaseUrl);
  // So `sslmode` means what it does to psql.
  url.searchParams.set('uselibpqcompat', 'true');
  const [writers, readers] = [poolOf(url, 1, statementMs.writing), poolOf(url, 4, statementMs.reading)];
  return {
    title: `${url.host}${url.pathname}`,
    grammar: {
      createAdapter: () => new PostgresAdapter(),
      createIntrospector: (sql) => new PostgresIntrospector(sql),
      createQueryCompiler: () => new PostgresQueryCompiler(),
    },
    spelling: { text: 'text collate "C"', keyedTable: '' },
    read: (text, values) => readers.withConnection((run) => run(text, values)),
    transaction: (work) =>
      writers.withConnection(async (run) => {
        await run(begin);
        const result = await work(run);
        await run('commit');
        return result;
      }),
    async close() {
      await Promise.all([writers.close(), readers.close()]);
    },
  };
}

interface Pool {
  /** After any failure the connection is dropped, which also rolls its transaction back. */
  withConnection<T>(use: (run: Run) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

function poolOf(url: URL, max: number, timeoutMs: number): Pool {
  const types = new pg.TypeOverrides();
  for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) types.setTypeParser(type, Number);
  const pool = new pg.Pool({
    connectionString: url.href,
    fallback_application_name: 'tenantry',
    max,
    types,
    keepAlive: true,
    idleTimeoutMillis: 60_000,
    connectionTimeoutMillis: timeoutMs,
    query_timeout: timeoutMs,
  });
  const clients = new Set<pg.PoolClient>();
  // A connection that breaks while idle is replaced. One that is in use fails its statement.
  pool.on('error', () => {});
  pool.on('connect', (client) => clients.add(client.on('error', () => {})));
  pool.on('remove', (client) => clients.delete(client));
  return {
    async withConnection(use) {
      const client = await asStoreWork(() => pool.connect());
      const run: Run = (text, values = []) =>
        asStoreWork(async () => (await client.query(text, [...values])).rows);
      try {
        const result = await use(run);
        client.release();
        return result;
      } catch (error) {
        client.release(true);
        throw error;
      }
    },
    // It does not wait for a farewell from a server that may be hung.
    async close() {
      void pool.end();
      for (const client of clients) client.connection.stream.destroy();
    },
  };
}

async function asStoreWork<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw new StoreError(troubleOf(error), messageOf(error));
  }
}

/** PostgreSQL's codes begin with their class: see "Error Codes" in its manual. */
function troubleOf(error: unknown): StoreError['trouble'] {
  const code = codeOf(error) ?? '';
  if (!(error instanceof pg.DatabaseError))
    return /CERT|SSL|TLS|SIGNATURE|SASL|ENOENT/.test(`${code} ${messageOf(error)}`) ? 'setUp' : 'away';
  if (code === '53100' || code === '25006') return 'full';
  if (/^(22|23|54)/.test(code)) return 'data';
  return /^(28|3D|3F|42)/.test(code) ? 'setUp' : 'away';
}
