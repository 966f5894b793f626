import { namespaceMarks } from '../cluster/annotations.ts';
import { labels } from '../cluster/markers.ts';
import type { Namespace } from '../cluster/objects.ts';
import { millisecondsIn } from '../lib/duration.ts';
import { domainsOf } from './domain-claims.ts';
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

/** Until that has ended, it is no tenant, even if someone labels it again. */
export function isBeingPurged(namespace: Namespace): boolean {
  return namespaceMarks.read(namespace, 'purging') === true && namespaceMarks.has(namespace, 'detached');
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
  const [profile, terms] = [profileOf(namespace), termsOf(namespace, policy)];
  const purge = standing.standing === 'former' ? purgeOf(namespace) : undefined;
  return {
    uid: namespace.metadata.uid,
    tenancy: tenancyOf(namespace),
    source: isStatic ? 'ENV' : 'WATCHER',
    ...standing,
    terminating: namespace.metadata.deletionTimestamp ? describeTermination(namespace) : undefined,
    onboardedAt: namespaceMarks.read(namespace, 'onboarded'),
    purge: purge?.when,
    leftAs: leftAs(namespace, standing.standing),
    owner: namespaceMarks.read(namespace, 'ownerSubject'),
    settings: settingsIn({
      ...profile,
      ...terms,
      suspended: namespaceMarks.read(namespace, 'suspended'),
      domains: domainsOf(namespace),
    }),
    warnings: [...warnings, ...profile.warnings, ...terms.warnings, ...(purge?.warnings ?? [])],
  };
}

/** A restored server would otherwise begin by purging the very tenant that the restore was meant to bring back. */
export const purgeGraceDays = 7;
/** More than an API server's clock is ahead of ours. */
const clockSlackMs = 300_000;

/** The time in its annotation, but with days of grace for a Namespace that was made again from a backup. */
export function purgeTimeIn(namespace: Namespace): number | undefined {
  const asked = namespaceMarks.read(namespace, 'purgeAt');
  if (asked === undefined) return undefined;
  const createdAt = Date.parse(namespace.metadata.creationTimestamp);
  const markedAt = namespaceMarks.read(namespace, 'detached') ?? namespaceMarks.read(namespace, 'onboarded');
  const isRestored = markedAt !== undefined && createdAt > markedAt + clockSlackMs;
  return isRestored ? Math.max(asked, createdAt + purgeGraceDays * millisecondsIn('d')) : asked;
}

function purgeOf(namespace: Namespace): { when?: NamespaceFacts['purge']; warnings?: string[] } {
  if (isBeingPurged(namespace)) return { when: 'begun' };
  const when = purgeTimeIn(namespace);
  if (when !== undefined || !namespaceMarks.has(namespace, 'purgeAt')) return { when };
  const { key } = namespaceMarks.fields.purgeAt;
  return { warnings: [`${key} is not a time such as 2030-01-31T12:00:00Z, so the data is kept.`] };
}

function leftAs(namespace: Namespace, standing: NamespaceFacts['standing']): NamespaceFacts['leftAs'] {
  const [phase, mark] =
    standing === 'wanted' ? (['ACTIVE', 'onboarded'] as const) : (['REMOVED', 'detached'] as const);
  const since = namespaceMarks.read(namespace, mark);
  const fits = namespaceMarks.read(namespace, 'phase') === phase && !namespace.metadata.deletionTimestamp;
  return fits && since !== undefined ? { phase, since } : undefined;
}

const staticReason = 'The namespace is static.';
const retiredReason = 'The tenant was retired.';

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

export type StandingPolicy = Pick<TenancyPolicy, 'staticNamespaces' | 'removalStrategy'>;

export function standingOf(
  namespace: Namespace,
  policy: StandingPolicy,
): Pick<NamespaceFacts, 'standing' | 'reason'> & { warnings?: string[] } {
  const isStatic = policy.staticNamespaces.has(namespace.metadata.name);
  const onboarded = namespaceMarks.has(namespace, 'onboarded');
  const detached = namespaceMarks.has(namespace, 'detached');
  const label = `${labels.managed}=true`;

  if (namespace.metadata.deletionTimestamp) {
    const wasTenant = isStatic || isLabelled(namespace) || onboarded || detached;
    return { standing: wasTenant ? 'former' : 'unrelated', reason: 'The namespace is being deleted.' };
  }
  if (isBeingPurged(namespace)) return { standing: 'former', reason: retiredReason };
  if (isStatic) return { standing: 'wanted', reason: staticReason };
  if (isLabelled(namespace)) return { standing: 'wanted', reason: `The namespace is labelled ${label}.` };
  if (detached) return { standing: 'former', reason: retiredReason };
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
