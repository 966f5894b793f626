// Every annotation that Tenantry reads or writes, by the kind of object that has it. They are stored with
// users' data: add to them freely, but never rename one or change its meaning.
import type { V1PodSpec, V1ResourceRequirements } from '@kubernetes/client-node';
import * as z from 'zod';
import { isRecord } from '../lib/json.ts';
import { AnnotationCodec, count, exactTime, flag, json, text, time } from './annotation-codec.ts';

/** What is wrong with the object. Fission's CRDs have no status fields. */
const lastError = text('tenantry.io/last-error');
/** Not `z.record`, which would drop a key named `__proto__`. */
const anyObject = z.custom<Record<string, unknown>>(isRecord);

/** Of an Environment, a Package, a Function or a trigger. */
export const fissionObjectMarks = new AnnotationCodec({
  /** The paths of the fields that Tenantry does not know, separated by commas. */
  unsupported: text('tenantry.io/unsupported'),
});

export const manifestMarkShape = z.object({
  /** The manifest that made the object, and whose prune may therefore remove it. */
  madeBy: z.string().optional(),
  /** For a tenant or a secret, which others change too: the settings or keys that each manifest last gave. */
  given: z.array(z.object({ by: z.string(), keys: z.array(z.string()) })).optional(),
});
export type ManifestMark = z.infer<typeof manifestMarkShape>;
const manifest = json('tenantry.io/manifest', manifestMarkShape);

/** Of anything that a manifest can describe. */
export const manifestMarks = new AnnotationCodec({ manifest });

const domain = z.object({
  host: z.string(),
  /** The one function that is served there. Without it, the tenant's routes are. */
  function: z.string().optional(),
  manifest: manifestMarkShape.optional(),
});
export type Domain = z.infer<typeof domain>;

export const namespaceMarks = new AnnotationCodec({
  created: flag('tenantry.io/created'),
  onboarded: time('tenantry.io/onboarded'),
  detached: time('tenantry.io/detached'),
  /** When a retired tenant is to be purged. */
  purgeAt: exactTime('tenantry.io/purge-at'),
  /** Its purge has begun, and is finished whatever cuts it short. */
  purging: flag('tenantry.io/purging'),
  /** When it was last purged. Only a namespace that Tenantry did not create outlasts that. */
  purged: time('tenantry.io/purged'),
  suspended: flag('tenantry.io/suspended'),
  ownerIssuer: text('tenantry.io/owner-issuer'),
  ownerSubject: text('tenantry.io/owner-subject'),
  /** The limits that differ from the defaults. Its presence asks for a quota. */
  quota: json('tenantry.io/quota', anyObject),
  /** The limits beside the quota that differ from its plan's. */
  limits: json('tenantry.io/limits', anyObject),
  displayName: text('tenantry.io/display-name'),
  metadata: json('tenantry.io/metadata', anyObject),
  /** The keys of the labels that the API added to a namespace which would outlast a purge. */
  addedLabels: json('tenantry.io/added-labels', z.array(z.string())),
  domains: json('tenantry.io/domains', z.array(domain)),
  manifest,
  /** The manifests that its secrets and config maps are marked with, since no cache holds those. It confers nothing. */
  configuredBy: json('tenantry.io/configured-by', z.array(z.string())),
  phase: text('tenantry.io/phase'),
  lastError,
  /** From the start of an import to its end. */
  importing: flag('tenantry.io/importing'),
  /** The SHA-256 of the export that the tenant was imported from. */
  importedFrom: text('tenantry.io/imported-from'),
});

const revision = z.object({
  number: z.int().positive(),
  /** Empty for a container image. */
  package: z.string(),
  image: z.object({ image: z.string(), port: z.int(), command: z.array(z.string()) }).optional(),
  entrypoint: z.string(),
  /** Which of the two were given, and not told from its code. */
  chosen: z.array(z.enum(['style', 'entrypoint'])).optional(),
  at: z.iso.datetime(),
  author: z.string().optional(),
  /** When another last took its place. */
  servedUntil: z.iso.datetime().optional(),
  /** It took over with no check, and has not been seen to load since. */
  unchecked: z.literal(true).optional(),
  /** Its latest rollout began as a canary. */
  asCanary: z.literal(true).optional(),
  /** Why it failed, or never came to serve. */
  error: z.string().optional(),
});
export type Revision = z.infer<typeof revision>;

const texts = z.array(z.string()).readonly().optional();
export const corsConfigShape = z.object({
  allowOrigins: texts,
  allowMethods: texts,
  allowHeaders: texts,
  exposeHeaders: texts,
  allowCredentials: z.boolean().optional(),
  maxAge: z.string().optional(),
});

const routeChange = z.object({
  route: z.string().optional(),
  methods: texts,
  public: z.boolean().optional(),
  cors: corsConfigShape.optional(),
  /** What it leaves out is as on a new route. */
  replace: z.boolean().optional(),
});
export type RouteChange = z.infer<typeof routeChange>;

const names = z.array(z.string());
const removals = z.object({ variables: names, secrets: names, configmaps: names });
export type Removals = z.infer<typeof removals>;

const canary = z.object({
  percent: z.number(),
  /** 0 if it steps up only by hand. */
  stepPercent: z.number(),
  stepSeconds: z.number(),
  maxErrorPercent: z.number(),
  minCalls: z.number(),
  /** When it got this share. It gets no calls before it has loaded, and so has none until then. */
  since: z.iso.datetime().optional(),
});
export type Canary = z.infer<typeof canary>;

