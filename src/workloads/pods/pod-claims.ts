import { randomBytes } from 'node:crypto';
import { podMarks } from '../../cluster/annotations.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import type { Archive, Environment } from '../../cluster/fission.ts';
import { failedWith, ignoring } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import { deriveName } from '../../cluster/names.ts';
import type { Draft } from '../../cluster/objects.ts';
import type { Pod } from '../../cluster/workload-objects.ts';
import type { Clock } from '../../lib/clock.ts';
import { messageOf } from '../../lib/errors.ts';
import { poolSizeOf, settingsOf } from '../function-settings.ts';
import { type Deployable, type Instance, WorkloadError } from '../index.ts';
import { askFetcher } from './fetcher-client.ts';
import type { Manifests } from './manifests.ts';
import type { PodInventory } from './pod-inventory.ts';
import { functionLabels, labelOf, ownedBy } from './pod-labels.ts';
import { creationProblem, isGoing, isReady, loadFailureOf, restartsOf, startProblem } from './pod-status.ts';

export interface ClaimDeps {
  readonly clock: Clock;
  readonly cluster: CachedCluster;
  readonly pods: PodInventory;
  readonly manifests: Manifests;
  poolProblem(environment: Environment): WorkloadError | undefined;
  /** Resolves at the next change in the namespace, or rejects when the signal aborts. */
  nextChange(namespace: string, signal: AbortSignal): Promise<void>;
}

/** A claimed pod that has no function after this long was abandoned by a gateway that died. */
const abandonedAfterMs = 150_000;
const maxDeadPods = 3;
/** Half of what a fetcher takes in one request. */
const maxSentLiteral = 2 ** 19;

/** Gets single pods for functions: from their pools, or started beside their services. */
export class PodClaims {
  readonly #deps: ClaimDeps;
  /** By UID, the pods that a claim of ours is working on. */
  readonly #held = new Set<string>();
  /** Versions of pods that we tried for and lost. The cache will soon show what became of them. */
  readonly #lost = new WeakSet<Pod>();

  constructor(deps: ClaimDeps) {
    this.#deps = deps;
  }

  isAbandoned(pod: Pod): boolean {
    const age = this.#deps.clock.now() - (podMarks.read(pod, 'claimedAt') ?? Infinity);
    const hasLoaded =
      labelOf(pod, 'executorType') === 'poolmgr' ? this.#deps.pods.hasFunction(pod) : isReady(pod);
    return age > abandonedAfterMs && !hasLoaded && !this.holds(pod);
  }

  /** Whether a claim of ours is working on it, and will delete it if that fails. */
  holds({ metadata }: Pod): boolean {
    return this.#held.has(metadata.uid);
  }

  async claim(deployable: Deployable, signal: AbortSignal): Promise<Instance> {
    const { environment, namespace } = deployable;
    if (!environment || settingsOf(deployable.fn).executor !== 'poolmgr')
      return this.#startStandIn(deployable, signal);
    for (let deadPods = 0; ; ) {
      signal.throwIfAborted();
      const free = (pod: Pod): boolean => isReady(pod) && !this.holds(pod) && !this.#lost.has(pod);
      const manifest = this.#deps.manifests.pool(environment);
      if (manifest instanceof WorkloadError) throw manifest;
      const pod = this.#deps.pods.attachedTo(manifest).find(free);
      if (!pod) {
        this.#requireHope(environment);
        await this.#deps.nextChange(namespace.name, signal);
        continue;
      }
      this.#held.add(pod.metadata.uid);
      try {
        const instance = await this.#tryPod(pod, deployable, signal);
        if (instance) return instance;
      } catch (error) {
        if (!(error instanceof UnreachablePod) || ++deadPods === maxDeadPods) throw error;
      } finally {
        this.#held.delete(pod.metadata.uid);
      }
    }
  }

