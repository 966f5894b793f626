import type { LimitEvent } from '../../../history/events/limit-events.ts';
import type { LimitFollower, LimitStep } from '../../../history/events/limit-feed.ts';
import type { LimitLevel } from '../../../history/ledgers/limit-crossings.ts';
import { interruptible } from '../../../lib/interruptible.ts';
import type { LimitUse } from '../../../telemetry/limit-usage.ts';
import { visibleTenancy } from '../../auth/caller.ts';
import { builder, described } from './builder.ts';
import { NamespaceRecordType } from './namespace.ts';
import { given, UserErrorType } from './payload.ts';
import { afterHelp, cursorField, kindOf, streamKinds } from './stream.ts';

const LimitUsageType = builder.objectRef<LimitUse>('LimitUsage').implement({
  description: "One of a tenant's limits, and how much of it is in use.",
  fields: (t) => ({
    limit: t.exposeString('limit', { description: 'Its name in TenantLimits, such as `callsPerMonth`.' }),
    most: t.exposeFloat('most', {
      nullable: true,
      description: "The tenant's limit, or else the server's setting. Null if there is neither.",
    }),
    used: t.float({
      nullable: true,
      description:
        'Null for memory, timeout and log retention, which are not used up, and for a request rate that has no limit.',
      resolve: (use) => use.used(),
    }),
  }),
});

builder.objectField(NamespaceRecordType, 'limitUsage', (t) =>
  t.field({
    type: [LimitUsageType],
    description: 'Each of its limits with its use, as they are now. Those of its quota are in `quota`.',
    resolve(tenant, _args, { services }) {
      const { manager, limitUsageOf } = services();
      const present = manager.records.get(tenant.name);
      return limitUsageOf(present?.tenancy === tenant.tenancy ? present : tenant);
    },
  }),
);

builder.objectField(UserErrorType, 'retryAfterSeconds', (t) =>
  t.exposeInt('retryAfterSeconds', {
    nullable: true,
    description: 'Set for a call that was refused at a limit: how long to wait before another try.',
  }),
);

const levels: Record<LimitLevel, string> = {
  NEARING: 'The tenant has used 80% of a limit.',
  REACHED: 'The tenant has used all of a limit.',
};

const LevelEnum = builder.enumType('LimitLevel', {
  description: 'How close a tenant is to a limit.',
  values: described(levels),
});

const CrossingType = builder.objectRef<LimitEvent>('LimitCrossing').implement({
  description: 'A limit, or a limit of its quota, that a tenant has neared or reached.',
  fields: (t) => ({
    tenant: t.exposeString('tenant', { description: "The tenant's name." }),
    tenancy: t.exposeString('tenancy', { description: 'As in UsageRow. No two tenants share one.' }),
    limit: t.exposeString('limit', {
      description: 'Such as `callsPerMonth`, or of a quota, `routes` or `limits.memory`.',
    }),
    level: t.expose('kind', { type: LevelEnum, description: 'How close it is.' }),
    used: t.exposeFloat('used', {
      description: "Its use then. A quota's CPU is in cores, and its memory in bytes.",
    }),
    most: t.exposeFloat('most', { description: 'The limit then.' }),
    at: t.expose('at', { type: 'DateTime', description: 'When that use was seen.' }),
  }),
});

const EventKindEnum = builder.enumType('LimitEventKind', {
  description: 'What a LimitEvent tells.',
  values: described({ ...streamKinds, ...levels }),
});

const EventType = builder.objectRef<LimitStep>('LimitEvent').implement({
  description: 'One step in a stream of limits that are neared or reached.',
  fields: (t) => ({
    kind: t.field({ type: EventKindEnum, description: 'What it tells.', resolve: (step) => kindOf(step) }),
    cursor: t.string(cursorField),
    crossing: t.field({
      type: CrossingType,
      nullable: true,
      description: 'Null on SYNCED and RESET.',
      resolve: (step) => (step.step === 'snapshot' ? step.item : step.step === 'change' ? step.change : null),
    }),
  }),
});

builder.subscriptionField('limitEvents', (t) =>
  t.field({
    type: EventType,
    description:
      'The limits that the tenants whom the caller may see are near or at, and then one event for each crossing, by the rules of ' +
      '`namespaceEvents`. A limit that is crossed while the snapshot is sent may be in it twice. No event tells that use has fallen.',
    args: {
      namespace: t.arg.string({ description: "Only this tenant's." }),
      after: t.arg.string({ description: afterHelp }),
    },
    subscribe(_root, args, { caller, services, system }) {
      const { namespace, after } = given(args);
      const { limitFeed, manager } = services();
      const own = visibleTenancy(manager.records, caller);
      const follower: LimitFollower = {
        after,
        tenant: caller.namespace?.name ?? namespace,
        tenancy: own ?? (namespace && manager.records.get(namespace)?.tenancy),
        wants: ({ tenant, tenancy }) => tenancy === (own ?? tenancy) && tenant === (namespace ?? tenant),
      };
      return interruptible(system.readiness.stopping, (signal) => limitFeed.follow(follower, signal));
    },
    resolve: (step: LimitStep) => step,
  }),
);
