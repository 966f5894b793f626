import { randomBytes } from 'node:crypto';
import { podMarks } from '../../cluster/annotations.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import type { Archive, Environment, FissionFunction } from '../../cluster/fission.ts';
import { failedWith, ignoring } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import { deriveName } from '../../cluster/names.ts';
import type { Draft, StringMap } from '../../cluster/objects.ts';
import type { Pod } from '../../cluster/workload-objects.ts';
import { type Clock, sleep } from '../../lib/clock.ts';
import { codeOf, messageOf } from '../../lib/errors.ts';
import { poolSizeOf, settingsOf } from '../function-settings.ts';
import { type Deployable, type Instance, WorkloadError } from '../index.ts';
import type { AccessSecrets } from './access-secrets.ts';
import { askFetcher, blamesPod, saysRuntimeEnded } from './fetcher-client.ts';
import type { Manifest, Manifests } from './manifests.ts';
import { awaitMemoryKill, memoryKillOf } from './memory-kills.ts';
import type { PodContexts } from './pod-contexts.ts';
import type { PodInventory } from './pod-inventory.ts';
import { functionLabels, labelOf, ownedBy } from './pod-labels.ts';
import { creationProblem, isGoing, isReady, loadFailureOf, restartsOf, startProblem } from './pod-status.ts';
import type { PoolRoom } from './pool-room.ts';

export interface ClaimDeps {
  readonly clock: Clock;
  readonly cluster: CachedCluster;
  readonly pods: PodInventory;
  readonly manifests: Manifests;
  readonly contexts: PodContexts;
  readonly room: PoolRoom;
  readonly secrets: AccessSecrets;
  leads(): boolean;
  poolProblem(environment: Environment): WorkloadError | undefined;
  isEmptyPool(manifest: Manifest): boolean;
  /** Resolves at the next change in the namespace, or rejects when the signal aborts. */
  nextChange(namespace: string, signal: AbortSignal): Promise<void>;
}

/** A claimed pod that has no function after this long was abandoned by a gateway that died. */
const abandonedAfterMs = 150_000;
const maxFaultyPods = 3;
const roomRetryMs = 250;
/** Half of what a fetcher takes in one request. */
const maxSentLiteral = 2 ** 19;

