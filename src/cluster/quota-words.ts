// Quotas name things as Kubernetes does. This says the same in the words of the API and the manual.
import { parseQuantity } from './quantity.ts';

/** The name of the ResourceQuota, and of the LimitRange, that Tenantry keeps in a tenant's namespace. */
export const ownQuotaName = 'tenantry';

/** The resources that count a tenant's objects, by the name that a user may give in their place. */
export const countedResources = {
  functions: 'count/functions.fission.io',
  packages: 'count/packages.fission.io',
  routes: 'count/httptriggers.fission.io',
  environments: 'count/environments.fission.io',
  schedules: 'count/timetriggers.fission.io',
  secrets: 'count/secrets',
  configmaps: 'count/configmaps',
} as const;

const resources = new Map<string, string>(Object.entries(countedResources));
const names = new Map([...resources].map(([name, resource]) => [resource, name]));

/** `count/httptriggers.fission.io` for `routes`. Any other name stands for itself. */
export const resourceNamed = (name: string): string => resources.get(name) ?? name;

/** `routes` for `count/httptriggers.fission.io`. Any other resource is its own name. */
export const nameOfResource = (resource: string): string => names.get(resource) ?? resource;

/** Such as `20 routes`, `1 config map` or `2Gi of memory requests`. */
export function amountInWords(resource: string, amount: string): string {
  // In a quota, a bare `cpu` or `memory` means requests.
  const [, kind = 'requests', what] = /^(?:(limits|requests)\.)?(cpu|memory)$/.exec(resource) ?? [];
  if (what) return `${amount} of ${what === 'cpu' ? 'CPU' : what} ${kind}`;
  const plural = nameOfResource(resource)
    .replace(/^count\//, '')
    .replace('configmaps', 'config maps');
  return `${amount} ${parseQuantity(amount) === 1 ? plural.replace(/s$/, '') : plural}`;
}

export function quotaReached(resource: string, limit: string): string {
  return `The tenant has reached its quota of ${amountInWords(resource, limit)}.`;
}

/** No plan or override lifts a quota that someone else has put in the namespace, so a refusal names it. */
export const setByOtherQuota = (name: string): string => `The ResourceQuota "${name}" sets that limit.`;

const stillCounting = "The cluster has yet to count what is in the tenant's quota. Try again shortly.";
const exceeded = /exceeded quota: ([^,\s]+), (?:requested: (\S+), used: (\S+), )?limited: (\S+)/;

/** A cluster's refusal for lack of quota, reworded. Any other message is returned as it is. */
export function inUsersWords(message: string): string {
  const [, quota, ...lists] = exceeded.exec(message) ?? [];
  if (!quota) return message.includes('status unknown for quota') ? stillCounting : message;
  const [requested, used, limited] = lists.map(
    (list = '') => new Map(list.split(',').map((pair) => pair.split('=') as [string, string])),
  );
  const sentences = [...(limited ?? [])].map(([resource, limit]) => {
    const [wanted = '1', taken = limit] = [requested?.get(resource), used?.get(resource)];
    if ((parseQuantity(taken) ?? 0) >= (parseQuantity(limit) ?? 0)) return quotaReached(resource, limit);
    const whole = amountInWords(resource, limit);
    return `The tenant's quota of ${whole} has no room for ${wanted} more, as ${taken} is in use.`;
  });
  return [...sentences, ...(quota === ownQuotaName ? [] : [setByOtherQuota(quota)])].join(' ');
}
