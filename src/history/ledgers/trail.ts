import type { History } from '../index.ts';
import { firstKeyAt } from '../keys.ts';
import type { Parcel } from '../outbox.ts';
import { dayMs, inSteps, rowsPerStep } from '../pruning.ts';
import { type FunctionKey, inChunks, type Sql, type Tables } from '../tables.ts';
import { adding } from './sums.ts';

type TrailTable = 'log_lines' | 'calls';

export interface TrailLimits {
  readonly days: number;
  readonly bytesPerTenant: number;
  readonly bytes: number;
}

export interface TrailOwner extends FunctionKey {
  readonly tenant: string;
}

/** Trimming goes a little below a limit, so that it is not needed again for the very next row. */
const shareKept = 0.9;

/**
 * Rows that each function leaves behind, within an age, a size for each tenant and a size in all. The largest
 * trails lose their oldest rows first, so a noisy function never pushes out a quiet one.
 */
export class Trail<Table extends TrailTable> {
  readonly #history: History;
  readonly #table: TrailTable;
  readonly #limits: TrailLimits;
  /** What this server has added since it last looked at the size of the whole. */
  #bytesAdded = 0;

  constructor(history: History, table: Table, limits: TrailLimits) {
    this.#history = history;
    this.#table = table;
    this.#limits = limits;
  }

  /** Each function comes once. */
  parcelOf(additions: ReadonlyArray<{ owner: TrailOwner; rows: ReadonlyArray<Tables[Table]> }>): Parcel {
    const kind = this.#table;
    const rows: Array<Tables[TrailTable]> = additions.flatMap((addition) => addition.rows);
    const sizes = additions.map(({ owner, rows: own }) => ({
      ...owner,
      kind,
      bytes: totalOf(own),
      oldest: own.map(({ key }) => key).sort()[0] ?? '',
    }));
    this.#bytesAdded += totalOf(sizes);
    const isCheckDue = this.#bytesAdded > (this.#limits.bytes * (1 - shareKept)) / 2;
    if (isCheckDue) this.#bytesAdded = 0;
    return {
      kind: kind === 'calls' ? 'calls' : 'logs',
      size: rows.length,
      write: async (sql) => {
        await inChunks(rows, (chunk) => sql.insertInto(kind).values(chunk).execute());
        await inChunks(sizes, async (chunk) => {
          await sql
            .insertInto('trails')
            .values(chunk)
            .onConflict((conflict) =>
              conflict.columns(['kind', 'tenancy', 'function_uid']).doUpdateSet(adding('trails', ['bytes'])),
            )
            .execute();
          await this.#fitTenants(sql, chunk);
        });
      },
      ended: () => {
        // If the store goes away first, the next round of pruning does it.
        if (isCheckDue) this.#fitWhole(this.#history.closed).catch(() => {});
      },
    };
  }

