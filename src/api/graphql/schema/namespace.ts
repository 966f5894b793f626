import { nameOfResource } from '../../../cluster/quota-words.ts';
import { routePrefix } from '../../../tenants/logins.ts';
import type { QuotaReport } from '../../../tenants/quota.ts';
import type { NamespaceRecord, Part, PartState, Phase, Source, Transition } from '../../../tenants/record.ts';
import { visibleRecord } from '../../auth/caller.ts';
import { builder, described } from './builder.ts';

export const PhaseEnum = builder.enumType('NamespacePhase', {
  description: 'Where a tenant is in its lifecycle. It follows from the states of its parts.',
  values: described<Phase>({
    DISCOVERED: 'Its namespace has just been seen.',
    REGISTERING: 'Its parts are being set up.',
    ACTIVE: 'Every part serves it.',
    FAILED: 'A part has failed and is being retried. The healthy parts keep serving.',
    DEREGISTERING: 'Its parts are being removed, or its namespace is being deleted.',
    REMOVED: 'It is no longer served.',
  }),
});

export const SourceEnum = builder.enumType('NamespaceSource', {
  description: 'What makes a namespace a tenant.',
  values: described<Source>({
    ENV: "The server's settings name it.",
    WATCHER: 'It is labelled `fission.io/managed=true`.',
  }),
});

const PartStateEnum = builder.enumType('PartState', {
  description: 'Where one part is in its work for one tenant.',
  values: described<PartState>({
    PENDING: 'It has not started, perhaps because it waits for another part.',
    REGISTERING: 'It is being set up.',
    ACTIVE: 'It serves the tenant.',
    FAILED: 'It has failed, or found drift, and is being retried.',
    DEREGISTERING: 'It is being removed.',
    REMOVED: 'It holds nothing of the tenant.',
  }),
});

export const PartType = builder.objectRef<Part>('NamespacePart').implement({
  description: "One subscriber's state in one namespace.",
  fields: (t) => ({
    name: t.exposeString('name', {
      description: 'The subscriber, such as `provisioner`, `executor` or `router`.',
    }),
    state: t.expose('state', { type: PartStateEnum, description: 'Where it is in its work.' }),
    attempts: t.exposeInt('attempts', {
      description: 'Tries at its latest registration, repair or removal.',
    }),
    lastError: t.exposeString('lastError', {
      nullable: true,
      description: 'Why it is failing, while it is.',
    }),
    message: t.exposeString('message', {
      nullable: true,
      description: 'What it is doing, while it answers that it is still working.',
    }),
    nextRetryAt: t.expose('nextRetryAt', {
      type: 'DateTime',
      nullable: true,
      description: 'When it is tried again.',
    }),
    durationMs: t.exposeFloat('durationMs', {
      nullable: true,
      description:
        'How long its latest registration, repair or removal took, with retries. Null until that ends.',
    }),
    updatedAt: t.expose('updatedAt', { type: 'DateTime', description: 'When it last changed.' }),
  }),
});

const TransitionType = builder.objectRef<Transition>('NamespaceTransition').implement({
  description: 'One change of phase.',
  fields: (t) => ({
    from: t.expose('from', { type: PhaseEnum, nullable: true, description: 'Null where the record began.' }),
    to: t.expose('to', { type: PhaseEnum, description: 'The phase that it entered.' }),
    at: t.expose('at', { type: 'DateTime', description: 'When it happened.' }),
    reason: t.exposeString('reason', { description: 'Why it happened.' }),
  }),
});

const QuotaUsageType = builder.objectRef<QuotaReport>('QuotaUsage').implement({
  description:
    "One limit of a tenant's quota. Amounts are Kubernetes quantities, such as `20`, `500m` or `2Gi`.",
  fields: (t) => ({
    resource: t.exposeString('resource', {
      description: 'What is limited, such as `count/functions.fission.io`.',
    }),
    name: t.string({
      description: 'Its short name, such as `functions`. One that has none has its `resource` here too.',
      resolve: ({ resource }) => nameOfResource(resource),
    }),
    used: t.exposeString('used', {
      nullable: true,
      description: 'Null where this backend does not count it.',
    }),
    limit: t.exposeString('limit', { description: 'The most that the tenant may use.' }),
    enforced: t.exposeBoolean('enforced', {
      description: 'False where this backend stores the limit but cannot hold the tenant to it.',
    }),
  }),
});

