import { encodeGlobalID } from '@pothos/plugin-relay';
import { quote, refusal } from '../../../lib/refusal.ts';
import { noSuchDomain, requireDomainName } from '../../../router/domains/domain-service.ts';
import type { OwnedDomain } from '../../../router/domains/domain-table.ts';
import { hostNameOf } from '../../../router/tenant-hosts.ts';
import { hostOf, maxDomains } from '../../../tenants/domain-claims.ts';
import { isLive } from '../../../tenants/record.ts';
import { type Caller, maySee } from '../../auth/caller.ts';
import type { Context } from '../context.ts';
import { builder } from './builder.ts';
import { FunctionType } from './function.ts';
import { manifestField } from './manifest-mark.ts';
import { NamespaceRecordType } from './namespace.ts';
import { servedTenant, tenantOf } from './owned.ts';
import { connectionOf, pageArgs, pageOf } from './paging.ts';
import { deletion, mutation } from './payload.ts';

const hostHelp = 'A host name such as `shop.example.com`, in any case or script. A URL with no path will do.';

function visibleDomain({ caller, services }: Context, host: string): OwnedDomain | undefined {
  const domain = services().domainRoutes.table.get(host);
  return domain && maySee(caller, { name: domain.tenant, uid: domain.uid }) ? domain : undefined;
}

/** The settings need not have every name of the server, and the API would be closed at this one. */
export function requireOtherHost({ forwarding }: Caller, host: string): void {
  if (host === hostNameOf(String(forwarding?.['x-forwarded-host'] ?? '')))
    throw refusal('CONFLICT', `${quote(host)} is the name by which this request reached the API.`, 'host');
}

const DomainType = builder.objectRef<OwnedDomain>('Domain');
const idOf = ({ host, uid }: Pick<OwnedDomain, 'host' | 'uid'>): string => `${host}/${uid}`;

builder.node(DomainType, {
  description: "A host name at which a tenant's public routes, or one function, are served from the root.",
  extensions: { isNode: true },
  id: { resolve: idOf },
  loadWithoutCache(id, context) {
    const domain = visibleDomain(context, id.split('/')[0] ?? '');
    // A copy, since the plugin writes a mark on what it returns.
    return domain && idOf(domain) === id ? { ...domain } : null;
  },
  fields: (t) => ({
    host: t.exposeString('host', { description: 'In lower case, and in Punycode if it has other letters.' }),
    url: t.string({
      description: 'Its origin, such as `https://shop.example.com`.',
      resolve: (domain, _args, { services }) => services().domainRoutes.urlOf(domain),
    }),
    namespace: t.field({
      type: NamespaceRecordType,
      nullable: true,
      description: 'The tenant that owns it. Null only until the server has taken that tenant up.',
      resolve({ tenant, uid }, _args, { services }) {
        const record = services().manager.records.get(tenant);
        return record?.uid === uid ? record : undefined;
      },
    }),
    functionName: t.exposeString('function', {
      nullable: true,
      description: "The one function that is served there. Null if all the tenant's public routes are.",
    }),
    problem: t.string({
      nullable: true,
      description:
        'Why it does not answer, such as a private function or an Ingress that the cluster refuses.',
      resolve: (domain, _args, { caller, services }) =>
        services().domainRoutes.problemOf(domain, { forAdmin: caller.admin }),
    }),
    createdAt: t.expose('since', { type: 'DateTime', description: 'When the tenant got it.' }),
  }),
});

builder.objectField(NamespaceRecordType, 'domains', (t) =>
  t.field({
    type: [DomainType],
    description: 'Its domains as they are now, sorted by host. Empty once it is retired.',
    resolve: (record, _args, { services }) =>
      isLive(record)
        ? services()
            .domainRoutes.table.of(record.name)
            .filter(({ uid }) => uid === record.uid)
        : [],
  }),
);

builder.objectField(FunctionType, 'domainUrls', (t) =>
  t.stringList({
    description: "Its own route on each of its tenant's domains that serves it.",
    resolve: ({ route }, _args, { services }) => (route ? services().domainRoutes.urlsOf(route.object) : []),
  }),
);

builder.queryFields((t) => ({
  domain: t.field({
    type: DomainType,
    nullable: true,
    description: 'One domain, with its owner. Null if no tenant that the caller may see has it.',
    args: { host: t.arg.string({ required: true, description: hostHelp }) },
    resolve: (_root, { host }, context) => visibleDomain(context, requireDomainName(host)),
  }),
  domains: t.field({
    type: connectionOf(DomainType),
    description: 'Every Domain that the caller may see, sorted by host.',
    args: pageArgs,
    resolve(_root, page, context) {
      const { table } = context.services().domainRoutes;
      const listed = context.caller.admin
        ? table.all()
        : table.of(servedTenant(context, undefined)?.name ?? '');
      return pageOf<OwnedDomain>(page, {
        keyOf: ({ host }) => host,
        itemsAfter: (key) => listed.filter(({ host }) => host > key),
      });
    },
  }),
}));

mutation('addDomain', {
  description: `Gives a tenant a host name, of which it can have ${maxDomains}. For one that it has, this sets what is served there.`,
  adminOnly: true,
  input: (t) => ({
    namespace: t.string({ required: true, description: "The tenant's namespace." }),
    host: t.string({ required: true, description: hostHelp }),
    functionName: t.string({
      description:
        "Serve only this function, while its route is public. Unless given, all the tenant's public routes.",
    }),
    ...manifestField(t),
  }),
  target: (input) => hostOf(input),
  returns: { field: 'domain', type: DomainType, description: 'The domain as it is now.' },
  async resolve(input, context) {
    const host = requireDomainName(input.host);
    requireOtherHost(context.caller, host);
    const tenant = await tenantOf(context, input);
    return context
      .services()
      .domains.add(
        tenant,
        { host, function: input.functionName, manifest: input.manifest },
        context.caller.name,
      );
  },
});

deletion('removeDomain', {
  description: 'Frees a host name.',
  adminOnly: true,
  input: (t) => ({
    host: t.string({ required: true, description: hostHelp }),
    namespace: t.string({ description: 'The tenant to take it from. Its owner unless given.' }),
  }),
  target: (input) => hostOf(input),
  tenantConcerned: async (input, context) => visibleDomain(context, hostOf(input) ?? '')?.tenant,
  nameField: { field: 'deletedHost', description: 'The name that the tenant no longer has.' },
  async resolve(input, context) {
    const host = requireDomainName(input.host);
    const namespace = input.namespace ?? visibleDomain(context, host)?.tenant;
    if (namespace === undefined) throw noSuchDomain(host);
    const tenant = await tenantOf(context, { namespace });
    await context.services().domains.remove(tenant, host, context.caller.name);
    return { id: encodeGlobalID(DomainType.name, idOf({ host, uid: tenant.uid })), name: host };
  },
});
