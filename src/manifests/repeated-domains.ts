import { quote } from '../lib/refusal.ts';
import { readDomainName } from '../tenants/domain-names.ts';
import type { Finding } from './steps.ts';

/** Each domain that is listed again, in any spelling and for any tenant. */
export function* repeatedDomains(tenants: Record<string, { domains?: object }> = {}): Generator<Finding> {
  const owners = new Map<string, string>();
  for (const [tenant, { domains = {} }] of Object.entries(tenants)) {
    for (const typed of Object.keys(domains)) {
      const name = readDomainName(typed);
      if ('problem' in name) continue;
      const owner = owners.get(name.host);
      if (owner === undefined) owners.set(name.host, tenant);
      else {
        const message = `The domain ${quote(name.host)} is already listed for the tenant ${quote(owner)}.`;
        yield { path: ['tenants', tenant, 'domains', typed], message };
      }
    }
  }
}
