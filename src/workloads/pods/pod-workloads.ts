import { EventEmitter, once } from 'node:events';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import type { Caches } from '../../cluster/caches.ts';
import type { Archive, Environment } from '../../cluster/fission.ts';
import { ignoring } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import { annotationOf } from '../../cluster/markers.ts';
import type { NamespaceId } from '../../cluster/objects.ts';
import type { PodLogs } from '../../cluster/pod-logs.ts';
import type { Pod } from '../../cluster/workload-objects.ts';
import { allEnded } from '../../lib/all-ended.ts';
import { type Cancel, finishesWithin } from '../../lib/clock.ts';
import type { Basics } from '../../lib/index.ts';
import { Listeners } from '../../lib/listeners.ts';
import { poolSizeOf, settingsOf } from '../function-settings.ts';
import {
  type Build,
  type Deployable,
  type Instance,
  type Output,
  type Plan,
  type Service,
  WorkloadError,
  type Workloads,
} from '../index.ts';
import type { Language } from '../languages.ts';
import { LoadFailures } from './load-failures.ts';
import { type Manifest, type ManifestDeps, Manifests } from './manifests.ts';
import { PodBuilds } from './pod-builds.ts';
import { PodClaims } from './pod-claims.ts';
import { PodControllers } from './pod-controllers.ts';
import { PodInventory } from './pod-inventory.ts';
import { labelOf, ownedBy } from './pod-labels.ts';
import { PodOutput } from './pod-output.ts';
import type { Replica } from './pod-sharing.ts';
import { hasStarted, isReady, loadFailureOf, startProblem } from './pod-status.ts';

export interface PodOptions extends Omit<ManifestDeps, 'namespaces'> {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly logs: PodLogs;
  readonly replica?: Replica | undefined;
}

/** How long a tenant's removal waits for a pod to end by itself before it is deleted outright. */
const clearPatienceMs = 10_000;

/** Runs functions in pods. Pods outlive the server, and the next one finds them again by their marks. */
export class PodWorkloads implements Workloads {
  readonly #basics: Basics;
  readonly #options: PodOptions;
  readonly #pods: PodInventory;
  readonly #controllers: PodControllers;
  readonly #manifests: Manifests;
  readonly #claims: PodClaims;
  readonly #builds: PodBuilds;
  readonly #loadFailures: LoadFailures;
  readonly #output: PodOutput;
  readonly #listeners: Listeners<[string]>;
  readonly #waiters = new EventEmitter().setMaxListeners(0);

