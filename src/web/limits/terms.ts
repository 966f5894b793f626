// A plan's or a tenant's terms: its quota, which counts what it has, and its limits, which bound what it uses.
import type { QuotaLimitInput, TenantLimitsInput, TermLimitsFragment } from '../generated/operations.ts';

/** By the short names of the API. */
const quotaLabels = {
  functions: 'Functions',
  routes: 'Routes',
  schedules: 'Schedules',
  secrets: 'Secrets',
  configmaps: 'Config maps',
  environments: 'Environments',
  packages: 'Packages',
  pods: 'Pods',
  'requests.cpu': 'CPU requests',
  'limits.cpu': 'CPU limits',
  'requests.memory': 'Memory requests',
  'limits.memory': 'Memory limits',
};

const limitLabels = {
  requestsPerSecond: 'Calls a second',
  concurrentCalls: 'Calls at once',
  callsPerMonth: 'Calls a month',
  instances: 'Instances',
  memoryMiB: 'Memory (MiB)',
  timeoutSeconds: 'Timeout (seconds)',
  logRetentionDays: 'Days of logs',
} satisfies Record<keyof TermLimitsFragment, string>;

export const quotaNames = Object.keys(quotaLabels) as Array<keyof typeof quotaLabels>;
export const limitNames = Object.keys(limitLabels) as Array<keyof typeof limitLabels>;
export type TermName = keyof typeof quotaLabels | keyof typeof limitLabels;

const labels = new Map(Object.entries({ ...quotaLabels, ...limitLabels }));
export const termLabel = (name: string): string => labels.get(name) ?? name;

export interface Terms {
  readonly quota: ReadonlyArray<{ readonly name: string; readonly limit: string }>;
  readonly limits: Partial<TermLimitsFragment>;
}

/** What a form holds. One that is not set is empty. */
export type TermValues = Record<TermName, string>;

export function termValues(terms?: Terms | null): TermValues {
  return Object.fromEntries([
    ...quotaNames.map((name) => [name, terms?.quota.find((each) => each.name === name)?.limit ?? '']),
    ...limitNames.map((name) => [name, String(terms?.limits[name] ?? '')]),
  ]);
}

/** A form's changes as a mutation's input. An emptied field is unset, and a part with no change is left out. */
export function termsInput(changes: Partial<TermValues>): {
  quota?: QuotaLimitInput[];
  limits?: TenantLimitsInput;
} {
  const changed = (names: readonly TermName[]) =>
    names.filter((name) => name in changes).map((name) => [name, changes[name]?.trim() || null] as const);
  const quota = changed(quotaNames).map(([resource, limit]) => ({ resource, limit }));
  const limits = changed(limitNames).map(([name, text]) => [name, text && Number(text)]);
  return {
    ...(quota.length > 0 && { quota }),
    ...(limits.length > 0 && { limits: Object.fromEntries(limits) }),
  };
}
