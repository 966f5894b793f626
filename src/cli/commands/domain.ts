import { allPages } from '../../client/all-pages.ts';
import {
  AddDomainDocument,
  type DomainRowFragment,
  DomainsDocument,
  RemoveDomainDocument,
  TenantDomainsDocument,
} from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { relativeTime } from '../terminal/format.ts';
import { type Text, yellow } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import { clientGroup } from './client.ts';

export const domainCommands = clientGroup(({ api, out, commandAcrossTenants, commandInTenant }) => {
  commandInTenant('add', 'Give a tenant a host name')
    .description('Admin only. For a name that the tenant has, this sets what is served there.')
    .argument('<host>', 'Such as shop.example.com')
    .option('--function <name>', "Serve only this function. Default: all the tenant's public routes")
    .addHelpText(
      'after',
      examples(
        'tenantry domain add api.example.com --tenant acme',
        'tenantry domain add shop.example.com --function shop --tenant acme',
      ),
    )
    .action(async (host, { tenant: namespace, function: functionName }) => {
      const { domain } = await api.change(AddDomainDocument, { namespace, host, functionName });
      const served = functionName === undefined ? 'public routes' : `function ${functionName}`;
      out.done(domain, `${domain.url} leads to the ${served} of ${namespace}.`);
      if (domain.problem && !out.json) out.remark(domain.problem);
    });

  commandAcrossTenants('list', 'List domains, with what each serves')
    .addHelpText('after', examples('tenantry domain list', 'tenantry domain list --tenant acme'))
    .action(async ({ tenant }) => {
      const ofTenant = async (namespace: string) =>
        found((await api.query(TenantDomainsDocument, { namespace })).namespace, 'tenant', namespace).domains;
      const domains = tenant
        ? await ofTenant(tenant)
        : await allPages(async (after) => (await api.query(DomainsDocument, { after })).domains);
      out.list(domains, domainRow, 'No domains yet. An admin can add one: tenantry domain add <host>');
    });

  commandAcrossTenants('remove', 'Free a host name')
    .description('Admin only. Without a tenant, it is taken from whichever has it.')
    .argument('<host>', 'The domain')
    .addHelpText('after', examples('tenantry domain remove shop.example.com'))
    .action(async (host, { tenant: namespace }) => {
      const removed = await api.change(RemoveDomainDocument, { namespace, host });
      out.done(removed, `Removed the domain ${removed.deletedHost}.`);
    });
});

function domainRow(domain: DomainRowFragment): Record<string, Text> {
  return {
    host: domain.host,
    tenant: domain.namespace?.name ?? '',
    serves: domain.functionName ? `function ${domain.functionName}` : 'public routes',
    added: relativeTime(domain.createdAt),
    problem: domain.problem ? yellow(domain.problem) : '',
  };
}
