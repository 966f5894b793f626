import { mapPaced } from '../../../lib/pacer.ts';
import { refusal } from '../../../lib/refusal.ts';
import type { OnboardingOutcome } from '../../../tenants/onboarding.ts';
import type { Expectation, OnboardingInput } from '../../../tenants/onboarding-input.ts';
import { profileBounds } from '../../../tenants/profile.ts';
import { quotaChangesOf } from '../../../tenants/quota.ts';
import type { NamespaceRecord } from '../../../tenants/record.ts';
import type { RetireMode } from '../../../tenants/retirement.ts';
import type { SettingChanges } from '../../../tenants/setting-changes.ts';
import { tenantMeant } from '../../auth/caller.ts';
import type { Context } from '../context.ts';
import { builder, described } from './builder.ts';
import { manifestField } from './manifest-mark.ts';
import { NamespaceRecordType } from './namespace.ts';
import { given, type InputBuilder, mutation, type Outcome, outcomeOf, UserErrorType } from './payload.ts';
import { QuotaLimitInput, TenantLimitsInput } from './terms.ts';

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

const ExpectationEnum = builder.enumType('OnboardingExpectation', {
  description: 'What an onboarding must find under its name. If it finds anything else, it changes nothing.',
  values: described<Expectation>({
    NEW: 'Nothing: no tenant, no kept data and no namespace. Otherwise it fails with ALREADY_EXISTS.',
    EXISTING: 'A live or retired tenant, or a namespace to adopt. Otherwise it fails with NOT_FOUND.',
    LIVE: 'A live tenant. Otherwise it fails with CONFLICT, or NOT_FOUND if it finds nothing.',
    RETIRED:
      'A retired tenant whose data is kept. Otherwise it fails with CONFLICT, or NOT_FOUND if it finds nothing.',
    NAMESPACE: 'A namespace to adopt. Otherwise it fails with CONFLICT, or NOT_FOUND if it finds nothing.',
  }),
});

const OutcomeEnum = builder.enumType('OnboardingOutcome', {
  description: 'What an onboarding did.',
  values: described<OnboardingOutcome>({
    CREATED: 'It made a new, empty namespace.',
    ADOPTED: 'It made a tenant of a namespace that existed, with whatever that holds.',
    REVIVED: 'It brought back a retired tenant, with its functions, secrets and tokens.',
    UPDATED: 'It found a live tenant, and changed some of its settings.',
    UNCHANGED: 'It found a live tenant that was as asked.',
  }),
});

const outcomeField = {
  type: OutcomeEnum,
  nullable: true,
  description: 'What it did. Null if it was refused.',
  resolve: ({ value }: Outcome<OnboardedRecord>) => value?.outcome,
} as const;

const settingFields = (t: InputBuilder) => ({
  displayName: t.string({
    description: `Any text of up to ${profileBounds.displayName} characters. An empty one removes it.`,
  }),
  labels: t.field({ type: [LabelInput], description: 'Labels to put on the namespace. Its others stay.' }),
  metadata: t.field({
    type: 'JSON',
    description: `An object of up to ${profileBounds.metadataBytes} bytes that only admins see. It replaces the last one, and \`{}\` removes that.`,
  }),
  metadataKeys: t.stringList({
    description:
      'Change only these keys of the metadata. Each gets its value in `metadata`, or is removed if it has none there.',
  }),
  plan: t.string({ description: 'The name of its plan. An empty one takes the tenant off its plan.' }),
  quota: t.field({
    type: [QuotaLimitInput],
    description:
      "Limits that differ from its plan's or the defaults. A namespace that already exists gets a quota only with this or a plan.",
  }),
  limits: t.field({ type: TenantLimitsInput, description: "Limits that differ from its plan's." }),
  ...manifestField(t),
});

const expectedTenancyField = (t: InputBuilder) =>
  t.string({
    description: 'The `tenancy` of the tenant that is meant. If that tenant is gone, it fails with CONFLICT.',
  });

const choiceFields = (t: InputBuilder) => ({ name: nameField(t), expectedTenancy: expectedTenancyField(t) });

const onboardingFields = (t: InputBuilder) => ({
  name: nameField(t),
  ...settingFields(t),
  expect: t.field({ type: ExpectationEnum, description: 'Unless given, it takes whatever it finds.' }),
  expectedTenancy: expectedTenancyField(t),
  owner: t.field({
    type: OwnerInput,
    description: 'The login whose tenant this is to be, where logins cannot onboard themselves.',
  }),
});
const waitField = (t: InputBuilder, until: string) =>
  t.boolean({ description: `Return only once ${until}, or after 30 s.` });

const TenantInput = builder.inputType('TenantInput', {
  description: 'One tenant of a batch.',
  fields: onboardingFields,
});