  /** Drops what is too old or too much, and all that belongs to those who are gone. `longer` has days by tenancy. */
  async prune(
    now: number,
    isGone: (owner: TrailOwner) => boolean,
    term: AbortSignal,
    longer?: ReadonlyMap<string, number>,
  ): Promise<void> {
    for await (const trail of this.#trails()) {
      if (term.aborted) return;
      const expired = firstKeyAt(now - Math.max(this.#limits.days, longer?.get(trail.tenancy) ?? 0) * dayMs);
      if (isGone(trail)) await this.#trimInSteps(trail, { bytes: 0 }, term);
      else if (trail.oldest < expired) await this.#trimInSteps(trail, { before: expired }, term);
    }
    await this.#fitWhole(term);
  }

  /** Drops all of a tenancy's trails that pass the test. */
  async drop(tenancy: string, test: (owner: TrailOwner) => boolean, term: AbortSignal): Promise<void> {
    const trails = await this.#history.read((sql) => this.#all(sql).where('tenancy', '=', tenancy).execute());
    for (const trail of trails.filter(test)) await this.#trimInSteps(trail, { bytes: 0 }, term);
  }

  /** This is done with the write itself, and its work is in proportion to what that has added. */
  async #fitTenants(sql: Sql, owners: readonly TrailOwner[]): Promise<void> {
    const { bytesPerTenant } = this.#limits;
    const overfull = sql
      .selectFrom('trails')
      .select('tenancy')
      .where('kind', '=', this.#table)
      .where('tenancy', 'in', [...new Set(owners.map(({ tenancy }) => tenancy))])
      .groupBy('tenancy')
      .having(({ fn }) => fn.sum('bytes'), '>', bytesPerTenant);
    for (const { tenancy } of await overfull.execute()) {
      const trails = await this.#all(sql).where('tenancy', '=', tenancy).execute();
      const bytes = levelFor(trails, Math.max(bytesPerTenant * shareKept, bytesPerTenant - 2 ** 18));
      for (const trail of trails.filter((each) => each.bytes > bytes))
        while (await this.#trim(sql, trail, { bytes }));
    }
  }

  async #fitWhole(until: AbortSignal): Promise<void> {
    const { total } = await this.#history.readStored((sql) =>
      sql
        .selectFrom('trails')
        .select(({ fn }) => fn.sum<number | null>('bytes').as('total'))
        .where('kind', '=', this.#table)
        .executeTakeFirstOrThrow(),
    );
    if ((total ?? 0) <= this.#limits.bytes) return;
    const byTenancy = new Map<string, Array<Tables['trails']>>();
    for await (const trail of this.#trails())
      byTenancy.set(trail.tenancy, [...(byTenancy.get(trail.tenancy) ?? []), trail]);
    const tenants = [...byTenancy.values()].map((trails) => ({ trails, bytes: totalOf(trails) }));
    const bytesOfTenant = levelFor(tenants, this.#limits.bytes * shareKept);
    for (const { trails } of tenants) {
      const bytes = levelFor(trails, bytesOfTenant);
      for (const trail of trails) if (trail.bytes > bytes) await this.#trimInSteps(trail, { bytes }, until);
    }
  }

  #trimInSteps(owner: TrailOwner, goal: Goal, until: AbortSignal): Promise<void> {
    return inSteps(this.#history, until, (sql) => this.#trim(sql, owner, goal));
  }

  /** One step toward the goal. Tells whether more may be needed. */
  async #trim(sql: Sql, { tenancy, function_uid }: TrailOwner, goal: Goal): Promise<boolean> {
    const { bytes: most = Number.POSITIVE_INFINITY, before = '' } = goal;
    const id = { kind: this.#table, tenancy, function_uid };
    const trail = await sql
      .selectFrom('trails')
      .select('bytes')
      .where((where) => where.and(id))
      .executeTakeFirst();
    const oldest = await sql
      .selectFrom(this.#table)
      .select(['key', 'bytes'])
      .where('function_uid', '=', function_uid)
      .orderBy('key')
      .limit(rowsPerStep)
      .execute();
    let [bytes, last] = [trail?.bytes ?? 0, ''];
    let count = 0;
    for (const row of oldest) {
      if (bytes <= most && row.key >= before) break;
      [bytes, last, count] = [bytes - row.bytes, row.key, count + 1];
    }
    await sql
      .deleteFrom(this.#table)
      .where('function_uid', '=', function_uid)
      .where('key', '<=', last)
      .execute();
    const left = oldest[count]?.key ?? (count === rowsPerStep ? last : undefined);
    await (left === undefined
      ? sql.deleteFrom('trails').where((where) => where.and(id))
      : sql
          .updateTable('trails')
          .set({ bytes, oldest: left })
          .where((where) => where.and(id))
    ).execute();
    return count === rowsPerStep;
  }

  async *#trails(): AsyncGenerator<Tables['trails']> {
    for (let last = { tenancy: '', function_uid: '' }; ; ) {
      const { tenancy, function_uid } = last;
      const trails = await this.#history.readStored((sql) =>
        this.#all(sql)
          .where(({ eb, refTuple, tuple }) =>
            eb(refTuple('tenancy', 'function_uid'), '>', tuple(tenancy, function_uid)),
          )
          .orderBy('tenancy')
          .orderBy('function_uid')
          .limit(rowsPerStep)
          .execute(),
      );
      yield* trails;
      const next = trails[rowsPerStep - 1];
      if (!next) return;
      last = next;
    }
  }

  #all(sql: Sql) {
    return sql.selectFrom('trails').selectAll().where('kind', '=', this.#table);
  }
}

interface Goal {
  /** The most that may stay. */
  readonly bytes?: number;
  /** No row with a key before this may stay. */
  readonly before?: string;
}

const totalOf = (sized: ReadonlyArray<{ bytes: number }>): number =>
  sized.reduce((sum, { bytes }) => sum + bytes, 0);

/** The highest cap for each member under which they all fit together. */
function levelFor(members: ReadonlyArray<{ bytes: number }>, room: number): number {
  const sizes = members.map(({ bytes }) => bytes).sort((a, b) => a - b);
  let left = room;
  for (const [index, size] of sizes.entries()) {
    const share = left / (sizes.length - index);
    if (size > share) return share;
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}