  /** A pod as its service would start it, but outside the Deployment, which goes on with the spec that serves. */
  async #startStandIn(deployable: Deployable, signal: AbortSignal): Promise<Instance> {
    const { cluster, clock, pods, nextChange } = this.#deps;
    const created = await cluster.create(kinds.pod, this.#standInFor(deployable)).catch((error: unknown) => {
      const refused = failedWith(error, 'QuotaExceeded', 'QuotaPending', 'Forbidden', 'Invalid');
      throw refused ? creationProblem(error.message) : error;
    });
    const { namespace, name, uid } = created.metadata;
    this.#held.add(uid);
    try {
      for (;;) {
        signal.throwIfAborted();
        const pod = pods.cache.get(namespace, name);
        if (!pod || isGoing(pod))
          throw new WorkloadError('start', `The pod ${name} was ended before it was ready.`, 'outage');
        const instance = pods.instanceOf(pod);
        if (instance) return instance;
        const loadFailure = loadFailureOf(pod);
        if (loadFailure) throw new WorkloadError('load', loadFailure);
        const problem = startProblem(undefined, [pod], clock.now());
        if (problem) throw problem;
        await nextChange(namespace, signal);
      }
    } catch (error) {
      pods.delete(created);
      throw error;
    } finally {
      this.#held.delete(uid);
    }
  }

  #standInFor(deployable: Deployable): Draft<Pod> {
    const manifest = this.#deps.manifests.service(deployable);
    if (manifest instanceof WorkloadError) throw manifest;
    const { name, namespace, ownerReferences } = manifest.deployment.metadata;
    const { metadata, spec } = manifest.pod;
    return {
      metadata: {
        namespace,
        name: deriveName(name, randomBytes(4).toString('hex')),
        labels: { ...metadata.labels, managed: 'false' },
        annotations: { ...metadata.annotations, ...podMarks.write({ claimedAt: this.#deps.clock.now() }) },
        ownerReferences,
      },
      spec,
    };
  }

  #requireHope(environment: Environment): void {
    const problem = this.#deps.poolProblem(environment);
    if (problem) throw problem;
    if (poolSizeOf(environment) > 0) return;
    throw new WorkloadError(
      'start',
      `The environment ${environment.metadata.name} has a poolsize of 0, so it has no warm pods.`,
    );
  }

  /** Resolves to nothing if somebody else changed the pod first. */
  async #tryPod(warm: Pod, deployable: Deployable, signal: AbortSignal): Promise<Instance | undefined> {
    const { cluster, clock, pods } = this.#deps;
    const { fn, specHash } = deployable;
    // Conditional on the version, so that of two gateways exactly one gets the pod.
    const metadata = {
      resourceVersion: warm.metadata.resourceVersion,
      labels: { managed: 'false', ...functionLabels(fn) },
      annotations: podMarks.write({
        functionName: fn.metadata.name,
        specHash,
        claimedAt: clock.now(),
        restarts: restartsOf(warm),
        reservedFor: settingsOf(fn).onceOnly ? pods.replicaId : undefined,
        functionVersion: fn.metadata.resourceVersion,
      }),
      ownerReferences: ownedBy('Function', fn),
    };
    const literal = this.#literalOf(deployable, signal);
    const pod = await cluster
      .patch(kinds.pod, warm.metadata, { metadata })
      .catch(ignoring('Conflict', 'NotFound'));
    if (!pod) return void this.#lost.add(warm);
    try {
      await this.#specialize(pod, deployable, await literal, signal);
      signal.throwIfAborted();
      // Loading takes time, in which the pod may have been deleted or restarted.
      const latest = pods
        .in(deployable.namespace.name)
        .find((each) => each.metadata.uid === pod.metadata.uid);
      if (latest) pods.markLoaded(latest);
      const instance = latest && pods.instanceOf(latest);
      if (!instance) throw new UnreachablePod(pod, 'it is not ready');
      return instance;
    } catch (error) {
      pods.delete(pod);
      throw error;
    }
  }

  /** Small code, read while the pod is claimed, which spares its fetcher a request. Without it, that reads for itself. */
  async #literalOf({ pkg }: Deployable, signal: AbortSignal): Promise<Archive | undefined> {
    if (pkg?.spec.deployment?.type !== 'literal') return undefined;
    const whole = await this.#deps.cluster
      .get(kinds.package, pkg.metadata, { signal })
      .catch(() => undefined);
    const literal = whole?.spec.deployment?.literal;
    return literal && literal.length <= maxSentLiteral ? { literal } : undefined;
  }

  async #specialize(
    pod: Pod,
    deployable: Deployable,
    archive: Archive | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const { manifests } = this.#deps;
    const key = manifests.fetcherKey(deployable.namespace.uid);
    const { FetchReq, LoadReq } = manifests.specializeRequest(deployable);
    const request = { FetchReq: { ...FetchReq, archive }, LoadReq };
    const answer = await askFetcher(pod, key, '/specialize', request, signal).catch((error: unknown) => {
      throw new UnreachablePod(pod, messageOf(error));
    });
    if (answer.status >= 300) throw new WorkloadError('load', answer.body);
  }
}

/** No fault of the function's, so another pod is worth a try. */
class UnreachablePod extends Error {
  constructor(pod: Pod, reason: string) {
    super(`The warm pod ${pod.metadata.name} cannot be reached: ${reason}`);
  }
}
