import { nameOfResource } from '../../../cluster/quota-words.ts';
import type { Dated } from '../../../history/ledgers/timeline.ts';
import type { QuotaChange, SettingChange, TimelineEntry } from '../../../tenants/timeline.ts';
import { builder, described } from './builder.ts';
import { NamespaceRecordType, PhaseEnum } from './namespace.ts';
import { connectionOf, pageArgs, storedPageOf } from './paging.ts';

const KindEnum = builder.enumType('TimelineEntryKind', {
  description: 'What happened to a tenant.',
  values: described<TimelineEntry['kind']>({
    PHASE_CHANGED: 'It entered a phase.',
    SUSPENDED: 'It was suspended.',
    RESUMED: 'Its suspension ended.',
    QUOTA_CHANGED: 'Some limits of its quota changed.',
    PLAN_CHANGED: 'It was put on another plan, or on none.',
    LIMITS_CHANGED: 'Some of its `limits` changed.',
    PROFILE_CHANGED: 'Its display name, labels or metadata changed.',
    DOMAINS_CHANGED: 'It gained or lost a domain, or one serves something else.',
    PURGE_SCHEDULED: 'The time of its purge was set or moved.',
    PURGE_CANCELLED: 'Its purge was called off.',
    PURGED: 'Its data was deleted, by a purge or with its namespace.',
  }),
});

const QuotaChangeType = builder.objectRef<QuotaChange>('QuotaChange').implement({
  description: 'A change of one limit.',
  fields: (t) => ({
    resource: t.exposeString('resource', { description: 'What is limited, as in `QuotaUsage`.' }),
    name: t.string({
      description: 'Its short name, such as `routes`.',
      resolve: ({ resource }) => nameOfResource(resource),
    }),
    from: t.exposeString('from', {
      nullable: true,
      description: 'The limit before. Null if there was none.',
    }),
    to: t.exposeString('to', { nullable: true, description: 'The limit after. Null if there is none.' }),
  }),
});

const SettingChangeType = builder.objectRef<SettingChange>('SettingChange').implement({
  description: 'A change of one setting. The values of `metadata` are never shown.',
  fields: (t) => ({
    field: t.exposeString('field', {
      description: 'Such as `plan`, `instances`, `displayName`, `labels.team`, `purgeAt` or a host name.',
    }),
    from: t.exposeString('from', {
      nullable: true,
      description: 'The value before. Null if there was none.',
    }),
    to: t.exposeString('to', { nullable: true, description: 'The value after. Null if there is none.' }),
  }),
});

const EntryType = builder.objectRef<Dated<TimelineEntry>>('TimelineEntry').implement({
  description: 'One thing that happened to a tenant.',
  fields: (t) => ({
    kind: t.expose('kind', { type: KindEnum, description: 'What it was.' }),
    at: t.expose('at', { type: 'DateTime', description: 'When a server saw it happen.' }),
    by: t.exposeString('by', {
      nullable: true,
      description:
        'Who asked for it, as in the audit log. Null if the server did it, or someone wrote to the cluster.',
    }),
    from: t.expose('from', {
      type: PhaseEnum,
      nullable: true,
      description: 'On PHASE_CHANGED, the phase that it left.',
    }),
    to: t.expose('to', {
      type: PhaseEnum,
      nullable: true,
      description: 'On PHASE_CHANGED, the phase that it entered.',
    }),
    reason: t.exposeString('reason', { nullable: true, description: 'On PHASE_CHANGED, why it changed.' }),
    quota: t.field({
      type: [QuotaChangeType],
      description: 'On QUOTA_CHANGED, the limits that changed.',
      resolve: ({ quota = [] }) => quota,
    }),
    changes: t.field({
      type: [SettingChangeType],
      description: 'What changed of its plan, limits, profile or domains, or of the time of its purge.',
      resolve: ({ changes = [] }) => changes,
    }),
  }),
});

builder.objectField(NamespaceRecordType, 'timeline', (t) =>
  t.field({
    type: connectionOf(EntryType),
    nullable: true,
    description: 'Its phases, suspensions, changes of settings and purge, newest first.',
    args: pageArgs,
    resolve({ tenancy }, page, { services }) {
      const { timeline } = services().recordFeed;
      return storedPageOf<Dated<TimelineEntry>>(page, {
        keyOf: (entry) => entry.key,
        read: (before, limit) => timeline.page(tenancy, { before }, limit),
        count: () => timeline.count(tenancy, {}),
      });
    },
  }),
);
