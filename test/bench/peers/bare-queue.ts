// The least that a queue can do for a job: insert it, claim it, make its call and finish it, each step durably.
// It has no port, events, turns, limits or sandbox, and it uses the drivers directly.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { Pool } from 'undici';
import { firstKeyAt } from '../../../src/history/keys.ts';
import type { Tables } from '../../../src/history/tables.ts';
import { type Bindable, Database } from '../../../src/lib/database.ts';
import { startBareHost } from '../kit/host.ts';
import { afterCase } from '../kit/programs.ts';
import { repeated } from '../kit/report.ts';

/** The rows that a real job had, of which the loop writes copies. */
export interface Sample {
  job: Tables['jobs'];
  request: Tables['job_requests'];
  answer: Tables['job_answers'];
}

type Statement = [text: string, values: Bindable[]];
/** Runs the statements in one transaction, and resolves to the rows of the last. */
type Commit = (...statements: Statement[]) => Promise<Array<{ id: string }>>;

function onSqlite(path: string): Commit {
  const database = new Database(path);
  afterCase(() => database.close());
  database.script('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
  return async (...statements) => {
    let rows = [];
    database.transaction(() => {
      for (const [text, values] of statements)
        if (/^select|returning/.test(text)) rows = database.rows(text, ...values);
        else database.run(text, ...values);
    });
    return rows;
  };
}

function onPostgresql(connectionString: string, max: number): Commit {
  const pool = new pg.Pool({ connectionString, max, idleTimeoutMillis: 0 });
  afterCase(() => pool.end());
  return async (...statements) => {
    const client = await pool.connect();
    let rows = [];
    await client.query('begin');
    for (const [text, values] of statements) {
      let count = 0;
      ({ rows } = await client.query(
        text.replaceAll('?', () => `$${++count}`),
        values,
      ));
    }
    await client.query('commit');
    client.release();
    return rows;
  };
}

const marks = (values: unknown[]): string => `(${values.map(() => '?')})`;

function insert(table: string, rows: object[]): Statement {
  const values = rows.map((row) => Object.values(row));
  return [`insert into ${table} (${Object.keys(rows[0])}) values ${values.map(marks)}`, values.flat()];
}

/** Resolves to what runs so many jobs, `atOnce` at a time, with `perCommit` of them to each transaction. */
export async function startBareQueue(url: string | undefined, path: string, sample: Sample, atOnce: number) {
  const commit = url ? onPostgresql(url, atOnce) : onSqlite(path);
  const host = new Pool('http://host', { connect: { socketPath: (await startBareHost()).socketPath } });
  afterCase(() => host.destroy());
  const { job, request, answer } = sample;
  const { method, path: target, headers } = JSON.parse(request.head);
  let made = 0;

  async function run(count: number): Promise<void> {
    const now = Date.now();
    const newId = () =>
      firstKeyAt(now) + (made++ % 16 ** 5).toString(16).padStart(5, '0') + randomUUID().slice(-12);
    const added = Array.from({ length: count }, newId);
    await commit(
      insert(
        'jobs',
        added.map((id) => ({ ...job, id, status: 'QUEUED', due_at: now })),
      ),
      insert(
        'job_requests',
        added.map((id) => ({ ...request, id })),
      ),
    );
    for (let left = count; left > 0; ) {
      const due = `select id from jobs where function_uid = ? and due_at is not null order by due_at, id limit ${left} ${url ? 'for update skip locked' : ''}`;
      const claimed = await commit([
        `with due as materialized (${due}) update jobs set status = 'RUNNING', due_at = null, deadline = ?, body = ?
          where id in (select id from due) returning id, body, (select head from job_requests where job_requests.id = jobs.id)`,
        [job.function_uid, Date.now() + 15_000, job.body],
      ]);
      // Another loop may have taken those that this one could see.
      if (claimed.length === 0) continue;
      const ids = claimed.map(({ id }) => id);
      await Promise.all(
        ids.map(async () => {
          const { body } = await host.request({ method, path: target, headers });
          assert.equal(await body.text(), 'hello');
        }),
      );
      await commit(
        [
          `update jobs set status = 'SUCCEEDED', deadline = ?, body = ? where id in ${marks(ids)}`,
          [Date.now(), job.body, ...ids],
        ],
        [`delete from job_requests where id in ${marks(ids)}`, ids],
        insert(
          'job_answers',
          ids.map((id) => ({ ...answer, id })),
        ),
      );
      left -= ids.length;
    }
  }

  return (jobs: number, perCommit: number) =>
    repeated(jobs / perCommit, atOnce / perCommit, () => run(perCommit));
}
