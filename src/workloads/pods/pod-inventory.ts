import { AnnotationWriter } from '../../cluster/annotation-writer.ts';
import { podMarks } from '../../cluster/annotations.ts';
import { type Cache, keyOf } from '../../cluster/cache.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import { kinds } from '../../cluster/kinds.ts';
import { madeByUs } from '../../cluster/markers.ts';
import type { Pod } from '../../cluster/workload-objects.ts';
import { runtimePort } from '../../fetcher/protocol.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { KeyedQueue, type Outcome } from '../../lib/keyed-queue.ts';
import type { Instance } from '../index.ts';
import { stopGraceSeconds } from '../stop-grace.ts';
import type { Manifest } from './manifests.ts';
import { trimPod } from './memory-kills.ts';
import { labelOf } from './pod-labels.ts';
import { PodSharing } from './pod-sharing.ts';
import { preStopSeconds } from './pod-spec.ts';
import { hasLostItsFunction, isGoing, isReady, restartsOf } from './pod-status.ts';

/** For a pod that has no calls, whose own grace period would be wasted. Only a healthy function gets to clean up. */
export const graceSecondsFor = { healthy: preStopSeconds + stopGraceSeconds, broken: preStopSeconds + 1 };

/** How long after its grace period a kubelet may take to report that a pod has ended. */
const kubeletLagMs = 3000;

type Health = keyof typeof graceSecondsFor;

/** Our function pods: the cache, and what we know of them that it does not show yet. */
export class PodInventory implements Module {
  readonly cache: Cache<Pod>;
  /** Both are set where other replicas use the same pods. */
  readonly replicaId: string | undefined;
  readonly sharing: PodSharing | undefined;
  readonly #basics: Basics;
  readonly #cluster: CachedCluster;
  /** By UID, pool pods that have their function, until their annotation says so. */
  readonly #loaded = new Set<string>();
  /** By UID, pods that we have given up: they are no instances, whatever the cache says. */
  readonly #dismissed = new Set<string>();
  readonly #retiring = new Set<string>();
  /** By UID, pods that are to be deleted, with their grace periods. */
  readonly #doomed = new Map<string, number>();
  readonly #marks: AnnotationWriter<Pod>;
  readonly #deletions: KeyedQueue;

