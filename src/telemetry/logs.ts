import type { Caches } from '../cluster/caches.ts';
import type { FissionFunction } from '../cluster/fission.ts';
import type { History } from '../history/index.ts';
import { type LogFilter, type LogLine, type LogLines, matches } from '../history/ledgers/log-lines.ts';
import type { TrailOwner } from '../history/ledgers/trail.ts';
import type { Cancel, Clock } from '../lib/clock.ts';
import type { Basics } from '../lib/index.ts';
import { Refusal, refusal } from '../lib/refusal.ts';
import { onAbort } from '../lib/signals.ts';
import { TokenBucket } from '../lib/token-bucket.ts';
import { tenancyOf } from '../tenants/facts.ts';
import type { Output, Outputs } from '../workloads/index.ts';
import { LiveLog } from './live-log.ts';
import type { Retention } from './retention.ts';

export interface LogDeps {
  readonly history: History;
  readonly lines: LogLines;
  readonly caches: Pick<Caches, 'functions' | 'namespaces'>;
  readonly outputs: Outputs;
  readonly linesPerSecond: number;
  readonly retention: Retention;
}

/** The bounds of how many of a log's last lines are read at once. */
export const linesShown = { usual: 100, most: 5000 };

const burstSeconds = 5;
const dropReportMs = 1000;
const maxSearchLength = 1000;

/** What is in memory of one function's log. */
interface Writing {
  readonly owner: TrailOwner;
  readonly allowance: TokenBucket;
  /** Lines over the rate, and lines for which there was no room, that no notice has told of yet. */
  readonly dropped: { overRate: number; unstored: number };
  cancelReport: Cancel | undefined;
}

/** Every function's output. It outlasts instances and servers, and goes with the function. */
export class Logs {
  readonly #clock: Clock;
  readonly #deps: LogDeps;
  /** Both by function UID. */
  readonly #writing = new Map<string, Writing>();
  readonly #followers = new Map<string, Set<LiveLog>>();

