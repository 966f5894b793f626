// The containers and volumes that Tenantry itself puts into function pods.

import type {
  V1Container,
  V1PodSpec,
  V1ResourceRequirements,
  V1SecurityContext,
  V1Volume,
  V1VolumeMount,
} from '@kubernetes/client-node';
import { configurationFolders } from '../../fetcher/configuration-files.ts';
import {
  accountDirectory,
  fetcherPort,
  publicKeyVariable,
  type SpecializeRequest,
} from '../../fetcher/protocol.ts';
import type { UnzipLimits } from '../../storage/zip/zip-entry.ts';
import { hostFiles, type Language } from '../languages.ts';

export type PartialPodSpec = Partial<V1PodSpec>;

export interface PodSettings {
  /** Tenantry's own image, which has the fetcher and the hosts. */
  readonly image: string;
  /** An image with Fission's `/fetcher`, to use in place of ours. */
  readonly fetcherImage: string | undefined;
  readonly fetcherResources: V1ResourceRequirements;
  readonly runtimeLimits: { readonly cpu: string; readonly memory: string };
  /** The operator's, for every function pod. */
  readonly runtimePodSpec: PartialPodSpec | undefined;
  /** The stock images that built-in hosts run on. */
  readonly languageImages: Readonly<Record<Language, string>>;
  readonly unzipLimits: UnzipLimits;
  readonly build: {
    readonly images: Readonly<Record<Language, string>>;
    /** The operator's, for every build pod. */
    readonly podSpec: PartialPodSpec | undefined;
    /** For the built-in builds, such as the address of a package registry. */
    readonly variables: Readonly<Record<string, string>>;
    readonly cpu: string;
    readonly memory: string;
    readonly timeoutSeconds: number;
  };
  readonly imagePullPolicy: string;
  readonly allowPrivileged: boolean;
}

export const fetcherContainer = 'fetcher';
export const hostInitContainer = 'tenantry-host';
export const platformInitContainer = 'tenantry-platform';
export const ownContainers = [fetcherContainer, hostInitContainer, platformInitContainer];
export const tokenVolume = 'fetcher-token';
export const codeDirectory = '/userfunc';
export const hostDirectory = '/tenantry';
const { secrets, configmaps } = configurationFolders;

const hostPrograms: Record<Language, string> = {
  nodejs: 'node',
  python: 'python3',
  ruby: 'ruby',
  php: 'php',
  go: 'node',
};

export function hostCommand(language: Language): string[] {
  return [hostPrograms[language], `${hostDirectory}/${hostFiles[language]}`];
}

/** What the `restricted` Pod Security Standard asks of a container. Its user is chosen last. */
export const restricted: V1SecurityContext = {
  runAsNonRoot: true,
  allowPrivilegeEscalation: false,
  capabilities: { drop: ['ALL'] },
  seccompProfile: { type: 'RuntimeDefault' },
};

export const sharedMounts: V1VolumeMount[] = [
  { name: 'userfunc', mountPath: codeDirectory },
  { name: 'secrets', mountPath: secrets.path },
  { name: 'configmaps', mountPath: configmaps.path },
  { name: 'podinfo', mountPath: '/etc/podinfo' },
];

const podField = (field: string) => ({ path: field, fieldRef: { fieldPath: `metadata.${field}` } });

export const fetcherVolumes: V1Volume[] = [
  { name: 'userfunc', emptyDir: {} },
  { name: 'secrets', emptyDir: { medium: 'Memory' } },
  { name: 'configmaps', emptyDir: {} },
  { name: 'podinfo', downwardAPI: { items: [podField('name'), podField('namespace')] } },
  // What Kubernetes would mount into every container, for the fetcher alone.
  {
    name: tokenVolume,
    projected: {
      sources: [
        { serviceAccountToken: { path: 'token' } },
        { configMap: { name: 'kube-root-ca.crt', items: [{ key: 'ca.crt', path: 'ca.crt' }] } },
        { downwardAPI: { items: [podField('namespace')] } },
      ],
    },
  },
];

export function fetcher(
  settings: PodSettings,
  publicKey: string,
  atStartup: SpecializeRequest | undefined,
  directory = codeDirectory,
): V1Container {
  // Kubernetes would expand `$(NAME)` in an argument, and an entrypoint is a user's text.
  const request = JSON.stringify(atStartup ?? {}).replaceAll('$', '\\u0024');
  const startup = atStartup ? ['-specialize-on-startup', '-specialize-request', request] : [];
  const flags = ['-secret-dir', secrets.path, '-cfgmap-dir', configmaps.path, ...startup, directory];
  return {
    name: fetcherContainer,
    ...(settings.fetcherImage
      ? { image: settings.fetcherImage, command: ['/fetcher', ...flags] }
      : { image: settings.image, args: ['fetcher', ...flags] }),
    imagePullPolicy: settings.imagePullPolicy,
    env: [{ name: publicKeyVariable, value: publicKey }],
    securityContext: restricted,
    volumeMounts: [...sharedMounts, { name: tokenVolume, mountPath: accountDirectory, readOnly: true }],
    // Probed only until it first succeeds: after that the fetcher has nothing more to tell.
    startupProbe: {
      httpGet: { path: '/readiness-healthz', port: fetcherPort },
      periodSeconds: 1,
      failureThreshold: 900,
    },
    terminationMessagePolicy: 'FallbackToLogsOnError',
  };
}

/** Ours is handed the source by the gateway, so a build's pod holds no token at all. */
export function buildFetcher(settings: PodSettings, publicKey: string, directory: string): V1Container {
  const container = fetcher(settings, publicKey, undefined, directory);
  const volumeMounts = container.volumeMounts
    ?.filter(({ name }) => name !== tokenVolume || settings.fetcherImage)
    .map((mount) => (mount.mountPath === codeDirectory ? { ...mount, mountPath: directory } : mount));
  return { ...container, volumeMounts };
}

export const hostVolume: V1Volume = { name: hostInitContainer, emptyDir: {} };
export const ownVolumes = [...fetcherVolumes, hostVolume].map(({ name }) => name);
export const hostMount: V1VolumeMount = { name: hostInitContainer, mountPath: hostDirectory };

export function hostInstaller(settings: PodSettings, language: Language): V1Container {
  return {
    name: hostInitContainer,
    image: settings.image,
    imagePullPolicy: settings.imagePullPolicy,
    args: ['copy-host', language, hostDirectory],
    securityContext: restricted,
    volumeMounts: [hostMount],
    terminationMessagePolicy: 'FallbackToLogsOnError',
  };
}
