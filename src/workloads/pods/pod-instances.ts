import { EventEmitter, once } from 'node:events';
import { podMarks } from '../../cluster/annotations.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import type { Caches } from '../../cluster/caches.ts';
import type { Environment } from '../../cluster/fission.ts';
import { ignoring } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { NamespaceId } from '../../cluster/objects.ts';
import type { Pod } from '../../cluster/workload-objects.ts';
import { allEnded } from '../../lib/all-ended.ts';
import { type Cancel, finishesWithin } from '../../lib/clock.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { Listeners } from '../../lib/listeners.ts';
import { onAbort } from '../../lib/signals.ts';
import type { FunctionAccess } from '../function-access.ts';
import { poolSizeOf, settingsOf } from '../function-settings.ts';
import {
  type Deployable,
  type Instance,
  type Instances,
  type InstancesListener,
  type Plan,
  type Service,
  WorkloadError,
} from '../index.ts';
import { AccessSecrets } from './access-secrets.ts';
import { LoadFailures } from './load-failures.ts';
import type { Manifest, Manifests } from './manifests.ts';
import { memoryKillOf } from './memory-kills.ts';
import { PodClaims } from './pod-claims.ts';
import type { PodContexts } from './pod-contexts.ts';
import { PodControllers } from './pod-controllers.ts';
import { graceSecondsFor, type PodInventory } from './pod-inventory.ts';
import { labelOf, ownedBy } from './pod-labels.ts';
import { hasStarted, isGoing, isReady, lacksQuota, loadFailureOf, startProblem } from './pod-status.ts';
import { isWarm, type PoolRoom } from './pool-room.ts';

export interface PodInstanceDeps {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly pods: PodInventory;
  readonly manifests: Manifests;
  readonly contexts: PodContexts;
  readonly room: PoolRoom;
  readonly access: FunctionAccess;
}

/** How long a tenant's removal waits for a pod to end by itself before it is deleted outright. */
const clearPatienceMs = (graceSecondsFor.healthy + 4) * 1000;

/** Runs functions in pods. Pods outlive the server, and the next one finds them again by their marks. */
export class PodInstances implements Instances, Module {
  readonly #basics: Basics;
  readonly #deps: PodInstanceDeps;
  readonly #pods: PodInventory;
  readonly #controllers: PodControllers;
  readonly #manifests: Manifests;
  readonly #claims: PodClaims;
  readonly #secrets: AccessSecrets;

  readonly #loadFailures: LoadFailures;
  /** By function UID, the last time that one of its pods ran out of memory. The pod itself is soon gone. */
  readonly #memoryKills = new Map<string, { specHash: string | undefined; message: string }>();

  readonly #listeners: Listeners<Parameters<InstancesListener>>;
  readonly #waiters = new EventEmitter().setMaxListeners(0);
  #term: AbortSignal | undefined;

