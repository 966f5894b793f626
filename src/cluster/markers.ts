// Every label that Tenantry reads or writes. They are stored with users' data: add to
// them freely, but never rename one or change its meaning.
import type { DraftMeta } from './objects.ts';

export const labels = {
  /** `true` on a namespace makes it a tenant. */
  managed: 'fission.io/managed',
  /** On a namespace: the name of its plan. Its ResourceQuota has a copy, also of the default plan's. */
  plan: 'tenantry.io/plan',
  /** `fission-console` on a login's namespace. */
  console: 'managed-by',
  /** `tenantry` on the objects that we made, and may therefore repair and delete. */
  madeBy: 'app.kubernetes.io/managed-by',
  /** On the packages and the trigger that were made for a function: its name. */
  function: 'tenantry.io/function',
  /** `true` on an environment that was made for a language, and goes with its last function. */
  automatic: 'tenantry.io/automatic',
  /** `true` on a Secret or ConfigMap that was made through the API, which touches no other. */
  configuration: 'tenantry.io/configuration',
  /** On a Secret in our own namespace: what it keeps, such as `token`, `tombstone` or `plan`. */
  holds: 'tenantry.io/holds',
  /** On an Ingress, which lives in our own namespace: the tenant whose trigger asked for it. */
  tenant: 'tenantry.io/tenant',
} as const;

export const madeByUs = { [labels.madeBy]: 'tenantry' } as const;

export function isOurs({ metadata }: { metadata: DraftMeta }): boolean {
  return metadata.labels?.[labels.madeBy] === 'tenantry';
}

/** The function, as a label value, that we made this package or trigger for. */
export function makerOf(object: { metadata: DraftMeta }): string | undefined {
  return isOurs(object) ? object.metadata.labels?.[labels.function] : undefined;
}

export function isConfiguration({ metadata }: { metadata: DraftMeta }): boolean {
  return metadata.labels?.[labels.configuration] === 'true';
}
