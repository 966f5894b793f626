// The pod that runs one build: a builder beside a fetcher, which brings the source and takes the result.

import type { V1Container, V1EnvVar, V1PodSpec, V1Volume } from '@kubernetes/client-node';
import { escapeExpansion } from '../../cluster/expansion.ts';
import { builderAccount } from '../../cluster/fission.ts';
import { madeByUs } from '../../cluster/markers.ts';
import { deriveName } from '../../cluster/names.ts';
import type { Draft } from '../../cluster/objects.ts';
import { parseQuantity } from '../../cluster/quantity.ts';
import type { Pod } from '../../cluster/workload-objects.ts';
import { quote } from '../../lib/refusal.ts';
import { customBuildCommand } from '../build-command.ts';
import { type BuildSecret, notSetBy } from '../build-secret.ts';
import type { Build } from '../index.ts';
import { type Language, singleFileName } from '../languages.ts';
import { styleOf } from '../styles.ts';
import { composePod, mainContainerName } from './compose.ts';
import { mergeContainer } from './merge.ts';
import * as ours from './pod-containers.ts';
import type { PodContext } from './pod-contexts.ts';
import { ownedBy } from './pod-labels.ts';
import { builtInLanguage, requireUnprivileged, tenantSecurity } from './pod-spec.ts';

export const buildPodLabels = { ...madeByUs, owner: 'buildermgr' } as const;
export const builderPort = 8001;
export const buildGraceSeconds = 1;
/** In the volume that the two containers share. */
export const fetchedName = 'fetched';
export const resultName = 'result';
const directory = '/packages';
const phpPlatformFile = `${directory}/platform.json`;
const secretMount = { name: 'tenantry-build-secret', mountPath: '/build-secret', readOnly: true };

/**
 * Waits for the fetcher, gives a single file a folder and its usual name, brings the secret's files home, and runs
 * the rest of its arguments.
 */
const startScript = `until [ -e ${directory}/${fetchedName} ]; do sleep 0.1; done
if [ -d ${directory}/${fetchedName} ]; then mv ${directory}/${fetchedName} "$SRC_PKG"
else mkdir "$SRC_PKG" && mv ${directory}/${fetchedName} "$SRC_PKG/$0"; fi
[ ! -d ${secretMount.mountPath}/home ] || (umask 077; cp -RL ${secretMount.mountPath}/home/. "$HOME") || exit
cd "$SRC_PKG" && exec "$@" 2>&1`;

export function builderContainerOf({ environment }: Build, settings: ours.PodSettings): string {
  return mainContainerName('builder', environment.spec.builder, settings.build.podSpec);
}

/** Throws, in words for the environment's owner, if there can be no such pod. */
export function buildPod(context: PodContext, build: Build, suffix: string): Draft<Pod> {
  const { namespace, environment, pkg, secret } = build;
  const { settings } = context;
  const { builder, imagepullsecret } = environment.spec;
  requireUnprivileged(settings, builder?.podspec, builder?.container, settings.build.podSpec, builderAccount);
  const language = builder?.image ? undefined : builtInLanguage(environment);
  if (!language && !builder?.image)
    throw new Error(`The environment ${quote(environment.metadata.name)} has no builder image.`);
  const [file] = secret?.files ?? [];
  if (!language && file) {
    const why = 'A builder image gets only variables, since its home folder is unknown.';
    throw new Error(`The build secret's key ${quote(file.key)} is a file. ${why}`);
  }

  const container: V1Container = {
    name: builderContainerOf(build, settings),
    imagePullPolicy: settings.imagePullPolicy,
    resources: buildResources(settings),
    ...(language ? builtInBuilder(settings, language, build) : ownBuilder(context, build)),
  };
  const base: V1PodSpec = {
    serviceAccountName: builderAccount,
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    restartPolicy: 'Never',
    terminationGracePeriodSeconds: buildGraceSeconds,
    // Ends it even if no gateway is left to.
    activeDeadlineSeconds: settings.build.timeoutSeconds + 60,
    imagePullSecrets: imagepullsecret ? [{ name: imagepullsecret }] : undefined,
    initContainers: [
      ...(language ? [ours.hostInstaller(settings, language)] : []),
      ...(language === 'php' ? [phpDescriber(settings)] : []),
    ],
    containers: [
      mergeContainer(container, builder?.container),
      ours.buildFetcher(settings, context.publicKey, directory),
    ],
    volumes: [...ours.fetcherVolumes, ...(language ? [ours.hostVolume] : []), ...secretVolumes(secret)],
  };
  return {
    metadata: {
      namespace: namespace.name,
      name: deriveName('build', pkg.metadata.name, suffix),
      labels: {
        ...buildPodLabels,
        envName: deriveName(environment.metadata.name),
        envNamespace: namespace.name,
      },
      ownerReferences: ownedBy('Package', pkg),
    },
    spec: composePod(context, {
      ours: base,
      operators: settings.build.podSpec,
      tenants: builder?.podspec,
      needsUser: language !== undefined || context.enforcesRestricted,
    }),
  };
}

