// A tenant's own settings. Others change them too, so each label, limit and key of the metadata is a field by
// itself, and one that the manifest has never given is left alone.
import type { Namespace } from '../../cluster/objects.ts';
import { fingerprint } from '../../lib/hash.ts';
import { limitOverridesOf } from '../../tenants/limits.ts';
import { assignedPlanOf } from '../../tenants/plans/terms.ts';
import { profileOf } from '../../tenants/profile.ts';
import { quotaOverridesOf } from '../../tenants/quota.ts';
import type { SettingChanges } from '../../tenants/setting-changes.ts';
import { shown } from '../changes.ts';
import type { FieldChange } from '../steps.ts';
import { fieldsIn, type OwnTerms, type TermsInput, termsDifference } from './terms.ts';

export interface Settings extends OwnTerms {
  readonly displayName?: string | undefined;
  readonly plan?: string | undefined;
  readonly labels?: Readonly<Record<string, string>> | undefined;
  readonly metadata?: Readonly<Record<string, unknown>> | undefined;
}

export interface SettingsDifference {
  readonly changes: readonly FieldChange[];
  /** What to send, apart from the quota. */
  readonly edit: Omit<SettingChanges, 'quota'>;
  readonly quota: TermsInput['quota'];
}

const texts = ['displayName', 'plan'] as const;

/** What was set for the tenant itself, without what it has from its plan. */
export function settingsOn(namespace: Namespace | undefined): Settings {
  if (!namespace) return {};
  const [quota, limits] = [quotaOverridesOf(namespace).overrides, limitOverridesOf(namespace).overrides];
  return { ...profileOf(namespace), plan: assignedPlanOf(namespace), quota, limits };
}

/** Such as `plan`, `labels.region` and `quota.routes`. */
export function fieldsGiven(wanted: Settings): string[] {
  const keysOf = (section: 'labels' | 'metadata') =>
    Object.keys(wanted[section] ?? {}).map((key) => `${section}.${key}`);
  return [
    ...texts.filter((name) => wanted[name] !== undefined),
    ...keysOf('labels'),
    ...keysOf('metadata'),
    ...fieldsIn(wanted),
  ];
}

/** What sets the wanted fields, and takes away the `withdrawn` ones. */
export function settingsDifference(
  now: Settings,
  wanted: Settings,
  withdrawn: ReadonlySet<string>,
): SettingsDifference {
  const changes: FieldChange[] = [];
  const differs = (field: string, from: unknown, to: unknown): boolean => {
    // The order of an object's keys is no difference.
    const isSame = from && to && typeof to === 'object' ? fingerprint(from) === fingerprint(to) : from === to;
    if (!isSame) changes.push({ field, from: shown(from), to: shown(to) });
    return !isSame;
  };
  const changedIn = <Value>(
    section: string,
    had: Record<string, Value> = {},
    given: Record<string, Value> = {},
  ) => {
    const before = new Map(Object.entries(had));
    const set = Object.entries(given).filter(([key, value]) =>
      differs(`${section}.${key}`, before.get(key), value),
    );
    const removed = [...before.keys()].filter(
      (key) => withdrawn.has(`${section}.${key}`) && differs(`${section}.${key}`, before.get(key), undefined),
    );
    return { set, removed };
  };

  const [displayName, plan] = texts.map((name) => {
    const text = wanted[name] ?? (withdrawn.has(name) ? '' : undefined);
    return text !== undefined && differs(name, now[name], text || undefined) ? text : undefined;
  });
  const labels = changedIn('labels', now.labels, wanted.labels);
  const metadata = changedIn('metadata', now.metadata, wanted.metadata);
  const metadataKeys = [...metadata.set.map(([key]) => key), ...metadata.removed];
  const terms = termsDifference(now, wanted, (field) => withdrawn.has(field));
  return {
    changes: [...changes, ...terms.changes],
    quota: terms.input.quota,
    edit: {
      displayName,
      plan,
      labels: labels.set.length > 0 ? Object.fromEntries(labels.set) : undefined,
      removeLabels: labels.removed.length > 0 ? labels.removed : undefined,
      ...(metadataKeys.length > 0 && { metadata: Object.fromEntries(metadata.set), metadataKeys }),
      limits: terms.input.limits,
    },
  };
}
