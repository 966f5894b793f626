import { isDeepStrictEqual } from 'node:util';
import { keyOf } from '../cluster/cache.ts';
import type { Caches } from '../cluster/caches.ts';
import { byTarget } from '../cluster/references.ts';
import type { Executor } from '../executor/index.ts';
import type { Follower, Step } from '../history/events/event-log.ts';
import { EventStream, type StreamDeps } from '../history/events/event-stream.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import { onAbort } from '../lib/signals.ts';
import type { Catalog } from '../tenants/catalog.ts';
import type { NamespaceManager } from '../tenants/manager.ts';
import { fromStored, type StoredRecord, toStored } from '../tenants/stored-record.ts';
import { type Progress, progressOf } from './milestones.ts';
import type { FunctionState, FunctionView } from './views/function-view.ts';

export interface FunctionChange extends Progress {
  readonly kind:
    | 'CREATED'
    | 'UPDATED'
    | 'STATUS_CHANGED'
    | 'INSTANCES_CHANGED'
    | 'ROLLOUT_CHANGED'
    | 'DELETED';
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
  /** By namespace, then name: what the stream's changes so far add up to. */
  readonly #published = new Map<string, Map<string, FunctionView>>();
  /** For those of them that have one. */
  readonly #lastReady = new WeakMap<FunctionView, number>();
  /** The UIDs of the functions that are no news when published: those from before any history, or from before a revival. */
  readonly #presumed = new Set<string>();
  /** By namespace: the functions that may differ from that. */
  readonly #stale = new Map<string, Set<string>>();
  /** The keys of the functions that are in the middle of a change. */
  readonly #heldBack = new Set<string>();
  #queue: KeyedQueue | undefined;

