// Any replica writes the events of jobs, so followers read them from the store, each at its own pace.
import { sleep, systemClock } from '../../lib/clock.ts';
import type { Basics } from '../../lib/index.ts';
import { Refusal } from '../../lib/refusal.ts';
import { onAbort } from '../../lib/signals.ts';
import type { Job } from '../queue/job.ts';
import { type JobSearch, pageOfRows } from '../queue/queries.ts';
import { jobIn } from '../queue/rows.ts';
import type { Sql } from '../tables.ts';
import { CursorCodec, type Place } from './cursor-codec.ts';
import type { Step } from './event-log.ts';
import type { StreamDeps } from './event-stream.ts';
import { isSamePlace, JobNews, type JobNewsDeps, jobEventRows } from './job-news.ts';

export interface JobEvent {
  readonly kind: Job['status'];
  readonly at: number;
  readonly job: Job;
}

export type JobStep = Step<Job, JobEvent>;

export interface JobFollower {
  /** The cursor to resume from, if any. */
  readonly after: string | undefined;
  /** Set if it wants nothing of any other tenant, whose events then never wake it. */
  readonly tenant: string | undefined;
  /** Where its snapshot is to be found: in one job, or among the unfinished ones. Without either it is empty. */
  readonly snapshot: () => { readonly id: string } | Omit<JobSearch, 'statuses'> | undefined;
  readonly wants: (job: Job) => boolean;
}

interface Page {
  readonly steps: ReadonlyArray<JobStep & { step: 'change' }>;
  readonly reached: Place;
}

const rowsPerRead = 200;
const retryMs = 500;

export class JobFeed {
  /** How often a follower has had to start over. */
  resets = 0;
  readonly #basics: Basics;
  readonly #deps: JobNewsDeps & Pick<StreamDeps, 'installation'>;
  /** Followers that wake together ask for the same page. They get the very same steps, and share their results. */
  readonly #reading = new Map<string, Promise<Page | undefined>>();
  #watch: { readonly news: JobNews; readonly end: AbortController; followers: number } | undefined;
  #codec: CursorCodec | undefined;

  constructor(basics: Basics, deps: JobNewsDeps & Pick<StreamDeps, 'installation'>) {
    this.#basics = basics;
    this.#deps = deps;
  }

  /**
   * A snapshot or the missed changes, then `synced`, then every change. It is refused if the store is away at
   * first, and waits for the store after that. It ends when the signal aborts.
   */
  async *follow(follower: JobFollower, signal: AbortSignal): AsyncGenerator<JobStep> {
    const news = this.#newsUntil(signal);
    await news.look();
    try {
      if (follower.after !== undefined) {
        const place = this.#cursors.decode(follower.after);
        if (place) yield* this.#resume(follower, news, place, false, signal);
        yield this.#reset();
      }
      for (;;) {
        const start = await patiently(() => news.look(), signal);
        yield* this.#snapshot(follower, start, signal);
        yield* this.#resume(follower, news, start, true, signal);
        yield this.#reset();
      }
    } catch (error) {
      if (error !== signal.reason) throw error;
    }
  }

