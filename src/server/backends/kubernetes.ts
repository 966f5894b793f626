import { join } from 'node:path';
import { KubernetesCluster } from '../../cluster/kubernetes/kubernetes-cluster.ts';
import type { PodLogs } from '../../cluster/pod-logs.ts';
import type { Basics } from '../../lib/index.ts';
import { packageVersion } from '../../lib/package-root.ts';
import { ingressKeeper } from '../../router/ingresses.ts';
import type { Config } from '../../settings/index.ts';
import type { DataDirectory } from '../../storage/data-directory.ts';
import { provisionerName } from '../../tenants/provisioner/provisioner.ts';
import { clusterEventRecorder } from '../../tenants/status-events.ts';
import { UnsupportedObjects } from '../../tenants/unsupported-objects.ts';
import { FunctionAccess } from '../../workloads/function-access.ts';
import { Manifests } from '../../workloads/pods/manifests.ts';
import { PodBuilds } from '../../workloads/pods/pod-builds.ts';
import type { PodSettings } from '../../workloads/pods/pod-containers.ts';
import { PodContexts } from '../../workloads/pods/pod-contexts.ts';
import { PodInstances } from '../../workloads/pods/pod-instances.ts';
import { PodInventory } from '../../workloads/pods/pod-inventory.ts';
import { PodOutput } from '../../workloads/pods/pod-output.ts';
import { PoolRoom } from '../../workloads/pods/pool-room.ts';
import { gatewayPeersOf } from '../exposure.ts';
import { domainIngressesOf, tenantHostsOf } from '../origins.ts';
import type { Attachment, Backend, BackendDeps } from './backend.ts';

const noPolicyWarning =
  'Any pod can reach its function pods, because their network policies cannot recognise the server. Set TENANTRY_GATEWAY_SELECTOR or TENANTRY_GATEWAY_CIDR.';

/** Objects on an API server, and functions in pods. */
export async function openKubernetes(
  basics: Basics,
  config: Config,
  dataDir: DataDirectory,
): Promise<Backend> {
  const apiServer = await KubernetesCluster.open(basics.clock, {
    kubeconfig: config.kubeconfig,
    requestMs: config.requestTimeoutSeconds * 1000,
    watchStallMs: config.watchStallSeconds * 1000,
  });
  return {
    cluster: apiServer,
    // By default a minute, after which an API server gives a request up too.
    lateWritesMs: 6 * config.requestTimeoutSeconds * 1000,
    isolatesLoopback: true,
    sandboxProblem: undefined,
    diskProblem: () => undefined,
    // In a pod only the archives' folder lasts. One data directory may serve several clusters in turn.
    historyPath: (installationId) => join(dataDir.archivesPath, 'history', `${installationId}.db`),
    attach: (deps) => attach(basics, config, apiServer, deps),
    async close() {},
  };
}

function attach(basics: Basics, config: Config, logs: PodLogs, deps: BackendDeps): Attachment {
  const { cluster, caches, archives, installation, manager, domainTable: domains, replicaId } = deps;
  const [{ namespaces }, { records }, { namespace, ingressService: service }] = [caches, manager, config];
  const settings = podSettingsOf(config);
  const capsOf = (name: string) => records.get(name)?.limits;
  const contexts = new PodContexts({ settings, installation, cluster, caches, capsOf });
  const access = new FunctionAccess(installation, deps.functionsUrl);
  const manifests = new Manifests({ settings, archives, contexts, access });
  const pods = new PodInventory(basics, cluster, replicaId);
  const room = new PoolRoom(basics, pods.cache);
  const instances = new PodInstances(basics, { cluster, caches, pods, manifests, contexts, room, access });
  const builds = new PodBuilds(basics, { cluster, namespaces, logs, archives, settings, contexts, room });
  const outputs = new PodOutput(basics, logs, pods.cache, deps.logLines);
  const warningsChanged = (name: string): void => manager.recheck(name, provisionerName);
  const unsupported = new UnsupportedObjects(
    basics,
    cluster,
    config.healthCheckSeconds * 1000,
    warningsChanged,
  );
  const [hosts, forDomains] = [tenantHostsOf(config), domainIngressesOf(config)];
  const ingressDeps = { cluster, caches, records, hosts, domains, namespace, service, forDomains };
  const ingresses =
    service || forDomains ? ingressKeeper(basics, { ...ingressDeps, warningsChanged }) : undefined;
  const warningsForAll = gatewayPeersOf(config) ? [] : [noPolicyWarning];
  return {
    languages: {
      unsupported: async () => undefined,
      versionOf: async (language) =>
        language === 'go' ? settings.build.images.go : settings.languageImages[language],
    },
    instances,
    access,
    sharing: pods.sharing,
    metering: undefined,
    builds,
    outputs,
    modules: [
      pods,
      instances,
      builds,
      outputs,
      unsupported,
      clusterEventRecorder(basics, cluster, records),
      ...(ingresses ? [ingresses] : []),
    ],
    async recover() {},
    warningsFor: (name) => [
      ...unsupported.warningsFor(name),
      ...(ingresses?.warningsFor(name) ?? []),
      ...warningsForAll,
    ],
    ingressRefusalOf: ingresses?.refusalOf,
  };
}

export function podSettingsOf(config: Config): PodSettings {
  const image = config.image ?? `tenantry:${packageVersion()}`;
  return {
    image,
    fetcherImage: config.fetcherImage === image ? undefined : config.fetcherImage,
    fetcherResources: {
      requests: { cpu: config.fetcherMinCpu, memory: config.fetcherMinMem },
      limits: { cpu: config.fetcherMaxCpu, memory: config.fetcherMaxMem },
    },
    runtimeLimits: { cpu: config.instanceCpu, memory: config.instanceMemory },
    runtimePodSpec: config.runtimePodSpec,
    languageImages: {
      nodejs: config.nodejsImage,
      python: config.pythonImage,
      ruby: config.rubyImage,
      php: config.phpImage,
      go: image,
    },
    unzipLimits: { maxUnpackedBytes: config.maxUnpackedBytes, maxEntries: config.maxEntries },
    build: {
      // What is built on the image that will run it finds the same libraries there.
      images: {
        nodejs: config.nodejsBuildImage ?? config.nodejsImage,
        python: config.pythonBuildImage ?? config.pythonImage,
        ruby: config.rubyBuildImage ?? config.rubyImage,
        php: config.phpBuildImage,
        go: config.goBuildImage,
      },
      podSpec: config.builderPodSpec,
      variables: config.buildVariables ?? {},
      cpu: config.buildCpu,
      memory: config.buildMemory,
      timeoutSeconds: config.buildTimeoutSeconds,
    },
    imagePullPolicy: config.imagePullPolicy,
    allowPrivileged: config.allowPrivilegedPods,
  };
}
