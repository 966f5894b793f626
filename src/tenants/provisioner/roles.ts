// The ClusterRoles that all tenants share. Onboarding only binds them, so the gateway needs `bind` and never
// `escalate`. `npm run generate` copies them into the chart.
import type { ClusterRole } from '../../cluster/objects.ts';

type Rule = NonNullable<ClusterRole['rules']>[number];

export interface Role {
  /** Also the name of its RoleBinding in each tenant. */
  readonly name: string;
  readonly rules: Rule[];
}

const allow = (group: string, resources: string[], verbs: string[]): Rule => ({
  apiGroups: [group],
  resources,
  verbs,
});

const readCode = [allow('fission.io', ['packages'], ['get']), allow('', ['secrets', 'configmaps'], ['get'])];
const reportWebSockets = [allow('', ['pods'], ['get']), allow('', ['events'], ['create'])];

export const roles = {
  fetcher: { name: 'tenantry-fetcher', rules: [...readCode, ...reportWebSockets] },
  builder: { name: 'tenantry-builder', rules: readCode },
  /** Reading private data and running code: what the gateway must not be able to do in every namespace. */
  gateway: {
    name: 'tenantry-gateway-in-tenant',
    rules: [
      allow('', ['secrets', 'configmaps'], ['get', 'list', 'create', 'patch', 'delete']),
      allow('', ['pods'], ['create', 'patch']),
      allow('', ['pods/log'], ['get']),
      allow('', ['services'], ['create', 'update']),
      allow('', ['resourcequotas/status'], ['patch']),
      allow('apps', ['deployments'], ['create', 'update', 'patch']),
      allow('autoscaling', ['horizontalpodautoscalers'], ['create', 'update']),
    ],
  },
} satisfies Record<string, Role>;
