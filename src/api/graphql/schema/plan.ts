import { encodeGlobalID } from '@pothos/plugin-relay';
import type { StringMap } from '../../../cluster/objects.ts';
import { nameOfResource } from '../../../cluster/quota-words.ts';
import type { Plan } from '../../../tenants/plans/plan.ts';
import type { Overrides } from '../../../tenants/plans/plans.ts';
import { quotaChangesOf } from '../../../tenants/quota.ts';
import { builder } from './builder.ts';
import { manifestField } from './manifest-mark.ts';
import { NamespaceRecordType } from './namespace.ts';
import { connectionOf, pageArgs, pageOf } from './paging.ts';
import { deletion, expectExistingField, type InputBuilder, mutation } from './payload.ts';
import { QuotaLimitInput, TenantLimitsInput, TenantLimitsType } from './terms.ts';

type QuotaLimit = readonly [resource: string, limit: string];

const QuotaLimitType = builder.objectRef<QuotaLimit>('QuotaLimit').implement({
  description: 'One limit of a quota.',
  fields: (t) => ({
    resource: t.string({
      description: 'As in `QuotaUsage`, such as `count/httptriggers.fission.io`.',
      resolve: ([resource]) => resource,
    }),
    name: t.string({
      description: 'Its short name, such as `routes`. One that has none has its `resource` here too.',
      resolve: ([resource]) => nameOfResource(resource),
    }),
    limit: t.string({ description: 'A quantity, such as `50` or `4Gi`.', resolve: ([, limit]) => limit }),
  }),
});

const listed = (quota: Readonly<StringMap>): QuotaLimit[] =>
  Object.entries(quota).sort(([a], [b]) => a.localeCompare(b));

const idOf = (name: string): string => encodeGlobalID('Plan', name);

const PlanType = builder.objectRef<Plan>('Plan').implement({
  description: "Terms that many tenants share. A tenant's own overrides win over them.",
  fields: (t) => ({
    id: t.id({
      description: 'Opaque, and the same for each plan that has had this name. `node` does not take it.',
      resolve: ({ name }) => idOf(name),
    }),
    name: t.exposeString('name', { description: 'What tenants are put on it by.' }),
    quota: t.field({
      type: [QuotaLimitType],
      description: 'The limits of the quota that were set for it.',
      resolve: ({ quota }) => listed(quota),
    }),
    effectiveQuota: t.field({
      type: [QuotaLimitType],
      description:
        "The whole quota that it gives, with the server's defaults and the room that its functions need.",
      resolve: (plan, _args, { services }) => listed(services().plans.wholeQuotaOf(plan)),
    }),
    limits: t.expose('limits', { type: TenantLimitsType, description: 'The limits that were set for it.' }),
    isDefault: t.boolean({
      description: 'Whether it is the plan of tenants that were given none.',
      resolve: (plan, _args, { services }) => services().plans.isDefault(plan),
    }),
    applying: t.boolean({
      description: 'True while its latest change has yet to reach some of its tenants.',
      resolve: (plan, _args, { services }) => services().plans.isSpreading(plan),
    }),
    tenantCount: t.int({
      description: 'How many tenants are on it, without the retired ones.',
      resolve: ({ name }, _args, { services }) => services().plans.census.of(name).served,
    }),
    retiredTenantCount: t.int({
      description: 'How many retired tenants whose data is kept are on it.',
      resolve: ({ name }, _args, { services }) => services().plans.census.of(name).retired,
    }),
  }),
});

const OverridesType = builder.objectRef<Overrides>('TenantOverrides').implement({
  description: 'What was set for one tenant alone, and wins over its plan.',
  fields: (t) => ({
    plan: t.exposeString('plan', {
      nullable: true,
      description: 'The plan that it was given. Null if the default plan, or none, applies.',
    }),
    quota: t.field({
      type: [QuotaLimitType],
      description: 'The limits of its quota.',
      resolve: ({ quota }) => listed(quota),
    }),
    limits: t.expose('limits', { type: TenantLimitsType, description: 'Its other limits.' }),
  }),
});

builder.objectFields(NamespaceRecordType, (t) => ({
  limits: t.expose('limits', {
    type: TenantLimitsType,
    description: "The limits that apply to it: its plan's, with its own overrides.",
  }),
  overrides: t.field({
    type: OverridesType,
    nullable: true,
    description: 'What is set for it alone just now. Always null for a caller who is no admin.',
    resolve: (record, _args, { caller, services }) =>
      caller.admin ? services().plans.overridesOf(record) : null,
  }),
}));

builder.queryFields((t) => ({
  plan: t.field({
    type: PlanType,
    nullable: true,
    description: 'One plan. A tenant reads its own terms from its `NamespaceRecord`. Admin only.',
    authScopes: { admin: true },
    args: { name: t.arg.string({ required: true, description: "The plan's name." }) },
    resolve: (_root, { name }, { services }) => services().plans.get(name),
  }),
  plans: t.field({
    type: connectionOf(PlanType),
    description: 'The plans, sorted by name. Admin only.',
    authScopes: { admin: true },
    args: pageArgs,
    resolve(_root, page, { services }) {
      const plans = services().plans.all();
      return pageOf<Plan>(page, {
        keyOf: ({ name }) => name,
        itemsAfter: (key) => plans.filter(({ name }) => name > key),
      });
    },
  }),
}));

const nameField = (t: InputBuilder) =>
  t.string({ required: true, description: "The plan's name, of lower-case letters, digits and hyphens." });

mutation('setPlan', {
  description:
    'Creates a plan, or changes some of its limits and keeps the rest. Nothing is deleted to fit. ' +
    'It returns once every tenant on the plan has the change, or after 10 s with `applying` still true.',
  about: 'object',
  adminOnly: true,
  input: (t) => ({
    name: nameField(t),
    quota: t.field({ type: [QuotaLimitInput], description: 'The limits of the quota to change.' }),
    limits: t.field({ type: TenantLimitsInput, description: 'The other limits to change.' }),
    expectExisting: expectExistingField(t),
    ...manifestField(t),
  }),
  returns: { field: 'plan', type: PlanType, description: 'The plan.' },
  resolve: ({ name, quota = [], ...changes }, { services }) =>
    services().plans.set(name, { ...changes, quota: quotaChangesOf(quota) }),
});

deletion('deletePlan', {
  description:
    'Deletes a plan, unless it is the default or a tenant is on it. A retired tenant counts while its data is kept.',
  about: 'object',
  adminOnly: true,
  input: (t) => ({ name: nameField(t) }),
  async resolve({ name }, { services }) {
    await services().plans.delete(name);
    return { id: idOf(name), name };
  },
});
