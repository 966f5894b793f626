import type { AuditChange, AuditEntry } from '../../../history/ledgers/audit-log.ts';
import { uidOf } from '../../../tenants/facts.ts';
import { visibleTenancy } from '../../auth/caller.ts';
import { builder, searchesTheHistory } from './builder.ts';
import { connectionOf, pageArgs, storedPageOf } from './paging.ts';
import { given } from './payload.ts';

const ChangeType = builder.objectRef<AuditChange>('AuditChange').implement({
  description: 'One thing that a mutation was asked to set.',
  fields: (t) => ({
    field: t.exposeString('field', { description: "The input's field, such as `mode` or `quota.pods`." }),
    value: t.exposeString('value', {
      nullable: true,
      description: 'Its first 100 characters. Null where it could be code or a secret.',
    }),
  }),
});

const EntryType = builder.objectRef<AuditEntry>('AuditEntry').implement({
  description: 'One attempt to change something.',
  fields: (t) => ({
    id: t.exposeID('key', { description: 'It stays the same when the outcome becomes known.' }),
    at: t.expose('at', { type: 'DateTime', description: 'When it began.' }),
    action: t.exposeString('action', {
      description: "The mutation's name, also for the same change through REST.",
    }),
    tenant: t.exposeString('tenant', {
      nullable: true,
      description: 'The name of the tenant that it was about. For a caller who is no admin, its own.',
    }),
    tenantUid: t.string({
      nullable: true,
      description: "The UID of that tenant's namespace, if it existed.",
      resolve: ({ tenancy }) => (tenancy ? uidOf(tenancy) : null),
    }),
    target: t.exposeString('target', {
      nullable: true,
      description: 'The name or id of the object that it was about.',
    }),
    caller: t.exposeString('caller', {
      description: "Who asked: `admin`, `admin:NAME` or `token:NAME` for a token, or a login's subject.",
    }),
    issuer: t.exposeString('issuer', {
      nullable: true,
      description: 'The issuer, if the caller is a login.',
    }),
    tokenId: t.exposeString('tokenId', {
      nullable: true,
      description: "The id of the caller's token, if it has one.",
    }),
    outcome: t.exposeString('outcome', {
      description:
        '`OK`, or an error code such as `FORBIDDEN`. `UNKNOWN` while it is under way, or if its server was killed.',
    }),
    changes: t.expose('changes', {
      type: [ChangeType],
      description:
        'What it was asked to set. Of a long list it has the first items, and the number of the rest.',
    }),
    omitted: t.float({
      description: "How many of the same tenant's refused attempts followed this one, and were only counted.",
      resolve: ({ omitted = 0 }) => omitted,
    }),
  }),
});

builder.queryField('auditLog', (t) =>
  t.field({
    type: connectionOf(EntryType),
    description:
      'Who changed what, newest first. A tenant sees only its own entries. Calls are not among them.',
    args: {
      ...pageArgs,
      tenant: t.arg.string({ description: 'Only the entries of tenants of this name, past and present.' }),
      tenancy: t.arg.string({
        description:
          'Only the tenant with this `tenancy`, and no other of its name. A tenant gets its own regardless.',
      }),
      action: t.arg.string({ description: 'Only this mutation, such as `retireTenant`.' }),
      caller: t.arg.string({ description: 'Only this caller, such as `admin:alice`.' }),
      outcome: t.arg.string({ description: 'Only this outcome, such as `OK`.' }),
      from: t.arg({ type: 'DateTime', description: 'Only entries from this moment on.' }),
      to: t.arg({ type: 'DateTime', description: 'Only entries before this moment.' }),
    },
    extensions: searchesTheHistory,
    resolve(_root, { first, after, ...args }, { caller, services }) {
      const { auditLog, manager } = services();
      const filter = {
        ...given(args),
        tenancy: visibleTenancy(manager.records, caller, args.tenancy ?? undefined),
      };
      return storedPageOf<AuditEntry>(
        { first, after },
        {
          keyOf: (entry) => entry.key,
          read: (before, limit) => auditLog.page({ ...filter, before }, limit),
          count: () => auditLog.count(filter),
        },
      );
    },
  }),
);
