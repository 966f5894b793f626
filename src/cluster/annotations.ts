// Every annotation that Tenantry reads or writes, by the kind of object that has it. They are stored with
// users' data: add to them freely, but never rename one or change its meaning.
import * as z from 'zod';
import { isRecord } from '../lib/json.ts';
import { AnnotationCodec, count, flag, json, text, time } from './annotation-codec.ts';

/** What is wrong with the object. Fission's CRDs have no status fields. */
const lastError = text('tenantry.io/last-error');
/** Not `z.record`, which would drop a key named `__proto__`. */
const anyObject = z.custom<Record<string, unknown>>(isRecord);

export const namespaceMarks = new AnnotationCodec({
  created: flag('tenantry.io/created'),
  onboarded: time('tenantry.io/onboarded'),
  detached: time('tenantry.io/detached'),
  /** When it was last purged. Only a namespace that Tenantry did not create outlasts that. */
  purged: time('tenantry.io/purged'),
  suspended: flag('tenantry.io/suspended'),
  ownerIssuer: text('tenantry.io/owner-issuer'),
  ownerSubject: text('tenantry.io/owner-subject'),
  /** The limits that differ from the defaults. Its presence asks for a quota. */
  quota: json('tenantry.io/quota', anyObject),
  phase: text('tenantry.io/phase'),
  lastError,
  /** From the start of an import to its end. */
  importing: flag('tenantry.io/importing'),
  /** The SHA-256 of the export that the tenant was imported from. */
  importedFrom: text('tenantry.io/imported-from'),
});

const revision = z.object({
  number: z.int().positive(),
  package: z.string(),
  entrypoint: z.string(),
  at: z.iso.datetime(),
  author: z.string().optional(),
});
export type Revision = z.infer<typeof revision>;

export const functionMarks = new AnnotationCodec({
  lastError,
  /** The spec hash that `lastError` is about. */
  failedSpecHash: text('tenantry.io/failed-revision'),
  expiresAt: time('tenantry.io/expires-at'),
  revisions: json('tenantry.io/revisions', z.array(revision)),
  /** The package that takes over once it is built. */
  nextPackage: text('tenantry.io/next-package'),
  variables: json('tenantry.io/variables', anyObject),
  /** A hash of the versions of its secrets and config maps. A change replaces its instances. */
  configuration: text('tenantry.io/configuration'),
  /** The id of the last change to its route that counts. */
  routeChange: text('tenantry.io/route-change'),
  /** A random value, written so that a change which was given up can no longer land. */
  fence: text('tenantry.io/fence'),
  /** Its deletion has begun, and is finished whatever cuts it short. */
  deleting: flag('tenantry.io/deleting'),
});

const provisionalChange = z.object({
  id: z.string(),
  /** Missing if the change made the trigger. */
  before: z.object({ visibility: z.string().optional(), spec: z.looseObject({}) }).optional(),
});
export type ProvisionalChange = z.infer<typeof provisionalChange>;

export const httpTriggerMarks = new AnnotationCodec({
  lastError,
  /** `public` or `private`. Any other text counts as private. */
  visibility: text('tenantry.io/visibility'),
  /** During an update of its function: that change's id, and what it replaces. */
  provisional: json('tenantry.io/provisional', provisionalChange),
});

const run = z.object({
  slot: z.iso.datetime(),
  status: z.int32(),
  durationMs: z.number(),
  error: z.string().optional(),
});
export type Run = z.infer<typeof run>;

export const timeTriggerMarks = new AnnotationCodec({
  lastError,
  /** The latest slot that was taken. None up to it fires again. */
  lastSlot: time('tenantry.io/last-slot'),
  lastRun: json('tenantry.io/last-run', run),
});

export const environmentMarks = new AnnotationCodec({
  lastError,
  /** Runs Tenantry's own host in place of Fission's stock image. */
  builtInHost: flag('tenantry.io/built-in-host'),
});

const formerArchive = z.object({ url: z.string(), sum: z.string() }).optional();

export const packageMarks = new AnnotationCodec({
  /** `code` or `archive`. */
  sourceType: text('tenantry.io/source-type'),
  archiveFilename: text('tenantry.io/archive-filename'),
  /** Where Fission's storage service had its archives before they were moved. */
  formerArchives: json(
    'tenantry.io/former-archives',
    z.object({ source: formerArchive, deployment: formerArchive }),
  ),
  /** While it builds: how often that build has been started. */
  buildAttempts: count('tenantry.io/build-attempts'),
});

/** Of a Deployment, a Service, an autoscaler or an Ingress. */
export const controllerMarks = new AnnotationCodec({
  /** A hash of the draft that it was written from. */
  stamp: text('tenantry.io/stamp'),
  /** The replicas that we last asked of a Deployment, which its autoscaler may since have changed. */
  askedReplicas: text('tenantry.io/asked-replicas'),
  /** While a Deployment is over quota: a hash of the quota. A change makes its ReplicaSet try again. */
  quotaSeen: text('tenantry.io/quota-seen'),
});

export const podMarks = new AnnotationCodec({
  template: text('tenantry.io/template'),
  /** In full, since the label may be cut short. */
  functionName: text('tenantry.io/function-name'),
  specHash: text('tenantry.io/revision'),
  port: count('tenantry.io/port'),
  claimedAt: time('tenantry.io/claimed-at'),
  /** How often its containers had restarted when it was claimed. */
  restarts: count('tenantry.io/restarts'),
  /** Changes every few seconds for as long as some replica has calls on it. */
  usedAt: time('tenantry.io/used-at'),
  /** No replica may give it new calls. It goes when none has any left. */
  retiring: flag('tenantry.io/retiring'),
  /** The one replica that may call it, since it is for a single call. */
  reservedFor: text('tenantry.io/reserved-for'),
  /** Fission's marks of a pool pod that has its function: its address, and the Function's version. */
  svcHost: text('svcHost'),
  functionVersion: text('functionResourceVersion'),
});
