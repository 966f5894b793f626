// What a tenant's namespace should hold. Pure: the provisioner compares and writes.
import { builderAccount, fetcherAccount } from '../../cluster/fission.ts';
import { labels, madeByUs } from '../../cluster/markers.ts';
import type {
  ClusterRole,
  Draft,
  DraftMeta,
  ResourceQuota,
  RoleBinding,
  ServiceAccount,
  StringMap,
} from '../../cluster/objects.ts';
import { ownQuotaName } from '../../cluster/quota-words.ts';
import { type Role, roles } from './roles.ts';

export const accountNames = [fetcherAccount, builderAccount] as const;
export type AccountName = (typeof accountNames)[number];

export interface Account {
  readonly namespace: string;
  readonly name: string;
}

export const accountRoles: Record<AccountName, Role> = {
  [fetcherAccount]: roles.fetcher,
  [builderAccount]: roles.builder,
};

export const meta = <Place extends string | undefined>(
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

/** It is labelled with the tenant's plan, which a refusal then names. */
export function resourceQuota(
  namespace: string,
  limits: Readonly<StringMap>,
  plan: string | undefined,
): Draft<ResourceQuota> {
  const marks = { ...madeByUs, ...(plan && { [labels.plan]: plan }) };
  return { metadata: { ...meta(namespace, ownQuotaName), labels: marks }, spec: { hard: limits } };
}