  constructor(basics: Basics, options: PodOptions) {
    const { cluster, caches } = options;
    this.#basics = basics;
    this.#options = options;
    this.#listeners = new Listeners((err) => basics.log.error({ err }, 'a workloads listener failed'));
    this.#pods = new PodInventory(basics, cluster, options.replica);
    this.#output = new PodOutput(basics, options.logs, this.#pods.cache);
    this.#controllers = new PodControllers(cluster, caches.quotas, (namespace) => this.#changed(namespace));
    this.#manifests = new Manifests({ ...options, namespaces: caches.namespaces });
    this.#loadFailures = new LoadFailures(basics.clock, (pod) => this.#pods.delete(pod));
    this.#claims = new PodClaims({
      clock: basics.clock,
      cluster,
      pods: this.#pods,
      manifests: this.#manifests,
      poolProblem: (environment) => this.poolProblem(environment),
      nextChange: (namespace, signal) => this.#nextChange(namespace, signal),
    });
    this.#builds = new PodBuilds({
      ...options,
      clock: basics.clock,
      manifests: this.#manifests,
      nextChange: (namespace, signal) => this.#nextChange(namespace, signal),
    });
    const { deployments, services, autoscalers } = this.#controllers;
    for (const cache of [
      this.#pods.cache,
      this.#builds.cache,
      deployments,
      services,
      autoscalers,
      caches.quotas,
    ]) {
      cache.onChange(({ object }) => this.#changed(object.metadata.namespace ?? ''));
    }
  }

  followOutput(): void {
    this.#output.start();
  }

  unsupported(): undefined {
    return undefined;
  }

  versionOf(language: Language): string {
    const { languageImages, build } = this.#options.settings;
    return language === 'go' ? build.images.go : languageImages[language];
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
    for (const environment of plan.pools.filter((each) => poolSizeOf(each) > 0)) {
      write(this.#manifests.pool(environment), (manifest) => this.#controllers.applyPool(manifest, signal));
    }
    for (const service of plan.services) {
      write(this.#manifests.service(service.deployable), async (manifest) => {
        await this.#controllers.applyService(manifest, service, signal);
        await this.#detachOutdated(service.deployable, signal);
      });
    }
    this.#removeBroken(namespace.name, plan.services);
    await allEnded([
      ...writes,
      this.#builds.removeUnused(namespace.name, signal),
      this.#controllers.deleteAllBut(namespace.name, wanted, signal),
    ]);
  }

  poolProblem(environment: Environment): WorkloadError | undefined {
    return this.#problemOf(this.#manifests.pool(environment));
  }

  serviceProblem(deployable: Deployable): WorkloadError | undefined {
    return (
      this.#loadFailures.get(deployable.namespace.name, deployable.specHash) ??
      this.#problemOf(this.#manifests.service(deployable))
    );
  }

  warningOf(deployable: Deployable): string | undefined {
    if (settingsOf(deployable.fn).executor === 'poolmgr') return this.#manifests.poolWarning(deployable);
    const manifest = this.#manifests.service(deployable);
    return manifest instanceof WorkloadError ? undefined : this.#controllers.warningOf(manifest);
  }

  claim(deployable: Deployable, signal: AbortSignal): Promise<Instance> {
    return this.#claims.claim(deployable, signal);
  }

  build(build: Build, signal: AbortSignal): Promise<Archive> {
    return this.#builds.build(build, signal);
  }

  instances(namespace: string): Instance[] {
    return this.#pods.in(namespace).flatMap((pod) => this.#pods.instanceOf(pod) ?? []);
  }

  release(instance: Instance): void {
    const pod = this.#pods.podOf(instance);
    // A follower's caches may be behind, and what it takes for outdated may be new.
    if (!pod || (this.#options.replica?.leads === false && !annotationOf(pod, 'reservedFor'))) return;
    // Deleting a pod that a Deployment still wants would only bring another like it.
    if (labelOf(pod, 'managed') === 'true') this.#pods.dismiss(pod);
    else this.#pods.retire(pod);
  }

  hold(instance: Instance): Cancel | undefined {
    return this.#pods.sharing?.hold(instance);
  }

  usedUntil(instance: Instance): number | undefined {
    return this.#pods.sharing?.usedUntil(instance);
  }

  discard(instance: Instance): void {
    const pod = this.#pods.podOf(instance);
    // One that a Deployment holds must go now, so that its successor can come.
    if (pod && labelOf(pod, 'managed') === 'true') this.#pods.delete(pod);
    else if (pod) this.#pods.retire(pod);
  }

  async clear(namespace: NamespaceId, signal: AbortSignal): Promise<void> {
    const { name } = namespace;
    this.#loadFailures.keepOnly(name, new Set());
    if (!this.#isCurrent(namespace)) return;
    await this.#controllers.deleteAllBut(name, new Set(), signal);
    await this.#builds.removeUnused(name, signal);
    const gone = this.#deletePodsUntilGone(namespace, signal);
    if (await finishesWithin(this.#basics.clock, clearPatienceMs, gone)) return;
    // A pod that ignores SIGTERM may have been given minutes by its Deployment, and a lost node never answers.
    for (const { metadata } of this.#pods.cache.in(name)) {
      await this.#options.cluster.delete(kinds.pod, metadata, { graceSeconds: 0, signal });
    }
    await gone;
  }

  onChange(listener: (namespace: string) => void): Cancel {
    return this.#listeners.add(listener);
  }

  onOutput(listener: (output: Output) => void): Cancel {
    return this.#output.listeners.add(listener);
  }

  outputProblem(functionUid: string): Promise<string | undefined> {
    return this.#output.problemOf(functionUid);
  }

  async close(): Promise<void> {
    this.#loadFailures.close();
  }

  #problemOf(manifest: Manifest | WorkloadError): WorkloadError | undefined {
    if (manifest instanceof WorkloadError) return manifest;
    const pods = this.#pods.attachedTo(manifest);
    const deployment = this.#controllers.deploymentOf(manifest);
    return (
      this.#controllers.rejectionOf(manifest) ?? startProblem(deployment, pods, this.#basics.clock.now())
    );
  }

  /** A rollout would end old pods in the middle of their calls. Out of its reach, they are released once drained. */
  async #detachOutdated({ namespace, fn, specHash }: Deployable, signal: AbortSignal): Promise<void> {
    const isOutdated = (pod: Pod): boolean =>
      labelOf(pod, 'functionUid') === fn.metadata.uid &&
      labelOf(pod, 'managed') === 'true' &&
      annotationOf(pod, 'specHash') !== specHash;
    for (const pod of this.#pods.in(namespace.name).filter((each) => isOutdated(each) && isReady(each))) {
      const metadata = { labels: { managed: 'false' }, ownerReferences: ownedBy('Function', fn) };
      await this.#options.cluster
        .patch(kinds.pod, pod.metadata, { metadata }, { signal })
        .catch(ignoring('NotFound', 'Conflict'));
      // It may have drained while we were at it.
      if (!this.#pods.in(namespace.name).some((other) => other.metadata.uid === pod.metadata.uid))
        this.#pods.retire(pod);
    }
  }

  #removeBroken(namespace: string, services: readonly Service[]): void {
    const planned = new Set(services.map(({ deployable }) => deployable.specHash));
    this.#loadFailures.keepOnly(namespace, planned);
    for (const instance of this.instances(namespace)) this.#loadFailures.succeeded(instance);

    const inUse = new Set(this.#pods.in(namespace));
    for (const pod of this.#pods.cache.in(namespace).filter(({ metadata }) => !metadata.deletionTimestamp)) {
      const specHash = annotationOf(pod, 'specHash') ?? '';
      const attached = labelOf(pod, 'managed') === 'true';
      const loadFailure = attached ? loadFailureOf(pod) : undefined;
      if (loadFailure) {
        const news =
          inUse.has(pod) && planned.has(specHash) && this.#loadFailures.note(pod, specHash, loadFailure);
        if (news) this.#changed(namespace);
      } else if (pod.status?.phase === 'Failed' || this.#claims.isAbandoned(pod)) {
        this.#pods.delete(pod);
      } else if (attached && !inUse.has(pod) && planned.has(specHash)) {
        // It was released, and then its spec came back before the Deployment had removed it.
        this.#pods.delete(pod);
      } else if (this.#pods.isEmptied(pod) && (!attached || hasStarted(pod))) {
        // A service pod that is still starting is left to its fetcher, which will say what went wrong.
        this.#pods.delete(pod);
      }
    }
  }

  async #deletePodsUntilGone(namespace: NamespaceId, signal: AbortSignal): Promise<void> {
    while (this.#isCurrent(namespace) && this.#pods.cache.countIn(namespace.name) > 0) {
      for (const pod of this.#pods.cache.in(namespace.name)) this.#pods.delete(pod);
      await this.#nextChange(namespace.name, signal);
    }
  }

  #isCurrent({ name, uid }: NamespaceId): boolean {
    return this.#options.caches.namespaces.get('', name)?.metadata.uid === uid;
  }

  #isTerminating({ name }: NamespaceId): boolean {
    return this.#options.caches.namespaces.get('', name)?.metadata.deletionTimestamp !== undefined;
  }

  #changed(namespace: string): void {
    this.#listeners.emit(namespace);
    this.#waiters.emit(`in ${namespace}`);
  }

  async #nextChange(namespace: string, signal: AbortSignal): Promise<void> {
    await once(this.#waiters, `in ${namespace}`, { signal });
  }
}
