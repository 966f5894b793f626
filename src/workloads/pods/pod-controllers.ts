import { controllerMarks, podMarks } from '../../cluster/annotations.ts';
import type { Cache } from '../../cluster/cache.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import { converge } from '../../cluster/converge.ts';
import { failedWith } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import { isOurs } from '../../cluster/markers.ts';
import type { ClusterObject, Draft, NamespacedObject, ResourceQuota } from '../../cluster/objects.ts';
import type { Deployment, OpaqueObject } from '../../cluster/workload-objects.ts';
import { fingerprint } from '../../lib/hash.ts';
import { type Service, WorkloadError } from '../index.ts';
import { type Manifest, rollingUpdate, type ServiceManifest } from './manifests.ts';
import { creationFailureOf } from './pod-status.ts';

/** The Deployments, Services and autoscalers behind pools and services. */
export class PodControllers {
  readonly deployments: Cache<Deployment>;
  readonly services: Cache<OpaqueObject>;
  readonly autoscalers: Cache<OpaqueObject>;
  readonly #cluster: CachedCluster;
  readonly #quotas: Cache<ResourceQuota>;
  readonly #onRejection: (namespace: string) => void;
  /** Drafts that the API server found invalid, with its reasons. They are not sent again. */
  readonly #rejected = new WeakMap<Draft<ClusterObject>, string>();

  constructor(
    cluster: CachedCluster,
    quotas: Cache<ResourceQuota>,
    onRejection: (namespace: string) => void,
  ) {
    // Fission's too, since its services have the names that ours need.
    const scope = { labels: { executorType: true } } as const;
    const opaque = { scope, trim: ({ metadata }: OpaqueObject): OpaqueObject => ({ metadata }) };
    this.#cluster = cluster;
    this.#quotas = quotas;
    this.#onRejection = onRejection;
    this.deployments = cluster.cache(kinds.deployment, {
      scope,
      trim: ({ metadata, spec, status }) => ({
        metadata,
        spec: { replicas: spec.replicas, strategy: spec.strategy },
        status: { conditions: status?.conditions },
      }),
    });
    this.services = cluster.cache(kinds.service, opaque);
    this.autoscalers = cluster.cache(kinds.autoscaler, opaque);
  }

  rejectionOf(manifest: Manifest): WorkloadError | undefined {
    const reason = this.#rejected.get(manifest.deployment);
    return reason === undefined ? undefined : new WorkloadError('start', `Kubernetes refuses it: ${reason}`);
  }

  /** Calls go straight to pods and the executor scales them, so a function runs without these two. */
  warningOf({ service, autoscaler }: ServiceManifest): string | undefined {
    const warnings = Object.entries({ Service: service, autoscaler }).flatMap(([what, draft]) => {
      const reason = draft && this.#rejected.get(draft);
      return reason === undefined ? [] : `It has no ${what}, because Kubernetes refuses it: ${reason}`;
    });
    return warnings.join(' ') || undefined;
  }

  deploymentOf({ deployment: { metadata } }: Manifest): Deployment | undefined {
    return this.deployments.get(metadata.namespace, metadata.name);
  }