  constructor(basics: Basics, deps: FeedDeps) {
    this.#basics = basics;
    this.#deps = deps;
    this.stream = new EventStream(basics, deps, {
      name: 'functions',
      about: ({ view, at }) => ({ tenant: view.tenant.name, at }),
      encode({ view: { tenant, object, state }, ...rest }) {
        return JSON.stringify({ ...rest, tenant: toStored(tenant), object, state } satisfies StoredChange);
      },
      decode(body) {
        const { tenant, object, state, ...rest } = JSON.parse(body) as StoredChange;
        return { ...rest, view: deps.functions.of(fromStored(tenant), object).freeze(state) };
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
    onAbort(term, () => {
      this.#queue = undefined;
      this.#stale.clear();
    });
    caches.functions.onChange(
      ({ object: { metadata } }) => this.#review(metadata.namespace, [metadata.name]),
      term,
    );
    caches.httpTriggers.onChange(({ object, previous }) => {
      this.#review(object.metadata.namespace, [object, previous ?? object].flatMap(byTarget));
    }, term);
    executor.onChange((namespace, names) => this.#review(namespace, names), term);
    manager.onSetUp((namespace) => this.#reviewAll(namespace), term);
    manager.records.onChange(({ kind, record, previousPhase }) => {
      if (previousPhase === 'REMOVED')
        for (const { metadata } of caches.functions.in(record.name)) this.#presumed.add(metadata.uid);
      if (kind === 'PHASE_CHANGED') this.#reviewAll(record.name);
    }, term);
    return this.stream.lead(term);
  }

  /** Runs a change of several writes, and shows subscribers only its outcome. Call it under the tenant's lock. */
  async holdingBack<T>(namespace: string, name: string, change: () => Promise<T>): Promise<T> {
    const key = keyOf({ namespace, name });
    this.#heldBack.add(key);
    try {
      return await change();
    } finally {
      this.#heldBack.delete(key);
      this.#review(namespace, [name]);
    }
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
    this.#presumed.clear();
    for (const { view, lastReady } of states) {
      if (lastReady !== undefined) this.#lastReady.set(view, lastReady);
      const views = this.#published.get(view.tenant.name) ?? new Map<string, FunctionView>();
      this.#published.set(view.tenant.name, views.set(view.name, view));
    }
    for (const [namespace, views] of this.#published) this.#review(namespace, [...views.keys()]);
    for (const { metadata } of this.#deps.caches.functions.all()) {
      if (states.length === 0 && Date.parse(metadata.creationTimestamp) < this.#deps.history.createdAt)
        this.#presumed.add(metadata.uid);
      this.#review(metadata.namespace, [metadata.name]);
    }
  }

  #review(namespace: string, names: readonly string[]): void {
    if (names.length === 0 || !this.#queue) return;
    const stale = this.#stale.get(namespace) ?? new Set<string>();
    for (const name of names) stale.add(name);
    this.#stale.set(namespace, stale);
    this.#queue.add(namespace);
  }

  #reviewAll(namespace: string): void {
    const names = this.#deps.caches.functions.in(namespace).map(({ metadata }) => metadata.name);
    this.#review(namespace, [...(this.#published.get(namespace)?.keys() ?? []), ...names]);
  }

  #publish(namespace: string): void {
    const { manager, functions } = this.#deps;
    // Until the executor has adopted its instances, a function would seem to have lost them.
    if (!this.stream.isOpen || manager.isSettingUp(namespace)) return;
    const record = manager.records.get(namespace);
    const published = this.#published.get(namespace) ?? new Map<string, FunctionView>();
    const at = this.#basics.clock.now();
    for (const name of [...(this.#stale.get(namespace) ?? [])].sort()) {
      if (this.#heldBack.has(keyOf({ namespace, name }))) continue;
      const [last, view] = [published.get(name), record && functions.get(record, name)?.freeze()];
      const before = last?.uid === view?.uid ? last : undefined;
      if (last && !before) {
        // A tenant that is retired may well keep its functions.
        const milestone = last.isServed ? 'deleted' : undefined;
        this.stream.append(last.uid, { kind: 'DELETED', view: last, at, milestone });
        this.stream.forget(last.uid);
        published.delete(name);
      }
      if (!view) continue;
      published.set(name, view);
      const progress = progressOf(before && { view: before, lastReady: this.#lastReady.get(before) }, view);
      const { lastReady } = progress;
      if (lastReady !== undefined) this.#lastReady.set(view, lastReady);
      const isNews = !this.#presumed.delete(view.uid);
      const kinds = differences(before, view);
      // A first revision that passes its check has been serving all along, so nothing else need differ.
      if (kinds.length === 0 && isNews && progress.milestone) kinds.push('ROLLOUT_CHANGED');
      for (const [index, kind] of kinds.entries()) {
        const milestone = isNews && index === 0 ? progress.milestone : undefined;
        this.stream.append(view.uid, { kind, view, at, milestone, lastReady });
      }
    }
    this.#stale.delete(namespace);
    if (published.size > 0) this.#published.set(namespace, published);
    else this.#published.delete(namespace);
  }
}

const aspects = {
  UPDATED: ({ object, expiresAt, variables, latestPackageName, route, isPublic }) => [
    object.spec,
    expiresAt,
    variables,
    latestPackageName,
    route && [route.object.spec, route.public],
    isPublic,
  ],
  STATUS_CHANGED: ({ health }) => [health.status, health.message],
  INSTANCES_CHANGED: ({ instances }) => instances.map(({ instance }) => instance.id).sort(),
  ROLLOUT_CHANGED: ({ canary, state }) => [canary?.revision, canary?.percent, state.rollout],
} satisfies Record<string, (view: FunctionView) => unknown>;

function differences(before: FunctionView | undefined, now: FunctionView): Array<FunctionChange['kind']> {
  if (!before) return ['CREATED'];
  const kinds = Object.keys(aspects) as Array<keyof typeof aspects>;
  return kinds.filter((kind) => !isDeepStrictEqual(aspects[kind](before), aspects[kind](now)));
}