const sharedMount = { name: 'userfunc', mountPath: directory };

function builtInBuilder(settings: ours.PodSettings, language: Language, build: Build): Partial<V1Container> {
  const custom = customBuildCommand(build)?.map(escapeExpansion);
  const variables = {
    SRC_PKG: `${directory}/source`,
    DEPLOY_PKG: `${directory}/${resultName}`,
    HOME: '/tmp',
    ...(language === 'php' && { TENANTRY_PHP_PLATFORM: phpPlatformFile }),
  };
  return {
    image: settings.build.images[language],
    command: [
      'sh',
      '-c',
      startScript,
      singleFileName[language],
      ...(custom ?? ['sh', `${ours.hostDirectory}/build.sh`]),
    ],
    env: environmentOf(build, {
      ...Object.fromEntries(notSetBy(build.secret, Object.entries(settings.build.variables))),
      ...variables,
    }),
    securityContext: ours.restricted,
    volumeMounts: [
      sharedMount,
      { ...ours.hostMount, readOnly: true },
      ...(build.secret?.files.length ? [secretMount] : []),
    ],
  };
}

/** The spec only names the secret's keys, and the kubelet brings their values. */
function environmentOf({ pkg, secret }: Build, variables: Record<string, string> = {}): V1EnvVar[] {
  return [
    ...Object.entries({ ...variables, TENANTRY_STYLE: styleOf(pkg) }).map(([name, value]) => ({
      name,
      value,
    })),
    ...(secret?.variables.map(([key]) => ({
      name: key,
      valueFrom: { secretKeyRef: { name: secret.name, key } },
    })) ?? []),
  ];
}

function secretVolumes(secret: BuildSecret | undefined): V1Volume[] {
  if (!secret?.files.length) return [];
  const items = secret.files.map(({ key, path }) => ({ key, path: `home/${path}` }));
  return [{ name: secretMount.name, secret: { secretName: secret.name, items } }];
}

/** Composer's image has another PHP, with other extensions, than the one that will run the result. */
function phpDescriber(settings: ours.PodSettings): V1Container {
  return {
    name: ours.platformInitContainer,
    image: settings.languageImages.php,
    imagePullPolicy: settings.imagePullPolicy,
    command: ['php', `${ours.hostDirectory}/platform.php`, 'describe', phpPlatformFile],
    securityContext: ours.restricted,
    volumeMounts: [sharedMount, { ...ours.hostMount, readOnly: true }],
    terminationMessagePolicy: 'FallbackToLogsOnError',
  };
}

function ownBuilder(context: PodContext, build: Build): Partial<V1Container> {
  return {
    image: build.environment.spec.builder?.image,
    env: environmentOf(build),
    command: ['/builder', directory],
    securityContext: tenantSecurity(context),
    volumeMounts: [sharedMount],
    startupProbe: {
      httpGet: { path: '/healthz', port: builderPort },
      periodSeconds: 1,
      failureThreshold: 900,
    },
    terminationMessagePolicy: 'FallbackToLogsOnError',
  };
}

/** A request left out would equal the limit, which is more than a tenant's whole quota of requests. */
function buildResources({ build: { cpu, memory } }: ours.PodSettings): V1Container['resources'] {
  const least = (a: string, b: string): string => ((parseQuantity(a) ?? 0) < (parseQuantity(b) ?? 0) ? a : b);
  return { limits: { cpu, memory }, requests: { cpu: least(cpu, '100m'), memory: least(memory, '128Mi') } };
}