  applyPool(manifest: Manifest, givesWay: boolean, signal: AbortSignal): Promise<void> {
    const { replicas, strategy } = manifest.deployment.spec;
    return this.#unlessRejected(manifest.deployment, () =>
      this.#applyDeployment(manifest, { replicas: givesWay ? 0 : replicas, strategy }, {}, signal),
    );
  }

  /**
   * Pods of an outdated spec get no calls, so they go at once. In a rolling update their ReplicaSet would replace
   * each one that we take away, and compete for the quota, until the new pods were ready.
   */
  applyService(
    manifest: ServiceManifest,
    service: Service,
    hasOutdatedPods: boolean,
    signal: AbortSignal,
  ): Promise<void> {
    const { replicas: asked, idle, isCutBack, maxReplicas } = service;
    return this.#unlessRejected(manifest.deployment, async () => {
      // The autoscaler's bounds move first, or it could undo the change. Calls need their pods even if that fails.
      const bounded = this.#applyAutoscaler(manifest, service, signal);
      await bounded.catch(() => {});
      const found = this.deploymentOf(manifest);
      const ask = `${asked}${idle ? ' idle' : isCutBack ? ' cut back' : ''}`;
      const isNewAsk = !found || ask !== controllerMarks.read(found, 'askedReplicas');
      // What an autoscaler adds stays, except at the moment when the function falls idle or loses its room.
      const isExact = (idle || isCutBack) && (isNewAsk || !manifest.autoscaler);
      const replicas = Math.min(Math.max(asked, isExact ? 0 : (found?.spec.replicas ?? 0)), maxReplicas);
      const strategy = rollingUpdate({ maxUnavailable: hasOutdatedPods ? '100%' : 0 });
      await this.#applyDeployment(
        manifest,
        { replicas, strategy },
        controllerMarks.write({ askedReplicas: ask }),
        signal,
      );
      await this.#applyOptional(this.services, manifest.service, {}, signal);
      await bounded;
    });
  }

  /** Deletes our objects in the namespace, apart from those with these names. */
  async deleteAllBut(namespace: string, names: ReadonlySet<string>, signal: AbortSignal): Promise<void> {
    for (const cache of [this.autoscalers, this.services, this.deployments]) {
      for (const object of cache.in(namespace)) {
        const unwanted =
          isOurs(object) && !names.has(object.metadata.name) && !object.metadata.deletionTimestamp;
        if (unwanted) await this.#cluster.delete<OpaqueObject>(cache.kind, object.metadata, { signal });
      }
    }
  }

  async #applyDeployment(
    manifest: Manifest,
    { replicas, strategy }: Pick<Deployment['spec'], 'replicas' | 'strategy'>,
    marks: Record<string, string>,
    signal: AbortSignal,
  ): Promise<void> {
    const { metadata, spec } = manifest.deployment;
    const lack = manifest.lacksToken ? podMarks.write({ lacksToken: true }) : undefined;
    const annotations = { ...manifest.pod.metadata.annotations, ...lack };
    const template = { ...manifest.pod, metadata: { ...manifest.pod.metadata, annotations } };
    const draft = {
      metadata: { ...metadata, annotations: marks },
      spec: { ...spec, template, replicas, strategy },
    };
    const options = { identity: lack ? [manifest.template, lack] : manifest.template, signal };
    const current = await converge(
      this.#cluster,
      kinds.deployment,
      this.deploymentOf(manifest),
      draft,
      options,
    );

    // A ReplicaSet that hits a quota backs off for minutes. Touching it when the quota changes ends that.
    const quota =
      creationFailureOf(current) && this.#quotas.in(metadata.namespace).map((each) => each.status);
    const wanted = quota ? { ...marks, ...controllerMarks.write({ quotaSeen: fingerprint(quota) }) } : marks;
    const marked = Object.entries(wanted).every(
      ([key, value]) => current.metadata.annotations?.[key] === value,
    );
    const hasPace =
      current.spec.strategy?.rollingUpdate?.maxUnavailable === strategy?.rollingUpdate?.maxUnavailable;
    if (marked && hasPace && current.spec.replicas === replicas) return;
    await this.#cluster.patch(
      kinds.deployment,
      current.metadata,
      { metadata: { annotations: wanted }, spec: { replicas, strategy } },
      { signal },
    );
  }

  /** Its minimum is what the calls need, so it can add pods but never take one of those away. */
  async #applyAutoscaler(
    { autoscaler, deployment: { metadata } }: ServiceManifest,
    { replicas, maxReplicas: most }: Service,
    signal: AbortSignal,
  ): Promise<void> {
    // It cannot go to zero. The executor does that, and an autoscaler leaves a Deployment at zero alone.
    const maxReplicas = Math.max(1, most);
    const bounds = { minReplicas: Math.min(Math.max(1, replicas), maxReplicas), maxReplicas };
    if (autoscaler) return this.#applyOptional(this.autoscalers, autoscaler, bounds, signal);
    const left = this.autoscalers.get(metadata.namespace, metadata.name);
    if (left) await this.#cluster.delete(kinds.autoscaler, left.metadata, { signal });
  }

  async #applyOptional(
    cache: Cache<OpaqueObject>,
    draft: Draft<OpaqueObject>,
    moreSpec: object,
    signal: AbortSignal,
  ): Promise<void> {
    const found = cache.get(draft.metadata.namespace, draft.metadata.name);
    const whole = { ...draft, spec: { ...draft.spec, ...moreSpec } };
    await this.#unlessRejected(draft, () => converge(this.#cluster, cache.kind, found, whole, { signal }));
    // An autoscaler left as it was would hold the function to its former limits.
    if (found && this.#rejected.has(draft))
      await this.#cluster.delete(cache.kind, found.metadata, { signal });
  }

  async #unlessRejected(draft: Draft<NamespacedObject>, write: () => Promise<unknown>): Promise<void> {
    if (this.#rejected.has(draft)) return;
    try {
      await write();
    } catch (error) {
      if (!failedWith(error, 'Invalid')) throw error;
      this.#rejected.set(draft, error.message);
      this.#onRejection(draft.metadata.namespace);
    }
  }
}
