// What a manifest file holds. The command line checks a file with this, and editors' JSON Schema is made from it.
// It has shapes only: the rules for names, amounts and routes stay with the services that enforce them.
import * as z from 'zod';
import { httpMethods } from '../client/http-methods.ts';

const text = z.string();
const names = z.array(text);
const count = z
  .int()
  .min(0)
  .max(2 ** 31 - 1);
const byName = <Value extends z.ZodType>(value: Value) => z.record(text, value);
const fields = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial();

const method = z.enum(httpMethods);
const cors = fields({
  allowOrigins: names,
  allowMethods: names,
  allowHeaders: names,
  exposeHeaders: names,
  allowCredentials: z.boolean(),
  maxAge: text,
});

const terms = {
  limits: fields({
    requestsPerSecond: count,
    concurrentCalls: count,
    instances: count,
    memoryMiB: count,
    timeoutSeconds: count,
    logRetentionDays: count,
    callsPerMonth: count,
  }),
  quota: byName(text),
};

export const planShape = fields(terms);

export const environmentShape = fields({
  language: z.enum(['NODEJS', 'PYTHON', 'GO', 'PHP', 'RUBY']),
  image: text,
  poolSize: count,
  cpu: text,
  memory: text,
});

export const functionShape = fields({
  path: text,
  language: environmentShape.shape.language.unwrap(),
  environment: text,
  style: z.enum(['FISSION', 'APP', 'FETCH', 'LAMBDA']),
  entrypoint: text,
  image: text,
  port: count,
  command: names,
  route: text,
  methods: z.array(method),
  public: z.boolean(),
  cors,
  variables: byName(text),
  variablesFile: text,
  secrets: names,
  configMaps: names,
  buildSecret: text,
  timeoutSeconds: count,
  streamSeconds: count,
  memory: text,
  executor: z.enum(['POOLMGR', 'NEWDEPLOY', 'CONTAINER']),
  requestsPerInstance: count,
  minInstances: count,
  maxInstances: count,
  idleSeconds: count,
  onceOnly: z.boolean(),
  targetCpuPercent: count,
  jobSettings: fields({
    maxAttempts: count,
    maxAgeSeconds: count,
    concurrency: count,
    allowPublic: z.boolean(),
    onSuccess: text,
    onDead: text,
  }),
});

export const routeShape = fields({
  route: text,
  prefix: text,
  keepPrefix: z.boolean(),
  host: text,
  methods: z.array(method),
  public: z.boolean(),
  cors,
}).extend({ functions: z.array(z.strictObject({ name: text, weight: count.optional() })) });

export const scheduleShape = fields({ method, subpath: text, maxAttempts: count, catchUp: count }).extend({
  functionName: text,
  cron: text,
});

export const domainShape = fields({ functionName: text });

const fromFile = z.strictObject({ file: text });
const fromVariable = z.strictObject({ variable: text });
export const secretValueShape = z.union([fromVariable, fromFile]);

/** A file may also give a route's functions as their weights by name. */
const writtenRoute = routeShape.extend({ functions: z.union([routeShape.shape.functions, byName(count)]) });

/** What a tenant has. */
export const contentsShape = fields({
  environments: byName(environmentShape),
  secrets: byName(byName(secretValueShape)),
  configMaps: byName(byName(z.union([text, fromFile]))),
  functions: byName(functionShape),
  routes: byName(writtenRoute),
  schedules: byName(scheduleShape),
  domains: byName(domainShape),
});

export const tenantShape = fields({
  displayName: text,
  plan: text,
  labels: byName(text),
  metadata: byName(z.json()),
  ...terms,
}).extend(contentsShape.shape);

/** Contents at the top are those of the tenant that the command is for. */
export const manifestShape = fields({
  name: text,
  plans: byName(planShape),
  tenants: byName(tenantShape),
}).extend(contentsShape.shape);

export type Manifest = z.infer<typeof manifestShape>;
