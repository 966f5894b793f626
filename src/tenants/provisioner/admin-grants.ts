import type { Binding } from '../../cluster/objects.ts';
import { accountNames } from './blueprint.ts';

/** The namespaces whose fetcher or builder account this binding makes a cluster-admin, with the account. */
export function adminGrantsOf(binding: Binding): Array<{ namespace: string; account: string }> {
  if (binding.roleRef.kind !== 'ClusterRole' || binding.roleRef.name !== 'cluster-admin') return [];
  return (binding.subjects ?? [])
    .filter(
      ({ kind, name }) => kind === 'ServiceAccount' && (accountNames as readonly string[]).includes(name),
    )
    .map(({ name, namespace }) => ({
      namespace: namespace ?? binding.metadata.namespace ?? '',
      account: name,
    }));
}

export function adminWarnings(namespace: string, bindings: Iterable<Binding>): string[] {
  return [...bindings].flatMap((binding) => {
    const accounts = adminGrantsOf(binding).filter((grant) => grant.namespace === namespace);
    if (accounts.length === 0) return [];
    const kind = binding.metadata.namespace ? 'RoleBinding' : 'ClusterRoleBinding';
    const holders = accounts.map((grant) => grant.account).join(' and ');
    return [
      `${kind} ${binding.metadata.name} grants cluster-admin to ${holders}. Tenantry does not need it: delete it.`,
    ];
  });
}
