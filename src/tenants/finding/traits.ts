// What a tenant can be found by. All of it but its texts is seen as labels, so one kind of condition serves.
import { isDeepStrictEqual } from 'node:util';
import { labels } from '../../cluster/markers.ts';
import type { NamespaceRecord } from '../record.ts';

const traitNames = ['uid', 'phase', 'source', 'suspended', 'plan', 'labels', 'displayName', 'owner'] as const;
type TraitName = (typeof traitNames)[number];

/** Null stands for a missing value, since JSON would drop one that is undefined. */
export type Traits = Pick<NamespaceRecord, 'name' | 'uid' | 'phase' | 'source' | 'suspended' | 'labels'> & {
  readonly [Name in 'plan' | 'displayName' | 'owner']: string | null | undefined;
};

/** The keys of the facets that are not among a record's labels. No label's key can begin with a colon. */
export const facetKeys = {
  name: 'kubernetes.io/metadata.name',
  plan: labels.plan,
  phase: ':phase',
  source: ':source',
  suspended: ':suspended',
} as const;

export const builtInFacets = new Map<string, (traits: Traits) => string | undefined>([
  [facetKeys.name, ({ name }) => name],
  [facetKeys.plan, ({ plan }) => plan ?? undefined],
  [facetKeys.phase, ({ phase }) => phase],
  [facetKeys.source, ({ source }) => source],
  [facetKeys.suspended, ({ suspended }) => (suspended ? '' : undefined)],
]);

export function facetOf(traits: Traits, key: string): string | undefined {
  const builtIn = builtInFacets.get(key);
  if (builtIn) return builtIn(traits);
  return Object.hasOwn(traits.labels, key) ? traits.labels[key] : undefined;
}

/** The earlier values of the traits that differ, if any do. */
export function traitsReplaced(before: Traits, after: Traits): Partial<Traits> | undefined {
  const differs = (name: TraitName): boolean =>
    before[name] !== after[name] && !isDeepStrictEqual(before[name], after[name]);
  const names = traitNames.filter(differs);
  return names.length > 0 ? Object.fromEntries(names.map((name) => [name, before[name] ?? null])) : undefined;
}