const LabelType = builder.objectRef<readonly [key: string, value: string]>('Label').implement({
  description: 'A Kubernetes label.',
  fields: (t) => ({
    key: t.string({ description: 'Such as `example.com/team`.', resolve: ([key]) => key }),
    value: t.string({ description: 'It may be empty.', resolve: ([, value]) => value }),
  }),
});

export const NamespaceRecordType = builder.objectRef<NamespaceRecord>('NamespaceRecord');

builder.node(NamespaceRecordType, {
  description: 'A tenant: a namespace that is, or was, served.',
  extensions: { isNode: true },
  id: { resolve: ({ name, uid }) => `${name}/${uid}` },
  loadWithoutCache(id, { caller, services }) {
    const [name, uid] = id.split('/');
    const record = visibleRecord(services().manager.records, caller, name);
    // A copy, since the plugin writes a mark on what it returns.
    return record && record.uid === uid ? { ...record } : null;
  },
  fields: (t) => ({
    name: t.exposeString('name', { description: "The namespace's name." }),
    displayName: t.exposeString('displayName', {
      nullable: true,
      description: 'What people call it, if it has been given such a name. It can be any text.',
    }),
    labels: t.field({
      type: [LabelType],
      description: "Its namespace's labels, sorted by key, without those that Tenantry and Kubernetes set.",
      resolve: ({ labels }) => Object.entries(labels).sort(([a], [b]) => (a < b ? -1 : 1)),
    }),
    metadata: t.field({
      type: 'JSON',
      nullable: true,
      description: "The platform's own data about it. Always null for a caller who is no admin.",
      async resolve({ metadata }, _args, { caller, answer }) {
        if (!caller.admin || !metadata) return null;
        // Only fields of type String count toward the answer's size by themselves.
        await answer.spend(JSON.stringify(metadata));
        return metadata;
      },
    }),
    plan: t.exposeString('plan', {
      nullable: true,
      description: 'The plan whose terms apply to it, which may be the default plan. Null if none does.',
    }),
    uid: t.string({
      nullable: true,
      description: "The namespace's UID. Null for a static one that does not exist yet.",
      resolve: ({ uid }) => uid || null,
    }),
    tenancy: t.string({
      nullable: true,
      description:
        'The key to bill by, as in `usageReport`, steps and webhooks. No two tenants share one. Null while `uid` is.',
      resolve: ({ tenancy }) => tenancy || null,
    }),
    phase: t.expose('phase', { type: PhaseEnum, description: 'Where it is in its lifecycle.' }),
    source: t.expose('source', { type: SourceEnum, description: 'What makes it a tenant.' }),
    owner: t.exposeString('owner', {
      nullable: true,
      description: 'The login whose namespace this is, if any.',
    }),
    routePrefix: t.string({
      description: 'The path below which its routes lie.',
      resolve: ({ name }) => routePrefix(name),
    }),
    suspended: t.exposeBoolean('suspended', {
      description: 'While true, calls get 503 and nothing of it runs.',
    }),
    warnings: t.exposeStringList('warnings', {
      description: 'What an operator should look at, though it still works.',
    }),
    parts: t.expose('parts', { type: [PartType], description: "Each subscriber's state." }),
    lastError: t.exposeString('lastError', {
      nullable: true,
      description: 'What it is failing at or waiting for.',
    }),
    transitions: t.expose('transitions', {
      type: [TransitionType],
      description: 'Its last 20 changes of phase, oldest first. `timeline` has them all.',
    }),
    quota: t.field({
      type: [QuotaUsageType],
      description: 'Its limits and their use as they are now. Empty if it has no quota.',
      resolve: (record, _args, { services }) => services().tenants.quotaOf(record),
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was onboarded.' }),
    updatedAt: t.expose('updatedAt', { type: 'DateTime', description: 'When the record last changed.' }),
  }),
});

builder.queryField('namespace', (t) =>
  t.field({
    type: NamespaceRecordType,
    nullable: true,
    description: 'One tenant, also if it is REMOVED.',
    args: { name: t.arg.string({ required: true, description: "The namespace's name." }) },
    resolve: (_root, { name }, { caller, services }) =>
      visibleRecord(services().manager.records, caller, name),
  }),
);
