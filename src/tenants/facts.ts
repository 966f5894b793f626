import { namespaceMarks } from '../cluster/annotations.ts';
import { labels } from '../cluster/markers.ts';
import type { Namespace } from '../cluster/objects.ts';
import { type TermsPolicy, termsOf } from './plans/terms.ts';
import { profileOf } from './profile.ts';
import type { NamespaceFacts } from './record.ts';
import { blankSettings, settingsIn } from './tenant-settings.ts';

export const removalStrategies = ['dispatch-remove', 'track-only'] as const;

export interface TenancyPolicy extends TermsPolicy {
  /** Tenants by configuration, which need no label. */
  readonly staticNamespaces: ReadonlySet<string>;
  /** Under `track-only`, losing the label does not retire a tenant. */
  readonly removalStrategy: (typeof removalStrategies)[number];
}

function isLabelled(namespace: Namespace): boolean {
  return namespace.metadata.labels?.[labels.managed] === 'true';
}

/** Tells a namespace's present tenant from those before it, also where a purge has left it with the same UID. */
export function tenancyOf(namespace: Namespace): string {
  const purgedAt = namespaceMarks.read(namespace, 'purged');
  return purgedAt === undefined ? namespace.metadata.uid : `${namespace.metadata.uid}/${purgedAt}`;
}

export function uidOf(tenancy: string): string {
  return tenancy.split('/', 1)[0] ?? '';
}

/** What a namespace, or its absence, means for tenancy. */
export function factsOf(
  name: string,
  namespace: Namespace | undefined,
  policy: TenancyPolicy,
): NamespaceFacts | undefined {
  const isStatic = policy.staticNamespaces.has(name);
  if (!namespace) return isStatic ? missingStaticNamespace : undefined;

  const { warnings = [], ...standing } = standingOf(namespace, policy);
  const terms = termsOf(namespace, policy);
  return {
    uid: namespace.metadata.uid,
    tenancy: tenancyOf(namespace),
    source: isStatic ? 'ENV' : 'WATCHER',
    ...standing,
    terminating: namespace.metadata.deletionTimestamp ? describeTermination(namespace) : undefined,
    onboardedAt: namespaceMarks.read(namespace, 'onboarded'),
    leftAs: leftAs(namespace, standing.standing),
    owner: namespaceMarks.read(namespace, 'ownerSubject'),
    settings: settingsIn({
      ...profileOf(namespace),
      ...terms,
      suspended: namespaceMarks.read(namespace, 'suspended'),
      domains: namespaceMarks.read(namespace, 'domains'),
    }),
    warnings: [...warnings, ...terms.warnings],
  };
}

function leftAs(namespace: Namespace, standing: NamespaceFacts['standing']): NamespaceFacts['leftAs'] {
  const [phase, mark] =
    standing === 'wanted' ? (['ACTIVE', 'onboarded'] as const) : (['REMOVED', 'detached'] as const);
  const since = namespaceMarks.read(namespace, mark);
  const fits = namespaceMarks.read(namespace, 'phase') === phase && !namespace.metadata.deletionTimestamp;
  return fits && since !== undefined ? { phase, since } : undefined;
}

const staticReason = 'The namespace is static.';

const missingStaticNamespace: NamespaceFacts = {
  uid: '',
  source: 'ENV',
  standing: 'wanted',
  reason: staticReason,
  terminating: undefined,
  onboardedAt: undefined,
  owner: undefined,
  settings: blankSettings,
  warnings: [],
};

function standingOf(
  namespace: Namespace,
  policy: TenancyPolicy,
): Pick<NamespaceFacts, 'standing' | 'reason'> & { warnings?: string[] } {
  const isStatic = policy.staticNamespaces.has(namespace.metadata.name);
  const onboarded = namespaceMarks.has(namespace, 'onboarded');
  const detached = namespaceMarks.has(namespace, 'detached');
  const label = `${labels.managed}=true`;

  if (namespace.metadata.deletionTimestamp) {
    const wasTenant = isStatic || isLabelled(namespace) || onboarded || detached;
    return { standing: wasTenant ? 'former' : 'unrelated', reason: 'The namespace is being deleted.' };
  }
  if (isStatic) return { standing: 'wanted', reason: staticReason };
  if (isLabelled(namespace)) return { standing: 'wanted', reason: `The namespace is labelled ${label}.` };
  if (detached) return { standing: 'former', reason: 'The tenant was retired.' };
  if (onboarded && policy.removalStrategy === 'track-only') {
    const warning = `The namespace has lost its label ${label}. It is still served, as the removal strategy is track-only.`;
    return { standing: 'wanted', reason: 'The namespace was onboarded before.', warnings: [warning] };
  }
  return { standing: onboarded ? 'former' : 'unrelated', reason: `The label ${label} was removed.` };
}

function describeTermination(namespace: Namespace): string {
  const blockers = (namespace.status?.conditions ?? []).filter((condition) => condition.status === 'True');
  const detail = blockers.map((condition) => condition.message ?? condition.type).join('; ');
  return `The namespace is Terminating: ${detail || 'Kubernetes is deleting its contents.'}`;
}
