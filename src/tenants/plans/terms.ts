import { labels } from '../../cluster/markers.ts';
import type { Namespace, StringMap } from '../../cluster/objects.ts';
import { limitOverridesOf, noLimits } from '../limits.ts';
import { quotaOverridesOf } from '../quota.ts';
import type { Terms } from '../tenant-settings.ts';
import type { Plan } from './plan.ts';

export interface TermsPolicy {
  readonly defaultQuota: Readonly<StringMap>;
  readonly plans: { get(name: string): Plan | undefined };
}

/** The plan that its label names. A tenant on the default plan has none. */
export function assignedPlanOf(namespace: Pick<Namespace, 'metadata'>): string | undefined {
  return namespace.metadata.labels?.[labels.plan] || undefined;
}

/** The whole quota of a tenant with this assigned plan and these overrides. */
export function quotaWith(
  policy: TermsPolicy,
  assignedPlan: string | undefined,
  overrides: Readonly<StringMap>,
): Readonly<StringMap> {
  const plan = assignedPlan === undefined ? undefined : policy.plans.get(assignedPlan);
  if (!plan && Object.keys(overrides).length === 0) return policy.defaultQuota;
  return { ...policy.defaultQuota, ...plan?.quota, ...overrides };
}

/** A tenant's own overrides win over its plan, and its plan over the server's settings. */
export function termsOf(namespace: Namespace, policy: TermsPolicy): Terms & { warnings: string[] } {
  const name = assignedPlanOf(namespace);
  const plan = name === undefined ? undefined : policy.plans.get(name);
  const [quota, limits] = [quotaOverridesOf(namespace), limitOverridesOf(namespace)];
  const inherited = plan?.limits ?? noLimits;
  return {
    plan: name,
    quota: quota.overrides || name ? quotaWith(policy, name, quota.overrides ?? {}) : undefined,
    limits: limits.overrides === noLimits ? inherited : { ...inherited, ...limits.overrides },
    warnings: [...quota.warnings, ...limits.warnings],
  };
}
