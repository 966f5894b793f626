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

export const defaultQuota = {
  quotaFunctions: quota('count/functions.fission.io', 'QUOTA_FUNCTIONS', '20'),
  quotaPackages: quota('count/packages.fission.io', 'QUOTA_PACKAGES', '40'),
  quotaHttptriggers: quota('count/httptriggers.fission.io', 'QUOTA_HTTPTRIGGERS', '20'),
  quotaTimetriggers: quota('count/timetriggers.fission.io', 'QUOTA_TIMETRIGGERS', '20'),
  quotaEnvironments: quota('count/environments.fission.io', 'QUOTA_ENVIRONMENTS', '10'),
  quotaSecrets: quota('count/secrets', 'QUOTA_SECRETS', '40'),
  quotaConfigmaps: quota('count/configmaps', 'QUOTA_CONFIGMAPS', '40'),
  quotaPods: quota('pods', 'QUOTA_PODS', '30'),
  quotaReqCpu: quota('requests.cpu', 'QUOTA_REQ_CPU', '1'),
  quotaLimCpu: quota('limits.cpu', 'QUOTA_LIM_CPU', '12'),
  quotaReqMem: quota('requests.memory', 'QUOTA_REQ_MEM', '2Gi'),
  quotaLimMem: quota('limits.memory', 'QUOTA_LIM_MEM', '6Gi'),
} satisfies Section;