  constructor(basics: Basics, deps: PodInstanceDeps) {
    const { cluster, caches, contexts, room } = deps;
    this.#basics = basics;
    this.#deps = deps;
    this.#listeners = new Listeners((err) => basics.log.error({ err }, 'a workloads listener failed'));
    this.#pods = deps.pods;
    this.#controllers = new PodControllers(cluster, caches.quotas, (namespace) => this.#changed(namespace));
    this.#manifests = deps.manifests;
    this.#loadFailures = new LoadFailures(basics.clock, (pod) => this.#pods.delete(pod));
    this.#secrets = new AccessSecrets({
      clock: basics.clock,
      cluster,
      functions: caches.functions,
      quotas: caches.quotas,
      access: deps.access,
      changed: (namespace, functionName) => this.#listeners.emit(namespace, functionName),
    });
    this.#claims = new PodClaims({
      secrets: this.#secrets,
      clock: basics.clock,
      cluster,
      pods: this.#pods,
      manifests: this.#manifests,
      contexts,
      room,
      leads: () => this.#leads,
      poolProblem: (environment) => this.poolProblem(environment),
      isEmptyPool: (manifest) => this.#controllers.deploymentOf(manifest)?.spec.replicas === 0,
      nextChange: (namespace, signal) => this.#nextChange(namespace, signal),
    });
    room.onChange((namespace) => this.#changed(namespace));
    const { deployments, services, autoscalers } = this.#controllers;
    this.#pods.cache.onChange(({ object }) => this.#noteMemoryKill(object));
    caches.functions.onChange(({ object, current }) => {
      if (!current) this.#memoryKills.delete(object.metadata.uid);
    });
    caches.environments.onChange(({ previous, current }) => {
      if (previous && current) this.#manifests.environmentChanged(previous, current);
    });
    const { accounts, limitRanges } = contexts;
    for (const cache of [
      this.#pods.cache,
      deployments,
      services,
      autoscalers,
      caches.quotas,
      accounts,
      limitRanges,
    ]) {
      cache.onChange(({ object }) => this.#changed(object.metadata.namespace));
    }
  }

  run(signal: AbortSignal): void {
    onAbort(signal, () => this.#loadFailures.close());
  }

  lead(term: AbortSignal): void {
    this.#term = term;
  }

  async apply(namespace: NamespaceId, plan: Plan, signal: AbortSignal): Promise<void> {
    if (!this.#isCurrent(namespace) || this.#isTerminating(namespace)) return;
    const wanted = new Set<string>();
    const writes: Array<Promise<void>> = [];
    const write = <M extends Manifest>(
      manifest: M | WorkloadError,
      send: (manifest: M) => Promise<void>,
    ): void => {
      if (manifest instanceof WorkloadError || this.#controllers.rejectionOf(manifest)) return;
      wanted.add(manifest.deployment.metadata.name);
      writes.push(send(manifest));
    };
    const poolsGiveWay =
      this.#deps.room.isWanted(namespace.name) ||
      plan.services.some(({ replicas, deployable }) => replicas > 0 && this.#lacksQuota(deployable));
    for (const environment of plan.pools.filter((each) => poolSizeOf(each) > 0)) {
      write(this.#manifests.pool(environment), (manifest) =>
        this.#controllers.applyPool(manifest, poolsGiveWay, signal),
      );
    }
    // Their Deployment may give them minutes to end.
    for (const pod of poolsGiveWay ? this.#pods.cache.in(namespace.name) : [])
      if (isWarm(pod) && isGoing(pod)) this.#pods.delete(pod);
    for (const service of plan.services) {
      write(this.#manifests.service(service.deployable), async (manifest) => {
        const { deployable, draining } = service;
        if (service.replicas > 0) await this.#secrets.provide(deployable, signal);
        const isCurrent = (pod: Pod): boolean => podMarks.read(pod, 'specHash') === deployable.specHash;
        const isLeaving = (pod: Pod): boolean =>
          !this.#pods.isOpen(pod) || draining.includes(this.#pods.instanceOf(pod)?.id ?? '');
        const attached = this.#attachedPodsOf(deployable);
        // These go first, or their Deployment would end them in mid-call, or choose others to end.
        const serving = attached.filter((pod) => (isCurrent(pod) ? isLeaving(pod) : isReady(pod)));
        await this.#detach(deployable, serving, signal);
        const planned = { ...manifest, lacksToken: this.#secrets.warningOf(deployable) !== undefined };
        await this.#controllers.applyService(planned, service, !attached.every(isCurrent), signal);
      });
    }
    writes.push(this.#secrets.keepIf(plan.services.length > 0, namespace.name, signal));
    this.#removeBroken(namespace.name, plan.services);
    await allEnded([...writes, this.#controllers.deleteAllBut(namespace.name, wanted, signal)]);
  }

  poolProblem(environment: Environment): WorkloadError | undefined {
    return this.#problemOf(this.#manifests.pool(environment));
  }

  serviceProblem(deployable: Deployable): WorkloadError | undefined {
    const { namespace, specHash } = deployable;
    const awaitsRoom = this.#lacksQuota(deployable) && this.#deps.room.isToCome(namespace.name);
    return (
      this.#loadFailures.get(namespace.name, specHash) ??
      (awaitsRoom ? undefined : this.#problemOf(this.#manifests.service(deployable)))
    );
  }

  warningOf(deployable: Deployable): string | undefined {
    const kill = this.#memoryKills.get(deployable.fn.metadata.uid);
    const warnings = [
      kill?.specHash === deployable.specHash && kill.message,
      this.#lackOf(deployable),
      this.#secrets.warningOf(deployable),
    ];
    return warnings.filter(Boolean).join(' ') || undefined;
  }

  claim(deployable: Deployable, signal: AbortSignal): Promise<Instance> {
    return this.#claims.claim(deployable, signal);
  }

  in(namespace: string): Instance[] {
    return this.#pods.in(namespace).flatMap((pod) => this.#pods.instanceOf(pod) ?? []);
  }

  release(instance: Instance): void {
    const pod = this.#pods.podOf(instance);
    // A follower's caches may be behind, and what it takes for outdated may be new.
    if (!pod || (!this.#leads && !podMarks.read(pod, 'reservedFor'))) return;
    // Deleting a pod that a Deployment still wants would only bring another like it.
    if (labelOf(pod, 'managed') === 'true') this.#pods.dismiss(pod);
    else this.#pods.retire(pod);
  }

  discard(instance: Instance): void {
    const pod = this.#pods.podOf(instance);
    // One that a Deployment holds must go now, so that its successor can come.
    if (pod && labelOf(pod, 'managed') === 'true') this.#pods.delete(pod);
    else if (pod) this.#pods.retire(pod, 'broken');
  }

  async clear(namespace: NamespaceId, signal: AbortSignal): Promise<void> {
    const { name } = namespace;
    this.#loadFailures.keepOnly(name, new Set());
    if (!this.#isCurrent(namespace)) return;
    await this.#controllers.deleteAllBut(name, new Set(), signal);
    await this.#secrets.remove(name, signal);

    const gone = this.#deletePodsUntilGone(namespace, signal);
    if (await finishesWithin(this.#basics.clock, clearPatienceMs, gone)) return;
    // A pod that ignores SIGTERM may have been given minutes by its Deployment, and a lost node never answers.
    for (const { metadata } of this.#pods.cache.in(name)) {
      await this.#deps.cluster.delete(kinds.pod, metadata, { graceSeconds: 0, signal });
    }
    await gone;
  }

  onChange(listener: InstancesListener): Cancel {
    return this.#listeners.add(listener);
  }

  get #leads(): boolean {
    return this.#term?.aborted === false;
  }

  #lacksQuota(deployable: Deployable): boolean {
    const manifest = this.#manifests.service(deployable);
    return !(manifest instanceof WorkloadError) && lacksQuota(this.#controllers.deploymentOf(manifest));
  }

  #lackOf(deployable: Deployable): string | undefined {
    if (settingsOf(deployable.fn).executor === 'poolmgr') return this.#manifests.poolWarning(deployable);
    const manifest = this.#manifests.service(deployable);
    return manifest instanceof WorkloadError ? undefined : this.#controllers.warningOf(manifest);
  }

  #noteMemoryKill(pod: Pod): void {
    const message = memoryKillOf(pod);
    if (!message) return;
    const { namespace } = pod.metadata;
    const fn = this.#deps.caches.functions.get(namespace, podMarks.read(pod, 'functionName') ?? '');
    if (!fn || fn.metadata.uid !== labelOf(pod, 'functionUid')) return;
    this.#memoryKills.set(fn.metadata.uid, { specHash: podMarks.read(pod, 'specHash'), message });
    this.#listeners.emit(namespace, fn.metadata.name);
  }

  #problemOf(manifest: Manifest | WorkloadError): WorkloadError | undefined {
    if (manifest instanceof WorkloadError) return manifest;
    const pods = this.#pods.attachedTo(manifest);
    const deployment = this.#controllers.deploymentOf(manifest);
    return (
      this.#controllers.rejectionOf(manifest) ?? startProblem(deployment, pods, this.#basics.clock.now())
    );
  }

  #attachedPodsOf({ namespace, fn }: Deployable): Pod[] {
    const isAttached = (pod: Pod): boolean =>
      labelOf(pod, 'functionUid') === fn.metadata.uid && labelOf(pod, 'managed') === 'true' && !isGoing(pod);
    return this.#pods.cache.in(namespace.name).filter(isAttached);
  }

  /** Out of their Deployment's reach, pods are released once they have drained. */
  async #detach({ fn }: Deployable, pods: readonly Pod[], signal: AbortSignal): Promise<void> {
    for (const pod of pods) {
      const metadata = { labels: { managed: 'false' }, ownerReferences: ownedBy('Function', fn) };
      await this.#deps.cluster
        .patch(kinds.pod, pod.metadata, { metadata }, { signal })
        .catch(ignoring('NotFound', 'Conflict'));
      // It may have drained while we were at it.
      if (!this.#pods.isOpen(pod)) this.#pods.retire(pod);
    }
  }

  #removeBroken(namespace: string, services: readonly Service[]): void {
    const planned = new Set(services.map(({ deployable }) => deployable.specHash));
    this.#loadFailures.keepOnly(namespace, planned);
    for (const instance of this.in(namespace)) this.#loadFailures.succeeded(instance);

    const inUse = new Set(this.#pods.in(namespace));
    for (const pod of this.#pods.cache.in(namespace).filter(({ metadata }) => !metadata.deletionTimestamp)) {
      const specHash = podMarks.read(pod, 'specHash') ?? '';
      const attached = labelOf(pod, 'managed') === 'true';
      const loadFailure = attached ? loadFailureOf(pod) : undefined;
      if (loadFailure) {
        const news =
          inUse.has(pod) && planned.has(specHash) && this.#loadFailures.note(pod, specHash, loadFailure);
        if (news) this.#changed(namespace);
      } else if (pod.status?.phase === 'Failed' || this.#claims.isAbandoned(pod)) {
        this.#pods.delete(pod);
      } else if (this.#pods.isEmptied(pod) && (attached ? hasStarted(pod) : !this.#claims.holds(pod))) {
        // A service pod that is still starting is left to its fetcher, which will say what went wrong.
        this.#pods.delete(pod);
      }
    }
  }

  async #deletePodsUntilGone(namespace: NamespaceId, signal: AbortSignal): Promise<void> {
    while (this.#isCurrent(namespace) && this.#pods.cache.countIn(namespace.name) > 0) {
      for (const pod of this.#pods.cache.in(namespace.name)) this.#pods.delete(pod, 'healthy');
      await this.#nextChange(namespace.name, signal);
    }
  }

  #isCurrent({ name, uid }: NamespaceId): boolean {
    return this.#deps.caches.namespaces.get('', name)?.metadata.uid === uid;
  }

  #isTerminating({ name }: NamespaceId): boolean {
    return this.#deps.caches.namespaces.get('', name)?.metadata.deletionTimestamp !== undefined;
  }

  #changed(namespace: string): void {
    this.#listeners.emit(namespace);
    this.#waiters.emit(`in ${namespace}`);
  }

  async #nextChange(namespace: string, signal: AbortSignal): Promise<void> {
    await once(this.#waiters, `in ${namespace}`, { signal });
  }
}
