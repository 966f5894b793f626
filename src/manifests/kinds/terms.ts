// The quota and the limits, which plans and tenants both have.
import type { StringMap } from '../../cluster/objects.ts';
import { parseQuantity } from '../../cluster/quantity.ts';
import { nameOfResource } from '../../cluster/quota-words.ts';
import { quote, refusal } from '../../lib/refusal.ts';
import type { LimitChanges, TenantLimits } from '../../tenants/limits.ts';
import { changesBetween } from '../changes.ts';
import type { FieldChange } from '../steps.ts';

export interface OwnTerms {
  readonly quota?: Readonly<StringMap> | undefined;
  readonly limits?: TenantLimits | undefined;
}

export interface TermsInput {
  readonly quota?: Array<{ resource: string; limit: string | null }>;
  readonly limits?: LimitChanges;
}

/** A quota by its resources' short names. */
function byShortNames(quota: OwnTerms['quota'] = {}): Map<string, string> {
  return new Map(Object.entries(quota).map(([resource, limit]) => [nameOfResource(resource), limit]));
}

/** The fields that have a value, such as `quota.routes` and `limits.instances`. */
export function fieldsIn({ quota, limits = {} }: OwnTerms): string[] {
  const resources = [...byShortNames(quota).keys()];
  return [
    ...resources.map((name) => `quota.${name}`),
    ...Object.keys(limits).map((name) => `limits.${name}`),
  ];
}

export function requireOneSpelling({ quota = {} }: OwnTerms): void {
  const twice = Object.keys(quota).find(
    (key) => nameOfResource(key) !== key && Object.hasOwn(quota, nameOfResource(key)),
  );
  if (twice === undefined) return;
  throw refusal(
    'INVALID',
    `${quote(twice)} and ${quote(nameOfResource(twice))} are the same limit. Give one.`,
    'quota',
  );
}

/** What turns the terms into the wanted ones. `mayUnset` is asked about each field, such as `quota.pods`, that only `now` has. */
export function termsDifference(
  now: OwnTerms,
  wanted: OwnTerms,
  mayUnset: (field: string) => boolean,
): { changes: FieldChange[]; input: TermsInput } {
  const [had, given] = [byShortNames(now.quota), byShortNames(wanted.quota)];
  const changes = changesBetween(
    { quota: Object.fromEntries(had), limits: now.limits },
    { quota: Object.fromEntries(given), limits: wanted.limits },
  ).filter(({ field, from, to }) => (to === undefined ? mayUnset(field) : !sameAmount(from, to)));
  const keysIn = (section: string): string[] =>
    changes.flatMap(({ field }) => (field.startsWith(`${section}.`) ? field.slice(section.length + 1) : []));
  const quota = keysIn('quota').map((resource) => ({ resource, limit: given.get(resource) ?? null }));
  const limits = keysIn('limits').map((name) => [name, wanted.limits?.[name as keyof TenantLimits] ?? null]);
  return {
    changes,
    input: {
      ...(quota.length > 0 && { quota }),
      ...(limits.length > 0 && { limits: Object.fromEntries(limits) }),
    },
  };
}

const sameAmount = (from: string | undefined, to: string): boolean =>
  from !== undefined && parseQuantity(from) === parseQuantity(to);
