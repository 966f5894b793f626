import type {
  V1Container,
  V1PodSecurityContext,
  V1PodSpec,
  V1SecurityContext,
  V1Volume,
} from '@kubernetes/client-node';
import { fetcherAccount } from '../../cluster/fission.ts';
import { ownContainers, type PartialPodSpec, tokenVolume } from './pod-containers.ts';

/** The volume types of the `restricted` Pod Security Standard. */
const harmlessVolumes = [
  'configMap',
  'csi',
  'downwardAPI',
  'emptyDir',
  'ephemeral',
  'image',
  'persistentVolumeClaim',
  'projected',
  'secret',
];

type Findings = Record<string, unknown>;

/** The containers that are not a tenant's to change: ours, and those that the operator adds. */
export function guardedContainers(operators: PartialPodSpec | undefined): string[] {
  const added = [...(operators?.containers ?? []), ...(operators?.initContainers ?? [])];
  return [...ownContainers, ...added.flatMap(({ name, image }) => (image ? name : []))];
}

/**
 * The fields of a tenant's pod spec that would reach the node, the API server or the fetcher's token, by
 * themselves or through what the operator's pod spec adds.
 */
export function privilegedFields(
  spec: V1PodSpec | null | undefined,
  container: Partial<V1Container> | null | undefined,
  operators: PartialPodSpec | undefined,
  ownAccount = fetcherAccount,
): string[] {
  const containers = [...(spec?.containers ?? []), ...(spec?.initContainers ?? [])];
  const guarded = guardedContainers(operators);
  const privileged = (operators?.volumes ?? []).filter((each) => named('', volumeFindings(each)).length > 0);
  const volumes = [tokenVolume, ...privileged.map(({ name }) => name)];
  return [
    ...named('podspec', {
      serviceAccountName: [spec?.serviceAccountName, spec?.serviceAccount].some(
        (name) => name && name !== ownAccount,
      ),
      automountServiceAccountToken: spec?.automountServiceAccountToken,
      hostNetwork: spec?.hostNetwork,
      hostPID: spec?.hostPID,
      hostIPC: spec?.hostIPC,
      shareProcessNamespace: spec?.shareProcessNamespace,
      'securityContext.sysctls': spec?.securityContext?.sysctls?.length,
      ...confinement(spec?.securityContext),
    }),
    ...(spec?.volumes ?? []).flatMap((volume) =>
      named(`podspec.volumes[${volume.name}]`, volumeFindings(volume)),
    ),
    ...containers.flatMap((each) =>
      named(`podspec.containers[${each.name}]`, {
        ...containerFindings(each, volumes),
        ...changesTo(guarded, each),
      }),
    ),
    ...named('container', containerFindings(container ?? {}, volumes)),
  ];
}

function named(path: string, findings: Findings): string[] {
  return Object.entries(findings).flatMap(([field, found]) => (found ? [`${path}.${field}`] : []));
}

function volumeFindings(volume: V1Volume): Findings {
  const types = Object.entries(volume).filter(([type]) => type !== 'name' && !harmlessVolumes.includes(type));
  const token = volume.projected?.sources?.some((source) => source.serviceAccountToken);
  return { ...Object.fromEntries(types), 'projected.serviceAccountToken': token };
}

function containerFindings(
  { securityContext, ports, volumeMounts }: Partial<V1Container>,
  guardedVolumes: readonly string[],
): Findings {
  const mounts = (volumeMounts ?? []).map(({ name }) => [
    `volumeMounts[${name}]`,
    guardedVolumes.includes(name),
  ]);
  return {
    'securityContext.privileged': securityContext?.privileged,
    'securityContext.allowPrivilegeEscalation': securityContext?.allowPrivilegeEscalation,
    'securityContext.capabilities.add': securityContext?.capabilities?.add?.length,
    'securityContext.procMount': securityContext?.procMount === 'Unmasked',
    ...confinement(securityContext),
    'ports.hostPort': ports?.some((port) => port.hostPort),
    ...Object.fromEntries(mounts),
  };
}

function confinement(context: V1SecurityContext | V1PodSecurityContext | undefined): Findings {
  return {
    'securityContext.seccompProfile': context?.seccompProfile?.type === 'Unconfined',
    'securityContext.appArmorProfile': context?.appArmorProfile?.type === 'Unconfined',
    'securityContext.seLinuxOptions':
      context?.seLinuxOptions?.type || context?.seLinuxOptions?.user || context?.seLinuxOptions?.role,
    'securityContext.windowsOptions.hostProcess': context?.windowsOptions?.hostProcess,
  };
}

/** Whoever chooses what the fetcher runs has its token, so only the resources of such containers may be set. */
function changesTo(
  guarded: readonly string[],
  { name, resources: _resources, ...rest }: V1Container,
): Findings {
  return guarded.includes(name) ? rest : {};
}
