import type { History } from '../index.ts';
import { boundsOf, type Stretch, timeOf } from '../keys.ts';
import type { Parcel } from '../outbox.ts';
import type { Sql } from '../tables.ts';
import type { Subject } from './figures.ts';
import { Trail, type TrailOwner } from './trail.ts';

export interface StoredCall {
  readonly functionName: string;
  readonly endedAt: number;
  readonly method: string;
  readonly status: number;
  readonly latencyMs: number;
  readonly coldStart: boolean;
  readonly requestId: string;
}

export type KeyedCall = StoredCall & { readonly key: string };

type Body = [
  functionName: string,
  method: string,
  status: number,
  ms: number,
  cold: boolean,
  requestId: string,
];

const bytesPerCall = 200;
const callsKept = { perTenant: 10_000, inAll: 1_000_000 };

/** A sample of calls in full: of each function, the last ones of every batch. */
export class RecentCalls {
  readonly trail: Trail<'calls'>;
  readonly #history: History;

  constructor(history: History, days: number) {
    this.#history = history;
    const [bytesPerTenant, bytes] = [callsKept.perTenant * bytesPerCall, callsKept.inAll * bytesPerCall];
    this.trail = new Trail(history, 'calls', { days, bytesPerTenant, bytes });
  }

  parcelOf(samples: ReadonlyArray<{ owner: TrailOwner; calls: readonly StoredCall[] }>): Parcel {
    const { keys } = this.#history;
    const rowOf = ({ function_uid, tenancy }: TrailOwner, call: StoredCall) => {
      const { functionName, method, status, latencyMs, coldStart, requestId } = call;
      const body: Body = [functionName, method, status, Number(latencyMs.toFixed(3)), coldStart, requestId];
      return {
        function_uid,
        tenancy,
        key: keys.next(call.endedAt),
        bytes: bytesPerCall,
        body: JSON.stringify(body),
      };
    };
    return this.trail.parcelOf(
      samples.map(({ owner, calls }) => ({ owner, rows: calls.map((call) => rowOf(owner, call)) })),
    );
  }

  /** Newest first. */
  async latest(subject: Subject, stretch: Stretch, limit: number): Promise<KeyedCall[]> {
    const rows = await this.#history.read((sql) =>
      matching(sql, subject, stretch).select(['key', 'body']).orderBy('key', 'desc').limit(limit).execute(),
    );
    return rows.map(({ key, body }) => {
      const [functionName, method, status, latencyMs, coldStart, requestId] = JSON.parse(body) as Body;
      return { key, functionName, method, status, latencyMs, coldStart, requestId, endedAt: timeOf(key) };
    });
  }

  async count(subject: Subject, stretch: Stretch): Promise<number> {
    const { count } = await this.#history.read((sql) =>
      matching(sql, subject, stretch).select(sql.fn.countAll<number>().as('count')).executeTakeFirstOrThrow(),
    );
    return count;
  }
}

function matching(sql: Sql, { tenancy, fn }: Subject, stretch: Stretch) {
  const [least, end] = boundsOf(stretch);
  return sql
    .selectFrom('calls')
    .where((where) => where.and(fn ? { function_uid: fn.uid } : { tenancy }))
    .where('key', '>=', least)
    .where('key', '<', end);
}
