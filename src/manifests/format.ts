// What a manifest file holds. The command line checks a file with this, and editors' JSON Schema is made from it.
// It has shapes only: the rules for names, amounts and routes stay with the services that enforce them.
// A field needs a description only if the API's does not fit a file.
import * as z from 'zod';
import { httpMethods } from '../client/http-methods.ts';
import type { LimitName } from '../tenants/limits.ts';
import { executorTypes } from '../workloads/function-settings.ts';
import { languageNames } from '../workloads/languages.ts';
import { styleNames } from '../workloads/styles.ts';

const text = z.string();
const names = z.array(text);
const count = z
  .int()
  .min(0)
  .max(2 ** 31 - 1);
export const byName = <Value extends z.ZodType>(value: Value) => z.record(text, value);
const fields = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial();
/** The services' names, as the API spells them. */
const inCapitals = <Name extends string>(all: readonly Name[]) =>
  z.enum(all.map((name) => name.toUpperCase() as Uppercase<Name>));

const language = inCapitals(languageNames);
const method = z.enum(httpMethods);
const cors = fields({
  allowOrigins: names.describe(
    'The origins whose pages may call it, such as `https://app.example.com`, or `*` for any.',
  ),
  allowMethods: names,
  allowHeaders: names,
  exposeHeaders: names,
  allowCredentials: z.boolean(),
  maxAge: text,
});

const limits = fields({
  requestsPerSecond: count,
  concurrentCalls: count,
  instances: count,
  memoryMiB: count,
  timeoutSeconds: count,
  logRetentionDays: count,
  callsPerMonth: count,
} satisfies Record<LimitName, unknown>);

const terms = {
  limits: limits
    .optional()
    .describe("Limits on calls, instances and logs. A tenant's own override its plan's."),
  quota: byName(text).describe('The most of each resource, such as `functions: 50` or `limits.memory: 4Gi`.'),
};

const jobSettings = fields({
  maxAttempts: count,
  maxAgeSeconds: count,
  concurrency: count,
  allowPublic: z.boolean(),
  onSuccess: text,
  onDead: text,
});

export const planShape = fields(terms);

export const environmentShape = fields({
  language,
  image: text,
  poolSize: count,
  cpu: text,
  memory: text,
});

export const functionShape = fields({
  path: text.describe('Its code: a source file, a folder or a zip. Needed unless it has an `image`.'),
  language: language.describe('By default it is told from the files, as `fn deploy` does.'),
  environment: text,
  style: inCapitals(styleNames).describe('How the code is called. By default it is told from the files.'),
  entrypoint: text.describe('What to call in the code. By default it is told from the files.'),
  image: text,
  port: count,
  command: names,
  route: text,
  methods: z.array(method),
  public: z.boolean(),
  cors,
  variables: byName(text).describe('Its environment variables.'),
  variablesFile: text.describe(
    'A dotenv file with more of them. A name that is also in `variables` has that value.',
  ),
  secrets: names,
  configMaps: names,
  buildSecret: text,
  timeoutSeconds: count,
  streamSeconds: count,
  memory: text.describe("Each instance's memory limit, such as `512Mi` or `2Gi`."),
  executor: inCapitals(executorTypes),
  requestsPerInstance: count,
  minInstances: count,
  maxInstances: count,
  idleSeconds: count,
  onceOnly: z.boolean(),
  targetCpuPercent: count,
  jobSettings,
});

const routeTarget = z.strictObject({ name: text, weight: count.optional() });

export const routeShape = fields({
  route: text,
  prefix: text,
  keepPrefix: z.boolean(),
  host: text,
  methods: z.array(method),
  public: z.boolean(),
  cors,
}).extend({ functions: z.array(routeTarget) });

export const scheduleShape = fields({ method, subpath: text, maxAttempts: count, catchUp: count }).extend({
  functionName: text,
  cron: text,
});

const domainShape = fields({ functionName: text });

const fromFile = z.strictObject({ file: text.describe('The path of a text file, from the manifest.') });
const fromVariable = z.strictObject({
  variable: text.describe('The name of an environment variable of `tenantry apply`.'),
});
export const secretValueShape = z.union([fromVariable, fromFile]);

/** A file may also give a route's functions as their weights by name. */
const writtenRoute = routeShape.extend({
  functions: z
    .union([routeShape.shape.functions, byName(count)])
    .describe('What it calls: a list, or the weights by name, such as `{ old: 90, new: 10 }`.'),
});

/** What a tenant has. */
const contentsShape = fields({
  environments: byName(environmentShape).describe(
    'Runtimes of its own, by name. A built-in language needs none.',
  ),
  secrets: byName(byName(secretValueShape)).describe('By name and then by key, where each value comes from.'),
  configMaps: byName(byName(z.union([text, fromFile]))).describe(
    'By name and then by key, each value or its file.',
  ),
  functions: byName(functionShape).describe('Its functions, by name. Each gets a route of its own.'),
  routes: byName(writtenRoute).describe('Further routes, by name.'),
  schedules: byName(scheduleShape).describe('Calls at set times, by name.'),
  domains: byName(domainShape).describe('Its custom domains, by host name.'),
});

export const tenantShape = fields({
  displayName: text.describe('Any text of up to 200 characters.'),
  plan: text.describe('The name of its plan.'),
  labels: byName(text).describe('Labels for its namespace.'),
  metadata: byName(z.json()).describe('Data of your own, up to 4096 bytes, that only admins see.'),
  ...terms,
}).extend(contentsShape.shape);

/** Contents at the top are those of the tenant that the command is for. */
export const manifestShape = fields({
  name: text.describe(
    'Marks what this manifest makes, so that `--prune` can find it. No other manifest may have it.',
  ),
  plans: byName(planShape).describe('Plans, by name.'),
  tenants: byName(tenantShape).describe('Tenants, by name. Each is onboarded if need be.'),
}).extend(contentsShape.shape);

export type Manifest = z.infer<typeof manifestShape>;

/** The shapes that have a section of their own in the JSON Schema and the manual. */
export const parts = {
  manifest: manifestShape,
  plan: planShape,
  tenant: tenantShape,
  limits,
  function: functionShape,
  cors,
  jobSettings,
  route: writtenRoute,
  routeTarget,
  schedule: scheduleShape,
  domain: domainShape,
  environment: environmentShape,
  fromVariable,
  fromFile,
};
