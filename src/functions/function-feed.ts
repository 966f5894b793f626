import { isDeepStrictEqual } from 'node:util';
import type { Caches } from '../cluster/caches.ts';
import type { Executor } from '../executor/index.ts';
import { EventLog, type Step } from '../lib/event-log.ts';
import type { Basics } from '../lib/index.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import type { Catalog } from '../tenants/catalog.ts';
import type { RecordStore } from '../tenants/record-store.ts';
import type { FunctionView } from './views/function-view.ts';

export interface FunctionChange {
  readonly kind: 'CREATED' | 'UPDATED' | 'STATUS_CHANGED' | 'INSTANCES_CHANGED' | 'DELETED';
  readonly view: FunctionView;
  readonly at: number;
}

export type FunctionStep = Step<FunctionView, FunctionChange>;

export interface FeedDeps {
  readonly caches: Caches;
  readonly records: RecordStore;
  readonly executor: Executor;
  readonly functions: Catalog<FunctionView>;
}

const eventsKept = 20_000;

/** The log of changes to served functions. It finds them by comparing each with how it last looked. */
export class FunctionFeed {
  readonly #basics: Basics;
  readonly #deps: FeedDeps;
  readonly #log = new EventLog<FunctionChange>(eventsKept);
  /** By namespace, then UID: what the log's changes so far add up to. */
  readonly #published = new Map<string, Map<string, FunctionView>>();

  constructor(basics: Basics, deps: FeedDeps) {
    this.#basics = basics;
    this.#deps = deps;
    const queue = new KeyedQueue(basics, {
      name: 'function events',
      concurrency: 16,
      work: async (name) => void this.#publish(name),
    });
    for (const cache of [deps.caches.functions, deps.caches.httpTriggers]) {
      cache.onChange(({ object }) => queue.add(object.metadata.namespace));
    }
    deps.executor.onChange((namespace) => queue.add(namespace));
    deps.records.onChange(({ kind, record }) => kind === 'PHASE_CHANGED' && queue.add(record.name));
  }

  get resets(): number {
    return this.#log.resets;
  }

  follow(
    after: string | undefined,
    wanted: (view: FunctionView) => boolean,
    signal: AbortSignal,
  ): AsyncGenerator<FunctionStep> {
    const snapshot = (): FunctionView[] =>
      [...this.#published.values()].flatMap((views) => [...views.values()].filter(wanted));
    return this.#log.follow({ after, snapshot, wants: (change) => wanted(change.view) }, signal);
  }

  #publish(namespace: string): void {
    const { records, functions } = this.#deps;
    const record = records.get(namespace);
    const before = this.#published.get(namespace) ?? new Map<string, FunctionView>();
    const views = record ? functions.list(record) : [];
    const now = new Map(views.map((view) => [view.uid, view.freeze()]));
    if (now.size > 0) this.#published.set(namespace, now);
    else this.#published.delete(namespace);

    const at = this.#basics.clock.now();
    for (const [uid, view] of before) if (!now.has(uid)) this.#log.append({ kind: 'DELETED', view, at });
    for (const [uid, view] of now)
      for (const kind of differences(before.get(uid), view)) this.#log.append({ kind, view, at });
  }
}

const aspects = {
  UPDATED: ({ object, expiresAt, variables, latestPackageName, route }) => [
    object.spec,
    expiresAt,
    variables,
    latestPackageName,
    route && [route.object.spec, route.public],
  ],
  STATUS_CHANGED: ({ health }) => [health.status, health.message],
  INSTANCES_CHANGED: ({ instances }) => instances.map(({ instance }) => instance.id),
} satisfies Record<string, (view: FunctionView) => unknown>;

function differences(before: FunctionView | undefined, now: FunctionView): Array<FunctionChange['kind']> {
  if (!before) return ['CREATED'];
  const kinds = Object.keys(aspects) as Array<keyof typeof aspects>;
  return kinds.filter((kind) => !isDeepStrictEqual(aspects[kind](before), aspects[kind](now)));
}
