// What a tenant's namespace should hold. Pure: the provisioner compares and writes.
import { builderAccount, fetcherAccount } from '../../cluster/fission.ts';
import { madeByUs } from '../../cluster/markers.ts';
import type {
  ClusterRole,
  Draft,
  DraftMeta,
  LimitRange,
  NetworkPolicy,
  ResourceQuota,
  RoleBinding,
  ServiceAccount,
  StringMap,
} from '../../cluster/objects.ts';
import { parseQuantity } from '../../cluster/quantity.ts';
import { type Role, roles } from './roles.ts';

export const accountNames = [fetcherAccount, builderAccount] as const;
export type AccountName = (typeof accountNames)[number];

export interface Account {
  readonly namespace: string;
  readonly name: string;
}

/** How a NetworkPolicy recognises the gateway: by its pods, by its addresses, or both. */
export interface GatewayPeers {
  readonly namespace: string;
  readonly podLabels: StringMap | undefined;
  readonly cidrs: readonly string[];
}

export const policyNames = { functions: 'tenantry-functions', builders: 'tenantry-builders' } as const;
/** The name of our ResourceQuota and our LimitRange. */
export const limitsName = 'tenantry';

export const accountRoles: Record<AccountName, Role> = {
  [fetcherAccount]: roles.fetcher,
  [builderAccount]: roles.builder,
};

const meta = <Place extends string | undefined>(
  namespace: Place,
  name: string,
): DraftMeta & { namespace: Place } => ({
  namespace,
  name,
  labels: madeByUs,
});

export function clusterRole({ name, rules }: Role): Draft<ClusterRole> {
  return { metadata: meta(undefined, name), rules };
}

export function serviceAccount(namespace: string, name: AccountName): Draft<ServiceAccount> {
  // A pod gets the token only where it asks for it: in the fetcher, never beside user code.
  return { metadata: meta(namespace, name), automountServiceAccountToken: false };
}

export function roleBinding(namespace: string, role: Role, account: Account): Draft<RoleBinding> {
  return {
    metadata: meta(namespace, role.name),
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: role.name },
    subjects: [{ kind: 'ServiceAccount', name: account.name, namespace: account.namespace }],
  };
}

export function resourceQuota(namespace: string, limits: Readonly<StringMap>): Draft<ResourceQuota> {
  return { metadata: meta(namespace, limitsName), spec: { hard: limits } };
}

/** A function pod has two containers that run at once: the runtime and the fetcher. */
const containersPerPod = 2;

/** Defaults that share the quota evenly, so that its full number of pods can start. */
export function limitRange(namespace: string, limits: Readonly<StringMap>): Draft<LimitRange> {
  const amount = (resource: string): number => parseQuantity(limits[resource] ?? '') ?? 0;
  const containers = Math.max(1, amount('pods')) * containersPerPod;
  const share = (total: number): number => Math.max(1, Math.floor(total / containers));
  const millicores = (resource: string): number => share(Math.round(amount(resource) * 1000));
  const mebibytes = (resource: string): number => share(amount(resource) / 2 ** 20);
  const cpu = millicores('limits.cpu');
  const memory = mebibytes('limits.memory');
  const defaults = {
    type: 'Container',
    default: { cpu: `${cpu}m`, memory: `${memory}Mi` },
    defaultRequest: {
      cpu: `${Math.min(cpu, millicores('requests.cpu'))}m`,
      memory: `${Math.min(memory, mebibytes('requests.memory'))}Mi`,
    },
  };
  return { metadata: meta(namespace, limitsName), spec: { limits: [defaults] } };
}

/** Function pods and builder pods share no label, and a selector has no "or", so each has a policy. */
export function networkPolicy(
  namespace: string,
  pods: keyof typeof policyNames,
  gateway: GatewayPeers,
): Draft<NetworkPolicy> {
  const gatewayPods = gateway.podLabels && {
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': gateway.namespace } },
    podSelector: { matchLabels: gateway.podLabels },
  };
  const podSelector =
    pods === 'functions'
      ? {
          matchExpressions: [
            { key: 'executorType', operator: 'In', values: ['poolmgr', 'newdeploy', 'container'] },
          ],
        }
      : { matchLabels: { owner: 'buildermgr' } };
  const anywhereButLinkLocal = [
    { ipBlock: { cidr: '0.0.0.0/0', except: ['169.254.0.0/16'] } },
    { ipBlock: { cidr: '::/0', except: ['fe80::/10'] } },
    // Some network plugins do not count pods as part of an address block.
    { namespaceSelector: {} },
  ];
  return {
    metadata: meta(namespace, policyNames[pods]),
    spec: {
      podSelector,
      policyTypes: ['Ingress', 'Egress'],
      ingress: [
        {
          from: [
            ...(gatewayPods ? [gatewayPods] : []),
            ...gateway.cidrs.map((cidr) => ({ ipBlock: { cidr } })),
          ],
        },
      ],
      egress: [{ to: anywhereButLinkLocal }],
    },
  };
}
