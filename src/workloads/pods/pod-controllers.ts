import type { Cache } from '../../cluster/cache.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import { failedWith } from '../../cluster/cluster.ts';
import { converge } from '../../cluster/converge.ts';
import { kinds } from '../../cluster/kinds.ts';
import { annotationOf, annotations, isOurs } from '../../cluster/markers.ts';
import type { ResourceQuota } from '../../cluster/objects.ts';
import type { Deployment, OpaqueObject } from '../../cluster/workload-objects.ts';
import { fingerprint } from '../../lib/json.ts';
import { type Service, WorkloadError } from '../workloads.ts';
import type { Manifest, ServiceManifest } from './manifests.ts';
import { creationFailureOf } from './pod-status.ts';

/** The Deployments, Services and autoscalers behind pools and services. */
export class PodControllers {
  readonly deployments: Cache<Deployment>;
  readonly services: Cache<OpaqueObject>;
  readonly autoscalers: Cache<OpaqueObject>;
  readonly #cluster: CachedCluster;
  readonly #quotas: Cache<ResourceQuota>;
  /** Manifests that the API server found invalid. They are not sent again. */
  readonly #rejected = new WeakMap<Manifest, WorkloadError>();

  constructor(cluster: CachedCluster, quotas: Cache<ResourceQuota>) {
    // Fission's too, since its services have the names that ours need.
    const scope = { labels: { executorType: true } } as const;
    const opaque = { scope, trim: ({ metadata }: OpaqueObject): OpaqueObject => ({ metadata }) };
    this.#cluster = cluster;
    this.#quotas = quotas;
    this.deployments = cluster.cache(kinds.deployment, {
      scope,
      trim: ({ metadata, spec, status }) => ({
        metadata,
        spec: { replicas: spec.replicas },
        status: { conditions: status?.conditions },
      }),
    });
    this.services = cluster.cache(kinds.service, opaque);
    this.autoscalers = cluster.cache(kinds.autoscaler, opaque);
  }

  rejectionOf(manifest: Manifest): WorkloadError | undefined {
    return this.#rejected.get(manifest);
  }

  deploymentOf({ deployment: { metadata } }: Manifest): Deployment | undefined {
    return this.deployments.get(metadata.namespace ?? '', metadata.name);
  }

  applyPool(manifest: Manifest, signal: AbortSignal): Promise<void> {
    return this.#unlessRejected(manifest, () =>
      this.#applyDeployment(manifest, manifest.deployment.spec.replicas, {}, signal),
    );
  }

  applyService(
    manifest: ServiceManifest,
    { replicas: asked, idle }: Service,
    signal: AbortSignal,
  ): Promise<void> {
    return this.#unlessRejected(manifest, async () => {
      const found = this.deploymentOf(manifest);
      const running = found?.spec.replicas ?? 0;
      const askedBefore = found && annotationOf(found, 'askedReplicas');
      const ask = `${asked}${idle ? ' idle' : ''}`;
      // Between our changes of mind the autoscaler owns the number, except that it cannot leave zero.
      const unchanged = ask === askedBefore && (running > 0 || asked === 0);
      const replicas = unchanged ? running : idle ? asked : Math.max(running, asked);
      await this.#applyDeployment(manifest, replicas, { [annotations.askedReplicas]: ask }, signal);
      for (const [cache, draft] of [
        [this.services, manifest.service],
        [this.autoscalers, manifest.autoscaler],
      ] as const) {
        const { namespace = '', name } = draft.metadata;
        await converge(this.#cluster, cache.kind, cache.get(namespace, name), draft, { signal });
      }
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
    replicas: number,
    marks: Record<string, string>,
    signal: AbortSignal,
  ): Promise<void> {
    const { metadata, spec } = manifest.deployment;
    const draft = { metadata: { ...metadata, annotations: marks }, spec: { ...spec, replicas } };
    const options = { identity: manifest.template, signal };
    const current = await converge(
      this.#cluster,
      kinds.deployment,
      this.deploymentOf(manifest),
      draft,
      options,
    );

    // A ReplicaSet that hits a quota backs off for minutes. Touching it when the quota changes ends that.
    const quota =
      creationFailureOf(current) && this.#quotas.in(metadata.namespace ?? '').map((each) => each.status);
    const wanted = quota ? { ...marks, [annotations.quotaSeen]: fingerprint(quota) } : marks;
    const marked = Object.entries(wanted).every(
      ([key, value]) => current.metadata.annotations?.[key] === value,
    );
    if (marked && current.spec.replicas === replicas) return;
    await this.#cluster.patch(
      kinds.deployment,
      current.metadata,
      { metadata: { annotations: wanted }, spec: { replicas } },
      { signal },
    );
  }

  async #unlessRejected(manifest: Manifest, write: () => Promise<void>): Promise<void> {
    if (this.#rejected.has(manifest)) return;
    try {
      await write();
    } catch (error) {
      if (!failedWith(error, 'Invalid')) throw error;
      this.#rejected.set(manifest, new WorkloadError('start', `Kubernetes refuses it: ${error.message}`));
    }
  }
}
