import type { QuotaResource } from '../../tenants/quota.ts';
import * as types from '../types.ts';
import type { Definition, Section } from './section.ts';

function quota(
  resource: QuotaResource,
  variable: string,
  limit: string,
): Definition<string> & { default: string } {
  return {
    type: types.limitOf(resource),
    variable,
    default: limit,
    quota: resource,
    help: `The default limit on \`${resource}\` in a tenant's quota.`,
  };
}

/** A cluster counts each container at its limit, and the embedded backend at what it uses. */
function quotaByBackend(
  resource: QuotaResource,
  variable: string,
  limits: NonNullable<Definition<string>['quotaByBackend']>,
): Definition<string> {
  const { default: _none, ...definition } = quota(resource, variable, '');
  const help = `${definition.help} By default, ${limits.kubernetes} on Kubernetes and ${limits.embedded} on the embedded backend.`;
  return { ...definition, quotaByBackend: limits, help };
}

/** It has no default here, because one that is set must be told from one that is not. */
function quotaAfterFunctions(resource: QuotaResource, variable: string, rule: string): Definition<string> {
  const { default: _none, ...definition } = quota(resource, variable, '');
  return { ...definition, help: `${definition.help} Unless set, ${rule}.` };
}

export const defaultQuota = {
  quotaFunctions: quota('count/functions.fission.io', 'QUOTA_FUNCTIONS', '20'),
  quotaPackages: quotaAfterFunctions(
    'count/packages.fission.io',
    'QUOTA_PACKAGES',
    "twice the tenant's function quota, and at least 40",
  ),
  quotaHttptriggers: quotaAfterFunctions(
    'count/httptriggers.fission.io',
    'QUOTA_HTTPTRIGGERS',
    "the tenant's function quota, and at least 20",
  ),
  quotaTimetriggers: quota('count/timetriggers.fission.io', 'QUOTA_TIMETRIGGERS', '20'),
  quotaEnvironments: quota('count/environments.fission.io', 'QUOTA_ENVIRONMENTS', '10'),
  quotaSecrets: quota('count/secrets', 'QUOTA_SECRETS', '40'),
  quotaConfigmaps: quota('count/configmaps', 'QUOTA_CONFIGMAPS', '40'),
  quotaPods: quota('pods', 'QUOTA_PODS', '30'),
  quotaReqCpu: quota('requests.cpu', 'QUOTA_REQ_CPU', '1'),
  quotaLimCpu: quotaByBackend('limits.cpu', 'QUOTA_LIM_CPU', { kubernetes: '64', embedded: '12' }),
  quotaReqMem: quota('requests.memory', 'QUOTA_REQ_MEM', '2Gi'),
  quotaLimMem: quotaByBackend('limits.memory', 'QUOTA_LIM_MEM', { kubernetes: '20Gi', embedded: '6Gi' }),
} satisfies Section;
