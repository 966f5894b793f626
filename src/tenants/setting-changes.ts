// What an admin may set on a tenant, at onboarding or later, and the one write to its Namespace that does it.
import { namespaceMarks } from '../cluster/annotations.ts';
import { type Marked, markAfter, markOn } from '../cluster/manifest-marks.ts';
import { labels } from '../cluster/markers.ts';
import { labelsProblem } from '../cluster/names.ts';
import type { Namespace, StringMap } from '../cluster/objects.ts';
import { isRecord } from '../lib/json.ts';
import { applyMergePatch } from '../lib/merge-patch.ts';
import { type Problems, quote, refusal } from '../lib/refusal.ts';
import { collectLimitProblems, type LimitChanges, limitOverridesAfter } from './limits.ts';
import { isMadeForTenant, type NamespaceEdit, patchFor } from './namespace-writer.ts';
import { assignedPlanOf, type TermsPolicy, termsOf } from './plans/terms.ts';
import { displayNameProblem, metadataProblem, ownLabels, profileBounds, profileOf } from './profile.ts';
import { collectQuotaProblems, type QuotaChanges, quotaOverridesAfter } from './quota.ts';
import type { Terms } from './tenant-settings.ts';

/** What is left out stays as it is. An empty display name, metadata or plan removes it. */
export interface SettingChanges extends Marked {
  readonly displayName?: string | undefined;
  readonly labels?: Readonly<StringMap> | undefined;
  readonly removeLabels?: readonly string[] | undefined;
  /** It replaces all that was there, or only the `metadataKeys` if they are given. */
  readonly metadata?: unknown;
  readonly metadataKeys?: readonly string[] | undefined;
  readonly plan?: string | undefined;
  /** Limits that differ from the plan's or the defaults. Giving it, even empty, asks for a quota. */
  readonly quota?: QuotaChanges | undefined;
  readonly limits?: LimitChanges | undefined;
}

export function collectSettingProblems(problems: Problems, changes: SettingChanges): void {
  const { displayName = '', labels: given = {}, removeLabels = [], metadata = {} } = changes;
  problems.add('displayName', displayNameProblem(displayName));
  problems.add('labels', labelKeysProblem(Object.keys(given)) ?? labelsProblem(given));
  const both = removeLabels.find((key) => Object.hasOwn(given, key));
  problems.add(
    'removeLabels',
    labelKeysProblem(removeLabels) ?? (both && `The label ${quote(both)} cannot be both set and removed.`),
  );
  problems.add('metadata', metadataProblem(metadata));
  const keys = changes.metadataKeys && new Set(changes.metadataKeys);
  if (keys && isRecord(metadata) && !Object.keys(metadata).every((key) => keys.has(key)))
    problems.add('metadataKeys', 'Each key of the metadata must be in metadataKeys.');
  collectQuotaProblems(problems, changes.quota ?? {});
  collectLimitProblems(problems, changes.limits ?? {});
}

function labelKeysProblem(keys: readonly string[]): string | undefined {
  const own = keys.find((key) => ownLabels.includes(key));
  if (own)
    return `The label ${own} is not yours to set.${own === labels.plan ? ' Give a plan instead.' : ''}`;
  return labelsProblem(Object.fromEntries(keys.map((key) => [key, ''])));
}

/** The edit that makes changes which have been checked. With no namespace, it is for a new one. */
export function editFor(namespace: Namespace | undefined, changes: SettingChanges): NamespaceEdit {
  const { displayName, plan, quota, limits, removeLabels = [] } = changes;
  const metadata = metadataAfter(namespace, changes);
  const [had, removed] = [namespace ? Object.keys(profileOf(namespace).labels) : [], new Set(removeLabels)];
  const added = Object.keys(changes.labels ?? {}).filter((key) => !had.includes(key));
  const count = had.filter((key) => !removed.has(key)).length + added.length;
  if (added.length > 0 && count > profileBounds.labels)
    throw refusal('INVALID', `A tenant has at most ${profileBounds.labels} labels, not ${count}.`, 'labels');
  // A plan brings a quota. The annotation keeps the default one in force if the plan is taken away.
  const needsQuota = !namespace || (plan && plan !== assignedPlanOf(namespace));
  const outlastsPurge = namespace && !isMadeForTenant(namespace);
  return {
    labels: {
      ...Object.fromEntries(removeLabels.map((key) => [key, null])),
      ...changes.labels,
      ...(plan !== undefined && { [labels.plan]: plan || null }),
    },
    marks: {
      displayName: displayName === '' ? null : displayName,
      metadata: isRecord(metadata) ? unlessEmpty(metadata) : undefined,
      quota: quota || needsQuota ? quotaOverridesAfter(namespace, quota ?? {}) : undefined,
      limits: limits && unlessEmpty(limitOverridesAfter(namespace, limits)),
      manifest: changes.manifest && markAfter(markOn(namespace), changes.manifest),
      addedLabels: outlastsPurge
        ? unlessEmpty([
            ...new Set([...addedLabelsOf(namespace).filter((key) => !removed.has(key)), ...added]),
          ])
        : undefined,
    },
  };
}

function metadataAfter(
  namespace: Namespace | undefined,
  { metadata, metadataKeys }: SettingChanges,
): unknown {
  if (!metadataKeys) return metadata;
  const [had, replaced] = [namespace && profileOf(namespace).metadata, new Set(metadataKeys)];
  const kept = Object.entries(had ?? {}).filter(([key]) => !replaced.has(key));
  const merged = Object.fromEntries([...kept, ...Object.entries(metadata ?? {})]);
  const problem = metadataProblem(merged);
  if (problem) throw refusal('INVALID', problem, 'metadata');
  return merged;
}

/** What the tenant could use after the changes. */
export function termsGiven(
  namespace: Namespace | undefined,
  { plan, quota, limits }: SettingChanges,
  policy: TermsPolicy,
): Terms {
  const metadata = patchFor(editFor(namespace, { plan, quota, limits }));
  return termsOf(applyMergePatch(namespace, { metadata }) as Namespace, policy);
}

/** The edit that takes all of a tenant's settings off a namespace that outlasts its purge. */
export function clearingSettings(namespace: Namespace): NamespaceEdit {
  return {
    labels: Object.fromEntries([...addedLabelsOf(namespace), labels.plan].map((key) => [key, null])),
    marks: {
      displayName: null,
      metadata: null,
      addedLabels: null,
      quota: null,
      limits: null,
      domains: null,
      suspended: null,
      manifest: null,
      configuredBy: null,
    },
  };
}

function addedLabelsOf(namespace: Namespace): string[] {
  const present = profileOf(namespace).labels;
  return (namespaceMarks.read(namespace, 'addedLabels') ?? []).filter((key) => Object.hasOwn(present, key));
}

const unlessEmpty = <T extends object>(value: T): T | null => (Object.keys(value).length > 0 ? value : null);
