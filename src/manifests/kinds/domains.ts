import type { Domain } from '../../cluster/annotations.ts';
import { quote } from '../../lib/refusal.ts';
import { checkDomainCount, requireDomainName } from '../../router/domains/domain-service.ts';
import { claimsOf } from '../../tenants/domain-claims.ts';
import { changesBetween } from '../changes.ts';
import type { Item } from '../item.ts';
import { isPrunable } from '../ownership.ts';
import type { Request } from '../request.ts';
import type { TenantComparison } from '../tenant-comparison.ts';

const atItsKey = { host: [] };

export async function compareDomains(tenant: TenantComparison): Promise<void> {
  const { request } = tenant;
  const stored = tenant.live ? domainsOf(request, tenant.name) : new Map<string, Domain>();
  const itemFor = (host: string, key?: string): Promise<Item> => {
    const found = stored.get(host);
    return tenant.itemSelectedBy(
      { kind: 'DOMAIN', name: host },
      found && { mark: found.manifest },
      { host },
      key,
    );
  };
  const listed = new Set<string>();
  for (const [typed, { functionName }] of Object.entries(tenant.wanted.domains ?? {})) {
    const host = await tenant.at('domains', typed).check(() => requireDomainName(typed), atItsKey);
    if (host === undefined) continue;
    listed.add(host);
    const item = await itemFor(host, typed);
    const changes = changesBetween({ functionName: stored.get(host)?.function }, { functionName });
    if (functionName !== undefined)
      await item.refersTo({ kind: 'FUNCTION', name: functionName }, 'functionName');
    if (request.asker.admin) {
      await item.check(() => requireAvailable(tenant, host, stored.has(host)), atItsKey);
      item.set({ mutation: 'addDomain', changes, input: { functionName } });
    } else if (!stored.has(host) || changes.length > 0) forbid(item);
  }
  let count = listed.size;
  for (const { host, manifest } of stored.values()) {
    if (listed.has(host)) continue;
    const item = await itemFor(host);
    if (!isPrunable(request, manifest)) count++;
    else if (request.asker.admin) item.prune({ mutation: 'removeDomain' });
    else forbid(item);
  }
  if ([...listed].some((host) => !stored.has(host)))
    await tenant.at('domains').check(() => checkDomainCount(count), atItsKey);
}

function domainsOf({ deps }: Request, tenant: string): ReadonlyMap<string, Domain> {
  const namespace = deps.caches.namespaces.get('', tenant);
  return namespace ? claimsOf(namespace).asked : new Map();
}

/** One that a prune takes from another tenant is free, since all domains are removed before any is added. */
function requireAvailable({ request, deps, name }: TenantComparison, host: string, hasIt: boolean): void {
  if (!hasIt) request.checkHost(host);
  const refused = deps.domains.refusalOf(name, host);
  if (!refused) return;
  const holder = deps.domainRoutes.table.get(host)?.tenant;
  if (holder === undefined || !isPrunable(request, domainsOf(request, holder).get(host)?.manifest))
    throw refused;
}

/** The same whoever has the name, so that a tenant learns nothing of others' domains. */
function forbid(item: Item): void {
  item.problem('FORBIDDEN', `Only an admin may add, change or remove the domain ${quote(item.name)}.`);
}
