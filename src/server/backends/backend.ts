// The only place that chooses a backend.

import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import type { Caches } from '../../cluster/caches.ts';
import { EmbeddedCluster } from '../../cluster/embedded/embedded-cluster.ts';
import type { Cluster } from '../../cluster/index.ts';
import type { Installation } from '../../cluster/installation.ts';
import { KubernetesCluster } from '../../cluster/kubernetes/kubernetes-cluster.ts';
import { diskTroubleOf, lackOfRoomIn } from '../../lib/disk-trouble.ts';
import type { Basics } from '../../lib/index.ts';
import { packageVersion } from '../../lib/package-root.ts';
import type { Config } from '../../settings/index.ts';
import type { Archives } from '../../storage/archives/archives.ts';
import type { DataDirectory } from '../../storage/data-directory.ts';
import type { Workloads } from '../../workloads/index.ts';
import type { PodSettings } from '../../workloads/pods/pod-containers.ts';
import type { Replica } from '../../workloads/pods/pod-sharing.ts';
import { PodWorkloads } from '../../workloads/pods/pod-workloads.ts';
import { ProcessWorkloads } from '../../workloads/processes/process-workloads.ts';
import { openSandbox } from '../../workloads/processes/sandbox.ts';
import { scratchRoot } from '../../workloads/processes/scratch-directory.ts';

export interface WorkloadNeeds {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly archives: Archives;
  readonly installation: Installation;
  readonly replica?: Replica | undefined;
}

export interface Backend {
  readonly cluster: Cluster;
  /** Whether this is a real cluster, where network policies matter and someone reads Events. */
  readonly isKubernetes: boolean;
  /** Why functions run with the server's own rights, if they do. */
  readonly sandboxProblem?: string | undefined;
  /** What is wrong with the disks that its objects and functions are on, if it can tell. */
  diskProblem?(): string | undefined;
  workloads(needs: WorkloadNeeds): Workloads;
  close(): void | Promise<void>;
}

export function openBackend(
  basics: Basics,
  config: Config,
  dataDir: DataDirectory,
): Backend | Promise<Backend> {
  return config.backend === 'embedded' ? embedded(basics, config, dataDir) : kubernetes(basics, config);
}

async function embedded(basics: Basics, config: Config, dataDir: DataDirectory): Promise<Backend> {
  const { sandbox, problem } = await openSandbox(config, process.env);
  const cluster = new EmbeddedCluster(basics.clock, dataDir.databasePath);
  return {
    cluster,
    isKubernetes: false,
    sandboxProblem: problem,
    diskProblem: () => diskTroubleOf(lackOfRoomIn([dataDir.path, scratchRoot()])),
    workloads: (needs) =>
      new ProcessWorkloads(basics, {
        ...needs,
        unzipLimits: config,
        dataDir: dataDir.path,
        variables: process.env,
        sandbox,
        warmHosts: config.warmHosts,
        instanceMemory: config.instanceMemory,
        buildMemory: config.buildMemory,
        maxProcesses: config.maxProcesses,
      }),
    close: () => cluster.close(),
  };
}

async function kubernetes(basics: Basics, config: Config): Promise<Backend> {
  const cluster = await KubernetesCluster.open(basics.clock, {
    kubeconfig: config.kubeconfig,
    requestMs: config.requestTimeoutSeconds * 1000,
    watchStallMs: config.watchStallSeconds * 1000,
  });
  const settings = podSettingsOf(config);
  return {
    cluster,
    isKubernetes: true,
    workloads: (needs) => new PodWorkloads(basics, { ...needs, settings, logs: cluster }),
    close() {},
  };
}

function podSettingsOf(config: Config): PodSettings {
  const amounts = (cpu?: string, memory?: string): Record<string, string> => ({
    ...(cpu && { cpu }),
    ...(memory && { memory }),
  });
  const image = config.image ?? `tenantry:${packageVersion()}`;
  return {
    image,
    fetcherImage: config.fetcherImage === image ? undefined : config.fetcherImage,
    fetcherResources: {
      requests: amounts(config.fetcherMinCpu, config.fetcherMinMem),
      limits: amounts(config.fetcherMaxCpu, config.fetcherMaxMem),
    },
    languageImages: {
      nodejs: config.nodejsImage,
      python: config.pythonImage,
      ruby: config.rubyImage,
      php: config.phpImage,
      go: image,
    },
    unzipLimits: { maxUnpackedBytes: config.maxUnpackedBytes, maxEntries: config.maxEntries },
    build: {
      images: {
        nodejs: config.nodejsBuildImage,
        python: config.pythonBuildImage,
        ruby: config.rubyBuildImage,
        php: config.phpBuildImage,
        go: config.goBuildImage,
      },
      variables: config.buildVariables ?? {},
      cpu: config.buildCpu,
      memory: config.buildMemory,
      timeoutSeconds: config.buildTimeoutSeconds,
    },
    imagePullPolicy: config.imagePullPolicy,
    allowPrivileged: config.allowPrivilegedPods,
  };
}
