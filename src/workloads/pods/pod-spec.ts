import type { V1Container, V1PodSpec, V1SecurityContext } from '@kubernetes/client-node';
import { environmentMarks } from '../../cluster/annotations.ts';
import { escapeExpansion } from '../../cluster/expansion.ts';
import { type Environment, type FissionFunction, fetcherAccount } from '../../cluster/fission.ts';
import { deriveName } from '../../cluster/names.ts';
import { configurationFolders } from '../../fetcher/configuration-files.ts';
import { runtimePort, type SpecializeRequest } from '../../fetcher/protocol.ts';
import { givenResources } from '../function-settings.ts';
import { WorkloadError } from '../index.ts';
import { type Language, languageOf } from '../languages.ts';
import { variablesOf } from '../variables.ts';
import { withAccess } from './access-secrets.ts';
import { composePod, mainContainerName } from './compose.ts';
import { givenGrace, mergeContainer } from './merge.ts';
import * as ours from './pod-containers.ts';
import type { PodContext } from './pod-contexts.ts';
import { privilegedFields } from './privileges.ts';

export const defaultGraceSeconds = 60;
/** Time for every gateway to see that a pod is going, before it gets SIGTERM. It is part of the grace period. */
export const preStopSeconds = 1;

/**
 * The pod of an environment: its runtime beside a fetcher. With a function it has that one's resources, and with a
 * request it loads the function as it starts. Throws a WorkloadError if it is not allowed.
 */
export function runtimePodSpec(
  context: PodContext,
  environment: Environment,
  { fn, request }: { fn?: FissionFunction; request?: SpecializeRequest } = {},
): V1PodSpec {
  const { settings } = context;
  const { runtime, resources, imagepullsecret, terminationGracePeriod } = environment.spec;
  requireUnprivileged(settings, runtime.podspec, runtime.container, settings.runtimePodSpec);
  const language = builtInLanguage(environment);

  const base: V1Container = {
    name: mainContainerName(deriveName(environment.metadata.name), runtime, settings.runtimePodSpec),
    ...(language
      ? builtInHost(settings, language)
      : { image: runtime.image, volumeMounts: ours.sharedMounts }),
    ...tenantContainer(context),
    ...(language && { securityContext: ours.restricted }),
    ports: [{ name: 'http-env', containerPort: runtimePort }],
    resources,
  };
  const container = mergeContainer(
    mergeContainer(base, runtime.container),
    fn && request && containerVariables(fn),
  );
  const pod: V1PodSpec = {
    ...podBasics(terminationGracePeriod),
    imagePullSecrets: imagepullsecret ? [{ name: imagepullsecret }] : undefined,
    initContainers: language ? [ours.hostInstaller(settings, language)] : [],
    containers: [container, ours.fetcher(settings, context.publicKey, request)],
    volumes: [...ours.fetcherVolumes, ...(language ? [ours.hostVolume] : [])],
  };
  const composed = composePod(context, {
    ours: pod,
    operators: settings.runtimePodSpec,
    tenants: runtime.podspec,
    needsUser: language !== undefined || context.enforcesRestricted,
    runtime: { resources: givenResources(fn?.spec.resources) },
  });
  return fn && request ? withAccess(composed, fn) : composed;
}

/** The pod of a function that is a container image, and the port that it serves on. */
export function imagePodSpec(context: PodContext, fn: FissionFunction): { spec: V1PodSpec; port: number } {
  const { spec } = fn;
  const [given, ...others] = spec.podspec?.containers ?? [];
  const port = given?.ports?.length === 1 ? given.ports[0]?.containerPort : undefined;
  if (!given || others.length > 0 || !port) {
    throw new WorkloadError(
      'start',
      'A container function needs a podspec with exactly one container and one port.',
    );
  }
  // Such an image was made for a user of its own, which it keeps under Fission too.
  const operators = { ...context.settings.runtimePodSpec, securityContext: undefined };
  requireUnprivileged(context.settings, spec.podspec, undefined, operators);
  const container: V1Container = {
    name: given.name,
    ...tenantContainer(context),
    ...containerVariables(fn),
    envFrom: [
      ...(spec.configmaps ?? []).map(({ name }) => ({ configMapRef: { name } })),
      ...(spec.secrets ?? []).map(({ name }) => ({ secretRef: { name } })),
    ],
    // Without a probe the pod would count as ready before anything listens.
    ...(!given.startupProbe && {
      startupProbe: { tcpSocket: { port }, periodSeconds: 1, failureThreshold: 900 },
    }),
  };
  const composed = composePod(context, {
    ours: { ...podBasics(undefined), containers: [container] },
    operators,
    tenants: spec.podspec,
    needsUser: context.enforcesRestricted,
    runtime: { resources: givenResources(spec.resources) },
  });
  return { spec: withAccess(composed, fn), port };
}

export function builtInLanguage(environment: Environment): Language | undefined {
  return environmentMarks.read(environment, 'builtInHost') ? languageOf(environment) : undefined;
}

function builtInHost(settings: ours.PodSettings, language: Language): Partial<V1Container> {
  return {
    image: settings.languageImages[language],
    command: ours.hostCommand(language),
    // Our user has no home in a stock image.
    env: [
      { name: 'HOME', value: '/tmp' },
      ...Object.values(configurationFolders).map(({ variable, path }) => ({ name: variable, value: path })),
    ],
    volumeMounts: [...ours.sharedMounts, { ...ours.hostMount, readOnly: true }],
  };
}

function containerVariables(fn: FissionFunction): Pick<V1Container, 'env'> {
  const env = Object.entries(variablesOf(fn)).map(([name, text]) => ({
    name,
    value: escapeExpansion(text),
  }));
  return env.length > 0 ? { env } : {};
}

function podBasics(graceSeconds: number | undefined): Omit<V1PodSpec, 'containers'> {
  return {
    serviceAccountName: fetcherAccount,
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    terminationGracePeriodSeconds: givenGrace(graceSeconds) ?? defaultGraceSeconds,
  };
}

/** Many images, Fission's own among them, expect to be root. They get to be, where the namespace lets them. */
export function tenantSecurity({ enforcesRestricted }: PodContext): V1SecurityContext {
  return enforcesRestricted ? ours.restricted : { seccompProfile: { type: 'RuntimeDefault' } };
}

function tenantContainer(context: PodContext): Partial<V1Container> {
  return {
    imagePullPolicy: context.settings.imagePullPolicy,
    securityContext: tenantSecurity(context),
    lifecycle: { preStop: { sleep: { seconds: preStopSeconds } } },
    terminationMessagePolicy: 'FallbackToLogsOnError',
  };
}

export function requireUnprivileged(
  settings: ours.PodSettings,
  ...given: Parameters<typeof privilegedFields>
): void {
  const fields = settings.allowPrivileged ? [] : privilegedFields(...given);
  if (fields.length === 0) return;
  const message = `These fields give privilege, which this server does not allow: ${fields.join(', ')}.`;
  throw new WorkloadError(
    'start',
    `${message} An operator can allow them with TENANTRY_ALLOW_PRIVILEGED_PODS.`,
  );
}
