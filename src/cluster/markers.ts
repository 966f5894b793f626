// Every label and annotation that Tenantry reads or writes. They are stored with users' data: add to
// them freely, but never rename one or change its meaning.
import type { DraftMeta } from './objects.ts';

export const labels = {
  /** `true` on a namespace makes it a tenant. */
  managed: 'fission.io/managed',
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
  /** On a Secret in our own namespace: `token` or `tombstone`. */
  holds: 'tenantry.io/holds',
  /** On an Ingress, which lives in our own namespace: the tenant whose trigger asked for it. */
  tenant: 'tenantry.io/tenant',
} as const;

export const annotations = {
  // On a Namespace.
  created: 'tenantry.io/created',
  onboarded: 'tenantry.io/onboarded',
  detached: 'tenantry.io/detached',
  suspended: 'tenantry.io/suspended',
  ownerIssuer: 'tenantry.io/owner-issuer',
  ownerSubject: 'tenantry.io/owner-subject',
  /** A JSON object of limits that differ from the defaults. Its presence asks for a quota. */
  quota: 'tenantry.io/quota',
  phase: 'tenantry.io/phase',
  /** `true` from the start of an import to its end. */
  importing: 'tenantry.io/importing',
  /** The SHA-256 of the export that the tenant was imported from. */
  importedFrom: 'tenantry.io/imported-from',

  /** On any object: what is wrong with it. */
  lastError: 'tenantry.io/last-error',
  /** On a Function: the spec hash that `lastError` is about. */
  failedSpecHash: 'tenantry.io/failed-revision',
  expiresAt: 'tenantry.io/expires-at',
  /** On a Function: its revisions, as a JSON list. */
  revisions: 'tenantry.io/revisions',
  /** On a Function: the package that takes over once it is built. */
  nextPackage: 'tenantry.io/next-package',
  /** On a Function: its environment variables, as a JSON object. */
  variables: 'tenantry.io/variables',
  /** On a Function: a hash of the versions of its secrets and config maps. A change replaces its instances. */
  configuration: 'tenantry.io/configuration',
  /** On a Function: the id of the last change to its route that counts. */
  routeChange: 'tenantry.io/route-change',
  /** On a Function: a random value, written so that a change which was given up can no longer land. */
  fence: 'tenantry.io/fence',
  /** On a Function: `true` once its deletion has begun, which is then finished whatever cuts it short. */
  deleting: 'tenantry.io/deleting',
  /** On a TimeTrigger: the latest slot that was taken. None up to it fires again. */
  lastSlot: 'tenantry.io/last-slot',
  /** On a TimeTrigger: the result of its latest call, as a JSON object. */
  lastRun: 'tenantry.io/last-run',
  /** On an HTTPTrigger: `public` or `private`. */
  visibility: 'tenantry.io/visibility',
  /** On an HTTPTrigger, during an update of its function: that change's id and what it replaces, as JSON. */
  provisional: 'tenantry.io/provisional',
  /** On an Environment: `true` runs Tenantry's own host in place of Fission's stock image. */
  builtInHost: 'tenantry.io/built-in-host',
  /** On a Package: `code` or `archive`. */
  sourceType: 'tenantry.io/source-type',
  archiveFilename: 'tenantry.io/archive-filename',
  /** On a Package: where Fission's storage service had its archives before they were moved, as JSON. */
  formerArchives: 'tenantry.io/former-archives',
  /** On a Package, while it builds: how often that build has been started. */
  buildAttempts: 'tenantry.io/build-attempts',

  /** On a workload or Ingress: a hash of the draft that it was written from. */
  stamp: 'tenantry.io/stamp',
  /** On a Deployment: the replicas that we last asked for, which its autoscaler may since have changed. */
  askedReplicas: 'tenantry.io/asked-replicas',
  /** On a Deployment that is over quota: a hash of the quota. A change makes its ReplicaSet try again. */
  quotaSeen: 'tenantry.io/quota-seen',
  // On a Pod.
  template: 'tenantry.io/template',
  /** In full, since the label may be cut short. */
  functionName: 'tenantry.io/function-name',
  specHash: 'tenantry.io/revision',
  port: 'tenantry.io/port',
  claimedAt: 'tenantry.io/claimed-at',
  /** How often its containers had restarted when it was claimed. */
  restarts: 'tenantry.io/restarts',
  /** Changes every few seconds for as long as some replica has calls on it. */
  usedAt: 'tenantry.io/used-at',
  /** `true` once no replica may give it new calls. It goes when none has any left. */
  retiring: 'tenantry.io/retiring',
  /** The one replica that may call it, since it is for a single call. */
  reservedFor: 'tenantry.io/reserved-for',
  /** Fission's mark of a pool pod that has its function: the address. */
  svcHost: 'svcHost',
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

export function annotationOf(
  { metadata }: { metadata: DraftMeta },
  key: keyof typeof annotations,
): string | undefined {
  return metadata.annotations?.[annotations[key]];
}
