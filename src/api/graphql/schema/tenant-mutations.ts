import { mapPaced } from '../../../lib/pacer.ts';
import { refusal } from '../../../lib/refusal.ts';
import type { OnboardingInput } from '../../../tenants/onboarding-input.ts';
import type { NamespaceRecord } from '../../../tenants/record.ts';
import type { RetireMode } from '../../../tenants/tenant-service.ts';
import { tenantMeant } from '../../auth/caller.ts';
import { builder, described } from './builder.ts';
import { NamespaceRecordType } from './namespace.ts';
import { type InputBuilder, mutation, type Outcome, outcomeOf, UserErrorType } from './payload.ts';
import { QuotaLimitInput } from './terms.ts';

const maxBatch = 1000;
const returns = { field: 'namespace', type: NamespaceRecordType, description: "The tenant's record." };
const nameField = (t: InputBuilder) => t.string({ required: true, description: "The tenant's namespace." });

const LabelInput = builder.inputType('LabelInput', {
  description: 'A Kubernetes label.',
  fields: (t) => ({
    key: t.string({ required: true, description: 'Such as `example.com/team`.' }),
    value: t.string({ required: true, description: 'At most 63 letters, digits, `-`, `_` or `.`.' }),
  }),
});

const OwnerInput = builder.inputType('OwnerInput', {
  description: 'A login.',
  fields: (t) => ({
    issuer: t.string({ required: true, description: "As in the server's settings, or `demo`." }),
    subject: t.string({ required: true, description: "Its token's `sub`." }),
  }),
});

const onboardingFields = (t: InputBuilder) => ({
  name: nameField(t),
  labels: t.field({ type: [LabelInput], description: 'Labels to put on the namespace.' }),
  owner: t.field({
    type: OwnerInput,
    description: 'The login whose tenant this is to be, where logins cannot onboard themselves.',
  }),
  quota: t.field({
    type: [QuotaLimitInput],
    description:
      'Limits that differ from the defaults. A namespace that already exists gets a quota only if this is given.',
  }),
});
const waitField = (t: InputBuilder, until: string) =>
  t.boolean({ description: `Return only once ${until}, or after 30 s.` });

const TenantInput = builder.inputType('TenantInput', {
  description: 'One tenant of a batch.',
  fields: onboardingFields,
});

const OnboardingResult = builder
  .objectRef<Outcome<NamespaceRecord> & { name: string }>('OnboardingResult')
  .implement({
    description: 'What became of one tenant of a batch.',
    fields: (t) => ({
      name: t.exposeString('name', { description: 'The name that was asked for.' }),
      namespace: t.expose('value', {
        type: NamespaceRecordType,
        nullable: true,
        description: returns.description,
      }),
      userErrors: t.expose('userErrors', {
        type: [UserErrorType],
        description: 'Empty if it was onboarded.',
      }),
    }),
  });

const RetireModeEnum = builder.enumType('RetireMode', {
  description: "What becomes of a retired tenant's data.",
  values: described<RetireMode>({
    DETACH: 'Keep its functions for a later onboarding. It stays listed as REMOVED, and can be purged later.',
    PURGE:
      "Delete the namespace if Tenantry or the console created it; otherwise only Fission's objects and our own.",
  }),
});

function limitsOf(quota: ReadonlyArray<typeof QuotaLimitInput.$inferInput>): Record<string, string | null> {
  return Object.fromEntries(quota.map(({ resource, limit }) => [resource, limit ?? null]));
}

function onboardingOf({ name, labels, quota, owner }: typeof TenantInput.$inferInput): OnboardingInput {
  return {
    name,
    labels: labels ? Object.fromEntries(labels.map(({ key, value }) => [key, value])) : undefined,
    owner: owner ?? undefined,
    quota: quota ? limitsOf(quota) : undefined,
  };
}

mutation('onboardTenant', {
  description: 'Makes a namespace a tenant, creating it if need be. Repeating it is harmless.',
  adminOnly: true,
  input: (t) => ({ ...onboardingFields(t), wait: waitField(t, 'the tenant is ACTIVE or FAILED') }),
  returns,
  resolve: (input, { services, caller }) =>
    services().tenants.onboard(onboardingOf(input), input.wait ?? false, caller.name),
});

mutation('onboardTenants', {
  description: `Onboards up to ${maxBatch} tenants. Each succeeds or fails on its own.`,
  adminOnly: true,
  input: (t) => ({
    tenants: t.field({ type: [TenantInput], required: true, description: 'The tenants.' }),
    wait: waitField(t, 'each tenant is ACTIVE or FAILED'),
  }),
  returns: {
    field: 'results',
    type: [OnboardingResult],
    description: 'One for each tenant, in the order given.',
  },
  async resolve({ tenants, wait = false }, { services, audit, caller }) {
    const service = services().tenants;
    if (tenants.length > maxBatch) {
      throw refusal(
        'TOO_LARGE',
        `A batch has at most ${maxBatch} tenants, not ${tenants.length}.`,
        'tenants',
      );
    }
    return mapPaced(tenants, async (tenant) => ({
      name: tenant.name,
      ...(await outcomeOf(() =>
        audit.run(caller, { action: 'onboardTenant', tenant: tenant.name, input: tenant }, () =>
          service.onboard(onboardingOf(tenant), wait, caller.name),
        ),
      )),
    }));
  },
});

mutation('retireTenant', {
  description: 'Stops serving a tenant.',
  adminOnly: true,
  input: (t) => ({
    name: nameField(t),
    mode: t.field({ type: RetireModeEnum, description: 'DETACH unless given.' }),
    wait: waitField(t, 'the tenant is REMOVED'),
  }),
  defaults: { mode: 'DETACH' },
  returns,
  resolve: ({ name, mode = 'DETACH', wait = false }, { services, caller }) =>
    services().tenants.retire(name, mode, wait, caller.name),
});

mutation('resyncTenant', {
  description:
    'Runs every part again now: active ones check their work, and failed ones retry without waiting.',
  safeWithoutSandbox: true,
  input: (t) => ({ name: nameField(t) }),
  returns,
  resolve({ name }, { caller, services }) {
    const { manager, tenants } = services();
    return tenants.resync(tenantMeant(manager.records, caller, name, 'name').name);
  },
});

mutation('suspendTenant', {
  description: "Stops a tenant's instances and answers its calls with 503. Its data stays.",
  adminOnly: true,
  input: (t) => ({ name: nameField(t) }),
  returns,
  resolve: ({ name }, { services, caller }) => services().tenants.setSuspended(name, true, caller.name),
});

mutation('resumeTenant', {
  description: 'Ends a suspension.',
  adminOnly: true,
  input: (t) => ({ name: nameField(t) }),
  returns,
  resolve: ({ name }, { services, caller }) => services().tenants.setSuspended(name, false, caller.name),
});

mutation('updateTenantQuota', {
  description:
    'Changes some limits and keeps the rest. A tenant that had no quota gets one. Nothing is deleted to fit.',
  adminOnly: true,
  input: (t) => ({
    name: nameField(t),
    quota: t.field({ type: [QuotaLimitInput], required: true, description: 'The limits to change.' }),
  }),
  returns,
  resolve: ({ name, quota }, { services, caller }) =>
    services().tenants.updateQuota(name, limitsOf(quota), caller.name),
});