const packageref = z.object({ namespace: z.string(), name: z.string(), resourceversion: z.string() });
const rollout = z.object({
  /** Tells this attempt from another at the same revision. */
  id: z.string(),
  revision: z.int().positive(),
  /** The fields of the Function's spec that it replaces. */
  spec: z.object({
    package: z.object({ packageref, functionName: z.string() }).optional(),
    podspec: z.custom<V1PodSpec>(isRecord).optional(),
    /** Only if it changes the memory limit. */
    resources: z.custom<V1ResourceRequirements>(isRecord).optional(),
  }),
  unchecked: z.literal(true).optional(),
  /** It, or one that it replaced, went past the package quota. A past revision is given up when it ends. */
  borrowed: z.literal(true).optional(),
  canary: canary.optional(),
  /** Made when it takes over, and never if it fails. */
  route: routeChange.optional(),
  /** What it is checked without, and what the function loses when it takes over. The code that serves may need it. */
  removals: removals.optional(),
  /** Set once it has failed. */
  error: z.string().optional(),
});
export type Rollout = z.infer<typeof rollout>;

const positive = z.int().positive().optional();
export const jobSettingsShape = z.object({
  maxAttempts: positive,
  maxAgeSeconds: positive,
  concurrency: positive,
  /** Whether a public route may make jobs for it. */
  allowPublic: z.boolean().optional(),
  /** The functions that are given its successes and its dead jobs. */
  onSuccess: z.string().optional(),
  onDead: z.string().optional(),
});
export type JobSettings = z.infer<typeof jobSettingsShape>;

export const functionMarks = new AnnotationCodec({
  lastError,
  /** The function answers calls in spite of `lastError`. */
  stillServes: flag('tenantry.io/still-serves'),
  /** The spec hash that `lastError` is about. */
  failedSpecHash: text('tenantry.io/failed-revision'),
  expiresAt: time('tenantry.io/expires-at'),
  revisions: json('tenantry.io/revisions', z.array(revision)),
  /** The highest number that a revision has had, since that one may have been dropped. */
  lastRevision: count('tenantry.io/last-revision'),
  /** For a container image: the number of the revision that its spec has. */
  imageRevision: count('tenantry.io/image-revision'),
  /** The revision that takes over once it is built and has loaded. */
  rollout: json('tenantry.io/rollout', rollout),
  /** A change that has yet to be written to its HTTP trigger. */
  pendingRoute: json('tenantry.io/pending-route', routeChange),
  variables: json('tenantry.io/variables', anyObject),
  /** A hash of the versions of its secrets and config maps. A change replaces its instances. */
  configuration: text('tenantry.io/configuration'),
  /** The `requestsPerPod` that was given through the API. Fission holds no service to that number, but we do. */
  heldRequests: count('tenantry.io/held-requests'),
  /** How long a call may last once its answer has begun. */
  streamSeconds: count('tenantry.io/stream-seconds'),
  jobs: json('tenantry.io/jobs', jobSettingsShape),
  /** From its creation until it has its route. */
  creating: flag('tenantry.io/creating'),
  /** Its deletion has begun, and is finished whatever cuts it short. */
  deleting: flag('tenantry.io/deleting'),
});

export const httpTriggerMarks = new AnnotationCodec({
  lastError,
  /** `public` or `private`. Any other text counts as private. */
  visibility: text('tenantry.io/visibility'),
  /** In place of `spec.corsConfig`, which not every CRD keeps. */
  cors: json('tenantry.io/cors', corsConfigShape),
});

/** What 0.1.0 wrote in the middle of a change. Only its migration reads these. */
export const midChangeMarks = new AnnotationCodec({
  /** On a Function: the package that takes over once it is built. */
  nextPackage: text('tenantry.io/next-package'),
  /** On a Function: the id of the last change to its route that counts. */
  routeChange: text('tenantry.io/route-change'),
  /** On an HTTPTrigger: the id of a change, and what it replaces, unless it made the trigger. */
  provisional: json(
    'tenantry.io/provisional',
    z.object({
      id: z.string(),
      before: z.object({ visibility: z.string().optional(), spec: z.looseObject({}) }).optional(),
    }),
  ),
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
  maxAttempts: count('tenantry.io/max-attempts'),
  catchUp: count('tenantry.io/catch-up'),
  /** Only 0.1.0 wrote these two. No slot up to the first runs again. */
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
  /** How a host calls its code: `app`, `fetch` or `lambda`. Without it, as Fission does. */
  style: text('tenantry.io/style'),
  /** The name of a secret that its build can read, and its function cannot. */
  buildSecret: text('tenantry.io/build-secret'),
  archiveFilename: text('tenantry.io/archive-filename'),
  /** A hash of its zip's files, which stays the same when they are only zipped again. */
  contentHash: text('tenantry.io/content-hash'),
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
  /** It started while its function's token could not be stored. */
  lacksToken: flag('tenantry.io/lacks-token'),
  /** The one replica that may call it, since it is for a single call. */
  reservedFor: text('tenantry.io/reserved-for'),
  /** Fission's marks of a pool pod that has its function: its address, and the Function's version. */
  svcHost: text('svcHost'),
  functionVersion: text('functionResourceVersion'),
});

export const canaryConfigMarks = new AnnotationCodec({
  lastError,
  /** The weight that the new function is being judged at, and when it got that. */
  step: json('tenantry.io/canary-step', z.object({ weight: z.number(), since: z.iso.datetime() })),
  /** Why it has failed, from that verdict until its trigger and its status both show it. */
  rollingBack: text('tenantry.io/rolling-back'),
});
