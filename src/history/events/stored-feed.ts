// A stream that any replica adds to. Followers read it from the store, each at its own pace.
import { sleep, systemClock } from '../../lib/clock.ts';
import type { Basics } from '../../lib/index.ts';
import { Refusal } from '../../lib/refusal.ts';
import { onAbort } from '../../lib/signals.ts';
import type { Read, Sql } from '../tables.ts';
import { CursorCodec, type Place } from './cursor-codec.ts';
import type { Step } from './event-log.ts';
import type { StreamDeps } from './event-stream.ts';
import { isSamePlace, type NewsDeps, StoredNews } from './stored-news.ts';

export interface StoredFollower<Item> {
  /** The cursor to resume from, if any. */
  readonly after: string | undefined;
  /** Set if it wants nothing of any other tenant, whose events then never wake it. */
  readonly tenant: string | undefined;
  readonly wants: (item: Item) => boolean;
}

export interface StoredFeedDeps<Item, Change, Follower>
  extends NewsDeps<Item>,
    Pick<StreamDeps, 'installation'> {
  /** Its cursors are sealed with this. */
  readonly name: string;
  changeOf(item: Item, at: number): Change;
  /** What stands at this position. Whatever has changed since may be left out, as the events after it have it. */
  snapshot(follower: Follower, position: number, read: Read): AsyncIterable<Item>;
}

interface Page<Item, Change> {
  readonly events: ReadonlyArray<{ readonly item: Item; readonly step: Step<Item, Change> }>;
  readonly reached: Place;
}

const retryMs = 500;

export class StoredFeed<Item, Change, Follower extends StoredFollower<Item>> {
  /** How often a follower has had to start over. */
  resets = 0;
  readonly #basics: Basics;
  readonly #deps: StoredFeedDeps<Item, Change, Follower>;
  /** Followers that wake together ask for the same page. They get the very same steps, and share their results. */
  readonly #reading = new Map<string, Promise<Page<Item, Change> | undefined>>();
  #watch: { readonly news: StoredNews; readonly end: AbortController; followers: number } | undefined;
  #codec: CursorCodec | undefined;

  constructor(basics: Basics, deps: StoredFeedDeps<Item, Change, Follower>) {
    this.#basics = basics;
    this.#deps = deps;
  }

  /**
   * A snapshot or the missed changes, then `synced`, then every change. It is refused if the store is away at
   * first, and waits for the store after that. It ends when the signal aborts.
   */
  async *follow(follower: Follower, signal: AbortSignal): AsyncGenerator<Step<Item, Change>> {
    const news = this.#newsUntil(signal);
    const read: Read = (query) => patiently(() => this.#deps.history.readStored(query), signal);
    await news.look();
    try {
      if (follower.after !== undefined) {
        const place = this.#cursors.decode(follower.after);
        if (place) yield* this.#resume(follower, news, place, false, signal);
        yield this.#reset();
      }
      for (;;) {
        const start = await patiently(() => news.look(), signal);
        for await (const item of this.#deps.snapshot(follower, start.position, read))
          if (follower.wants(item)) yield { step: 'snapshot', item };
        yield* this.#resume(follower, news, start, true, signal);
        yield this.#reset();
      }
    } catch (error) {
      if (error !== signal.reason) throw error;
    }
  }

  /** The installation's key is loaded only as the server starts. */
  get #cursors(): CursorCodec {
    this.#codec ??= new CursorCodec(this.#deps.installation.sign('cursors', this.#deps.name));
    return this.#codec;
  }

  #reset(): Step<Item, Change> {
    this.resets++;
    return { step: 'reset' };
  }

  /** The store is watched only while there are followers. */
  #newsUntil(signal: AbortSignal): StoredNews {
    const end = new AbortController();
    this.#watch ??= { news: new StoredNews(this.#basics, this.#deps, end.signal), end, followers: 0 };
    const watch = this.#watch;
    watch.followers++;
    onAbort(signal, () => {
      if (--watch.followers > 0) return;
      watch.end.abort();
      this.#watch = undefined;
    });
    return watch.news;
  }

  /**
   * Returns only when the store no longer has what follows. A snapshot is read in pages, so what changed
   * meanwhile completes it. That way it is exact at `synced`, and has no cursor in its middle.
   */
  async *#resume(
    { tenant, wants }: Follower,
    news: StoredNews,
    from: Place,
    completesSnapshot: boolean,
    signal: AbortSignal,
  ): AsyncGenerator<Step<Item, Change>> {
    let syncAt: Place | undefined = await patiently(() => news.look(), signal);
    for (let place: Place | undefined = from; place; ) {
      if (isSamePlace(place, syncAt)) {
        syncAt = undefined;
        yield { step: 'synced', cursor: this.#cursors.encode(place) };
      }
      if (!syncAt && isSamePlace(place, news.head)) place = (await news.wait(tenant, signal)) ?? place;
      const seen: Place = place;
      const page = await patiently(() => this.#page(seen, syncAt ?? news.head ?? seen, tenant), signal);
      for (const { item, step } of page?.events ?? [])
        if (wants(item)) yield syncAt && completesSnapshot ? { step: 'snapshot', item } : step;
      place = page?.reached;
    }
  }

  #page(from: Place, upTo: Place, tenant: string | undefined): Promise<Page<Item, Change> | undefined> {
    const key = JSON.stringify([from, upTo, tenant]);
    const page =
      this.#reading.get(key) ??
      this.#deps.history
        .readStored((sql) => this.#read(sql, from, upTo, tenant))
        .finally(() => this.#reading.delete(key));
    this.#reading.set(key, page);
    return page;
  }

  async #read(
    sql: Sql,
    from: Place,
    upTo: Place,
    tenant: string | undefined,
  ): Promise<Page<Item, Change> | undefined> {
    const page = await this.#deps.rows.after(sql, from.position, { upTo: upTo.position, tenant });
    // Asked last, so that no event of a restored store passes for the next one.
    if (!page || upTo.position < from.position || !(await this.#deps.rows.holds(sql, from))) return undefined;
    const last = page.events.at(-1);
    return {
      events: page.events.map(({ change: item, at, ...place }) => ({
        item,
        step: { step: 'change', change: this.#deps.changeOf(item, at), cursor: this.#cursors.encode(place) },
      })),
      reached: last && page.reached < upTo.position ? { position: last.position, mark: last.mark } : upTo,
    };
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
