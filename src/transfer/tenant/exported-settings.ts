// A tenant's profile and terms, on their way into an export and out of it. Only what was set for the tenant
// itself moves: of a plan that is its name, since the two servers may give it different terms.
import type { Namespace } from '../../cluster/objects.ts';
import { quote } from '../../lib/refusal.ts';
import { limitOverridesOf } from '../../tenants/limits.ts';
import { assignedPlanOf, type TermsPolicy } from '../../tenants/plans/terms.ts';
import { profileOf } from '../../tenants/profile.ts';
import { quotaOverridesOf } from '../../tenants/quota.ts';
import type { SettingChanges } from '../../tenants/setting-changes.ts';
import { type ExportedTenant, isKubernetesLabel } from './format.ts';
import type { LeaveOut } from './omissions.ts';

type ExportedSettings = Pick<
  ExportedTenant,
  'displayName' | 'labels' | 'metadata' | 'plan' | 'quota' | 'limits'
>;

export function exportedTenantSettings(namespace: Namespace): ExportedSettings {
  const { displayName, labels, metadata } = profileOf(namespace);
  return {
    displayName,
    labels: Object.fromEntries(Object.entries(labels).filter(([key]) => !isKubernetesLabel(key))),
    metadata,
    plan: assignedPlanOf(namespace),
    quota: quotaOverridesOf(namespace).overrides ?? {},
    limits: limitOverridesOf(namespace).overrides,
  };
}

export function withoutMissingPlan(
  file: ExportedTenant,
  namespace: Namespace | undefined,
  { plans }: TermsPolicy,
  leaveOut: LeaveOut,
): ExportedTenant {
  if (!file.plan || plans.get(file.plan) || (namespace && assignedPlanOf(namespace))) return file;
  leaveOut(`The plan ${quote(file.plan)}, which this server does not have.`);
  return { ...file, plan: undefined };
}

/**
 * What to onboard with. Whatever is set here stays, apart from labels, which is how an admin makes room for a tenant
 * that would not fit. As at any onboarding, a namespace that exists without a quota gets one only if it is asked for.
 */
export function settingsToImport(file: ExportedSettings, namespace: Namespace | undefined): SettingChanges {
  const here = namespace && exportedTenantSettings(namespace);
  const quota = { ...file.quota, ...here?.quota };
  return {
    displayName: here?.displayName ?? file.displayName,
    labels: file.labels,
    metadata: here?.metadata ?? file.metadata,
    plan: here?.plan === undefined ? file.plan : undefined,
    quota: Object.keys(quota).length > 0 ? quota : undefined,
    limits: { ...file.limits, ...here?.limits },
  };
}
