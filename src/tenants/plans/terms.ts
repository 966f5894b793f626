// What a tenant may use. Its own overrides win over its plan, and its plan over the server's settings.
import { labels } from '../../cluster/markers.ts';
import type { Namespace, StringMap } from '../../cluster/objects.ts';
import { parseQuantity } from '../../cluster/quantity.ts';
import { countedResources } from '../../cluster/quota-words.ts';
import { quote } from '../../lib/refusal.ts';
import { limitOverridesOf, noLimits } from '../limits.ts';
import { quotaOverridesOf } from '../quota.ts';
import type { Terms } from '../tenant-settings.ts';
import type { Plan } from './plan.ts';

type Quota = Readonly<StringMap>;

export interface TermsPolicy {
  /** The limits that the server's settings give. Routes and packages are here only if they were set. */
  readonly serverQuota: Quota;
  readonly defaultPlan: string | undefined;
  readonly plans: { get(name: string): Plan | undefined };
}

/**
 * What follows the function quota where nobody has set it. A function has one route, and needs two packages:
 * one for the revision that serves, and one for the next or the last. Older revisions give way when room is short.
 */
const neededByFunctions = [
  { resource: countedResources.routes, each: 1, least: 20 },
  { resource: countedResources.packages, each: 2, least: 40 },
];

/** By plan, or by the server's quota for no plan. Tenants without overrides share one object, which saves memory. */
const sharedQuotas = new WeakMap<Plan | Quota, Quota>();

/** The plan that its label names. A tenant on the default plan has none. */
export function assignedPlanOf(namespace: Pick<Namespace, 'metadata'>): string | undefined {
  return namespace.metadata.labels?.[labels.plan] || undefined;
}

/** A label that names no plan gains nothing: the tenant is treated as one that has no label. */
function planInForce({ plans, defaultPlan }: TermsPolicy, assigned: string | undefined): Plan | undefined {
  return (assigned ? plans.get(assigned) : undefined) ?? (defaultPlan ? plans.get(defaultPlan) : undefined);
}

/** Whether creating, changing or deleting the plan can change the namespace's terms. */
export function dependsOnPlan(namespace: Namespace, plan: string, policy: TermsPolicy): boolean {
  const assigned = assignedPlanOf(namespace);
  return assigned === plan || (plan === policy.defaultPlan && !(assigned && policy.plans.get(assigned)));
}

/** The whole quota of a tenant with this assigned plan and these overrides. */
export function quotaWith(policy: TermsPolicy, assignedPlan: string | undefined, overrides: Quota): Quota {
  const plan = planInForce(policy, assignedPlan);
  const whole = (): Quota => withRoomForFunctions({ ...policy.serverQuota, ...plan?.quota, ...overrides });
  if (Object.keys(overrides).length > 0) return whole();
  const key = plan ?? policy.serverQuota;
  const shared = sharedQuotas.get(key) ?? whole();
  sharedQuotas.set(key, shared);
  return shared;
}

function withRoomForFunctions(quota: StringMap): Quota {
  const functions = parseQuantity(quota[countedResources.functions] ?? '') ?? 0;
  for (const { resource, each, least } of neededByFunctions)
    quota[resource] ??= String(Math.min(Math.max(least, functions * each), Number.MAX_SAFE_INTEGER));
  return quota;
}

export function termsOf(namespace: Namespace, policy: TermsPolicy): Terms & { warnings: string[] } {
  const assigned = assignedPlanOf(namespace);
  const [name, plan] = [assigned ?? policy.defaultPlan, planInForce(policy, assigned)];
  const [quota, limits] = [quotaOverridesOf(namespace), limitOverridesOf(namespace)];
  const warnings = [...quota.warnings, ...limits.warnings];
  const inherited = plan?.limits ?? noLimits;
  if (name !== undefined && plan?.name !== name) {
    const instead = plan ? `the default plan, ${quote(plan.name)}, applies` : "the server's defaults apply";
    warnings.push(`There is no plan named ${quote(name)}, so ${instead}.`);
  }
  const whole = quotaWith(policy, assigned, quota.overrides ?? {});
  const asksForQuota = quota.overrides !== undefined || assigned !== undefined;
  return {
    plan: plan?.name,
    quota: asksForQuota ? whole : name === undefined ? undefined : fissionObjectsOnly(whole),
    limits: limits.overrides === noLimits ? inherited : { ...inherited, ...limits.overrides },
    warnings,
  };
}

/**
 * All that the default plan may limit in a namespace for which nobody has asked for a quota. Other workloads may
 * live there, and a limit on pods, memory or secrets would hit those too.
 */
function fissionObjectsOnly(quota: Quota): Quota {
  return Object.fromEntries(Object.entries(quota).filter(([resource]) => resource.endsWith('.fission.io')));
}