const OnboardingResult = builder
  .objectRef<Outcome<OnboardedRecord> & { name: string }>('OnboardingResult')
  .implement({
    description: 'What became of one tenant of a batch.',
    fields: (t) => ({
      name: t.exposeString('name', { description: 'The name that was asked for.' }),
      namespace: t.expose('value', {
        type: NamespaceRecordType,
        nullable: true,
        description: returns.description,
      }),
      outcome: t.field(outcomeField),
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

type SettingsInput = Omit<typeof TenantInput.$inferInput, 'name' | 'owner' | 'expect' | 'expectedTenancy'>;

function changesOf({ labels, quota, ...rest }: SettingsInput): SettingChanges {
  return {
    ...given(rest),
    labels: labels ? Object.fromEntries(labels.map(({ key, value }) => [key, value])) : undefined,
    quota: quota ? quotaChangesOf(quota) : undefined,
  };
}

function onboardingOf(input: typeof TenantInput.$inferInput): OnboardingInput {
  const { name, owner, expect, expectedTenancy, ...settings } = input;
  return { name, ...given({ owner, expect, expectedTenancy }), ...changesOf(settings) };
}

/** The record, with what its onboarding did. */
type OnboardedRecord = NamespaceRecord & { readonly outcome: OnboardingOutcome };

async function onboard(
  input: typeof TenantInput.$inferInput,
  wait: boolean,
  { services, caller }: Context,
): Promise<OnboardedRecord> {
  const { record, outcome } = await services().tenants.onboarding.onboard(
    onboardingOf(input),
    wait,
    caller.name,
  );
  return { ...record, outcome };
}

const OnboardTenantPayload = mutation('onboardTenant', {
  description:
    'Makes a namespace a tenant, creating it if need be. Without `expect`, repeating it is harmless.',
  adminOnly: true,
  input: (t) => ({ ...onboardingFields(t), wait: waitField(t, 'the tenant is ACTIVE or FAILED') }),
  returns,
  resolve: ({ wait = false, ...input }, context) => onboard(input, wait, context),
});
builder.objectField(OnboardTenantPayload, 'outcome', (t) => t.field(outcomeField));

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
  async resolve({ tenants, wait = false }, context) {
    const { audit, caller } = context;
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
        audit.run(caller, { action: 'onboardTenant', tenant: tenant.name, input: given(tenant) }, () =>
          onboard(tenant, wait, context),
        ),
      )),
    }));
  },
});

mutation('updateTenant', {
  description: "Changes a live tenant's settings, all or none. What is left out or null stays as it is.",
  adminOnly: true,
  input: (t) => ({
    ...choiceFields(t),
    ...settingFields(t),
    removeLabels: t.stringList({ description: 'The keys of labels to take off the namespace.' }),
  }),
  returns,
  resolve: ({ name, expectedTenancy, removeLabels, ...settings }, { services, caller }) =>
    services().tenants.settings.update(
      { name, expectedTenancy },
      { ...changesOf(settings), removeLabels },
      caller.name,
    ),
});

mutation('retireTenant', {
  description: 'Stops serving a tenant. On a retired one, it replaces what was to become of the data.',
  adminOnly: true,
  input: (t) => ({
    name: nameField(t),
    mode: t.field({
      type: RetireModeEnum,
      description: 'Unless given, PURGE with a delay and DETACH without.',
    }),
    purgeAfterSeconds: t.int({
      description: 'Detach it now and purge it after this long, unless it is onboarded again first.',
    }),
    expectedTenancy: expectedTenancyField(t),
    expectRetired: t.boolean({
      description: 'Fail with CONFLICT if the tenant is live, as one that was brought back is.',
    }),
    wait: waitField(t, 'the tenant is REMOVED'),
  }),
  defaults: { mode: 'DETACH' },
  made: ({ purgeAt }) => (purgeAt === undefined ? {} : { mode: 'PURGE', purgeAt }),
  returns,
  resolve: ({ wait = false, ...input }, { services, caller }) =>
    services().tenants.retirement.retire(input, wait, caller.name),
});

builder.objectFields(NamespaceRecordType, (t) => ({
  purged: t.exposeBoolean('purged', {
    description:
      'Whether its data is deleted, or being deleted. While false, a retired tenant can be revived.',
  }),
  purgeAt: t.expose('purgeAt', {
    type: 'DateTime',
    nullable: true,
    description: 'When its kept data will be purged, unless it is onboarded again first.',
  }),
}));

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
  input: choiceFields,
  returns,
  resolve: (tenant, { services, caller }) =>
    services().tenants.settings.setSuspended(tenant, true, caller.name),
});

mutation('resumeTenant', {
  description: 'Ends a suspension.',
  adminOnly: true,
  input: choiceFields,
  returns,
  resolve: (tenant, { services, caller }) =>
    services().tenants.settings.setSuspended(tenant, false, caller.name),
});

mutation('updateTenantQuota', {
  description:
    'Changes some limits and keeps the rest. A tenant that had no quota gets one. Nothing is deleted to fit.',
  adminOnly: true,
  input: (t) => ({
    ...choiceFields(t),
    quota: t.field({ type: [QuotaLimitInput], required: true, description: 'The limits to change.' }),
  }),
  returns,
  resolve: ({ name, expectedTenancy, quota }, { services, caller }) =>
    services().tenants.settings.update(
      { name, expectedTenancy },
      { quota: quotaChangesOf(quota) },
      caller.name,
    ),
});
