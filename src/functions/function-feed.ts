import { isDeepStrictEqual } from 'node:util';
import type { Caches } from '../cluster/caches.ts';
import type { Executor } from '../executor/index.ts';
import type { Follower, Step } from '../history/events/event-log.ts';
import { EventStream, type StreamDeps } from '../history/events/event-stream.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import type { Catalog } from '../tenants/catalog.ts';
import type { NamespaceManager } from '../tenants/manager.ts';
import { fromStored, type StoredRecord, toStored } from '../tenants/stored-record.ts';
import type { FunctionState, FunctionView } from './views/function-view.ts';

export interface FunctionChange {
  readonly kind: 'CREATED' | 'UPDATED' | 'STATUS_CHANGED' | 'INSTANCES_CHANGED' | 'DELETED';
  readonly view: FunctionView;
  readonly at: number;
}

export type FunctionStep = Step<FunctionView, FunctionChange>;

/** Stored rows outlast releases, so these fields keep their names. */
interface StoredChange extends Omit<FunctionChange, 'view'> {
  readonly tenant: StoredRecord;
  readonly object: FunctionView['object'];
  readonly state: FunctionState;
}

export interface FeedDeps extends StreamDeps {
  readonly caches: Caches;
  readonly manager: NamespaceManager;
  readonly executor: Executor;
  readonly functions: Catalog<FunctionView>;
}

/** The changes to served functions. It finds them by comparing each with how it last looked, to any leader. */
export class FunctionFeed implements Module {
  readonly stream: EventStream<FunctionChange>;
  readonly #basics: Basics;
  readonly #deps: FeedDeps;
  /** By namespace, then UID: what the stream's changes so far add up to. */
  readonly #published = new Map<string, Map<string, FunctionView>>();
  #queue: KeyedQueue | undefined;

  constructor(basics: Basics, deps: FeedDeps) {
    this.#basics = basics;
    this.#deps = deps;
    this.stream = new EventStream(basics, deps, {
      name: 'functions',
      about: ({ view, at }) => ({ tenant: view.tenant.name, at }),
      encode({ kind, at, view: { tenant, object, state } }) {
        return JSON.stringify({ kind, at, tenant: toStored(tenant), object, state } satisfies StoredChange);
      },
      decode(body) {
        const { kind, at, tenant, object, state } = JSON.parse(body) as StoredChange;
        return { kind, at, view: deps.functions.of(fromStored(tenant), object).freeze(state) };
      },
      resume: (states) => this.#resume(states),
    });
  }

  lead(term: AbortSignal): Promise<void> {
    const { caches, executor, manager } = this.#deps;
    const queue = new KeyedQueue(this.#basics, {
      name: 'function events',
      concurrency: 16,
      until: term,
      work: async (name) => void this.#publish(name),
    });
    this.#queue = queue;
    const review = (name: string): void => {
      if (this.#published.has(name) || caches.functions.countIn(name) > 0) queue.add(name);
    };
    for (const cache of [caches.functions, caches.httpTriggers])
      cache.onChange(({ object }) => review(object.metadata.namespace), term);
    executor.onChange(review, term);
    manager.onSetUp(review, term);
    manager.records.onChange(({ kind, record }) => kind === 'PHASE_CHANGED' && review(record.name), term);
    return this.stream.lead(term);
  }

  /** Resolves once what has changed in the namespace so far is in the stream. */
  async caughtUp(namespace: string): Promise<void> {
    await this.#queue?.idle(namespace);
  }

  follow(
    { after, tenant }: Pick<Follower<FunctionView, FunctionChange>, 'after' | 'tenant'>,
    wanted: (view: FunctionView) => boolean,
    signal: AbortSignal,
  ): AsyncGenerator<FunctionStep> {
    const snapshot = (): FunctionView[] =>
      [...this.#published.values()].flatMap((views) => [...views.values()].filter(wanted));
    return this.stream.follow({ after, tenant, snapshot, wants: (change) => wanted(change.view) }, signal);
  }

  #resume(states: FunctionChange[] = []): void {
    this.#published.clear();
    for (const { view } of states) {
      const views = this.#published.get(view.tenant.name) ?? new Map<string, FunctionView>();
      this.#published.set(view.tenant.name, views.set(view.uid, view));
    }
    for (const name of this.#published.keys()) this.#queue?.add(name);
    for (const { metadata } of this.#deps.caches.functions.all()) this.#queue?.add(metadata.namespace);
  }

  #publish(namespace: string): void {
    const { manager, functions } = this.#deps;
    // Until the executor has adopted its instances, a function would seem to have lost them.
    if (!this.stream.isOpen || manager.isSettingUp(namespace)) return;
    const record = manager.records.get(namespace);
    const before = this.#published.get(namespace) ?? new Map<string, FunctionView>();
    const views = record ? functions.list(record) : [];
    const now = new Map(views.map((view) => [view.uid, view.freeze()]));
    if (now.size > 0) this.#published.set(namespace, now);
    else this.#published.delete(namespace);

    const at = this.#basics.clock.now();
    for (const [uid, view] of before) {
      if (now.has(uid)) continue;
      this.stream.append(uid, { kind: 'DELETED', view, at });
      this.stream.forget(uid);
    }
    for (const [uid, view] of now)
      for (const kind of differences(before.get(uid), view)) this.stream.append(uid, { kind, view, at });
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
  INSTANCES_CHANGED: ({ instances }) => instances.map(({ instance }) => instance.id).sort(),
} satisfies Record<string, (view: FunctionView) => unknown>;

function differences(before: FunctionView | undefined, now: FunctionView): Array<FunctionChange['kind']> {
  if (!before) return ['CREATED'];
  const kinds = Object.keys(aspects) as Array<keyof typeof aspects>;
  return kinds.filter((kind) => !isDeepStrictEqual(aspects[kind](before), aspects[kind](now)));
}
