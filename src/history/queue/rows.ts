// How jobs, their requests and their answers become rows, and back.
import { type Kysely, sql as raw } from 'kysely';
import { inChunks, type Sql, type Tables } from '../tables.ts';
import { isUnfinished, type Job, type JobAnswer, type JobRequest, keyOf } from './job.ts';

/** A job whose server has not renewed its lease for this long is taken up by another. */
export const leaseMs = 15_000;

export const jobIn = ({ body }: { body: string }): Job => JSON.parse(body) as Job;

export function rowOf(job: Job, body: string, position: number, now: number): Tables['jobs'] {
  const isQueued = job.status === 'QUEUED';
  return {
    id: job.id,
    tenancy: job.tenancy,
    function_name: job.functionName,
    function_uid: job.functionUid,
    status: job.status,
    due_at: isQueued && !job.isHeld ? job.dueAt : null,
    deadline: job.endedAt ?? (isQueued ? job.expiresAt : now + leaseMs),
    key: keyOf(job),
    series: (isUnfinished(job) && job.series) || null,
    position,
    body,
  };
}

interface Messages {
  job_requests: JobRequest;
  job_answers: JobAnswer;
}

export async function readMessages<Table extends keyof Messages>(
  sql: Sql,
  table: Table,
  ids: readonly string[],
): Promise<Map<string, Messages[Table]>> {
  const found = new Map<string, Messages[Table]>();
  const from: keyof Messages = table;
  await inChunks(ids, async (chunk) => {
    for (const { id, head, body } of await sql
      .selectFrom(from)
      .selectAll()
      .where('id', 'in', chunk)
      .execute())
      found.set(id, { ...JSON.parse(head), body: Buffer.from(body, 'base64') });
  });
  return found;
}

/** By job, what is to be stored, or nothing for one that is to go. */
export async function writeMessages<Table extends keyof Messages>(
  sql: Sql,
  table: Table,
  messages: ReadonlyMap<string, Messages[Table] | undefined>,
): Promise<void> {
  const into: keyof Messages = table;
  const gone: string[] = [];
  const rows: Array<Tables[keyof Messages]> = [];
  for (const [id, message] of messages) {
    if (!message) gone.push(id);
    else
      rows.push({
        id,
        head: JSON.stringify({ ...message, body: undefined }),
        body: message.body.toString('base64'),
      });
  }
  await inChunks(gone, (ids) => sql.deleteFrom(into).where('id', 'in', ids).execute());
  await upsert(sql, into, 'id', ['head', 'body'], rows);
}

export function upsert<Table extends keyof Tables>(
  sql: Sql,
  table: Table,
  key: keyof Tables[Table] & string,
  changing: ReadonlyArray<keyof Tables[Table] & string>,
  rows: ReadonlyArray<Tables[Table]>,
): Promise<void> {
  // The query builder cannot check a table that is a type parameter. The signature above has.
  const loose = sql as unknown as Kysely<Record<string, Record<string, unknown>>>;
  const into: string = table;
  const taken = Object.fromEntries(changing.map((column) => [column, raw.ref(`excluded.${column}`)]));
  return inChunks(rows, (chunk) =>
    loose
      .insertInto(into)
      .values(chunk as Array<Record<string, unknown>>)
      .onConflict((conflict) => conflict.column(key).doUpdateSet(taken))
      .execute(),
  );
}
