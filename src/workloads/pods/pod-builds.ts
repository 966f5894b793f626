import { randomBytes } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { type Cache, keyOf } from '../../cluster/cache.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import type { Archive } from '../../cluster/fission.ts';
import { failedWith } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { Draft, Namespace, NamespaceId } from '../../cluster/objects.ts';
import { wordsOf } from '../../cluster/refusals.ts';
import type { Pod } from '../../cluster/workload-objects.ts';
import { backoffDelay } from '../../lib/backoff.ts';
import { sleep } from '../../lib/clock.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { KeyedQueue } from '../../lib/keyed-queue.ts';
import type { Build, Builds } from '../index.ts';
import { buildPod, buildPodLabels } from './build-pod-spec.ts';
import { type BuildSite, buildInPod } from './build-steps.ts';
import { awaitMemoryKill, memoryKillOf, type PodView, trimPod } from './memory-kills.ts';
import type { PodContexts } from './pod-contexts.ts';
import { isGoing, startProblem } from './pod-status.ts';
import type { PoolRoom } from './pool-room.ts';

export interface PodBuildDeps extends Pick<BuildSite, 'logs' | 'archives' | 'settings'> {
  readonly cluster: CachedCluster;
  readonly namespaces: Cache<Namespace>;
  readonly contexts: PodContexts;
  readonly room: PoolRoom;
}

/** Gives each build a pod of its own, so that none leaves anything for the next and an idle tenant has none. */
export class PodBuilds implements Builds, Module {
  readonly #basics: Basics;
  readonly #cache: Cache<Pod>;
  readonly #deps: PodBuildDeps;
  /** The names of the pods that builds of ours are using. */
  readonly #held = new Set<string>();
  #unused: KeyedQueue | undefined;

  readonly #changes = new EventEmitter().setMaxListeners(0);

  constructor(basics: Basics, deps: PodBuildDeps) {
    this.#basics = basics;
    this.#deps = deps;
    this.#cache = deps.cluster.cache(kinds.pod, {
      scope: { labels: buildPodLabels },
      trim: trimPod,
    });
    this.#cache.onChange(({ object }) => this.#changes.emit(keyOf(object.metadata)));
  }

  /** Deletes the pods that a former leader left, and those that could not be deleted when their build ended. */
  lead(term: AbortSignal): void {
    const unused = new KeyedQueue(this.#basics, {
      name: 'unused build pods',
      concurrency: 4,
      until: term,
      work: (namespace) => this.#deleteUnused(namespace, term).then(() => undefined),
    });
    this.#unused = unused;
    this.#cache.track(({ current }) => current && unused.add(current.metadata.namespace), term);
  }

  async build(build: Build, signal: AbortSignal): Promise<Archive> {
    const { cluster, logs, archives, settings, contexts } = this.#deps;
    const { namespace } = build;
    const draft = buildPod(contexts.of(namespace.name), build, randomBytes(4).toString('hex'));
    const { name } = draft.metadata;
    this.#held.add(name);
    try {
      await this.#create(draft, build, signal);
      const view: PodView = {
        current: () => this.#cache.get(namespace.name, name),
        nextChange: (until) => once(this.#changes, keyOf(draft.metadata), { signal: until }),
      };
      const podWhen: BuildSite['podWhen'] = (test) => this.#podWhen(view, test, signal);
      const [{ clock }, key] = [this.#basics, contexts.fetcherKey(namespace.uid)];
      const memoryKill = () => awaitMemoryKill(clock, view, signal);
      const site = { clock, cluster, logs, archives, settings, key, signal, podWhen, memoryKill };
      return await buildInPod(site, build);
    } finally {
      this.#held.delete(name);
      // Only its own, since by now another replica may lead, and be building.
      const pod = this.#cache.get(namespace.name, name);
      if (pod) await this.#delete(pod).catch(() => this.#unused?.add(namespace.name));
    }
  }

  async clear({ name, uid }: NamespaceId, signal: AbortSignal): Promise<void> {
    if (this.#deps.namespaces.get('', name)?.metadata.uid === uid) await this.#deleteUnused(name, signal);
  }

  async #deleteUnused(namespace: string, signal?: AbortSignal): Promise<void> {
    for (const pod of this.#cache.in(namespace))
      if (!this.#held.has(pod.metadata.name)) await this.#delete(pod, signal);
  }

  async #delete({ metadata }: Pod, signal?: AbortSignal): Promise<void> {
    if (!metadata.deletionTimestamp)
      await this.#deps.cluster.delete(kinds.pod, metadata, { graceSeconds: 0, signal });
  }

  /** A full quota often has room again soon. The build's time limit ends the wait. */
  async #create(draft: Draft<Pod>, { log }: Build, signal: AbortSignal): Promise<void> {
    let told = false;
    for (let failures = 1; ; failures++) {
      signal.throwIfAborted();
      try {
        await this.#deps.cluster.create(kinds.pod, draft);
        return;
      } catch (error) {
        if (!failedWith(error, 'QuotaExceeded', 'QuotaPending')) throw error;
        if (error.reason === 'QuotaExceeded') {
          this.#deps.room.want(draft.metadata.namespace);
          if (!told) log(`Waiting for room in the quota: ${wordsOf(error)}\n`);
          told = true;
        }
      }
      await sleep(this.#basics.clock, backoffDelay({ firstMs: 100, maxMs: 5000 }, failures), signal);
    }
  }

  async #podWhen(view: PodView, test: (pod: Pod) => boolean, signal: AbortSignal): Promise<Pod> {
    for (;;) {
      const pod = view.current();
      if (pod && test(pod)) return pod;
      if (!pod || pod.metadata.deletionTimestamp) throw new Error("The build's pod was deleted.");
      const memoryKill = memoryKillOf(pod);
      if (memoryKill) throw new Error(memoryKill);
      const problem = startProblem(undefined, [pod], this.#basics.clock.now());
      if (problem) throw problem;
      const crashed = pod.status?.containerStatuses?.find(({ state }) => state?.terminated);
      if (crashed || isGoing(pod)) {
        const { reason = pod.status?.reason, message = pod.status?.message } =
          crashed?.state?.terminated ?? {};
        throw new Error(
          `The build's pod ended early (${reason ?? pod.status?.phase}). ${message ?? ''}`.trim(),
        );
      }
      await view.nextChange(signal);
    }
  }
}
