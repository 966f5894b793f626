import { removalStrategies } from '../../tenants/facts.ts';
import * as types from '../types.ts';
import type { Section } from './section.ts';

export const tenants = {
  namespace: {
    type: types.namespaceName,
    default: 'tenantry',
    help: "Tenantry's own namespace. It is created if it does not exist.",
  },
  resourceNamespaces: {
    type: types.listOf(types.namespaceName),
    variable: 'FISSION_RESOURCE_NAMESPACES',
    help: 'Namespaces that are static tenants and need no label, separated by commas.',
  },
  defaultNamespace: {
    type: types.namespaceName,
    variable: 'FISSION_DEFAULT_NAMESPACE',
    help: 'One more namespace that is a static tenant.',
  },
  defaultPlan: {
    type: types.namespaceName,
    help: 'The plan of every tenant that has not been given one. It need not exist yet.',
  },
  removalStrategy: {
    type: types.oneOf(removalStrategies),
    default: 'dispatch-remove',
    help: 'What happens when a namespace loses its label: `dispatch-remove` retires the tenant, and `track-only` only warns.',
  },
  partTimeoutSeconds: {
    type: types.seconds,
    default: '30',
    help: 'How long one part may work on one tenant before it counts as failed.',
  },
  healthCheckSeconds: {
    type: types.seconds,
    default: '60',
    help: "How often each part checks each tenant for drift. The built-in parts read only the server's caches.",
  },
  removedRecordSeconds: {
    type: types.seconds,
    default: '3600',
    help: 'How long the record of a deleted namespace stays listed.',
  },
  removedRecordCount: {
    type: types.wholeNumber(1, 1_000_000),
    default: '1000',
    help: 'The most records of deleted namespaces that are kept.',
  },
} satisfies Section;