/** Gets single pods for functions: from their pools, or started for them alone. */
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
    const { environment, fn } = deployable;
    const { manifests, pods } = this.#deps;
    if (!environment || settingsOf(fn).executor !== 'poolmgr') {
      await this.#deps.secrets.provide(deployable, signal);
      // A pod as its service would start it, but outside the Deployment, which goes on with the spec that serves.
      const draft = this.#singlePod(manifests.service(deployable), fn, {});
      return this.#start(draft, signal, (pod) => pods.instanceOf(pod));
    }
    for (let faults = 1; ; faults++) {
      try {
        // The resources of a pod that runs cannot be changed on every cluster.
        const resized = manifests.resizedPool(deployable);
        const warm = resized ? undefined : await this.#claimWarm(deployable, environment, signal);
        if (warm) return warm;
        const draft = this.#singlePod(
          resized ?? manifests.pool(environment),
          fn,
          this.#claimMarks(deployable),
        );
        return await this.#start(draft, signal, (pod) =>
          isReady(pod) ? this.#load(pod, deployable, this.#literalOf(deployable, signal), signal) : undefined,
        );
      } catch (error) {
        if (!(error instanceof FaultyPod)) throw error;
        if (faults === maxFaultyPods) throw error.verdict;
      }
    }
  }

  /** Resolves to nothing while the pool has given its room away. */
  async #claimWarm(
    deployable: Deployable,
    environment: Environment,
    signal: AbortSignal,
  ): Promise<Instance | undefined> {
    for (;;) {
      signal.throwIfAborted();
      const free = (pod: Pod): boolean => isReady(pod) && !this.holds(pod) && !this.#lost.has(pod);
      const manifest = this.#deps.manifests.pool(environment);
      if (manifest instanceof WorkloadError) throw manifest;
      const pod = this.#deps.pods.attachedTo(manifest).find(free);
      if (!pod) {
        if (poolSizeOf(environment) > 0 && this.#deps.isEmptyPool(manifest)) return undefined;
        this.#requireHope(environment);
        await this.#deps.nextChange(deployable.namespace.name, signal);
        continue;
      }
      this.#held.add(pod.metadata.uid);
      try {
        const instance = await this.#tryPod(pod, deployable, signal);
        if (instance) return instance;
      } finally {
        this.#held.delete(pod.metadata.uid);
      }
    }
  }

  /** Creates a pod, and shows it to `finish` at each change until that makes an instance of it. */
  async #start(
    draft: Draft<Pod>,
    signal: AbortSignal,
    finish: (pod: Pod) => Instance | Promise<Instance> | undefined,
  ): Promise<Instance> {
    const { clock, pods, nextChange } = this.#deps;
    const created = await this.#create(draft, signal);
    const { namespace, name, uid } = created.metadata;
    this.#held.add(uid);
    try {
      for (;;) {
        signal.throwIfAborted();
        const pod = pods.cache.get(namespace, name);
        if (!pod || isGoing(pod))
          throw new WorkloadError('start', `The pod ${name} was ended before it was ready.`, 'outage');
        const instance = finish(pod);
        if (instance) return await instance;
        const loadFailure = memoryKillOf(pod) ?? loadFailureOf(pod);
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

  /** At a full quota it waits for warm pods to go. Only the leader has them do so. */
  async #create(draft: Draft<Pod>, signal: AbortSignal): Promise<Pod> {
    const { cluster, clock, pods, room, leads } = this.#deps;
    const { namespace } = draft.metadata;
    for (; ; await sleep(clock, roomRetryMs, signal)) {
      signal.throwIfAborted();
      try {
        return await cluster.create(kinds.pod, draft);
      } catch (error) {
        if (!failedWith(error, 'QuotaExceeded', 'QuotaPending', 'Forbidden', 'Invalid')) throw error;
        if (error.reason !== 'QuotaExceeded' || !leads()) throw creationProblem(error.message);
        // The quota may be counting a warm pod that the watch has yet to tell of.
        if (!room.isToCome(namespace)) await pods.reload(namespace, signal);
        room.want(namespace);
        if (!room.isToCome(namespace)) throw creationProblem(error.message);
      }
    }
  }

  /** A pod like those of the manifest's Deployment, but the function's own. */
  #singlePod(manifest: Manifest | WorkloadError, fn: FissionFunction, marks: StringMap): Draft<Pod> {
    if (manifest instanceof WorkloadError) throw manifest;
    const { name, namespace } = manifest.deployment.metadata;
    const { metadata, spec } = manifest.pod;
    const claimedAt = this.#deps.clock.now();
    return {
      metadata: {
        namespace,
        name: deriveName(name, randomBytes(4).toString('hex')),
        labels: { ...metadata.labels, managed: 'false', ...functionLabels(fn) },
        annotations: { ...metadata.annotations, ...marks, ...podMarks.write({ claimedAt }) },
        ownerReferences: ownedBy('Function', fn),
      },
      spec,
    };
  }

  #claimMarks({ fn, specHash }: Deployable): StringMap {
    return podMarks.write({
      functionName: fn.metadata.name,
      specHash,
      reservedFor: settingsOf(fn).onceOnly ? this.#deps.pods.replicaId : undefined,
      functionVersion: fn.metadata.resourceVersion,
    });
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
    const { fn } = deployable;
    // Conditional on the version, so that of two gateways exactly one gets the pod.
    const metadata = {
      resourceVersion: warm.metadata.resourceVersion,
      labels: { managed: 'false', ...functionLabels(fn) },
      annotations: {
        ...this.#claimMarks(deployable),
        ...podMarks.write({ claimedAt: clock.now(), restarts: restartsOf(warm) }),
      },
      ownerReferences: ownedBy('Function', fn),
    };
    const literal = this.#literalOf(deployable, signal);
    const pod = await cluster
      .patch(kinds.pod, warm.metadata, { metadata })
      .catch(ignoring('Conflict', 'NotFound'));
    if (!pod) return void this.#lost.add(warm);
    try {
      return await this.#load(pod, deployable, literal, signal);
    } catch (error) {
      pods.delete(pod);
      throw error;
    }
  }

  async #load(
    pod: Pod,
    deployable: Deployable,
    literal: Promise<Archive | undefined>,
    signal: AbortSignal,
  ): Promise<Instance> {
    const { pods } = this.#deps;
    await this.#specialize(pod, deployable, await literal, signal);
    signal.throwIfAborted();
    // Loading takes time, in which the pod may have been deleted or restarted.
    const latest = pods.in(pod.metadata.namespace).find((each) => each.metadata.uid === pod.metadata.uid);
    if (latest) pods.markLoaded(latest);
    const instance = latest && pods.instanceOf(latest);
    if (!instance) throw unreachable(pod, 'it is not ready');
    return instance;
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
    const { manifests, contexts } = this.#deps;
    const key = contexts.fetcherKey(deployable.namespace.uid);
    const { FetchReq, LoadReq } = manifests.specializeRequest(deployable);
    const request = { FetchReq: { ...FetchReq, archive }, LoadReq };
    const answer = await askFetcher(pod, key, '/specialize', request, signal).catch(
      async (error: unknown) => {
        if (codeOf(error) === 'ECONNRESET') await this.#requireNoMemoryKill(pod, signal);
        throw unreachable(pod, messageOf(error));
      },
    );
    if (answer.status < 300) return;
    if (saysRuntimeEnded(answer)) await this.#requireNoMemoryKill(pod, signal);
    const failure = new WorkloadError('load', answer.body);
    throw blamesPod(answer) ? new FaultyPod(failure) : failure;
  }

  /** What fills one pod's memory as it loads would fill that of the next. */
  async #requireNoMemoryKill({ metadata: { namespace, name } }: Pod, signal: AbortSignal): Promise<void> {
    const { clock, pods, nextChange } = this.#deps;
    const view = {
      current: () => pods.cache.get(namespace, name),
      nextChange: (until: AbortSignal) => nextChange(namespace, until),
    };
    const memoryKill = await awaitMemoryKill(clock, view, signal);
    if (memoryKill) throw new WorkloadError('load', memoryKill);
  }
}

/** No fault of the function's, so another pod is worth a try. */
class FaultyPod extends Error {
  /** What to report if the others do no better. */
  readonly verdict: Error;

  constructor(verdict: Error) {
    super(verdict.message);
    this.verdict = verdict;
  }
}

function unreachable({ metadata }: Pod, reason: string): FaultyPod {
  return new FaultyPod(new Error(`The warm pod ${metadata.name} cannot be reached: ${reason}`));
}
