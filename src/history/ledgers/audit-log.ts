import { sql as raw } from 'kysely';
import type { History } from '../index.ts';
import { boundsOf, type Stretch, timeOf } from '../keys.ts';
import type { Parcel } from '../outbox.ts';
import { inChunks, type Sql, type Tables } from '../tables.ts';

export interface AuditChange {
  readonly field: string;
  /** Missing where it could be code or a secret. */
  readonly value?: string | undefined;
}

export interface AuditEntry {
  readonly key: string;
  readonly at: number;
  readonly action: string;
  readonly tenant: string | undefined;
  /** Whose entry it is, which decides who may read it. */
  readonly tenancy: string | undefined;
  readonly target?: string | undefined;
  readonly caller: string;
  readonly issuer?: string | undefined;
  readonly tokenId?: string | undefined;
  readonly outcome: string;
  readonly changes: readonly AuditChange[];
  /** The refusals after this one that were only counted. */
  readonly omitted?: number;
}

export type AuditFilter = Stretch &
  Partial<Pick<AuditEntry, 'tenancy' | 'tenant' | 'action' | 'caller' | 'outcome'>>;

const entriesWaiting = 50_000;

/** Who changed what. An entry is put when its change begins, and again when it has ended. */
export class AuditLog {
  readonly #history: History;
  /** By key. Nothing stands for an entry that is to be withdrawn. */
  #waiting = new Map<string, AuditEntry | undefined>();

  constructor(history: History) {
    this.#history = history;
    history.add({ take: () => this.#take() });
  }

  put(entry: AuditEntry): void {
    const isFull = this.#waiting.size >= entriesWaiting && !this.#waiting.has(entry.key);
    if (isFull && this.#history.problem) this.#history.lose('audit', 1);
    else this.#waiting.set(entry.key, entry);
  }

  withdraw({ key }: AuditEntry): void {
    this.#waiting.set(key, undefined);
  }

  /** Newest first. */
  async page(filter: AuditFilter, limit: number): Promise<AuditEntry[]> {
    const rows = await this.#history.read((sql) =>
      matching(sql, filter).selectAll().orderBy('key', 'desc').limit(limit).execute(),
    );
    return rows.map(entryOf);
  }

  async count(filter: AuditFilter): Promise<number> {
    const { count } = await this.#history.read((sql) =>
      matching(sql, filter).select(sql.fn.countAll<number>().as('count')).executeTakeFirstOrThrow(),
    );
    return count;
  }

  #take(): Parcel | undefined {
    const waiting = [...this.#waiting];
    if (waiting.length === 0) return undefined;
    this.#waiting = new Map();
    const withdrawn = waiting.flatMap(([key, entry]) => (entry ? [] : [key]));
    const entries = waiting.flatMap(([, entry]) => entry ?? []);
    return {
      kind: 'audit',
      size: entries.length,
      async write(sql) {
        await inChunks(withdrawn, (keys) => sql.deleteFrom('audit').where('key', 'in', keys).execute());
        await inChunks(entries, (chunk) =>
          sql
            .insertInto('audit')
            .values(chunk.map(rowOf))
            .onConflict((conflict) =>
              conflict.column('key').doUpdateSet(({ ref }) => ({
                tenant: ref('excluded.tenant'),
                tenancy: ref('excluded.tenancy'),
                outcome: ref('excluded.outcome'),
                body: ref('excluded.body'),
              })),
            )
            .execute(),
        );
      },
    };
  }
}

/** Each has an index. They are in the order in which they usually narrow the entries down most. */
const filterColumns = ['tenancy', 'tenant', 'caller', 'action', 'outcome'] as const;

function matching(sql: Sql, filter: AuditFilter) {
  const [least, end] = boundsOf(filter);
  // SQLite has no statistics to choose an index by, so all but the best are hidden from it in an expression.
  const conditions = filterColumns
    .filter((column) => filter[column] !== undefined)
    .map(
      (column, index) =>
        raw<boolean>`${raw.ref(column)}${raw.raw(index > 0 ? " || ''" : '')} = ${filter[column]}`,
    );
  return sql
    .selectFrom('audit')
    .where((where) => where.and(conditions))
    .where('key', '>=', least)
    .where('key', '<', end);
}

function rowOf({
  key,
  at: _,
  action,
  tenant,
  tenancy,
  caller,
  outcome,
  ...rest
}: AuditEntry): Tables['audit'] {
  const body = JSON.stringify(rest);
  return { key, action, tenant: tenant ?? null, tenancy: tenancy ?? null, caller, outcome, body };
}

function entryOf({ body, tenant, tenancy, ...columns }: Tables['audit']): AuditEntry {
  const rest = JSON.parse(body) as Pick<AuditEntry, 'changes'>;
  return {
    ...rest,
    ...columns,
    at: timeOf(columns.key),
    tenant: tenant ?? undefined,
    tenancy: tenancy ?? undefined,
  };
}
