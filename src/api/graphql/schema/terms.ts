import { type LimitName, limitNames, type TenantLimits } from '../../../tenants/limits.ts';
import { builder } from './builder.ts';

const meanings: Record<LimitName, string> = {
  requestsPerSecond: 'The most calls that may begin in a second.',
  concurrentCalls: 'The most calls at once.',
  instances: 'The most instances at once.',
  memoryMiB: 'The most memory for each function, in MiB.',
  timeoutSeconds: 'The longest timeout for each function.',
  logRetentionDays: 'For how many days logs are kept.',
  callsPerMonth: 'The most calls in a calendar month, in UTC.',
};

function forEachLimit<Field>(field: (name: LimitName) => Field): Record<LimitName, Field> {
  return Object.fromEntries(limitNames.map((name) => [name, field(name)])) as Record<LimitName, Field>;
}

export const TenantLimitsType = builder.objectRef<TenantLimits>('TenantLimits').implement({
  description: "What a tenant may use, beside its quota. Where one is null, the server's settings apply.",
  fields: (t) =>
    forEachLimit((name) =>
      t.int({ nullable: true, description: meanings[name], resolve: (limits) => limits[name] }),
    ),
});

/** Its value is a `LimitChanges`. */
export const TenantLimitsInput = builder.inputType('TenantLimitsInput', {
  description: 'Limits to change. One that is left out stays as it is, and `null` unsets one.',
  fields: (t) => forEachLimit((name) => t.int({ description: meanings[name] })),
});

export const QuotaLimitInput = builder.inputType('QuotaLimitInput', {
  description: 'One limit of a quota.',
  fields: (t) => ({
    resource: t.string({
      required: true,
      description:
        'As in `QuotaUsage`, or one of the short names `functions`, `routes`, `packages`, `environments`, `schedules`, `secrets` and `configmaps`.',
    }),
    limit: t.string({ description: 'A quantity, such as `50` or `4Gi`. Without one, the limit is unset.' }),
  }),
});
