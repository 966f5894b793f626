import { isDeepStrictEqual } from 'node:util';
import { podMarks } from '../../cluster/annotations.ts';
import type { Environment, FissionFunction } from '../../cluster/fission.ts';
import { deriveName } from '../../cluster/names.ts';
import type { Draft, NamespacedMeta, StringMap } from '../../cluster/objects.ts';
import type {
  Deployment,
  DeploymentStrategy,
  OpaqueObject,
  PodTemplate,
} from '../../cluster/workload-objects.ts';
import { fetchTypes, runtimePort, type SpecializeRequest } from '../../fetcher/protocol.ts';
import { messageOf } from '../../lib/errors.ts';
import { fingerprint } from '../../lib/hash.ts';
import type { Archives } from '../../storage/archives/archives.ts';
import type { FunctionAccess } from '../function-access.ts';
import { givenResources, poolSizeOf, settingsOf } from '../function-settings.ts';
import { type Deployable, WorkloadError } from '../index.ts';
import { loadRequestFor } from '../load-request.ts';
import { variablesOf } from '../variables.ts';
import { codeDirectory, type PodSettings } from './pod-containers.ts';
import type { PodContext, PodContexts } from './pod-contexts.ts';
import {
  environmentLabels,
  functionLabels,
  inherited,
  ownedBy,
  poolSelector,
  serviceSelector,
} from './pod-labels.ts';
import { builtInLanguage, imagePodSpec, runtimePodSpec } from './pod-spec.ts';

export interface ManifestDeps {
  readonly settings: PodSettings;
  readonly archives: Archives;
  readonly contexts: PodContexts;
  readonly access: FunctionAccess;
}

export interface Manifest {
  readonly deployment: Draft<Deployment>;
  readonly pod: PodTemplate;
  /** Tells this pod template from any other. Every pod carries that of its own. */
  readonly template: string;
  /** A pod reads its variables only as it starts, so those that had no token are replaced once this is unset. */
  readonly lacksToken?: boolean;
}

export interface ServiceManifest extends Manifest {
  readonly service: Draft<OpaqueObject>;
  /** Without its bounds, which follow the calls. */
  readonly autoscaler: Draft<OpaqueObject> | undefined;
}

function poolName({ metadata }: Environment): string {
  return deriveName('poolmgr', metadata.name, metadata.namespace, metadata.uid.slice(0, 8));
}

function serviceName({ fn, namespace }: Deployable): string {
  return deriveName(settingsOf(fn).executor, fn.metadata.name, namespace.name, fn.metadata.uid.slice(-17));
}

/** Writes the Kubernetes objects for pools and services, or says why there can be none. */
export class Manifests {
  readonly #deps: ManifestDeps;
  /** A manifest is asked for at every change of a pod, and depends only on its source and context. */
  readonly #known = new WeakMap<object, { context: PodContext; manifest: unknown }>();

  constructor(deps: ManifestDeps) {
    this.#deps = deps;
  }

  specializeRequest(deployable: Deployable): SpecializeRequest {
    const { namespace, fn, environment, pkg } = deployable;
    const filename = (environment?.spec.version ?? 2) < 2 ? 'user' : 'deployarchive';
    const here = ({ name }: { name: string }) => ({ namespace: namespace.name, name });
    return {
      FetchReq: {
        fetchType: fetchTypes.deployment,
        package: here({ name: pkg?.metadata.name ?? '' }),
        url: this.#deps.archives.currentUrl(namespace.uid, pkg?.spec.deployment),
        filename,
        secretList: (fn.spec.secrets ?? []).map(here),
        configMapList: (fn.spec.configmaps ?? []).map(here),
        // None of our hosts can load a zip, and a build's result is one whenever it has several files.
        keeparchive: environment?.spec.keeparchive === true && !builtInLanguage(environment),
        limits: this.#deps.settings.unzipLimits,
      },
      LoadReq: loadRequestFor(deployable, `${codeDirectory}/${filename}`, this.#deps.access),
    };
  }

  /** A warm pod runs before its function is known, and only our own fetcher and hosts can set variables then. */
  poolWarning({ fn, environment }: Deployable): string | undefined {
    const deliverable = environment && builtInLanguage(environment) && !this.#deps.settings.fetcherImage;
    if (deliverable || Object.keys(variablesOf(fn)).length === 0) return undefined;
    return "It runs without its variables, which this environment's warm pods cannot take. Use the NEWDEPLOY executor.";
  }

  pool(environment: Environment): Manifest | WorkloadError {
    return this.#remembered(environment, environment.metadata.namespace, (context) =>
      poolManifest(context, environment),
    );
  }

  /**
   * Keeps a pool's manifest through a change that leaves it as it was. A rejection is remembered by its manifest,
   * and noting one on the environment is such a change.
   */
  environmentChanged(previous: Environment, current: Environment): void {
    const known = this.#known.get(previous);
    if (!known || known.context !== this.#deps.contexts.of(current.metadata.namespace)) return;
    if (isDeepStrictEqual(known.manifest, this.pool(current))) this.#known.set(current, known);
  }

  /** For a pooled function whose resources are not those of the warm pods: what a pod like them would be. */
  resizedPool(deployable: Deployable): Manifest | WorkloadError | undefined {
    const { namespace, fn, environment } = deployable;
    if (!environment || !givenResources(fn.spec.resources)) return undefined;
    const usual = this.pool(environment);
    const own = this.#remembered(deployable, namespace.name, (context) =>
      poolManifest(context, environment, fn),
    );
    const isUsual = 'template' in usual && 'template' in own && usual.template === own.template;
    return isUsual ? undefined : own;
  }

