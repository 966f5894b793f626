import { sql as raw } from 'kysely';
import type { History } from '../index.ts';
import { boundsOf, type Stretch, timeOf } from '../keys.ts';
import type { Parcel } from '../outbox.ts';
import { inSteps, rowsPerStep } from '../pruning.ts';
import { inChunks, type Sql, type Tables } from '../tables.ts';
import { Trail, type TrailLimits, type TrailOwner } from './trail.ts';

export interface LogLine {
  readonly key: string;
  readonly at: number;
  /** Missing from a notice about the log as a whole. */
  readonly instance: string | undefined;
  readonly requestId: string | undefined;
  readonly text: string;
  /** Whether it is the server's own, and not something that the function wrote. */
  readonly notice: boolean;
}

export interface LogFilter extends Stretch {
  readonly search?: string | undefined;
  readonly requestId?: string | undefined;
}

/** What a line costs beyond its text. */
const overheadBytes = 100;
const bytesWaiting = 32 * 2 ** 20;
const bytesWaitingPerTenant = bytesWaiting / 4;
/** A function may have these waiting although a noisy one has used up its tenant's room. */
const linesOfQuietLog = 100;

export const bytesOf = ({ text }: LogLine): number => overheadBytes + Buffer.byteLength(text);

/** Every function's output. */
export class LogLines {
  readonly trail: Trail<'log_lines'>;
  readonly #history: History;
  /** By function UID. */
  #waiting = new Map<string, { owner: TrailOwner; rows: Array<Tables['log_lines']> }>();
  /** By tenancy, and in all under the empty key. */
  #waitingBytes = new Map<string, number>();
  #bookmarks = new Map<string, Tables['log_bookmarks']>();

  constructor(history: History, limits: TrailLimits) {
    this.#history = history;
    this.trail = new Trail(history, 'log_lines', limits);
    history.add({ take: () => this.#take() });
  }

  /** Tells whether there was room for it. */
  add(owner: TrailOwner, line: LogLine): boolean {
    const { tenancy, function_uid } = owner;
    const bytes = bytesOf(line);
    const [all = 0, own = 0] = ['', tenancy].map((key) => this.#waitingBytes.get(key));
    if (all > bytesWaiting / 8) this.#history.hurry();
    const log = this.#waiting.get(function_uid) ?? { owner, rows: [] };
    if (all >= bytesWaiting || (own >= bytesWaitingPerTenant && log.rows.length >= linesOfQuietLog)) {
      this.#history.lose('logs', 1);
      return false;
    }
    this.#waitingBytes.set('', all + bytes).set(tenancy, own + bytes);
    this.#waiting.set(function_uid, log);
    const { key, instance = null, requestId: request_id = null, text } = line;
    log.rows.push({
      function_uid,
      key,
      tenancy,
      bytes,
      instance,
      request_id,
      text,
      notice: Number(line.notice),
    });
    return true;
  }

  /** It is stored with the lines so far, so that the next leader reads on from exactly there. */
  setBookmark(source: string, stamp: string, at: number): void {
    this.#bookmarks.set(source, { source, stamp, at });
  }

  async bookmarkOf(source: string): Promise<string | undefined> {
    await this.#history.flush();
    const found = await this.#history.readStored((sql) =>
      sql.selectFrom('log_bookmarks').select('stamp').where('source', '=', source).executeTakeFirst(),
    );
    return found?.stamp;
  }

  pruneBookmarks(before: number, term: AbortSignal): Promise<void> {
    return inSteps(this.#history, term, async (sql) => {
      const expired = sql
        .selectFrom('log_bookmarks')
        .select('source')
        .where('at', '<', before)
        .limit(rowsPerStep);
      const gone = await sql
        .deleteFrom('log_bookmarks')
        .where('source', 'in', expired)
        .returning('at')
        .execute();
      return gone.length === rowsPerStep;
    });
  }

  /** Newest first. */
  async page(functionUid: string, filter: LogFilter, limit: number): Promise<LogLine[]> {
    const rows = await this.#history.read((sql) =>
      matching(sql, functionUid, filter)
        .select(['key', 'instance', 'request_id', 'text', 'notice'])
        .orderBy('key', 'desc')
        .limit(limit)
        .execute(),
    );
    return rows.map(({ key, instance, request_id, text, notice }) => ({
      key,
      at: timeOf(key),
      instance: instance ?? undefined,
      requestId: request_id ?? undefined,
      text,
      notice: notice === 1,
    }));
  }

  async count(functionUid: string, filter: LogFilter): Promise<number> {
    const { count } = await this.#history.read((sql) =>
      matching(sql, functionUid, filter)
        .select(sql.fn.countAll<number>().as('count'))
        .executeTakeFirstOrThrow(),
    );
    return count;
  }

  #take(): Parcel | undefined {
    const [logs, bookmarks] = [[...this.#waiting.values()], [...this.#bookmarks.values()]];
    if (logs.length + bookmarks.length === 0) return undefined;
    [this.#waiting, this.#waitingBytes, this.#bookmarks] = [new Map(), new Map(), new Map()];
    const lines = this.trail.parcelOf(logs);
    return {
      ...lines,
      async write(sql) {
        await lines.write(sql);
        await inChunks(bookmarks, (chunk) =>
          sql
            .insertInto('log_bookmarks')
            .values(chunk)
            .onConflict((conflict) =>
              conflict
                .column('source')
                .doUpdateSet(({ ref }) => ({ stamp: ref('excluded.stamp'), at: ref('excluded.at') })),
            )
            .execute(),
        );
      },
    };
  }
}

/** As both databases do it: for the letters A to Z, and no others. */
const inLowerCase = (text: string): string => text.replace(/[A-Z]+/g, (word) => word.toLowerCase());

/** Whether a line that is not stored yet has the filter's text and request id. */
export function matches(line: LogLine, { search, requestId = line.requestId }: LogFilter): boolean {
  return requestId === line.requestId && (!search || inLowerCase(line.text).includes(inLowerCase(search)));
}

function matching(sql: Sql, function_uid: string, filter: LogFilter) {
  const [least, end] = boundsOf(filter);
  const pattern = `%${inLowerCase(filter.search ?? '').replace(/[!%_]/g, '!$&')}%`;
  return sql
    .selectFrom('log_lines')
    .where((where) => where.and({ function_uid, request_id: filter.requestId }))
    .where('key', '>=', least)
    .where('key', '<', end)
    .$if(Boolean(filter.search), (query) =>
      query.where(raw<boolean>`lower(text) like ${pattern} escape '!'`),
    );
}