  constructor({ clock, signal }: Basics, deps: LogDeps) {
    this.#clock = clock;
    this.#deps = deps;
    deps.outputs.onOutput((output) => this.#write(output));
    deps.caches.functions.onChange(({ object, current }) => current || this.#forget(object.metadata.uid));
    onAbort(signal, () => {
      for (const writing of this.#writing.values()) this.#reportDrops(writing);
      for (const uid of this.#writing.keys()) this.#forget(uid);
    });
  }

  /** Newest first. */
  async page(fn: FissionFunction, filter: LogFilter, limit: number): Promise<LogLine[]> {
    requireShortSearch(filter);
    await this.#requireSources(fn);
    return this.#deps.lines.page(fn.metadata.uid, this.#visible(fn, filter), limit);
  }

  count(fn: FissionFunction, filter: LogFilter): Promise<number> {
    return this.#deps.lines.count(fn.metadata.uid, this.#visible(fn, filter));
  }

  /** Oldest first. */
  async last(fn: FissionFunction, filter: LogFilter, count: number): Promise<LogLine[]> {
    return (await this.page(fn, filter, count)).reverse();
  }

  /** Resolves once it is known that the lines can be had: the last ones, then each new one, until the function is deleted. */
  async follow(
    fn: FissionFunction,
    filter: LogFilter,
    count: number,
  ): Promise<(signal: AbortSignal) => AsyncGenerator<LogLine>> {
    requireShortSearch(filter);
    await this.#requireSources(fn);
    return (signal) => this.#follow(fn, this.#visible(fn, filter), count, signal);
  }

  async *#follow(
    { metadata }: FissionFunction,
    filter: LogFilter,
    count: number,
    signal: AbortSignal,
  ): AsyncGenerator<LogLine> {
    const { uid } = metadata;
    if (this.#deps.caches.functions.get(metadata.namespace, metadata.name)?.metadata.uid !== uid) return;
    const live = new LiveLog();
    const followers = this.#followers.get(uid) ?? new Set();
    this.#followers.set(uid, followers.add(live));
    onAbort(signal, () => {
      live.close();
      if (followers.delete(live) && followers.size === 0) this.#followers.delete(uid);
    });
    const stored = await this.#deps.lines.page(uid, filter, count).catch((error: unknown) => {
      if (error instanceof Refusal) return [this.#notice(`Earlier lines cannot be read. ${error.message}`)];
      throw error;
    });
    // What was written while those were read is in both.
    const toCome = new Set(live.waiting.map(({ key }) => key));
    yield* stored.filter(({ key }) => !toCome.has(key)).reverse();
    for await (const line of live.follow((text) => this.#notice(text)))
      if (line.instance === undefined || matches(line, filter)) yield line;
  }

  #visible({ metadata }: FissionFunction, filter: LogFilter): LogFilter {
    return this.#deps.retention.visible(metadata.namespace, filter);
  }

  #write({ at, instance, lines, requestId, notice = false, bookmark, ...source }: Output): void {
    const writing = this.#writingOf(source);
    if (!writing) return;
    const { dropped, allowance } = writing;
    const allowed = notice ? lines.length : allowance.take(this.#clock.now(), lines.length);
    dropped.overRate += lines.length - allowed;
    for (const slice of lines.slice(0, allowed)) {
      // Through a buffer, since a slice of a string would keep the whole of it alive.
      const text = Buffer.from(slice).toString();
      const line = { key: this.#deps.history.keys.next(at), at, instance, requestId, notice, text };
      if (!this.#append(writing, line)) dropped.unstored++;
    }
    if (bookmark) this.#deps.lines.setBookmark(bookmark.source, bookmark.stamp, at);
    this.#reportDropsSoon(writing);
  }

  #append({ owner }: Writing, line: LogLine): boolean {
    for (const follower of this.#followers.get(owner.function_uid) ?? []) follower.add(line);
    return this.#deps.lines.add(owner, line);
  }

  #reportDropsSoon(writing: Writing): void {
    if (writing.dropped.overRate + writing.dropped.unstored === 0) return;
    writing.cancelReport ??= this.#clock.after(dropReportMs, () => {
      writing.cancelReport = undefined;
      this.#reportDrops(writing);
      this.#reportDropsSoon(writing);
    });
  }

  #reportDrops(writing: Writing): void {
    const { dropped, owner } = writing;
    const { lines, linesPerSecond, history } = this.#deps;
    if (dropped.overRate > 0) {
      const text = `${dropped.overRate} lines were dropped: the limit is ${linesPerSecond} a second.`;
      dropped.overRate = 0;
      this.#append(writing, this.#notice(text));
    }
    if (dropped.unstored === 0 || history.problem) return;
    const text = `${dropped.unstored} lines were dropped: the history store could not take them.`;
    if (lines.add(owner, this.#notice(text))) dropped.unstored = 0;
  }

  #notice(text: string): LogLine {
    const at = this.#clock.now();
    return {
      key: this.#deps.history.keys.next(at),
      at,
      instance: undefined,
      requestId: undefined,
      notice: true,
      text,
    };
  }

  #writingOf({
    namespace,
    functionName,
    functionUid,
  }: Pick<Output, 'namespace' | 'functionName' | 'functionUid'>): Writing | undefined {
    const { caches, linesPerSecond } = this.#deps;
    const home = caches.namespaces.get('', namespace);
    if (!home || caches.functions.get(namespace, functionName)?.metadata.uid !== functionUid)
      return undefined;
    const writing = this.#writing.get(functionUid) ?? {
      owner: {
        tenant: namespace,
        tenancy: tenancyOf(home),
        function_name: functionName,
        function_uid: functionUid,
      },
      allowance: new TokenBucket(linesPerSecond, linesPerSecond * burstSeconds),
      dropped: { overRate: 0, unstored: 0 },
      cancelReport: undefined,
    };
    this.#writing.set(functionUid, writing);
    return writing;
  }

  async #requireSources({ metadata }: FissionFunction): Promise<void> {
    const problem = await this.#deps.outputs.problemOf(metadata.uid);
    if (problem) throw refusal('UNAVAILABLE', problem);
  }

  #forget(uid: string): void {
    this.#writing.get(uid)?.cancelReport?.();
    this.#writing.delete(uid);
    for (const follower of this.#followers.get(uid) ?? []) follower.close();
  }
}

function requireShortSearch({ search = '' }: LogFilter): void {
  if (search.length > maxSearchLength)
    throw refusal('INVALID', `search has more than ${maxSearchLength} characters.`);
}