  constructor(basics: Basics, cluster: CachedCluster, replicaId: string | undefined) {
    this.#basics = basics;
    this.#cluster = cluster;
    this.cache = cluster.cache(kinds.pod, {
      scope: { labels: { ...madeByUs, executorType: true } },
      trim: trimPod,
    });
    this.#marks = new AnnotationWriter(basics, cluster, this.cache, ({ metadata: { uid }, status }) =>
      podMarks.write({
        svcHost: this.#loaded.has(uid) ? `${status?.podIP}:${runtimePort}` : undefined,
        retiring: this.#retiring.has(uid) || undefined,
      }),
    );
    this.replicaId = replicaId;
    this.sharing = replicaId
      ? new PodSharing(basics, cluster, this.cache, (pod) => this.delete(pod, 'healthy'))
      : undefined;
    this.#deletions = new KeyedQueue(basics, {
      name: 'pod deletion',
      concurrency: 8,
      work: (key) => this.#deleteIfDoomed(key),
    });
    this.cache.onChange(({ object, current }) => {
      if (!current)
        for (const set of [this.#loaded, this.#dismissed, this.#retiring, this.#doomed])
          set.delete(object.metadata.uid);
    });
  }

  run(signal: AbortSignal): void {
    this.#marks.run(signal);
  }

  lead(term: AbortSignal): void {
    this.sharing?.lead(term);
    // The kubelet finishes starting a pod that its Deployment has deleted, and a process that has only just begun
    // misses SIGTERM. It would then hold its share of the quota for a grace period of minutes.
    const neverReady = new Set<string>();
    this.cache.track(({ object: { metadata, status }, current }) => {
      if (status?.phase === 'Pending') neverReady.add(metadata.uid);
      if (!current || isReady(current)) neverReady.delete(metadata.uid);
      else if (metadata.deletionTimestamp && neverReady.has(metadata.uid)) this.delete(current);
    }, term);
  }

  in(namespace: string): Pod[] {
    return this.cache.in(namespace).filter((pod) => this.isOpen(pod));
  }

  /** Makes the cache current for the namespace, without relying on its watch. */
  reload(namespace: string, signal: AbortSignal): Promise<void> {
    const scope = { ...this.cache.scope, namespace };
    return this.cache.reloadNamespace(namespace, () => this.#cluster.list(kinds.pod, scope, { signal }));
  }

  /** Whether it is neither going, nor given up, nor another replica's alone. */
  isOpen(pod: Pod): boolean {
    const ours = this.replicaId;
    const isGivenUp = this.#dismissed.has(pod.metadata.uid) || podMarks.read(pod, 'retiring');
    return !isGoing(pod) && !isGivenUp && (podMarks.read(pod, 'reservedFor') ?? ours) === ours;
  }

  /** The pods that a Deployment holds and that are of its current template, ready or not. */
  attachedTo({ deployment, template }: Manifest): Pod[] {
    return this.in(deployment.metadata.namespace).filter(
      (pod) => labelOf(pod, 'managed') === 'true' && podMarks.read(pod, 'template') === template,
    );
  }

  podOf({ namespace, name, id }: Instance): Pod | undefined {
    const pod = this.cache.get(namespace, name);
    return pod && id.startsWith(pod.metadata.uid) ? pod : undefined;
  }

  /** Whether it was given a function, be it by a claim or by its own spec. */
  hasFunction(pod: Pod): boolean {
    const pooled = labelOf(pod, 'executorType') === 'poolmgr';
    return !pooled || this.#loaded.has(pod.metadata.uid) || podMarks.has(pod, 'svcHost');
  }

  isEmptied(pod: Pod): boolean {
    return this.hasFunction(pod) && hasLostItsFunction(pod, podMarks.read(pod, 'restarts') ?? 0);
  }

  instanceOf(pod: Pod): Instance | undefined {
    if (!isReady(pod) || !this.hasFunction(pod) || this.isEmptied(pod)) return undefined;
    const { namespace, name, uid, creationTimestamp } = pod.metadata;
    return {
      id: `${uid}/${restartsOf(pod)}`,
      name,
      namespace,
      functionName: podMarks.read(pod, 'functionName') ?? '',
      specHash: podMarks.read(pod, 'specHash') ?? '',
      address: { host: pod.status?.podIP ?? '', port: podMarks.read(pod, 'port') ?? runtimePort },
      startedAt: podMarks.read(pod, 'claimedAt') ?? Date.parse(creationTimestamp),
      isStandIn: labelOf(pod, 'executorType') !== 'poolmgr' && labelOf(pod, 'managed') !== 'true',
    };
  }

  /** The call that is waiting need not wait for the annotation, which only a restarted gateway needs. */
  markLoaded(pod: Pod): void {
    this.#loaded.add(pod.metadata.uid);
    this.#marks.refresh(pod.metadata);
  }

  /** Forgets a pod that its Deployment is about to remove. */
  dismiss({ metadata }: Pod): void {
    if (this.cache.get(metadata.namespace, metadata.name)) this.#dismissed.add(metadata.uid);
  }

  /** Forgets a pod on which we have no calls, and deletes it once no other replica has any either. */
  retire(pod: Pod, health: Health = 'healthy'): void {
    if (!this.sharing || podMarks.read(pod, 'reservedFor')) {
      this.delete(pod, health);
      return;
    }
    this.dismiss(pod);
    if (this.#dismissed.has(pod.metadata.uid)) this.#retiring.add(pod.metadata.uid);
    this.#marks.refresh(pod.metadata);
  }

  /** Forgets the pod now, and deletes it as soon as the API server allows. */
  delete(pod: Pod, health: Health = 'broken'): void {
    const { namespace, name, uid } = pod.metadata;
    if (this.#doomed.has(uid) || !this.cache.get(namespace, name)) return;
    this.dismiss(pod);
    this.#doomed.set(uid, graceSecondsFor[this.hasFunction(pod) ? health : 'broken']);
    this.#deletions.add(keyOf(pod.metadata));
  }

  async #deleteIfDoomed(key: string): Promise<Outcome> {
    const metadata = this.cache.at(key)?.metadata;
    if (!metadata || !this.#doomed.has(metadata.uid)) return undefined;
    const mayHaveCalls =
      this.replicaId && metadata.labels?.managed === 'true' && podMarks.has({ metadata }, 'usedAt');
    const graceSeconds = mayHaveCalls ? undefined : this.#doomed.get(metadata.uid);
    await this.#cluster.delete(kinds.pod, metadata, { graceSeconds, signal: this.#basics.signal });
    if (!graceSeconds || !metadata.deletionTimestamp || !this.#doomed.has(metadata.uid)) return undefined;
    // Another had deleted it first. A kubelet that has begun to stop a pod ignores a shorter grace period, and the
    // quota counts the pod meanwhile, so it is deleted outright if it overstays ours.
    this.#doomed.set(metadata.uid, 0);
    return { recheckAfterMs: graceSeconds * 1000 + kubeletLagMs };
  }
}