  /** The installation's key is loaded only as the server starts. */
  get #cursors(): CursorCodec {
    this.#codec ??= new CursorCodec(this.#deps.installation.sign('cursors', 'jobs'));
    return this.#codec;
  }

  #reset(): JobStep {
    this.resets++;
    return { step: 'reset' };
  }

  /** The store is watched only while there are followers. */
  #newsUntil(signal: AbortSignal): JobNews {
    const end = new AbortController();
    this.#watch ??= { news: new JobNews(this.#basics, this.#deps, end.signal), end, followers: 0 };
    const watch = this.#watch;
    watch.followers++;
    onAbort(signal, () => {
      if (--watch.followers > 0) return;
      watch.end.abort();
      this.#watch = undefined;
    });
    return watch.news;
  }

  /** The jobs that have not changed since the start. The others are in the events after it. */
  async *#snapshot(
    { snapshot, wants }: JobFollower,
    start: Place,
    signal: AbortSignal,
  ): AsyncGenerator<JobStep> {
    const read = <T>(query: (sql: Sql) => Promise<T>): Promise<T> =>
      patiently(() => this.#deps.history.readStored(query), signal);
    for await (const row of rowsOf(snapshot(), read)) {
      const job = jobIn(row);
      if (row.position <= start.position && wants(job)) yield { step: 'snapshot', item: job };
    }
  }

  /**
   * Returns only when the store no longer has what follows. A snapshot is read in pages, so what changed
   * meanwhile completes it. That way it is exact at `synced`, and has no cursor in its middle.
   */
  async *#resume(
    { tenant, wants }: JobFollower,
    news: JobNews,
    from: Place,
    completesSnapshot: boolean,
    signal: AbortSignal,
  ): AsyncGenerator<JobStep> {
    let syncAt: Place | undefined = await patiently(() => news.look(), signal);
    for (let place: Place | undefined = from; place; ) {
      if (isSamePlace(place, syncAt)) {
        syncAt = undefined;
        yield { step: 'synced', cursor: this.#cursors.encode(place) };
      }
      if (!syncAt && isSamePlace(place, news.head)) place = (await news.wait(tenant, signal)) ?? place;
      const seen: Place = place;
      const page = await patiently(() => this.#page(seen, syncAt ?? news.head ?? seen, tenant), signal);
      for (const step of page?.steps ?? [])
        if (wants(step.change.job))
          yield syncAt && completesSnapshot ? { step: 'snapshot', item: step.change.job } : step;
      place = page?.reached;
    }
  }

  #page(from: Place, upTo: Place, tenant: string | undefined): Promise<Page | undefined> {
    const key = JSON.stringify([from, upTo, tenant]);
    const page =
      this.#reading.get(key) ??
      this.#deps.history
        .readStored((sql) => this.#read(sql, from, upTo, tenant))
        .finally(() => this.#reading.delete(key));
    this.#reading.set(key, page);
    return page;
  }

  async #read(sql: Sql, from: Place, upTo: Place, tenant: string | undefined): Promise<Page | undefined> {
    const page = await jobEventRows.after(sql, from.position, { upTo: upTo.position, tenant });
    // Asked last, so that no event of a restored store passes for the next one.
    if (!page || upTo.position < from.position || !(await jobEventRows.holds(sql, from))) return undefined;
    const last = page.events.at(-1);
    return {
      steps: page.events.map(({ change: job, at, ...place }) => ({
        step: 'change',
        change: { kind: job.status, at, job },
        cursor: this.#cursors.encode(place),
      })),
      reached: last && page.reached < upTo.position ? { position: last.position, mark: last.mark } : upTo,
    };
  }
}

async function* rowsOf(
  where: ReturnType<JobFollower['snapshot']>,
  read: <T>(query: (sql: Sql) => Promise<T>) => Promise<T>,
): AsyncGenerator<{ position: number; body: string }> {
  if (!where) return;
  if ('id' in where)
    return yield* await read((sql) =>
      sql.selectFrom('jobs').select(['position', 'body']).where('id', '=', where.id).execute(),
    );
  // Tenant by tenant, since no index has the unfinished jobs of all in order.
  const tenancies =
    where.tenancy === undefined
      ? await read((sql) => sql.selectFrom('job_lanes').select('tenancy').distinct().execute())
      : [where];
  for (const { tenancy } of tenancies) {
    const filter = { ...where, tenancy, statuses: ['QUEUED', 'RUNNING'] } as const;
    let before: string | undefined;
    do {
      const rows = await read((sql) => pageOfRows(sql, filter, before, rowsPerRead));
      yield* rows;
      before = rows[rowsPerRead - 1]?.id;
    } while (before !== undefined);
  }
}

/** Tries for as long as the store is away. It rejects with the signal's reason once that has aborted. */
async function patiently<T>(read: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (; ; await sleep(systemClock, retryMs, signal)) {
    signal.throwIfAborted();
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
}