  service(deployable: Deployable): ServiceManifest | WorkloadError {
    const { namespace, fn, environment, specHash } = deployable;
    return this.#remembered(deployable, namespace.name, (context) => {
      const request = this.specializeRequest(deployable);
      // The version changes at every write, and a pod must not be replaced for that.
      const LoadReq = {
        ...request.LoadReq,
        FunctionMetadata: { ...request.LoadReq.FunctionMetadata, resourceVersion: '' },
        // A service's container has them from its start, and this request is in its spec, where no token may be.
        variables: undefined,
      };
      const { spec, port } = environment
        ? {
            spec: runtimePodSpec(context, environment, { fn, request: { ...request, LoadReq } }),
            port: runtimePort,
          }
        : imagePodSpec(context, fn);
      const selector = serviceSelector(fn);
      const own = { ...(environment && environmentLabels(environment)), ...functionLabels(fn), ...selector };
      const labels = { ...inherited(environment?.metadata.labels), ...inherited(fn.metadata.labels), ...own };
      const marks = {
        ...inherited(environment?.metadata.annotations),
        ...podMarks.write({ functionName: fn.metadata.name, specHash, port }),
      };
      const metadata = {
        namespace: namespace.name,
        name: serviceName(deployable),
        labels,
        ownerReferences: ownedBy('Function', fn),
      };
      // Users' labels are left out of the hash: they reach pods when something else replaces them.
      const template = fingerprint([specHash, spec]);
      return {
        ...manifestOf(metadata, selector, { metadata: { labels, annotations: marks }, spec }, template, 0),
        service: { metadata, spec: { selector, ports: [{ name: 'http-env', port: 80, targetPort: port }] } },
        autoscaler: autoscalerOf(deployable, metadata),
      };
    });
  }

  #remembered<T>(
    source: object,
    namespaceName: string,
    write: (context: PodContext) => T,
  ): T | WorkloadError {
    const context = this.#deps.contexts.of(namespaceName);
    const known = this.#known.get(source);
    if (known?.context === context) return known.manifest as T | WorkloadError;
    let manifest: T | WorkloadError;
    try {
      manifest = write(context);
    } catch (error) {
      // The CRDs do not check the inside of a podspec, so it may be of any shape.
      manifest =
        error instanceof WorkloadError
          ? error
          : new WorkloadError('start', `The pod spec is malformed: ${messageOf(error)}`);
    }
    this.#known.set(source, { context, manifest });
    return manifest;
  }
}

function poolManifest(context: PodContext, environment: Environment, fn?: FissionFunction): Manifest {
  const { namespace, labels, annotations: marks } = environment.metadata;
  const selector = poolSelector(environment);
  const all = { ...inherited(labels), ...environmentLabels(environment), ...selector };
  const pod = {
    metadata: { labels: all, annotations: inherited(marks) },
    spec: runtimePodSpec(context, environment, { fn }),
  };
  const metadata = {
    namespace,
    name: poolName(environment),
    labels: all,
    ownerReferences: ownedBy('Environment', environment),
  };
  // Warm pods serve nobody, so they may all go at once and need no room beside their successors.
  const strategy = rollingUpdate({ maxSurge: 0, maxUnavailable: '100%' });
  // They have yet to use their tokens, so they must also go when their account is replaced.
  const template = fingerprint([pod, context.accountUid]);
  return manifestOf(metadata, selector, pod, template, poolSizeOf(environment), strategy);
}

export function rollingUpdate(pace: DeploymentStrategy['rollingUpdate']): DeploymentStrategy {
  return { type: 'RollingUpdate', rollingUpdate: pace };
}

function manifestOf(
  metadata: NamespacedMeta,
  matchLabels: StringMap,
  pod: PodTemplate,
  template: string,
  replicas: number,
  strategy?: DeploymentStrategy,
): Manifest {
  const marks = { ...pod.metadata.annotations, ...podMarks.write({ template }) };
  const marked = { ...pod, metadata: { ...pod.metadata, annotations: marks } };
  const spec = {
    replicas,
    selector: { matchLabels },
    strategy,
    revisionHistoryLimit: 0,
    template: marked,
  };
  return { deployment: { metadata, spec }, pod: marked, template };
}

/** There is none without a metric, since Kubernetes would give it a target of 80% CPU that nobody asked for. */
function autoscalerOf({ fn }: Deployable, metadata: NamespacedMeta): Draft<OpaqueObject> | undefined {
  const {
    TargetCPUPercent: cpu = 0,
    hpaMetrics,
    hpaBehavior,
  } = fn.spec.InvokeStrategy.ExecutionStrategy ?? {};
  const cpuMetric = {
    type: 'Resource',
    resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: cpu } },
  };
  const metrics = [...(cpu > 0 && cpu < 100 ? [cpuMetric] : []), ...(hpaMetrics ?? [])];
  if (metrics.length === 0) return undefined;
  const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: metadata.name };
  return { metadata, spec: { scaleTargetRef, metrics, behavior: hpaBehavior ?? undefined } };
}
