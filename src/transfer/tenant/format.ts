// What an export says of a tenant. It has the API's own terms and no backend's, so that an import is a
// series of ordinary changes. Only types are checked here: the services check the values.
import * as z from 'zod';
import { httpMethods } from '../../client/http-methods.ts';
import { corsConfigShape, jobSettingsShape } from '../../cluster/annotations.ts';
import { isRecord } from '../../lib/json.ts';
import type { BundleFormat } from '../../storage/zip/bundle.ts';
import { limitNames } from '../../tenants/limits.ts';
import { executorTypes } from '../../workloads/function-settings.ts';
import { languageNames } from '../../workloads/languages.ts';
import { styleNames } from '../../workloads/styles.ts';

const name = z.string();
const texts = z.record(z.string(), z.string());
const optionalNumber = z.int32().optional();
const method = z.enum(httpMethods);
const time = z.iso.datetime({ offset: true }).transform((text) => new Date(text).toISOString());

const configuration = z.strictObject({ name, data: texts });

const environment = z.strictObject({
  name,
  language: z.enum(languageNames).optional(),
  image: z.string().optional(),
  /** It came with its language's first function, and goes with the last. */
  automatic: z.boolean().optional(),
  poolSize: optionalNumber,
  cpu: z.string().optional(),
  memory: z.string().optional(),
});

const revision = z.strictObject({
  number: z.int32().positive(),
  entrypoint: z.string(),
  at: time,
  author: z.string().max(1000).optional(),
  servedUntil: time.optional(),
  unchecked: z.literal(true).optional(),
  asCanary: z.literal(true).optional(),
  /** Why it failed, or never came to serve. */
  error: z.string().max(2000).optional(),
  /** The file in the export that has its code. */
  file: z.string(),
  sourceType: z.enum(['code', 'archive']),
  /** What its zip was called when it was uploaded. */
  filename: z.string().optional(),
  /** Without it, Fission's. */
  style: z.enum(styleNames).optional(),
  buildSecret: name.optional(),
});

const fn = z.strictObject({
  name,
  environment: z.string().optional(),
  image: z.string().optional(),
  port: optionalNumber,
  command: z.array(z.string()).optional(),
  executor: z.enum(executorTypes),
  timeoutSeconds: optionalNumber,
  streamSeconds: optionalNumber,
  memory: z.string().optional(),
  requestsPerInstance: optionalNumber,
  /** Whether a service, too, is held to that number. */
  holdsRequests: z.boolean().optional(),
  minInstances: optionalNumber,
  maxInstances: optionalNumber,
  idleSeconds: optionalNumber,
  onceOnly: z.boolean().optional(),
  targetCpuPercent: optionalNumber,
  jobSettings: jobSettingsShape.strict().optional(),
  variables: texts,
  secrets: z.array(name),
  configMaps: z.array(name),
  expiresAt: time.optional(),
  /** Oldest first. */
  revisions: z.array(revision),
  activeRevision: optionalNumber,
  /** The one that takes over once it is built and has loaded. */
  nextRevision: optionalNumber,
});

const route = z.strictObject({
  name,
  /** The function that it was made with, and is deleted with. */
  madeFor: name.optional(),
  /** Paths start below the tenant's prefix, so an empty `prefix` is that prefix itself. */
  route: z.string().optional(),
  prefix: z.string().optional(),
  keepPrefix: z.boolean().optional(),
  host: z.string().optional(),
  methods: z.array(method),
  public: z.boolean(),
  cors: corsConfigShape.strict().optional(),
  functions: z.array(z.strictObject({ name, weight: z.int32() })),
});

const schedule = z.strictObject({
  name,
  functionName: name,
  cron: z.string(),
  method,
  subpath: z.string(),
  maxAttempts: optionalNumber,
  catchUp: optionalNumber,
});

function named<Item extends { name: string }>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.array(item).refine((items) => new Set(items.map((each) => each.name)).size === items.length, {
    error: 'A name appears twice',
  });
}

const contents = z.strictObject({
  name,
  exportedAt: time,
  owner: z.strictObject({ issuer: z.string(), subject: z.string() }).optional(),
  displayName: z.string().optional(),
  labels: texts,
  metadata: z.custom<Readonly<Record<string, unknown>>>(isRecord, 'Expected an object').optional(),
  plan: name.optional(),
  /** This and `limits` hold only what differs from the plan and the server's defaults. */
  quota: texts,
  limits: z.partialRecord(z.enum(limitNames), z.number()).optional(),
  suspended: z.boolean(),
  secrets: named(configuration),
  configMaps: named(configuration),
  environments: named(environment),
  functions: named(fn),
  routes: named(route),
  schedules: named(schedule),
  domains: z.array(z.strictObject({ host: z.string(), function: name.optional() })).optional(),
  /** What the tenant had and this export has not, in words. */
  leftOut: z.array(z.string()),
});

export type ExportedTenant = z.infer<typeof contents>;
export type ExportedConfiguration = z.infer<typeof configuration>;
export type ExportedEnvironment = z.infer<typeof environment>;
export type ExportedFunction = z.infer<typeof fn>;
export type ExportedRevision = z.infer<typeof revision>;
export type ExportedRoute = z.infer<typeof route>;
export type ExportedSchedule = z.infer<typeof schedule>;

export const exportFormat: BundleFormat<ExportedTenant> = { kind: 'export', version: 2, contents };

/** Kubernetes' own labels can loosen a namespace's confinement, and mean nothing on another cluster. */
export function isKubernetesLabel(key: string): boolean {
  return /^([^/]+\.)?(kubernetes|k8s)\.io\//.test(key);
}
