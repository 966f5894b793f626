import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
export type Maybe<T> = T | null;
export type InputMaybe<T> = Maybe<T>;
export type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
export type MakeOptional<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]?: Maybe<T[SubKey]> };
export type MakeMaybe<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]: Maybe<T[SubKey]> };
export type MakeEmpty<T extends { [key: string]: unknown }, K extends keyof T> = { [_ in K]?: never };
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
/** All built-in and custom scalars, mapped to their actual values */
export type Scalars = {
  ID: { input: string; output: string; }
  String: { input: string; output: string; }
  Boolean: { input: boolean; output: boolean; }
  Int: { input: number; output: number; }
  Float: { input: number; output: number; }
  /** A moment in RFC 3339 form, such as `2030-01-31T12:00:00.000Z`. */
  DateTime: { input: string; output: string; }
  /** Any JSON value, given as it is and not as text: `{"customerId": 42}`. */
  JSON: { input: unknown; output: unknown; }
};

/** The input of `abortCanary`. */
export type AbortCanaryInput = {
  /** Gives CONFLICT, and changes nothing, unless its `id` is this. One that is deleted and created again has another. */
  expectedId?: InputMaybe<Scalars['ID']['input']>;
  /** Gives CONFLICT, and changes nothing, unless the canary is this revision. */
  expectedRevision?: InputMaybe<Scalars['Int']['input']>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `addDomain`. */
export type AddDomainInput = {
  /** Serve only this function, while its route is public. Unless given, all the tenant's public routes. */
  functionName?: InputMaybe<Scalars['String']['input']>;
  /** A host name such as `shop.example.com`, in any case or script. A URL with no path will do. */
  host: Scalars['String']['input'];
  /** Stored with the change. Without it, the object keeps the mark that it has. */
  manifest?: InputMaybe<ManifestMarkInput>;
  /** The tenant's namespace. */
  namespace: Scalars['String']['input'];
};

/** One of a package's two archives. */
export type ArchiveRole =
  /** What runs. */
  | 'DEPLOYMENT'
  /** What is built. */
  | 'SOURCE';

/** Where a package's build stands. */
export type BuildStatus =
  /** Its build failed: see `buildLog`. */
  | 'FAILED'
  /** It needs no build. */
  | 'NONE'
  /** It waits for a build. */
  | 'PENDING'
  /** It is being built. */
  | 'RUNNING'
  /** It is ready to run. */
  | 'SUCCEEDED';

/** How a new revision is tried on a share of the calls. */
export type CanaryInput = {
  /** It is rolled back if more than this share of its calls in one step fail. 100 means never. 10 unless given. */
  maxErrorPercent?: InputMaybe<Scalars['Int']['input']>;
  /** How many calls it must have had in a step before it is rolled back or stepped up. 20 unless given. */
  minCalls?: InputMaybe<Scalars['Int']['input']>;
  /** Its share of the function's calls, from 1 to 99. */
  percent: Scalars['Int']['input'];
  /** What is added to its share at each step, until it takes over at 100. With 0 it moves only by hand. 0 unless given. */
  stepPercent?: InputMaybe<Scalars['Int']['input']>;
  /** How long a step lasts at least. 60 unless given. */
  stepSeconds?: InputMaybe<Scalars['Int']['input']>;
};

/** The input of `cancelJob`. */
export type CancelJobInput = {
  /** The job's id. */
  id: Scalars['ID']['input'];
  /** If it is given, the job must be this tenant's. */
  namespace?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `cancelJobs`. */
export type CancelJobsInput = {
  /** Only this function's jobs. */
  functionName?: InputMaybe<Scalars['String']['input']>;
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
  /** Which jobs: any of QUEUED, RUNNING and DEAD. The first two unless given. */
  status?: InputMaybe<Array<JobStatus>>;
};

/** One key of a secret or config map. */
export type ConfigEntryInput = {
  /** The name of the file that a function sees. */
  key: Scalars['String']['input'];
  /** That file's text. Without one, the key is removed. */
  value?: InputMaybe<Scalars['String']['input']>;
};

/** A change to a route's CORS setting; what is omitted or null stays as it is. */
export type CorsInput = {
  /** Whether those pages may call it with the browser's cookies. Never with the origin `*`. At first false. */
  allowCredentials?: InputMaybe<Scalars['Boolean']['input']>;
  /** The headers that those pages may send, or `*` for any. At first `*`. */
  allowHeaders?: InputMaybe<Array<Scalars['String']['input']>>;
  /** The methods that those pages may use. Empty for all that the route allows. */
  allowMethods?: InputMaybe<Array<Scalars['String']['input']>>;
  /** The origins whose pages may call it, such as `https://app.example.com`, or `*` for any. Empty removes the whole setting. */
  allowOrigins?: InputMaybe<Array<Scalars['String']['input']>>;
  /** The headers of an answer that those pages may read, beyond those that browsers always show. */
  exposeHeaders?: InputMaybe<Array<Scalars['String']['input']>>;
  /** How long a browser may keep the answer to a preflight, such as `10m`. At first `10m`. */
  maxAge?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `createAdminToken`. */
export type CreateAdminTokenInput = {
  /** When it stops working. It cannot outlast a token that creates it. */
  expiresAt?: InputMaybe<Scalars['DateTime']['input']>;
  /** Whose it is, such as `alice` or `billing`. No two have the same. */
  name: Scalars['String']['input'];
  /** Whether it can only read. False unless given. */
  readOnly?: InputMaybe<Scalars['Boolean']['input']>;
};

/** The input of `createEnvironment`. */
export type CreateEnvironmentInput = {
  /** Each instance's CPU limit, such as `500m`. Empty for the tenant's default. */
  cpu?: InputMaybe<Scalars['String']['input']>;
  /** An image that speaks Fission's runtime protocol. */
  image?: InputMaybe<Scalars['String']['input']>;
  /** A built-in language, in place of `image`. */
  language?: InputMaybe<Language>;
  /** Stored with the change. Without it, the object keeps the mark that it has. */
  manifest?: InputMaybe<ManifestMarkInput>;
  /** Each instance's memory limit, such as `256Mi`. Empty for the tenant's default. */
  memory?: InputMaybe<Scalars['String']['input']>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
  /** Warm instances to keep. With 0, only NEWDEPLOY functions can use it on Kubernetes. */
  poolSize?: InputMaybe<Scalars['Int']['input']>;
};

/** The input of `createFunction`. */
export type CreateFunctionInput = {
  /** A zip, in base64. In place of `code`. */
  archiveBase64?: InputMaybe<Scalars['String']['input']>;
  /** A secret with a private registry's credentials, for the build alone. Empty for none. */
  buildSecret?: InputMaybe<Scalars['String']['input']>;
  /** Load its code on one instance now. If that fails, no function is left; after a build, it is FAILED. False unless given. */
  check?: InputMaybe<Scalars['Boolean']['input']>;
  /** The source, as one file. */
  code?: InputMaybe<Scalars['String']['input']>;
  /** What to run in the image, in place of the image's own entrypoint. */
  command?: InputMaybe<Array<Scalars['String']['input']>>;
  /** All the config maps that it can read, by name. */
  configMaps?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Which pages on other origins may call its route. */
  cors?: InputMaybe<CorsInput>;
  /** What to call in the code. Empty for the language's default. */
  entrypoint?: InputMaybe<Scalars['String']['input']>;
  /** The name of one of the tenant's environments, in place of `language`. */
  environment?: InputMaybe<Scalars['String']['input']>;
  /** At first POOLMGR, or CONTAINER if there is an `image`. */
  executor?: InputMaybe<ExecutorType>;
  /** How long an instance is kept without a call. At first 120. */
  idleSeconds?: InputMaybe<Scalars['Int']['input']>;
  /** A container image that serves HTTP, in place of a language and code. */
  image?: InputMaybe<Scalars['String']['input']>;
  /** How its jobs are run. */
  jobSettings?: InputMaybe<JobSettingsInput>;
  /** Its language, unless `environment` is given. */
  language?: InputMaybe<Language>;
  /** Stored with the change. Without it, the object keeps the mark that it has. */
  manifest?: InputMaybe<ManifestMarkInput>;
  /** The most instances at once. At first 500 for POOLMGR, else 1. */
  maxInstances?: InputMaybe<Scalars['Int']['input']>;
  /** Each instance's memory limit, such as `512Mi` or `2Gi`. Empty for the default, which it has at first. */
  memory?: InputMaybe<Scalars['String']['input']>;
  /** The methods that its route allows. At first GET for the style FISSION, else all. */
  methods?: InputMaybe<Array<HttpMethod>>;
  /** Instances that run even with no calls. At first 0. */
  minInstances?: InputMaybe<Scalars['Int']['input']>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
  /** POOLMGR: use each instance for one call only. */
  onceOnly?: InputMaybe<Scalars['Boolean']['input']>;
  /** The port on which the image listens. At first 8888. */
  port?: InputMaybe<Scalars['Int']['input']>;
  /** Whether its route answers on the router port, with no credential. At first false. */
  public?: InputMaybe<Scalars['Boolean']['input']>;
  /** Calls that one instance takes at once. At first 100 for Node.js and Go, 10 for Python and Ruby, 8 for PHP, and 1 in the style `LAMBDA`. */
  requestsPerInstance?: InputMaybe<Scalars['Int']['input']>;
  /** Its path below the tenant's prefix, with any `{variable}`, or with a final `/*` for all below it too. For any style but FISSION, a path with no variables has that `/*` anyway. At first `/<name>`. */
  route?: InputMaybe<Scalars['String']['input']>;
  /** All the secrets that it can read, by name. */
  secrets?: InputMaybe<Array<Scalars['String']['input']>>;
  /** How long one call may take in all if its answer has begun within `timeoutSeconds`. 0 for no longer than that, as at first. */
  streamSeconds?: InputMaybe<Scalars['Int']['input']>;
  /** How the code is called. It goes with the code. */
  style?: InputMaybe<HandlerStyle>;
  /** NEWDEPLOY and CONTAINER, on Kubernetes: the autoscaler's CPU target. */
  targetCpuPercent?: InputMaybe<Scalars['Int']['input']>;
  /** How long one call may take. At first 60. */
  timeoutSeconds?: InputMaybe<Scalars['Int']['input']>;
  /** Delete it after this long: a whole number and `m`, `h` or `d`, such as `12h`. */
  ttl?: InputMaybe<Scalars['String']['input']>;
  /** The id that `POST /uploads` gave for a zip. It suits large ones, which it never holds in memory. In place of `code`. */
  upload?: InputMaybe<Scalars['String']['input']>;
  /** Environment variables to set or remove. Those that are not named stay. */
  variables?: InputMaybe<Array<VariableInput>>;
};

/** The input of `createHttpTrigger`. */
export type CreateHttpTriggerInput = {
  /** Which pages on other origins may call it. */
  cors?: InputMaybe<CorsInput>;
  /** What it calls. */
  functions: Array<RouteTargetInput>;
  /** Answer only for this host. Empty for any. */
  host?: InputMaybe<Scalars['String']['input']>;
  /** Show the function the whole path, and not only what follows the prefix. */
  keepPrefix?: InputMaybe<Scalars['Boolean']['input']>;
  /** Stored with the change. Without it, the object keeps the mark that it has. */
  manifest?: InputMaybe<ManifestMarkInput>;
  /** The methods to allow. At first GET. */
  methods?: InputMaybe<Array<HttpMethod>>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
  /** In place of `route`: match this path and all below it. */
  prefix?: InputMaybe<Scalars['String']['input']>;
  /** Answer on the router port, with no credential. At first false. */
  public?: InputMaybe<Scalars['Boolean']['input']>;
  /** A path below the tenant's prefix, with any `{variable}`. A final `/*` makes it a `prefix`. At first `/<name>`. */
  route?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `createTenantToken`. */
export type CreateTenantTokenInput = {
  /** When it stops working. It cannot outlast a token that creates it. */
  expiresAt?: InputMaybe<Scalars['DateTime']['input']>;
  /** With the scope CALL: the only functions that it may call. They need not exist yet. All unless given. */
  functionNames?: InputMaybe<Array<Scalars['String']['input']>>;
  /** What it is for, such as `ci`. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
  /** MANAGE unless given. */
  scope?: InputMaybe<TokenScope>;
};

/** The input of `createTimeTrigger`. */
export type CreateTimeTriggerInput = {
  /** How many of the latest slots still run, one after another, after downtime or behind a slow run. At first 0, and at most 100. */
  catchUp?: InputMaybe<Scalars['Int']['input']>;
  /** Five fields, or six with the second first; a descriptor such as `@hourly`; or `@every 90s`. `CRON_TZ=<zone>` may come first. */
  cron: Scalars['String']['input'];
  /** The function to call. */
  functionName: Scalars['String']['input'];
  /** Stored with the change. Without it, the object keeps the mark that it has. */
  manifest?: InputMaybe<ManifestMarkInput>;
  /** How many attempts each run has. With one, a run that a crash cuts short is not repeated either. At first 1, and at most 100. */
  maxAttempts?: InputMaybe<Scalars['Int']['input']>;
  /** The method of its calls. At first POST. */
  method?: InputMaybe<HttpMethod>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
  /** The path that the function sees, with any query. At first `/`. */
  subpath?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `createWebhook`. */
export type CreateWebhookInput = {
  /** Lower-case letters, digits and hyphens, such as `billing`. */
  name: Scalars['String']['input'];
  /** The event types to send, of `tenant.active`, `tenant.failed`, `tenant.updated`, `tenant.suspended`, `tenant.resumed`, `tenant.removed`, `tenant.purged`, `function.deployed`, `function.failed`, `function.deleted`, `job.dead`, `limit.nearing`, `limit.reached`. All unless given. */
  types?: InputMaybe<Array<Scalars['String']['input']>>;
  /** An http or https address. A user and password in it are sent as Basic authentication. */
  url: Scalars['String']['input'];
};

/** The input of `deleteConfigMap`. */
export type DeleteConfigMapInput = {
  /** Gives CONFLICT, and changes nothing, unless its `id` is this. One that is deleted and created again has another. */
  expectedId?: InputMaybe<Scalars['ID']['input']>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `deleteEnvironment`. */
export type DeleteEnvironmentInput = {
  /** Gives CONFLICT, and changes nothing, unless its `id` is this. One that is deleted and created again has another. */
  expectedId?: InputMaybe<Scalars['ID']['input']>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `deleteFunction`. */
export type DeleteFunctionInput = {
  /** Gives CONFLICT, and changes nothing, unless its `id` is this. One that is deleted and created again has another. */
  expectedId?: InputMaybe<Scalars['ID']['input']>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `deleteHttpTrigger`. */
export type DeleteHttpTriggerInput = {
  /** Gives CONFLICT, and changes nothing, unless its `id` is this. One that is deleted and created again has another. */
  expectedId?: InputMaybe<Scalars['ID']['input']>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `deletePlan`. */
export type DeletePlanInput = {
  /** The plan's name, of lower-case letters, digits and hyphens. */
  name: Scalars['String']['input'];
};

/** The input of `deleteSecret`. */
export type DeleteSecretInput = {
  /** Gives CONFLICT, and changes nothing, unless its `id` is this. One that is deleted and created again has another. */
  expectedId?: InputMaybe<Scalars['ID']['input']>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `deleteTimeTrigger`. */
export type DeleteTimeTriggerInput = {
  /** Gives CONFLICT, and changes nothing, unless its `id` is this. One that is deleted and created again has another. */
  expectedId?: InputMaybe<Scalars['ID']['input']>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `deleteWebhook`. */
export type DeleteWebhookInput = {
  /** The webhook's name. */
  name: Scalars['String']['input'];
};

/** The input of `enqueueJob`. */
export type EnqueueJobInput = {
  /** Sent as JSON if it is an object or array, else as text, unless a header says otherwise. */
  body?: InputMaybe<Scalars['String']['input']>;
  /** Any bytes, in place of `body`. Sent as `application/octet-stream`, unless a header says otherwise. */
  bodyBase64?: InputMaybe<Scalars['String']['input']>;
  /** The function to call. */
  functionName: Scalars['String']['input'];
  /** Headers to send. */
  headers?: InputMaybe<Array<HeaderInput>>;
  /** While the function has a job with this key, that job is returned and no other is made. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** How often the function may fail, from 1 to 100. The function's setting unless given. */
  maxAttempts?: InputMaybe<Scalars['Int']['input']>;
  /** Unless given: POST with a body, else GET. */
  method?: InputMaybe<HttpMethod>;
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
  /** The path that the function sees, with any query. `/` unless given. */
  path?: InputMaybe<Scalars['String']['input']>;
  /** It does not start before this. Now unless given. */
  runAt?: InputMaybe<Scalars['DateTime']['input']>;
};

/** How a function's instances come about. */
export type ExecutorType =
  /** As NEWDEPLOY, from a container image of its own. Kubernetes only. */
  | 'CONTAINER'
  /** They are started for it alone, and kept between a minimum and a maximum. */
  | 'NEWDEPLOY'
  /** They are taken from its environment's warm pool as calls need them. */
  | 'POOLMGR';

/** What a FunctionEvent tells. */
export type FunctionEventKind =
  /** It was created, or its tenant was onboarded with it. */
  | 'CREATED'
  /** It was deleted, or its tenant was retired. */
  | 'DELETED'
  /** An instance came or went. */
  | 'INSTANCES_CHANGED'
  /** The history does not have the changes since the cursor. A snapshot follows. */
  | 'RESET'
  /** A revision came to be built, checked or a canary, its share changed, or its rollout ended. */
  | 'ROLLOUT_CHANGED'
  /** One item as it stands. A snapshot, up to its SYNCED, replaces all that the client held. */
  | 'SNAPSHOT'
  /** Its status or status message changed. */
  | 'STATUS_CHANGED'
  /** The client is up to date, and what follows is live. */
  | 'SYNCED'
  /** Its code, route or settings changed. */
  | 'UPDATED';

/** Whether a function can be called. */
export type FunctionStatus =
  /** Its latest code is being built, or checked after its build. */
  | 'BUILDING'
  /** Its latest code cannot run: `statusMessage` says why, and whether earlier code still serves. */
  | 'FAILED'
  /** Nothing is known to be wrong with it. */
  | 'READY';

/** The input of `handOverArchive`. */
export type HandOverArchiveInput = {
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
  /** The `path` that was copied. It must still be the current one. */
  path: Scalars['String']['input'];
  /** Which archive it is. */
  role: ArchiveRole;
  /** Where Fission's pods can download the copy. */
  url: Scalars['String']['input'];
};

/** How a function's code is called. */
export type HandlerStyle =
  /** A web application in Node.js, Python (WSGI or ASGI) or Ruby (Rack). */
  | 'APP'
  /** A Node.js handler that takes a web `Request` and returns a `Response`. */
  | 'FETCH'
  /** A handler with Fission's arguments, in any language. */
  | 'FISSION'
  /** A Node.js or Python handler of API Gateway's version 2 events. */
  | 'LAMBDA';

/** An HTTP header to send. */
export type HeaderInput = {
  /** Its name. */
  name: Scalars['String']['input'];
  /** Its value. */
  value: Scalars['String']['input'];
};

/** An HTTP method. */
export type HttpMethod =
  | 'DELETE'
  | 'GET'
  | 'HEAD'
  | 'OPTIONS'
  | 'PATCH'
  | 'POST'
  | 'PUT';

/** The input of `invokeFunction`. */
export type InvokeFunctionInput = {
  /** Sent as JSON if it is an object or array, else as text, unless a header says otherwise. */
  body?: InputMaybe<Scalars['String']['input']>;
  /** Any bytes, in place of `body`. Sent as `application/octet-stream`, unless a header says otherwise. */
  bodyBase64?: InputMaybe<Scalars['String']['input']>;
  /** Headers to send. */
  headers?: InputMaybe<Array<HeaderInput>>;
  /** Unless given: POST with a body, else GET. */
  method?: InputMaybe<HttpMethod>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
  /** The path that the function sees, with any query. `/` unless given. */
  path?: InputMaybe<Scalars['String']['input']>;
};

/** What a JobEvent tells. A change has the name of the status that the job entered. */
export type JobEventKind =
  /** It was cancelled. */
  | 'CANCELLED'
  /** It failed for good. */
  | 'DEAD'
  /** It was accepted or retried, or waits again after an attempt or for want of an instance. */
  | 'QUEUED'
  /** The history does not have the changes since the cursor. A snapshot follows. */
  | 'RESET'
  /** An attempt began. */
  | 'RUNNING'
  /** One item as it stands. A snapshot, up to its SYNCED, replaces all that the client held. */
  | 'SNAPSHOT'
  /** It succeeded. */
  | 'SUCCEEDED'
  /** The client is up to date, and what follows is live. */
  | 'SYNCED';

/** A change to how a function's jobs are run. What is omitted stays as it is, and null returns to the default, or to what Fission's `spec.invocation` says. Jobs that exist keep their attempts and their age. */
export type JobSettingsInput = {
  /** Whether a request to a public route, which needs no credential, may ask for a job. By default only a route with Fission's `invocationMode: async` makes jobs, and false stops that too. */
  allowPublic?: InputMaybe<Scalars['Boolean']['input']>;
  /** The most jobs that run at once. A function that can take several calls keeps room for a direct one. Up to 1000; by default half of the calls that it can take, and at most 100. */
  concurrency?: InputMaybe<Scalars['Int']['input']>;
  /** How long after it was first due a job may still be started. Up to 30 days; by default one day. */
  maxAgeSeconds?: InputMaybe<Scalars['Int']['input']>;
  /** How many attempts of a job may fail before it is dead, unless the job has a number of its own. Up to 100; by default 3. */
  maxAttempts?: InputMaybe<Scalars['Int']['input']>;
  /** The function of the same tenant that is given each job that dies. By default none. */
  onDead?: InputMaybe<Scalars['String']['input']>;
  /** The function of the same tenant that is given each job that succeeds. By default none. */
  onSuccess?: InputMaybe<Scalars['String']['input']>;
};

/** Where a job stands. */
export type JobStatus =
  /** It was cancelled, or its function was deleted. */
  | 'CANCELLED'
  /** It failed, and is tried again only if somebody asks for that. */
  | 'DEAD'
  /** It waits for its time, its turn, an instance or its next attempt. */
  | 'QUEUED'
  /** An attempt is under way. */
  | 'RUNNING'
  /** The function has done it. */
  | 'SUCCEEDED';

/** What a queued job waits for. */
export type JobWaitReason =
  /** The function cannot run, as when its first build has failed. */
  | 'FUNCTION_BROKEN'
  /** The function is being built, and has no earlier code to serve. */
  | 'FUNCTION_BUILDING'
  /** The tenant has reached its limit of calls for this month. */
  | 'MONTHLY_LIMIT_REACHED'
  /** Its `dueAt` has not come. */
  | 'NOT_DUE'
  /** No instance of the function can be started. */
  | 'NO_INSTANCE'
  /** An earlier run of its schedule has not ended. */
  | 'PREVIOUS_RUN_UNFINISHED'
  /** The tenant is retired, or not yet served. */
  | 'TENANT_NOT_SERVED'
  /** The tenant is suspended. */
  | 'TENANT_SUSPENDED'
  /** Other jobs are ahead of it, or its function or tenant is at a limit of jobs, calls or instances. */
  | 'TURN';

/** A Kubernetes label. */
export type LabelInput = {
  /** Such as `example.com/team`. */
  key: Scalars['String']['input'];
  /** At most 63 letters, digits, `-`, `_` or `.`. */
  value: Scalars['String']['input'];
};

/** A language with a built-in host. */
export type Language =
  /** Go. */
  | 'GO'
  /** JavaScript or TypeScript, as CommonJS or ES modules. */
  | 'NODEJS'
  /** PHP 8. */
  | 'PHP'
  /** Python 3. */
  | 'PYTHON'
  /** Ruby 3. */
  | 'RUBY';

/** What a LimitEvent tells. */
export type LimitEventKind =
  /** The tenant has used 80% of a limit. */
  | 'NEARING'
  /** The tenant has used all of a limit. */
  | 'REACHED'
  /** The history does not have the changes since the cursor. A snapshot follows. */
  | 'RESET'
  /** One item as it stands. A snapshot, up to its SYNCED, replaces all that the client held. */
  | 'SNAPSHOT'
  /** The client is up to date, and what follows is live. */
  | 'SYNCED';

/** How close a tenant is to a limit. */
export type LimitLevel =
  /** The tenant has used 80% of a limit. */
  | 'NEARING'
  /** The tenant has used all of a limit. */
  | 'REACHED';

/** Tenants that are about to leave a plan, and so do not keep it from being pruned. */
export type ManifestLeavingInput = {
  /** The plan's name. */
  plan: Scalars['String']['input'];
  /** How many tenants the steps take off it, less those that they put on it. */
  tenants: Scalars['Int']['input'];
};

/** Says which manifest a change comes from. The steps of `manifestDifference` have it filled in. */
export type ManifestMarkInput = {
  /** For a tenant or a secret: all the settings or keys that the manifest gives it. */
  keys?: InputMaybe<Array<Scalars['String']['input']>>;
  /** The manifest's name. */
  name: Scalars['String']['input'];
  /** Whether the object becomes the manifest's, whose prune may remove it. True unless given. */
  owns?: InputMaybe<Scalars['Boolean']['input']>;
};

/** The kind of a ManifestProblem: a UserErrorCode, or FORBIDDEN. */
export type ManifestProblemCode =
  /** The name is taken. */
  | 'ALREADY_EXISTS'
  /** It clashes with the present state of something else. */
  | 'CONFLICT'
  /** The caller may not change it. */
  | 'FORBIDDEN'
  /** A value is not allowed. */
  | 'INVALID'
  /** The code failed its check. Whatever served before still does. */
  | 'LOAD_FAILED'
  /** It does not exist, or is another tenant's. */
  | 'NOT_FOUND'
  /** It exists but cannot be used yet. */
  | 'NOT_READY'
  /** The tenant's quota has no room for it. */
  | 'QUOTA_EXCEEDED'
  /** There are too many requests at once. Try again shortly. */
  | 'RATE_LIMITED'
  /** The tenant is suspended. */
  | 'SUSPENDED'
  /** It is over a size limit. */
  | 'TOO_LARGE'
  /** Something that the server depends on is failing. Try again later. */
  | 'UNAVAILABLE'
  /** This server or backend cannot do it. */
  | 'UNSUPPORTED';

/** What a step does. */
export type ManifestStepAction =
  /** It makes something new, or makes a tenant of a namespace. */
  | 'CREATE'
  /** It deletes something that the manifest made and no longer lists. */
  | 'DELETE'
  /** It retires a tenant that the manifest made and no longer lists. Its data is kept. */
  | 'DETACH'
  /** It brings back a retired tenant. */
  | 'REVIVE'
  /** It changes something that exists. */
  | 'UPDATE'
  /** Its mutation changes nothing, and answers with a function's rollout that is under way. */
  | 'WAIT';

/** What a step changes. */
export type ManifestStepKind =
  /** A config map. */
  | 'CONFIG_MAP'
  /** A domain. */
  | 'DOMAIN'
  /** An environment. */
  | 'ENVIRONMENT'
  /** A function. */
  | 'FUNCTION'
  /** A plan. */
  | 'PLAN'
  /** An HTTP trigger. */
  | 'ROUTE'
  /** A time trigger. */
  | 'SCHEDULE'
  /** A secret. */
  | 'SECRET'
  /** A tenant, or its settings. */
  | 'TENANT';

/** The input of `moveFissionArchive`. */
export type MoveFissionArchiveInput = {
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
  /** Which archive it is. */
  role: ArchiveRole;
  /** The id that `POST /uploads` gave for the copy. */
  upload: Scalars['String']['input'];
};

/** The input of `moveFissionArchivesBack`. */
export type MoveFissionArchivesBackInput = {
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
};

/** What a NamespaceEvent tells. */
export type NamespaceEventKind =
  /** Only with a filter, in place of the other kinds: a change made a record pass it. */
  | 'ENTERED'
  /** Only with a filter, in place of the other kinds: a change made a record pass it no longer, or a REMOVED one is no longer listed. */
  | 'LEFT'
  /** A part changed its state, or failed again. */
  | 'PART_CHANGED'
  /** A record entered a phase. */
  | 'PHASE_CHANGED'
  /** The history does not have the changes since the cursor. A snapshot follows. */
  | 'RESET'
  /** One item as it stands. A snapshot, up to its SYNCED, replaces all that the client held. */
  | 'SNAPSHOT'
  /** The client is up to date, and what follows is live. */
  | 'SYNCED'
  /** Anything else about a record changed, such as its suspension or warnings. */
  | 'UPDATED';

/** How a list of tenants is sorted. */
export type NamespaceOrder = {
  /** ASC unless given. */
  direction?: InputMaybe<OrderDirection>;
  /** What to sort by. */
  field: NamespaceOrderField;
};

/** What tenants can be sorted by. Those that are equal in it are sorted by name. */
export type NamespaceOrderField =
  /** When it was onboarded. */
  | 'CREATED_AT'
  /** The display name, or the name if there is none, as in a dictionary, with 2 before 10. */
  | 'DISPLAY_NAME'
  /** The name. */
  | 'NAME'
  /** The phase, from DISCOVERED to REMOVED. */
  | 'PHASE'
  /** The plan's name. Those with no plan come before the others. */
  | 'PLAN'
  /** When its record last changed. */
  | 'UPDATED_AT';

/** Where a tenant is in its lifecycle. It follows from the states of its parts. */
export type NamespacePhase =
  /** Every part serves it. */
  | 'ACTIVE'
  /** Its parts are being removed, or its namespace is being deleted. */
  | 'DEREGISTERING'
  /** Its namespace has just been seen. */
  | 'DISCOVERED'
  /** A part has failed and is being retried. The healthy parts keep serving. */
  | 'FAILED'
  /** Its parts are being set up. */
  | 'REGISTERING'
  /** It is no longer served. */
  | 'REMOVED';

/** What makes a namespace a tenant. */
export type NamespaceSource =
  /** The server's settings name it. */
  | 'ENV'
  /** It is labelled `fission.io/managed=true`. */
  | 'WATCHER';

/** The input of `onboardTenant`. */
export type OnboardTenantInput = {
  /** Any text of up to 200 characters. An empty one removes it. */
  displayName?: InputMaybe<Scalars['String']['input']>;
  /** Unless given, it takes whatever it finds. */
  expect?: InputMaybe<OnboardingExpectation>;
  /** The `tenancy` of the tenant that is meant. If that tenant is gone, it fails with CONFLICT. */
  expectedTenancy?: InputMaybe<Scalars['String']['input']>;
  /** Labels to put on the namespace. Its others stay. */
  labels?: InputMaybe<Array<LabelInput>>;
  /** Limits that differ from its plan's. */
  limits?: InputMaybe<TenantLimitsInput>;
  /** Stored with the change. Without it, the object keeps the mark that it has. */
  manifest?: InputMaybe<ManifestMarkInput>;
  /** An object of up to 4096 bytes that only admins see. It replaces the last one, and `{}` removes that. */
  metadata?: InputMaybe<Scalars['JSON']['input']>;
  /** Change only these keys of the metadata. Each gets its value in `metadata`, or is removed if it has none there. */
  metadataKeys?: InputMaybe<Array<Scalars['String']['input']>>;
  /** The tenant's namespace. */
  name: Scalars['String']['input'];
  /** The login whose tenant this is to be, where logins cannot onboard themselves. */
  owner?: InputMaybe<OwnerInput>;
  /** The name of its plan. An empty one takes the tenant off its plan. */
  plan?: InputMaybe<Scalars['String']['input']>;
  /** Limits that differ from its plan's or the defaults. A namespace that already exists gets a quota only with this or a plan. */
  quota?: InputMaybe<Array<QuotaLimitInput>>;
  /** Return only once the tenant is ACTIVE or FAILED, or after 30 s. */
  wait?: InputMaybe<Scalars['Boolean']['input']>;
};

/** The input of `onboardTenants`. */
export type OnboardTenantsInput = {
  /** The tenants. */
  tenants: Array<TenantInput>;
  /** Return only once each tenant is ACTIVE or FAILED, or after 30 s. */
  wait?: InputMaybe<Scalars['Boolean']['input']>;
};

/** What an onboarding must find under its name. If it finds anything else, it changes nothing. */
export type OnboardingExpectation =
  /** A live or retired tenant, or a namespace to adopt. Otherwise it fails with NOT_FOUND. */
  | 'EXISTING'
  /** A live tenant. Otherwise it fails with CONFLICT, or NOT_FOUND if it finds nothing. */
  | 'LIVE'
  /** A namespace to adopt. Otherwise it fails with CONFLICT, or NOT_FOUND if it finds nothing. */
  | 'NAMESPACE'
  /** Nothing: no tenant, no kept data and no namespace. Otherwise it fails with ALREADY_EXISTS. */
  | 'NEW'
  /** A retired tenant whose data is kept. Otherwise it fails with CONFLICT, or NOT_FOUND if it finds nothing. */
  | 'RETIRED';

/** What an onboarding did. */
export type OnboardingOutcome =
  /** It made a tenant of a namespace that existed, with whatever that holds. */
  | 'ADOPTED'
  /** It made a new, empty namespace. */
  | 'CREATED'
  /** It brought back a retired tenant, with its functions, secrets and tokens. */
  | 'REVIVED'
  /** It found a live tenant that was as asked. */
  | 'UNCHANGED'
  /** It found a live tenant, and changed some of its settings. */
  | 'UPDATED';

/** Which way a list is sorted. */
export type OrderDirection =
  /** From the lowest to the highest. */
  | 'ASC'
  /** The exact reverse of ASC. */
  | 'DESC';

/** A login. */
export type OwnerInput = {
  /** As in the server's settings, or `demo`. */
  issuer: Scalars['String']['input'];
  /** Its token's `sub`. */
  subject: Scalars['String']['input'];
};

/** Where one part is in its work for one tenant. */
export type PartState =
  /** It serves the tenant. */
  | 'ACTIVE'
  /** It is being removed. */
  | 'DEREGISTERING'
  /** It has failed, or found drift, and is being retried. */
  | 'FAILED'
  /** It has not started, perhaps because it waits for another part. */
  | 'PENDING'
  /** It is being set up. */
  | 'REGISTERING'
  /** It holds nothing of the tenant. */
  | 'REMOVED';

/** The input of `promoteCanary`. */
export type PromoteCanaryInput = {
  /** Gives CONFLICT, and changes nothing, unless its `id` is this. One that is deleted and created again has another. */
  expectedId?: InputMaybe<Scalars['ID']['input']>;
  /** Gives CONFLICT, and changes nothing, unless the canary is this revision. */
  expectedRevision?: InputMaybe<Scalars['Int']['input']>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
  /** From 1 to 100. 100 unless given. */
  percent?: InputMaybe<Scalars['Int']['input']>;
};

/** One limit of a quota. */
export type QuotaLimitInput = {
  /** A quantity, such as `50` or `4Gi`. Without one, the limit is unset. */
  limit?: InputMaybe<Scalars['String']['input']>;
  /** As in `QuotaUsage`, or one of the short names `functions`, `routes`, `packages`, `environments`, `schedules`, `secrets` and `configmaps`. */
  resource: Scalars['String']['input'];
};

/** The input of `rebuildPackage`. */
export type RebuildPackageInput = {
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `redeliverDeadDeliveries`. */
export type RedeliverDeadDeliveriesInput = {
  /** The webhook's name. */
  name: Scalars['String']['input'];
  /** Only those whose events happened at or after this time. */
  since?: InputMaybe<Scalars['DateTime']['input']>;
  /** Only those of this event type. */
  type?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `redeliverWebhook`. */
export type RedeliverWebhookInput = {
  /** The delivery's id. */
  id: Scalars['ID']['input'];
};

/** The input of `removeDomain`. */
export type RemoveDomainInput = {
  /** A host name such as `shop.example.com`, in any case or script. A URL with no path will do. */
  host: Scalars['String']['input'];
  /** The tenant to take it from. Its owner unless given. */
  namespace?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `resumeTenant`. */
export type ResumeTenantInput = {
  /** The `tenancy` of the tenant that is meant. If that tenant is gone, it fails with CONFLICT. */
  expectedTenancy?: InputMaybe<Scalars['String']['input']>;
  /** The tenant's namespace. */
  name: Scalars['String']['input'];
};

/** The input of `resyncTenant`. */
export type ResyncTenantInput = {
  /** The tenant's namespace. */
  name: Scalars['String']['input'];
};

/** What becomes of a retired tenant's data. */
export type RetireMode =
  /** Keep its functions for a later onboarding. It stays listed as REMOVED, and can be purged later. */
  | 'DETACH'
  /** Delete the namespace if Tenantry or the console created it; otherwise only Fission's objects and our own. */
  | 'PURGE';

/** The input of `retireTenant`. */
export type RetireTenantInput = {
  /** Fail with CONFLICT if the tenant is live, as one that was brought back is. */
  expectRetired?: InputMaybe<Scalars['Boolean']['input']>;
  /** The `tenancy` of the tenant that is meant. If that tenant is gone, it fails with CONFLICT. */
  expectedTenancy?: InputMaybe<Scalars['String']['input']>;
  /** Unless given, PURGE with a delay and DETACH without. */
  mode?: InputMaybe<RetireMode>;
  /** The tenant's namespace. */
  name: Scalars['String']['input'];
  /** Detach it now and purge it after this long, unless it is onboarded again first. */
  purgeAfterSeconds?: InputMaybe<Scalars['Int']['input']>;
  /** Return only once the tenant is REMOVED, or after 30 s. */
  wait?: InputMaybe<Scalars['Boolean']['input']>;
};

/** The input of `retryJob`. */
export type RetryJobInput = {
  /** The job's id. */
  id: Scalars['ID']['input'];
  /** If it is given, the job must be this tenant's. */
  namespace?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `retryJobs`. */
export type RetryJobsInput = {
  /** Only this function's jobs. */
  functionName?: InputMaybe<Scalars['String']['input']>;
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
};

/** Where a revision stands. */
export type RevisionState =
  /** Its package is being built. */
  | 'BUILDING'
  /** It gets a share of the calls. */
  | 'CANARY'
  /** It is being loaded on one instance, and gets no calls yet. */
  | 'CHECKING'
  /** It was the serving one before, and can be rolled back to. */
  | 'EARLIER'
  /** It failed to build or to load, or was called off before it served: `error` says which. */
  | 'FAILED'
  /** It gets the calls, apart from a canary's share. */
  | 'SERVING';

/** The input of `revokeAdminToken`. */
export type RevokeAdminTokenInput = {
  /** The token's id. */
  id: Scalars['String']['input'];
};

/** The input of `revokeTenantToken`. */
export type RevokeTenantTokenInput = {
  /** The token's id. */
  id: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `rollbackFunction`. */
export type RollbackFunctionInput = {
  /** False lets it take over with no proof that it loads. */
  check?: InputMaybe<Scalars['Boolean']['input']>;
  /** Gives CONFLICT, and changes nothing, unless its `id` is this. One that is deleted and created again has another. */
  expectedId?: InputMaybe<Scalars['ID']['input']>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
  /** Unless given, the last that served before the one that was last deployed. */
  revision?: InputMaybe<Scalars['Int']['input']>;
};

/** The input of `rotateWebhookSecret`. */
export type RotateWebhookSecretInput = {
  /** The webhook's name. */
  name: Scalars['String']['input'];
  /** For how long: 86400 unless given, and at most 2592000. 0 ends every earlier secret now. */
  overlapSeconds?: InputMaybe<Scalars['Int']['input']>;
};

/** A function for a trigger to call. */
export type RouteTargetInput = {
  /** The function's name. */
  name: Scalars['String']['input'];
  /** Its share of the calls, out of 100. Not needed for a single function. */
  weight?: InputMaybe<Scalars['Int']['input']>;
};

/** The input of `setConfigMap`. */
export type SetConfigMapInput = {
  /** Keys that are not named stay. */
  entries: Array<ConfigEntryInput>;
  /** False gives ALREADY_EXISTS if it exists, and true gives NOT_FOUND if it does not. Either then changes nothing. */
  expectExisting?: InputMaybe<Scalars['Boolean']['input']>;
  /** Gives CONFLICT, and changes nothing, unless its `id` is this. One that is deleted and created again has another. */
  expectedId?: InputMaybe<Scalars['ID']['input']>;
  /** Stored with the change. Without it, the object keeps the mark that it has. */
  manifest?: InputMaybe<ManifestMarkInput>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `setPlan`. */
export type SetPlanInput = {
  /** False gives ALREADY_EXISTS if it exists, and true gives NOT_FOUND if it does not. Either then changes nothing. */
  expectExisting?: InputMaybe<Scalars['Boolean']['input']>;
  /** The other limits to change. */
  limits?: InputMaybe<TenantLimitsInput>;
  /** Stored with the change. Without it, the object keeps the mark that it has. */
  manifest?: InputMaybe<ManifestMarkInput>;
  /** The plan's name, of lower-case letters, digits and hyphens. */
  name: Scalars['String']['input'];
  /** The limits of the quota to change. */
  quota?: InputMaybe<Array<QuotaLimitInput>>;
};

/** The input of `setSecret`. */
export type SetSecretInput = {
  /** Keys that are not named stay. */
  entries: Array<ConfigEntryInput>;
  /** False gives ALREADY_EXISTS if it exists, and true gives NOT_FOUND if it does not. Either then changes nothing. */
  expectExisting?: InputMaybe<Scalars['Boolean']['input']>;
  /** Gives CONFLICT, and changes nothing, unless its `id` is this. One that is deleted and created again has another. */
  expectedId?: InputMaybe<Scalars['ID']['input']>;
  /** Stored with the change. Without it, the object keeps the mark that it has. */
  manifest?: InputMaybe<ManifestMarkInput>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
};

/** Why a slot of a schedule did not run. */
export type SkipReason =
  /** The function did not exist. */
  | 'FUNCTION_MISSING'
  /** An earlier slot's job was still queued or running. */
  | 'PREVIOUS_RUN_UNFINISHED'
  /** The tenant's queue of jobs was at its limit. */
  | 'QUEUE_FULL'
  /** The schedule was given other times before this slot had its job. */
  | 'SCHEDULE_CHANGED'
  /** The schedule had a `problem` of another kind. */
  | 'SCHEDULE_INVALID'
  /** No server was running schedules. */
  | 'SERVER_DOWN'
  /** The history store could not be written. */
  | 'STORE_AWAY'
  /** The tenant was retired. */
  | 'TENANT_RETIRED'
  /** The tenant was suspended. */
  | 'TENANT_SUSPENDED'
  /** The server was stalled, or its clock leapt ahead. */
  | 'TOO_LATE';

/** The input of `suspendTenant`. */
export type SuspendTenantInput = {
  /** The `tenancy` of the tenant that is meant. If that tenant is gone, it fails with CONFLICT. */
  expectedTenancy?: InputMaybe<Scalars['String']['input']>;
  /** The tenant's namespace. */
  name: Scalars['String']['input'];
};

/** One tenant of a batch. */
export type TenantInput = {
  /** Any text of up to 200 characters. An empty one removes it. */
  displayName?: InputMaybe<Scalars['String']['input']>;
  /** Unless given, it takes whatever it finds. */
  expect?: InputMaybe<OnboardingExpectation>;
  /** The `tenancy` of the tenant that is meant. If that tenant is gone, it fails with CONFLICT. */
  expectedTenancy?: InputMaybe<Scalars['String']['input']>;
  /** Labels to put on the namespace. Its others stay. */
  labels?: InputMaybe<Array<LabelInput>>;
  /** Limits that differ from its plan's. */
  limits?: InputMaybe<TenantLimitsInput>;
  /** Stored with the change. Without it, the object keeps the mark that it has. */
  manifest?: InputMaybe<ManifestMarkInput>;
  /** An object of up to 4096 bytes that only admins see. It replaces the last one, and `{}` removes that. */
  metadata?: InputMaybe<Scalars['JSON']['input']>;
  /** Change only these keys of the metadata. Each gets its value in `metadata`, or is removed if it has none there. */
  metadataKeys?: InputMaybe<Array<Scalars['String']['input']>>;
  /** The tenant's namespace. */
  name: Scalars['String']['input'];
  /** The login whose tenant this is to be, where logins cannot onboard themselves. */
  owner?: InputMaybe<OwnerInput>;
  /** The name of its plan. An empty one takes the tenant off its plan. */
  plan?: InputMaybe<Scalars['String']['input']>;
  /** Limits that differ from its plan's or the defaults. A namespace that already exists gets a quota only with this or a plan. */
  quota?: InputMaybe<Array<QuotaLimitInput>>;
};

/** Limits to change. One that is left out stays as it is, and `null` unsets one. */
export type TenantLimitsInput = {
  /** The most calls in a calendar month, in UTC. */
  callsPerMonth?: InputMaybe<Scalars['Int']['input']>;
  /** The most calls at once. */
  concurrentCalls?: InputMaybe<Scalars['Int']['input']>;
  /** The most instances at once. */
  instances?: InputMaybe<Scalars['Int']['input']>;
  /** For how many days logs are kept. */
  logRetentionDays?: InputMaybe<Scalars['Int']['input']>;
  /** The most memory for each function, in MiB. */
  memoryMiB?: InputMaybe<Scalars['Int']['input']>;
  /** The most calls that may begin in a second. */
  requestsPerSecond?: InputMaybe<Scalars['Int']['input']>;
  /** The longest timeout for each function. */
  timeoutSeconds?: InputMaybe<Scalars['Int']['input']>;
};

/** The input of `testWebhook`. */
export type TestWebhookInput = {
  /** The webhook's name. */
  name: Scalars['String']['input'];
};

/** What happened to a tenant. */
export type TimelineEntryKind =
  /** It gained or lost a domain, or one serves something else. */
  | 'DOMAINS_CHANGED'
  /** Some of its `limits` changed. */
  | 'LIMITS_CHANGED'
  /** It entered a phase. */
  | 'PHASE_CHANGED'
  /** It was put on another plan, or on none. */
  | 'PLAN_CHANGED'
  /** Its display name, labels or metadata changed. */
  | 'PROFILE_CHANGED'
  /** Its data was deleted, by a purge or with its namespace. */
  | 'PURGED'
  /** Its purge was called off. */
  | 'PURGE_CANCELLED'
  /** The time of its purge was set or moved. */
  | 'PURGE_SCHEDULED'
  /** Some limits of its quota changed. */
  | 'QUOTA_CHANGED'
  /** Its suspension ended. */
  | 'RESUMED'
  /** It was suspended. */
  | 'SUSPENDED';

/** What a credential may do. */
export type TokenScope =
  /** Calls of functions, private ones too. It reads nothing. */
  | 'CALL'
  /** All that CALL and READ allow. */
  | 'INVOKE'
  /** All that INVOKE allows, and every change. */
  | 'MANAGE'
  /** Queries and subscriptions, which show code, variables and logs, but no secret. */
  | 'READ';

/** The input of `updateEnvironment`. */
export type UpdateEnvironmentInput = {
  /** Each instance's CPU limit, such as `500m`. Empty for the tenant's default. */
  cpu?: InputMaybe<Scalars['String']['input']>;
  /** Gives CONFLICT, and changes nothing, unless its `id` is this. One that is deleted and created again has another. */
  expectedId?: InputMaybe<Scalars['ID']['input']>;
  /** An image that speaks Fission's runtime protocol. */
  image?: InputMaybe<Scalars['String']['input']>;
  /** A built-in language, in place of `image`. */
  language?: InputMaybe<Language>;
  /** Stored with the change. Without it, the object keeps the mark that it has. */
  manifest?: InputMaybe<ManifestMarkInput>;
  /** Each instance's memory limit, such as `256Mi`. Empty for the tenant's default. */
  memory?: InputMaybe<Scalars['String']['input']>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
  /** Warm instances to keep. With 0, only NEWDEPLOY functions can use it on Kubernetes. */
  poolSize?: InputMaybe<Scalars['Int']['input']>;
};

/** The input of `updateFunction`. */
export type UpdateFunctionInput = {
  /** A zip, in base64. In place of `code`. */
  archiveBase64?: InputMaybe<Scalars['String']['input']>;
  /** A secret with a private registry's credentials, for the build alone. Empty for none. */
  buildSecret?: InputMaybe<Scalars['String']['input']>;
  /** Gives new code only a share of the calls at first. */
  canary?: InputMaybe<CanaryInput>;
  /** False lets new code or `memory` take over with no proof that the code loads. */
  check?: InputMaybe<Scalars['Boolean']['input']>;
  /** The source, as one file. */
  code?: InputMaybe<Scalars['String']['input']>;
  /** What to run in the image, in place of the image's own entrypoint. */
  command?: InputMaybe<Array<Scalars['String']['input']>>;
  /** All the config maps that it can read, by name. */
  configMaps?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Which pages on other origins may call its route. */
  cors?: InputMaybe<CorsInput>;
  /** What to call in the code. Empty for the language's default. */
  entrypoint?: InputMaybe<Scalars['String']['input']>;
  /** Moves it at once to another environment of the same language. */
  environment?: InputMaybe<Scalars['String']['input']>;
  /** At first POOLMGR, or CONTAINER if there is an `image`. */
  executor?: InputMaybe<ExecutorType>;
  /** Gives CONFLICT, and changes nothing, unless its `id` is this. One that is deleted and created again has another. */
  expectedId?: InputMaybe<Scalars['ID']['input']>;
  /** Gives CONFLICT, and changes nothing, unless its `revision` is this. */
  expectedRevision?: InputMaybe<Scalars['Int']['input']>;
  /** How long an instance is kept without a call. At first 120. */
  idleSeconds?: InputMaybe<Scalars['Int']['input']>;
  /** A container image that serves HTTP, in place of a language and code. */
  image?: InputMaybe<Scalars['String']['input']>;
  /** How its jobs are run. */
  jobSettings?: InputMaybe<JobSettingsInput>;
  /** Moves it at once to the automatic environment of the language that it has. */
  language?: InputMaybe<Language>;
  /** Stored with the change. Without it, the object keeps the mark that it has. */
  manifest?: InputMaybe<ManifestMarkInput>;
  /** The most instances at once. At first 500 for POOLMGR, else 1. */
  maxInstances?: InputMaybe<Scalars['Int']['input']>;
  /** Each instance's memory limit, such as `512Mi` or `2Gi`. Empty for the default, which it has at first. */
  memory?: InputMaybe<Scalars['String']['input']>;
  /** The methods that its route allows. At first GET for the style FISSION, else all. */
  methods?: InputMaybe<Array<HttpMethod>>;
  /** Instances that run even with no calls. At first 0. */
  minInstances?: InputMaybe<Scalars['Int']['input']>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
  /** POOLMGR: use each instance for one call only. */
  onceOnly?: InputMaybe<Scalars['Boolean']['input']>;
  /** The port on which the image listens. At first 8888. */
  port?: InputMaybe<Scalars['Int']['input']>;
  /** Whether its route answers on the router port, with no credential. At first false. */
  public?: InputMaybe<Scalars['Boolean']['input']>;
  /** True returns all that is omitted to what a new function has, on its own route too. Only its code and its environment stay. With new code, a style or entrypoint that is omitted is told from that code again. */
  replace?: InputMaybe<Scalars['Boolean']['input']>;
  /** Calls that one instance takes at once. At first 100 for Node.js and Go, 10 for Python and Ruby, 8 for PHP, and 1 in the style `LAMBDA`. */
  requestsPerInstance?: InputMaybe<Scalars['Int']['input']>;
  /** Its path below the tenant's prefix, with any `{variable}`, or with a final `/*` for all below it too. For any style but FISSION, a path with no variables has that `/*` anyway. At first `/<name>`. */
  route?: InputMaybe<Scalars['String']['input']>;
  /** All the secrets that it can read, by name. */
  secrets?: InputMaybe<Array<Scalars['String']['input']>>;
  /** How long one call may take in all if its answer has begun within `timeoutSeconds`. 0 for no longer than that, as at first. */
  streamSeconds?: InputMaybe<Scalars['Int']['input']>;
  /** How the code is called. It goes with the code. */
  style?: InputMaybe<HandlerStyle>;
  /** NEWDEPLOY and CONTAINER, on Kubernetes: the autoscaler's CPU target. */
  targetCpuPercent?: InputMaybe<Scalars['Int']['input']>;
  /** How long one call may take. At first 60. */
  timeoutSeconds?: InputMaybe<Scalars['Int']['input']>;
  /** Delete it this long from now, such as `12h`. Empty to keep it for good. */
  ttl?: InputMaybe<Scalars['String']['input']>;
  /** The id that `POST /uploads` gave for a zip. It suits large ones, which it never holds in memory. In place of `code`. */
  upload?: InputMaybe<Scalars['String']['input']>;
  /** Environment variables to set or remove. Those that are not named stay. */
  variables?: InputMaybe<Array<VariableInput>>;
};

/** The input of `updateHttpTrigger`. */
export type UpdateHttpTriggerInput = {
  /** Which pages on other origins may call it. */
  cors?: InputMaybe<CorsInput>;
  /** Gives CONFLICT, and changes nothing, unless its `id` is this. One that is deleted and created again has another. */
  expectedId?: InputMaybe<Scalars['ID']['input']>;
  /** What it calls from now on. */
  functions?: InputMaybe<Array<RouteTargetInput>>;
  /** Answer only for this host. Empty for any. */
  host?: InputMaybe<Scalars['String']['input']>;
  /** Show the function the whole path, and not only what follows the prefix. */
  keepPrefix?: InputMaybe<Scalars['Boolean']['input']>;
  /** Stored with the change. Without it, the object keeps the mark that it has. */
  manifest?: InputMaybe<ManifestMarkInput>;
  /** The methods to allow. At first GET. */
  methods?: InputMaybe<Array<HttpMethod>>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
  /** In place of `route`: match this path and all below it. */
  prefix?: InputMaybe<Scalars['String']['input']>;
  /** Answer on the router port, with no credential. At first false. */
  public?: InputMaybe<Scalars['Boolean']['input']>;
  /** True returns all that is omitted to what a new trigger has. It needs `functions`. */
  replace?: InputMaybe<Scalars['Boolean']['input']>;
  /** A path below the tenant's prefix, with any `{variable}`. A final `/*` makes it a `prefix`. At first `/<name>`. */
  route?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `updateTenant`. */
export type UpdateTenantInput = {
  /** Any text of up to 200 characters. An empty one removes it. */
  displayName?: InputMaybe<Scalars['String']['input']>;
  /** The `tenancy` of the tenant that is meant. If that tenant is gone, it fails with CONFLICT. */
  expectedTenancy?: InputMaybe<Scalars['String']['input']>;
  /** Labels to put on the namespace. Its others stay. */
  labels?: InputMaybe<Array<LabelInput>>;
  /** Limits that differ from its plan's. */
  limits?: InputMaybe<TenantLimitsInput>;
  /** Stored with the change. Without it, the object keeps the mark that it has. */
  manifest?: InputMaybe<ManifestMarkInput>;
  /** An object of up to 4096 bytes that only admins see. It replaces the last one, and `{}` removes that. */
  metadata?: InputMaybe<Scalars['JSON']['input']>;
  /** Change only these keys of the metadata. Each gets its value in `metadata`, or is removed if it has none there. */
  metadataKeys?: InputMaybe<Array<Scalars['String']['input']>>;
  /** The tenant's namespace. */
  name: Scalars['String']['input'];
  /** The name of its plan. An empty one takes the tenant off its plan. */
  plan?: InputMaybe<Scalars['String']['input']>;
  /** Limits that differ from its plan's or the defaults. A namespace that already exists gets a quota only with this or a plan. */
  quota?: InputMaybe<Array<QuotaLimitInput>>;
  /** The keys of labels to take off the namespace. */
  removeLabels?: InputMaybe<Array<Scalars['String']['input']>>;
};

/** The input of `updateTenantQuota`. */
export type UpdateTenantQuotaInput = {
  /** The `tenancy` of the tenant that is meant. If that tenant is gone, it fails with CONFLICT. */
  expectedTenancy?: InputMaybe<Scalars['String']['input']>;
  /** The tenant's namespace. */
  name: Scalars['String']['input'];
  /** The limits to change. */
  quota: Array<QuotaLimitInput>;
};

/** The input of `updateTimeTrigger`. */
export type UpdateTimeTriggerInput = {
  /** How many of the latest slots still run, one after another, after downtime or behind a slow run. At first 0, and at most 100. */
  catchUp?: InputMaybe<Scalars['Int']['input']>;
  /** Five fields, or six with the second first; a descriptor such as `@hourly`; or `@every 90s`. `CRON_TZ=<zone>` may come first. */
  cron?: InputMaybe<Scalars['String']['input']>;
  /** Gives CONFLICT, and changes nothing, unless its `id` is this. One that is deleted and created again has another. */
  expectedId?: InputMaybe<Scalars['ID']['input']>;
  /** The function to call. */
  functionName?: InputMaybe<Scalars['String']['input']>;
  /** Stored with the change. Without it, the object keeps the mark that it has. */
  manifest?: InputMaybe<ManifestMarkInput>;
  /** How many attempts each run has. With one, a run that a crash cuts short is not repeated either. At first 1, and at most 100. */
  maxAttempts?: InputMaybe<Scalars['Int']['input']>;
  /** The method of its calls. At first POST. */
  method?: InputMaybe<HttpMethod>;
  /** Its name within the namespace. */
  name: Scalars['String']['input'];
  /** The caller's own unless given. An admin must give it. */
  namespace?: InputMaybe<Scalars['String']['input']>;
  /** The path that the function sees, with any query. At first `/`. */
  subpath?: InputMaybe<Scalars['String']['input']>;
};

/** The input of `updateWebhook`. */
export type UpdateWebhookInput = {
  /** True returns it to every type. */
  allTypes?: InputMaybe<Scalars['Boolean']['input']>;
  /** While it is disabled, the deliveries that it has wait, and new ones are kept as dead. */
  enabled?: InputMaybe<Scalars['Boolean']['input']>;
  /** The webhook's name. */
  name: Scalars['String']['input'];
  /** The event types to send, of `tenant.active`, `tenant.failed`, `tenant.updated`, `tenant.suspended`, `tenant.resumed`, `tenant.removed`, `tenant.purged`, `function.deployed`, `function.failed`, `function.deleted`, `job.dead`, `limit.nearing`, `limit.reached`. */
  types?: InputMaybe<Array<Scalars['String']['input']>>;
  /** An http or https address. A user and password in it are sent as Basic authentication. Deliveries that wait go there too. */
  url?: InputMaybe<Scalars['String']['input']>;
};

/** The stretch of time that one row of a usage report covers, in UTC. */
export type UsagePeriod =
  /** A day. */
  | 'DAY'
  /** An hour. */
  | 'HOUR'
  /** A calendar month. */
  | 'MONTH';

/** The kind of a UserError, so that no client has to parse its message. */
export type UserErrorCode =
  /** The name is taken. */
  | 'ALREADY_EXISTS'
  /** It clashes with the present state of something else. */
  | 'CONFLICT'
  /** A value is not allowed. */
  | 'INVALID'
  /** The code failed its check. Whatever served before still does. */
  | 'LOAD_FAILED'
  /** It does not exist, or is another tenant's. */
  | 'NOT_FOUND'
  /** It exists but cannot be used yet. */
  | 'NOT_READY'
  /** The tenant's quota has no room for it. */
  | 'QUOTA_EXCEEDED'
  /** There are too many requests at once. Try again shortly. */
  | 'RATE_LIMITED'
  /** The tenant is suspended. */
  | 'SUSPENDED'
  /** It is over a size limit. */
  | 'TOO_LARGE'
  /** Something that the server depends on is failing. Try again later. */
  | 'UNAVAILABLE'
  /** This server or backend cannot do it. */
  | 'UNSUPPORTED';

/** An environment variable. */
export type VariableInput = {
  /** Letters, digits and `_`. */
  name: Scalars['String']['input'];
  /** Without one, the variable is removed. */
  value?: InputMaybe<Scalars['String']['input']>;
};

/** Where a delivery stands. */
export type WebhookDeliveryStatus =
  /** It failed, and is sent again only if somebody asks for that. */
  | 'DEAD'
  /** It waits for its turn or its next attempt, or for its webhook to be enabled. */
  | 'QUEUED'
  /** An attempt is under way. */
  | 'RUNNING'
  /** The endpoint has answered with a 2xx status. */
  | 'SUCCEEDED';

export type CallRecordPageFragment = { nodes: Array<{ at: string, functionName: string, method: string, status: number, durationMs: number, coldStart: boolean, requestId: string }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type FunctionCallsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
  from?: InputMaybe<Scalars['DateTime']['input']>;
  to?: InputMaybe<Scalars['DateTime']['input']>;
  first: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type FunctionCallsQuery = { function: { invocationRecords: { nodes: Array<{ at: string, functionName: string, method: string, status: number, durationMs: number, coldStart: boolean, requestId: string }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null } | null };

export type TenantCallsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  from?: InputMaybe<Scalars['DateTime']['input']>;
  to?: InputMaybe<Scalars['DateTime']['input']>;
  first: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type TenantCallsQuery = { namespace: { invocationRecords: { nodes: Array<{ at: string, functionName: string, method: string, status: number, durationMs: number, coldStart: boolean, requestId: string }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null } | null };

export type TallyFragment = { from: string, calls: number, errors: number, coldStarts: number, p50Ms: number | null, p95Ms: number | null, p99Ms: number | null };

export type StatsFragment = { to: string, stepSeconds: number, total: { from: string, calls: number, errors: number, coldStarts: number, p50Ms: number | null, p95Ms: number | null, p99Ms: number | null }, steps: Array<{ from: string, calls: number, errors: number, coldStarts: number, p50Ms: number | null, p95Ms: number | null, p99Ms: number | null }> };

export type FunctionStatsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
  from: Scalars['DateTime']['input'];
  to?: InputMaybe<Scalars['DateTime']['input']>;
  stepSeconds?: InputMaybe<Scalars['Int']['input']>;
}>;


export type FunctionStatsQuery = { function: { figuresBetween: { to: string, stepSeconds: number, total: { from: string, calls: number, errors: number, coldStarts: number, p50Ms: number | null, p95Ms: number | null, p99Ms: number | null }, steps: Array<{ from: string, calls: number, errors: number, coldStarts: number, p50Ms: number | null, p95Ms: number | null, p99Ms: number | null }> } | null } | null };

export type TenantStatsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  from: Scalars['DateTime']['input'];
  to?: InputMaybe<Scalars['DateTime']['input']>;
  stepSeconds?: InputMaybe<Scalars['Int']['input']>;
}>;


export type TenantStatsQuery = { namespace: { figuresBetween: { to: string, stepSeconds: number, total: { from: string, calls: number, errors: number, coldStarts: number, p50Ms: number | null, p95Ms: number | null, p99Ms: number | null }, steps: Array<{ from: string, calls: number, errors: number, coldStarts: number, p50Ms: number | null, p95Ms: number | null, p99Ms: number | null }> } | null } | null };

export type InstanceFragment = { name: string, inFlight: number, startedAt: string, function: { name: string } };

export type FunctionInstancesQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type FunctionInstancesQuery = { function: { instances: Array<{ name: string, inFlight: number, startedAt: string, function: { name: string } }> } | null };

export type TenantInstancesQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
}>;


export type TenantInstancesQuery = { namespace: { phase: NamespacePhase } | null, instances: Array<{ name: string, inFlight: number, startedAt: string, function: { name: string } }> };

export type ManifestDifferenceQueryVariables = Exact<{
  manifest: Scalars['JSON']['input'];
  dropped?: InputMaybe<Array<Scalars['String']['input']> | Scalars['String']['input']>;
  leaving?: InputMaybe<Array<ManifestLeavingInput> | ManifestLeavingInput>;
  prune?: InputMaybe<Scalars['Boolean']['input']>;
  revive?: InputMaybe<Scalars['Boolean']['input']>;
  adopt?: InputMaybe<Scalars['Boolean']['input']>;
}>;


export type ManifestDifferenceQuery = { manifestDifference: { stylesNeeded: Array<string>, steps: Array<{ kind: ManifestStepKind, action: ManifestStepAction, tenant: string | null, name: string, mutation: string, input: unknown, needsCode: boolean, neededKeys: Array<string>, compareAgain: boolean, changes: Array<{ field: string, from: string | null, to: string | null }> }>, problems: Array<{ code: ManifestProblemCode, path: Array<string>, message: string, leavesOut: string | null }>, remarks: Array<{ path: Array<string>, message: string, drift: boolean }> } };

export type ManifestTenantsQueryVariables = Exact<{
  name: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type ManifestTenantsQuery = { manifestTenants: { nodes: Array<{ name: string }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type UnreadyTenantsQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type UnreadyTenantsQuery = { namespaces: { nodes: Array<{ name: string }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type TenantPhaseQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type TenantPhaseQuery = { namespace: { phase: NamespacePhase, lastError: string | null } | null };

export type ProblemFragment = { code: UserErrorCode, message: string };

export type PagingFragment = { hasNextPage: boolean, endCursor: string | null };

export type LastHourFragment = { total: { calls: number, errors: number, coldStarts: number, p50Ms: number | null, p95Ms: number | null, p99Ms: number | null } };

export type ViewerQueryVariables = Exact<{ [key: string]: never; }>;


export type ViewerQuery = { viewer: { namespaceName: string | null } };

export type LanguagesQueryVariables = Exact<{ [key: string]: never; }>;


export type LanguagesQuery = { languages: Array<{ language: Language, available: boolean }> };

export type TenantNamesQueryVariables = Exact<{
  search?: InputMaybe<Scalars['String']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type TenantNamesQuery = { namespaces: { nodes: Array<{ name: string }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type PlanNamesQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type PlanNamesQuery = { plans: { nodes: Array<{ name: string }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type FunctionNamesQueryVariables = Exact<{
  name: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type FunctionNamesQuery = { namespace: { functions: { nodes: Array<{ name: string }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type SecretFragment = { name: string, keys: Array<string>, createdAt: string, functions: Array<{ name: string }> };

export type ConfigMapFragment = { name: string, keys: Array<string>, createdAt: string, entries: Array<{ key: string, value: string }>, functions: Array<{ name: string }> };

export type SecretsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
}>;


export type SecretsQuery = { namespace: { phase: NamespacePhase } | null, secrets: Array<{ name: string, keys: Array<string>, createdAt: string, functions: Array<{ name: string }> }> };

export type ConfigMapsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
}>;


export type ConfigMapsQuery = { namespace: { phase: NamespacePhase } | null, configMaps: Array<{ name: string, keys: Array<string>, createdAt: string, entries: Array<{ key: string, value: string }>, functions: Array<{ name: string }> }> };

export type SetSecretMutationVariables = Exact<{
  input: SetSecretInput;
}>;


export type SetSecretMutation = { setSecret: { secret: { name: string, keys: Array<string>, createdAt: string, functions: Array<{ name: string }> } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type DeleteSecretMutationVariables = Exact<{
  input: DeleteSecretInput;
}>;


export type DeleteSecretMutation = { deleteSecret: { deletedName: string | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type SetConfigMapMutationVariables = Exact<{
  input: SetConfigMapInput;
}>;


export type SetConfigMapMutation = { setConfigMap: { configMap: { name: string, keys: Array<string>, createdAt: string, entries: Array<{ key: string, value: string }>, functions: Array<{ name: string }> } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type DeleteConfigMapMutationVariables = Exact<{
  input: DeleteConfigMapInput;
}>;


export type DeleteConfigMapMutation = { deleteConfigMap: { deletedName: string | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type BeforeDeployQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type BeforeDeployQuery = { namespace: { phase: NamespacePhase } | null, function: { buildSecret: string | null, name: string, language: Language | null, style: HandlerStyle | null, entrypoint: string | null, status: FunctionStatus, statusMessage: string | null, revision: number | null, servingRevision: number | null, url: string | null, tenantUrl: string | null, public: boolean, methods: Array<HttpMethod>, expiresAt: string | null, package: { name: string, buildStatus: BuildStatus } | null, latestPackage: { name: string, buildStatus: BuildStatus } | null, revisions: Array<{ number: number, state: RevisionState, error: string | null }>, namespace: { name: string }, canary: { revision: number, percent: number, stepPercent: number, stepSeconds: number, maxErrorPercent: number, minCalls: number } | null } | null };

export type DeployedRouteQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type DeployedRouteQuery = { function: { route: string | null, methods: Array<HttpMethod> } | null };

export type DomainRowFragment = { host: string, url: string, functionName: string | null, problem: string | null, createdAt: string, namespace: { name: string } | null };

export type DomainsQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type DomainsQuery = { domains: { nodes: Array<{ host: string, url: string, functionName: string | null, problem: string | null, createdAt: string, namespace: { name: string } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type TenantDomainsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
}>;


export type TenantDomainsQuery = { namespace: { domains: Array<{ host: string, url: string, functionName: string | null, problem: string | null, createdAt: string, namespace: { name: string } | null }> } | null };

export type AddDomainMutationVariables = Exact<{
  input: AddDomainInput;
}>;


export type AddDomainMutation = { addDomain: { domain: { host: string, url: string, functionName: string | null, problem: string | null, createdAt: string, namespace: { name: string } | null } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type RemoveDomainMutationVariables = Exact<{
  input: RemoveDomainInput;
}>;


export type RemoveDomainMutation = { removeDomain: { deletedHost: string | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type EnvironmentFragment = { name: string, language: Language | null, image: string, poolSize: number, cpu: string | null, memory: string | null, problem: string | null, createdAt: string, namespace: { name: string }, functions: Array<{ name: string }> };

export type EnvironmentPageFragment = { nodes: Array<{ name: string, language: Language | null, image: string, poolSize: number, cpu: string | null, memory: string | null, problem: string | null, createdAt: string, namespace: { name: string }, functions: Array<{ name: string }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type EnvironmentsQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type EnvironmentsQuery = { environments: { nodes: Array<{ name: string, language: Language | null, image: string, poolSize: number, cpu: string | null, memory: string | null, problem: string | null, createdAt: string, namespace: { name: string }, functions: Array<{ name: string }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type TenantEnvironmentsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type TenantEnvironmentsQuery = { namespace: { environments: { nodes: Array<{ name: string, language: Language | null, image: string, poolSize: number, cpu: string | null, memory: string | null, problem: string | null, createdAt: string, namespace: { name: string }, functions: Array<{ name: string }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type FindEnvironmentQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type FindEnvironmentQuery = { environment: { language: Language | null } | null };

export type CreateEnvironmentMutationVariables = Exact<{
  input: CreateEnvironmentInput;
}>;


export type CreateEnvironmentMutation = { createEnvironment: { environment: { name: string, language: Language | null, image: string, poolSize: number, cpu: string | null, memory: string | null, problem: string | null, createdAt: string, namespace: { name: string }, functions: Array<{ name: string }> } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type UpdateEnvironmentMutationVariables = Exact<{
  input: UpdateEnvironmentInput;
}>;


export type UpdateEnvironmentMutation = { updateEnvironment: { environment: { name: string, language: Language | null, image: string, poolSize: number, cpu: string | null, memory: string | null, problem: string | null, createdAt: string, namespace: { name: string }, functions: Array<{ name: string }> } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type DeleteEnvironmentMutationVariables = Exact<{
  input: DeleteEnvironmentInput;
}>;


export type DeleteEnvironmentMutation = { deleteEnvironment: { deletedName: string | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type ProfiledTenantFragment = { displayName: string | null, plan: string | null, metadata: unknown | null, name: string, phase: NamespacePhase, suspended: boolean, purged: boolean, purgeAt: string | null, owner: string | null, routePrefix: string, lastError: string | null, warnings: Array<string>, createdAt: string, updatedAt: string, labels: Array<{ key: string, value: string }>, parts: Array<{ name: string, state: PartState, attempts: number, durationMs: number | null, lastError: string | null, message: string | null, nextRetryAt: string | null }> };

export type FindTenantsQueryVariables = Exact<{
  search?: InputMaybe<Scalars['String']['input']>;
  phases?: InputMaybe<Array<NamespacePhase> | NamespacePhase>;
  labelSelector?: InputMaybe<Scalars['String']['input']>;
  plans?: InputMaybe<Array<Scalars['String']['input']> | Scalars['String']['input']>;
  suspended?: InputMaybe<Scalars['Boolean']['input']>;
  sources?: InputMaybe<Array<NamespaceSource> | NamespaceSource>;
  orderBy?: InputMaybe<NamespaceOrder>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type FindTenantsQuery = { namespaces: { nodes: Array<{ displayName: string | null, plan: string | null, metadata: unknown | null, name: string, phase: NamespacePhase, suspended: boolean, purged: boolean, purgeAt: string | null, owner: string | null, routePrefix: string, lastError: string | null, warnings: Array<string>, createdAt: string, updatedAt: string, functions: { totalCount: number }, labels: Array<{ key: string, value: string }>, parts: Array<{ name: string, state: PartState, attempts: number, durationMs: number | null, lastError: string | null, message: string | null, nextRetryAt: string | null }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type ShowTenantQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type ShowTenantQuery = { namespace: { tenancy: string | null, displayName: string | null, plan: string | null, metadata: unknown | null, name: string, phase: NamespacePhase, suspended: boolean, purged: boolean, purgeAt: string | null, owner: string | null, routePrefix: string, lastError: string | null, warnings: Array<string>, createdAt: string, updatedAt: string, functions: { totalCount: number }, quota: Array<{ resource: string, name: string, used: string | null, limit: string, enforced: boolean }>, limits: { requestsPerSecond: number | null, concurrentCalls: number | null, instances: number | null, memoryMiB: number | null, timeoutSeconds: number | null, logRetentionDays: number | null, callsPerMonth: number | null }, transitions: Array<{ at: string, from: NamespacePhase | null, to: NamespacePhase, reason: string }>, labels: Array<{ key: string, value: string }>, parts: Array<{ name: string, state: PartState, attempts: number, durationMs: number | null, lastError: string | null, message: string | null, nextRetryAt: string | null }> } | null };

export type FollowTenantsSubscriptionVariables = Exact<{
  name?: InputMaybe<Scalars['String']['input']>;
  search?: InputMaybe<Scalars['String']['input']>;
  phases?: InputMaybe<Array<NamespacePhase> | NamespacePhase>;
  labelSelector?: InputMaybe<Scalars['String']['input']>;
  plans?: InputMaybe<Array<Scalars['String']['input']> | Scalars['String']['input']>;
  suspended?: InputMaybe<Scalars['Boolean']['input']>;
  sources?: InputMaybe<Array<NamespaceSource> | NamespaceSource>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type FollowTenantsSubscription = { namespaceEvents: { kind: NamespaceEventKind, cursor: string | null, at: string, previousPhase: NamespacePhase | null, reason: string | null, part: { name: string, state: PartState, attempts: number, durationMs: number | null, lastError: string | null, message: string | null, nextRetryAt: string | null } | null, namespace: { displayName: string | null, plan: string | null, metadata: unknown | null, name: string, phase: NamespacePhase, suspended: boolean, purged: boolean, purgeAt: string | null, owner: string | null, routePrefix: string, lastError: string | null, warnings: Array<string>, createdAt: string, updatedAt: string, labels: Array<{ key: string, value: string }>, parts: Array<{ name: string, state: PartState, attempts: number, durationMs: number | null, lastError: string | null, message: string | null, nextRetryAt: string | null }> } | null } };

export type CountTenantsQueryVariables = Exact<{
  search?: InputMaybe<Scalars['String']['input']>;
  phases?: InputMaybe<Array<NamespacePhase> | NamespacePhase>;
  labelSelector?: InputMaybe<Scalars['String']['input']>;
  plans?: InputMaybe<Array<Scalars['String']['input']> | Scalars['String']['input']>;
  suspended?: InputMaybe<Scalars['Boolean']['input']>;
  sources?: InputMaybe<Array<NamespaceSource> | NamespaceSource>;
}>;


export type CountTenantsQuery = { namespaceSummary: { total: number, suspended: number, phases: Array<{ phase: NamespacePhase, count: number }>, sources: Array<{ source: NamespaceSource, count: number }> } };

export type FunctionFragment = { name: string, language: Language | null, style: HandlerStyle | null, entrypoint: string | null, status: FunctionStatus, statusMessage: string | null, revision: number | null, servingRevision: number | null, url: string | null, tenantUrl: string | null, public: boolean, methods: Array<HttpMethod>, expiresAt: string | null, namespace: { name: string }, canary: { revision: number, percent: number, stepPercent: number, stepSeconds: number, maxErrorPercent: number, minCalls: number } | null };

export type DeploymentFragment = { name: string, language: Language | null, style: HandlerStyle | null, entrypoint: string | null, status: FunctionStatus, statusMessage: string | null, revision: number | null, servingRevision: number | null, url: string | null, tenantUrl: string | null, public: boolean, methods: Array<HttpMethod>, expiresAt: string | null, package: { name: string, buildStatus: BuildStatus } | null, latestPackage: { name: string, buildStatus: BuildStatus } | null, revisions: Array<{ number: number, state: RevisionState, error: string | null }>, namespace: { name: string }, canary: { revision: number, percent: number, stepPercent: number, stepSeconds: number, maxErrorPercent: number, minCalls: number } | null };

export type FunctionPageFragment = { nodes: Array<{ name: string, language: Language | null, style: HandlerStyle | null, entrypoint: string | null, status: FunctionStatus, statusMessage: string | null, revision: number | null, servingRevision: number | null, url: string | null, tenantUrl: string | null, public: boolean, methods: Array<HttpMethod>, expiresAt: string | null, namespace: { name: string }, canary: { revision: number, percent: number, stepPercent: number, stepSeconds: number, maxErrorPercent: number, minCalls: number } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type LogLineFragment = { at: string, instance: string | null, requestId: string | null, notice: boolean, text: string };

export type FunctionsQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type FunctionsQuery = { functions: { nodes: Array<{ name: string, language: Language | null, style: HandlerStyle | null, entrypoint: string | null, status: FunctionStatus, statusMessage: string | null, revision: number | null, servingRevision: number | null, url: string | null, tenantUrl: string | null, public: boolean, methods: Array<HttpMethod>, expiresAt: string | null, namespace: { name: string }, canary: { revision: number, percent: number, stepPercent: number, stepSeconds: number, maxErrorPercent: number, minCalls: number } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type TenantFunctionsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type TenantFunctionsQuery = { namespace: { functions: { nodes: Array<{ name: string, language: Language | null, style: HandlerStyle | null, entrypoint: string | null, status: FunctionStatus, statusMessage: string | null, revision: number | null, servingRevision: number | null, url: string | null, tenantUrl: string | null, public: boolean, methods: Array<HttpMethod>, expiresAt: string | null, namespace: { name: string }, canary: { revision: number, percent: number, stepPercent: number, stepSeconds: number, maxErrorPercent: number, minCalls: number } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type FunctionDetailsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type FunctionDetailsQuery = { function: { image: string | null, port: number | null, command: Array<string>, executor: ExecutorType, minInstances: number, maxInstances: number, requestsPerInstance: number, idleSeconds: number, onceOnly: boolean, targetCpuPercent: number | null, domainUrls: Array<string>, unsupportedFields: Array<string>, route: string | null, timeoutSeconds: number, streamSeconds: number, memory: string | null, createdAt: string, secrets: Array<string>, buildSecret: string | null, configMaps: Array<string>, name: string, language: Language | null, style: HandlerStyle | null, entrypoint: string | null, status: FunctionStatus, statusMessage: string | null, revision: number | null, servingRevision: number | null, url: string | null, tenantUrl: string | null, public: boolean, methods: Array<HttpMethod>, expiresAt: string | null, environment: { name: string } | null, jobSettings: { maxAttempts: number, maxAgeSeconds: number, concurrency: number | null, allowPublic: boolean, onSuccess: string | null, onDead: string | null }, variables: Array<{ name: string, value: string }>, httpTriggers: Array<{ name: string, url: string, tenantUrl: string | null, host: string | null, prefix: string | null, methods: Array<HttpMethod>, public: boolean, problem: string | null, cors: { allowOrigins: Array<string>, allowCredentials: boolean } | null, functions: Array<{ name: string, weight: number }> }>, timeTriggers: Array<{ name: string, cron: string }>, instances: Array<{ name: string, inFlight: number, startedAt: string }>, revisions: Array<{ number: number, active: boolean, state: RevisionState, error: string | null, author: string | null, createdAt: string, package: { buildStatus: BuildStatus } | null }>, namespace: { name: string }, canary: { revision: number, percent: number, stepPercent: number, stepSeconds: number, maxErrorPercent: number, minCalls: number } | null } | null };

export type FunctionFiguresQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type FunctionFiguresQuery = { function: { figures: { total: { calls: number, errors: number, coldStarts: number, p50Ms: number | null, p95Ms: number | null, p99Ms: number | null } }, revisions: Array<{ number: number, figures: { total: { calls: number, errors: number, coldStarts: number, p50Ms: number | null, p95Ms: number | null, p99Ms: number | null } } }> } | null };

export type FunctionExistsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type FunctionExistsQuery = { function: { name: string } | null };

export type DeploymentQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type DeploymentQuery = { namespace: { phase: NamespacePhase } | null, function: { name: string, language: Language | null, style: HandlerStyle | null, entrypoint: string | null, status: FunctionStatus, statusMessage: string | null, revision: number | null, servingRevision: number | null, url: string | null, tenantUrl: string | null, public: boolean, methods: Array<HttpMethod>, expiresAt: string | null, package: { name: string, buildStatus: BuildStatus } | null, latestPackage: { name: string, buildStatus: BuildStatus } | null, revisions: Array<{ number: number, state: RevisionState, error: string | null }>, namespace: { name: string }, canary: { revision: number, percent: number, stepPercent: number, stepSeconds: number, maxErrorPercent: number, minCalls: number } | null } | null };

export type LogsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
  tail?: InputMaybe<Scalars['Int']['input']>;
  since?: InputMaybe<Scalars['DateTime']['input']>;
  until?: InputMaybe<Scalars['DateTime']['input']>;
  search?: InputMaybe<Scalars['String']['input']>;
  requestId?: InputMaybe<Scalars['String']['input']>;
}>;


export type LogsQuery = { function: { logs: Array<{ at: string, instance: string | null, requestId: string | null, notice: boolean, text: string }> } | null };

export type FindingsFragment = { style: HandlerStyle, results: Array<{ file: string, ok: boolean, output: string | null, problems: Array<{ line: number, column: number, message: string }> }> };

export type LintCodeQueryVariables = Exact<{
  language: Language;
  code: Scalars['String']['input'];
  entrypoint?: InputMaybe<Scalars['String']['input']>;
  style?: InputMaybe<HandlerStyle>;
}>;


export type LintCodeQuery = { report: { style: HandlerStyle, results: Array<{ file: string, ok: boolean, output: string | null, problems: Array<{ line: number, column: number, message: string }> }> } };

export type LintUploadQueryVariables = Exact<{
  language: Language;
  upload?: InputMaybe<Scalars['String']['input']>;
  archiveBase64?: InputMaybe<Scalars['String']['input']>;
  entrypoint?: InputMaybe<Scalars['String']['input']>;
  style?: InputMaybe<HandlerStyle>;
}>;


export type LintUploadQuery = { report: { style: HandlerStyle, results: Array<{ file: string, ok: boolean, output: string | null, problems: Array<{ line: number, column: number, message: string }> }> } };

export type FollowLogsSubscriptionVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
  tail?: InputMaybe<Scalars['Int']['input']>;
  since?: InputMaybe<Scalars['DateTime']['input']>;
  search?: InputMaybe<Scalars['String']['input']>;
  requestId?: InputMaybe<Scalars['String']['input']>;
}>;


export type FollowLogsSubscription = { functionLogs: { at: string, instance: string | null, requestId: string | null, notice: boolean, text: string } };

export type BuildLogSubscriptionVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type BuildLogSubscription = { buildLog: { status: BuildStatus, text: string } };

export type CreateFunctionMutationVariables = Exact<{
  input: CreateFunctionInput;
}>;


export type CreateFunctionMutation = { createFunction: { function: { name: string, language: Language | null, style: HandlerStyle | null, entrypoint: string | null, status: FunctionStatus, statusMessage: string | null, revision: number | null, servingRevision: number | null, url: string | null, tenantUrl: string | null, public: boolean, methods: Array<HttpMethod>, expiresAt: string | null, package: { name: string, buildStatus: BuildStatus } | null, latestPackage: { name: string, buildStatus: BuildStatus } | null, revisions: Array<{ number: number, state: RevisionState, error: string | null }>, namespace: { name: string }, canary: { revision: number, percent: number, stepPercent: number, stepSeconds: number, maxErrorPercent: number, minCalls: number } | null } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type UpdateFunctionMutationVariables = Exact<{
  input: UpdateFunctionInput;
}>;


export type UpdateFunctionMutation = { updateFunction: { function: { name: string, language: Language | null, style: HandlerStyle | null, entrypoint: string | null, status: FunctionStatus, statusMessage: string | null, revision: number | null, servingRevision: number | null, url: string | null, tenantUrl: string | null, public: boolean, methods: Array<HttpMethod>, expiresAt: string | null, package: { name: string, buildStatus: BuildStatus } | null, latestPackage: { name: string, buildStatus: BuildStatus } | null, revisions: Array<{ number: number, state: RevisionState, error: string | null }>, namespace: { name: string }, canary: { revision: number, percent: number, stepPercent: number, stepSeconds: number, maxErrorPercent: number, minCalls: number } | null } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type RollbackFunctionMutationVariables = Exact<{
  input: RollbackFunctionInput;
}>;


export type RollbackFunctionMutation = { rollbackFunction: { function: { name: string, language: Language | null, style: HandlerStyle | null, entrypoint: string | null, status: FunctionStatus, statusMessage: string | null, revision: number | null, servingRevision: number | null, url: string | null, tenantUrl: string | null, public: boolean, methods: Array<HttpMethod>, expiresAt: string | null, namespace: { name: string }, canary: { revision: number, percent: number, stepPercent: number, stepSeconds: number, maxErrorPercent: number, minCalls: number } | null } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type PromoteCanaryMutationVariables = Exact<{
  input: PromoteCanaryInput;
}>;


export type PromoteCanaryMutation = { promoteCanary: { function: { name: string, language: Language | null, style: HandlerStyle | null, entrypoint: string | null, status: FunctionStatus, statusMessage: string | null, revision: number | null, servingRevision: number | null, url: string | null, tenantUrl: string | null, public: boolean, methods: Array<HttpMethod>, expiresAt: string | null, namespace: { name: string }, canary: { revision: number, percent: number, stepPercent: number, stepSeconds: number, maxErrorPercent: number, minCalls: number } | null } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type AbortCanaryMutationVariables = Exact<{
  input: AbortCanaryInput;
}>;


export type AbortCanaryMutation = { abortCanary: { function: { name: string, language: Language | null, style: HandlerStyle | null, entrypoint: string | null, status: FunctionStatus, statusMessage: string | null, revision: number | null, servingRevision: number | null, url: string | null, tenantUrl: string | null, public: boolean, methods: Array<HttpMethod>, expiresAt: string | null, namespace: { name: string }, canary: { revision: number, percent: number, stepPercent: number, stepSeconds: number, maxErrorPercent: number, minCalls: number } | null } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type DeleteFunctionMutationVariables = Exact<{
  input: DeleteFunctionInput;
}>;


export type DeleteFunctionMutation = { deleteFunction: { deletedName: string | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type InvokeFunctionMutationVariables = Exact<{
  input: InvokeFunctionInput;
}>;


export type InvokeFunctionMutation = { invokeFunction: { invocation: { status: number, bodyBase64: string, latencyMs: number, coldStart: boolean, requestId: string, headers: Array<{ name: string, value: string }> } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type FunctionCodeQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type FunctionCodeQuery = { function: { code: string | null } | null };

export type BuildOutputQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type BuildOutputQuery = { function: { latestPackage: { name: string, buildStatus: BuildStatus, buildLog: string | null } | null } | null };

export type RebuildPackageMutationVariables = Exact<{
  input: RebuildPackageInput;
}>;


export type RebuildPackageMutation = { rebuildPackage: { userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type UsageRowFragment = { tenant: string, uid: string, tenancy: string, functionName: string | null, from: string, to: string, calls: number, errors: number, executionMs: number, bytesSent: number };

export type UsageReportQueryVariables = Exact<{
  from: Scalars['DateTime']['input'];
  to: Scalars['DateTime']['input'];
  tenant?: InputMaybe<Scalars['String']['input']>;
  tenancy?: InputMaybe<Scalars['String']['input']>;
  byFunction?: InputMaybe<Scalars['Boolean']['input']>;
  period?: InputMaybe<UsagePeriod>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type UsageReportQuery = { usageReport: { nodes: Array<{ tenant: string, uid: string, tenancy: string, functionName: string | null, from: string, to: string, calls: number, errors: number, executionMs: number, bytesSent: number }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type AuditEntryFragment = { id: string, at: string, action: string, tenant: string | null, tenantUid: string | null, target: string | null, caller: string, issuer: string | null, tokenId: string | null, outcome: string, omitted: number, changes: Array<{ field: string, value: string | null }> };

export type AuditLogQueryVariables = Exact<{
  tenant?: InputMaybe<Scalars['String']['input']>;
  tenancy?: InputMaybe<Scalars['String']['input']>;
  action?: InputMaybe<Scalars['String']['input']>;
  caller?: InputMaybe<Scalars['String']['input']>;
  outcome?: InputMaybe<Scalars['String']['input']>;
  from?: InputMaybe<Scalars['DateTime']['input']>;
  to?: InputMaybe<Scalars['DateTime']['input']>;
  first: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type AuditLogQuery = { auditLog: { nodes: Array<{ id: string, at: string, action: string, tenant: string | null, tenantUid: string | null, target: string | null, caller: string, issuer: string | null, tokenId: string | null, outcome: string, omitted: number, changes: Array<{ field: string, value: string | null }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type JobFragment = { id: string, namespaceName: string, functionName: string, status: JobStatus, idempotencyKey: string | null, createdAt: string, dueAt: string | null, endedAt: string | null, reason: string | null, maxAttempts: number, waiting: { reason: JobWaitReason, message: string } | null, attempts: Array<{ number: number, status: number | null, startedAt: string, endedAt: string | null, error: string | null, requestId: string }>, schedule: { name: string, slot: string } | null };

export type JobsQueryVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  functionName?: InputMaybe<Scalars['String']['input']>;
  status?: InputMaybe<Array<JobStatus> | JobStatus>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type JobsQuery = { jobs: { nodes: Array<{ id: string, namespaceName: string, functionName: string, status: JobStatus, idempotencyKey: string | null, createdAt: string, dueAt: string | null, endedAt: string | null, reason: string | null, maxAttempts: number, waiting: { reason: JobWaitReason, message: string } | null, attempts: Array<{ number: number, status: number | null, startedAt: string, endedAt: string | null, error: string | null, requestId: string }>, schedule: { name: string, slot: string } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type JobDetailsQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type JobDetailsQuery = { job: { id: string, namespaceName: string, functionName: string, status: JobStatus, idempotencyKey: string | null, createdAt: string, dueAt: string | null, endedAt: string | null, reason: string | null, maxAttempts: number, parent: { id: string } | null, request: { method: string, path: string, droppedHeaders: Array<string>, bodyBase64: string, size: number, headers: Array<{ name: string, value: string }> } | null, answer: { status: number, bodyBase64: string, size: number, truncated: boolean, headers: Array<{ name: string, value: string }> } | null, waiting: { reason: JobWaitReason, message: string } | null, attempts: Array<{ number: number, status: number | null, startedAt: string, endedAt: string | null, error: string | null, requestId: string }>, schedule: { name: string, slot: string } | null } | null };

export type JobLogsQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  tail?: InputMaybe<Scalars['Int']['input']>;
}>;


export type JobLogsQuery = { job: { namespaceName: string, attempts: Array<{ number: number, logs: Array<{ at: string, instance: string | null, requestId: string | null, notice: boolean, text: string }> }> } | null };

export type JobEventsSubscriptionVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  functionName?: InputMaybe<Scalars['String']['input']>;
  id?: InputMaybe<Scalars['ID']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type JobEventsSubscription = { jobEvents: { kind: JobEventKind, cursor: string | null, at: string, job: { id: string, namespaceName: string, functionName: string, status: JobStatus, idempotencyKey: string | null, createdAt: string, dueAt: string | null, endedAt: string | null, reason: string | null, maxAttempts: number, waiting: { reason: JobWaitReason, message: string } | null, attempts: Array<{ number: number, status: number | null, startedAt: string, endedAt: string | null, error: string | null, requestId: string }>, schedule: { name: string, slot: string } | null } | null } };

export type EnqueueJobMutationVariables = Exact<{
  input: EnqueueJobInput;
}>;


export type EnqueueJobMutation = { enqueueJob: { isNew: boolean, job: { id: string, namespaceName: string, functionName: string, status: JobStatus, idempotencyKey: string | null, createdAt: string, dueAt: string | null, endedAt: string | null, reason: string | null, maxAttempts: number, waiting: { reason: JobWaitReason, message: string } | null, attempts: Array<{ number: number, status: number | null, startedAt: string, endedAt: string | null, error: string | null, requestId: string }>, schedule: { name: string, slot: string } | null } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type RetryJobMutationVariables = Exact<{
  input: RetryJobInput;
}>;


export type RetryJobMutation = { retryJob: { job: { id: string, namespaceName: string, functionName: string, status: JobStatus, idempotencyKey: string | null, createdAt: string, dueAt: string | null, endedAt: string | null, reason: string | null, maxAttempts: number, waiting: { reason: JobWaitReason, message: string } | null, attempts: Array<{ number: number, status: number | null, startedAt: string, endedAt: string | null, error: string | null, requestId: string }>, schedule: { name: string, slot: string } | null } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type RetryJobsMutationVariables = Exact<{
  input: RetryJobsInput;
}>;


export type RetryJobsMutation = { retryJobs: { retried: { count: number, stoppedBy: { code: UserErrorCode, message: string } | null } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type CancelJobMutationVariables = Exact<{
  input: CancelJobInput;
}>;


export type CancelJobMutation = { cancelJob: { job: { id: string, namespaceName: string, functionName: string, status: JobStatus, idempotencyKey: string | null, createdAt: string, dueAt: string | null, endedAt: string | null, reason: string | null, maxAttempts: number, waiting: { reason: JobWaitReason, message: string } | null, attempts: Array<{ number: number, status: number | null, startedAt: string, endedAt: string | null, error: string | null, requestId: string }>, schedule: { name: string, slot: string } | null } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type CancelJobsMutationVariables = Exact<{
  input: CancelJobsInput;
}>;


export type CancelJobsMutation = { cancelJobs: { cancelledCount: number | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type LimitUsageQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type LimitUsageQuery = { namespace: { limitUsage: Array<{ limit: string, used: number | null, most: number | null }> } | null };

export type LimitEventsSubscriptionVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type LimitEventsSubscription = { limitEvents: { kind: LimitEventKind, cursor: string | null, crossing: { tenant: string, limit: string, level: LimitLevel, used: number, most: number, at: string } | null } };

export type CallerQueryVariables = Exact<{ [key: string]: never; }>;


export type CallerQuery = { viewer: { subject: string, identity: string, admin: boolean, namespaceName: string | null, scope: TokenScope, functionNames: Array<string> | null, tokenId: string | null, expiresAt: string | null, backend: string } };

export type PackagesToMoveQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type PackagesToMoveQuery = { packages: { nodes: Array<{ name: string, movedArchives: Array<ArchiveRole>, buildStatus: BuildStatus, unsupportedFields: Array<string>, namespace: { name: string }, fissionArchives: Array<{ role: ArchiveRole, id: string }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type StoredArchivesQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type StoredArchivesQuery = { storedArchives: { nodes: Array<{ namespaceName: string, packageName: string, role: ArchiveRole, path: string | null, checksum: string | null, served: boolean, former: { id: string, url: string } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type HandOverArchiveMutationVariables = Exact<{
  input: HandOverArchiveInput;
}>;


export type HandOverArchiveMutation = { handOverArchive: { userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type MoveFissionArchiveMutationVariables = Exact<{
  input: MoveFissionArchiveInput;
}>;


export type MoveFissionArchiveMutation = { moveFissionArchive: { userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type MoveFissionArchivesBackMutationVariables = Exact<{
  input: MoveFissionArchivesBackInput;
}>;


export type MoveFissionArchivesBackMutation = { moveFissionArchivesBack: { userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type PlanTermsFragment = { name: string, isDefault: boolean, applying: boolean, tenantCount: number, retiredTenantCount: number, quota: Array<{ resource: string, name: string, limit: string }>, effectiveQuota: Array<{ resource: string, name: string, limit: string }>, limits: { requestsPerSecond: number | null, concurrentCalls: number | null, instances: number | null, memoryMiB: number | null, timeoutSeconds: number | null, logRetentionDays: number | null, callsPerMonth: number | null } };

export type LimitsFragment = { requestsPerSecond: number | null, concurrentCalls: number | null, instances: number | null, memoryMiB: number | null, timeoutSeconds: number | null, logRetentionDays: number | null, callsPerMonth: number | null };

export type PlansQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type PlansQuery = { plans: { nodes: Array<{ name: string, isDefault: boolean, applying: boolean, tenantCount: number, retiredTenantCount: number, quota: Array<{ resource: string, name: string, limit: string }>, effectiveQuota: Array<{ resource: string, name: string, limit: string }>, limits: { requestsPerSecond: number | null, concurrentCalls: number | null, instances: number | null, memoryMiB: number | null, timeoutSeconds: number | null, logRetentionDays: number | null, callsPerMonth: number | null } }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type PlanQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type PlanQuery = { plan: { name: string, isDefault: boolean, applying: boolean, tenantCount: number, retiredTenantCount: number, quota: Array<{ resource: string, name: string, limit: string }>, effectiveQuota: Array<{ resource: string, name: string, limit: string }>, limits: { requestsPerSecond: number | null, concurrentCalls: number | null, instances: number | null, memoryMiB: number | null, timeoutSeconds: number | null, logRetentionDays: number | null, callsPerMonth: number | null } } | null };

export type SetPlanMutationVariables = Exact<{
  input: SetPlanInput;
}>;


export type SetPlanMutation = { setPlan: { plan: { name: string, isDefault: boolean, applying: boolean, tenantCount: number, retiredTenantCount: number, quota: Array<{ resource: string, name: string, limit: string }>, effectiveQuota: Array<{ resource: string, name: string, limit: string }>, limits: { requestsPerSecond: number | null, concurrentCalls: number | null, instances: number | null, memoryMiB: number | null, timeoutSeconds: number | null, logRetentionDays: number | null, callsPerMonth: number | null } } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type DeletePlanMutationVariables = Exact<{
  input: DeletePlanInput;
}>;


export type DeletePlanMutation = { deletePlan: { deletedName: string | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type RouteFragment = { name: string, url: string, tenantUrl: string | null, domainUrls: Array<string>, route: string | null, prefix: string | null, keepPrefix: boolean, host: string | null, methods: Array<HttpMethod>, public: boolean, problem: string | null, unsupportedFields: Array<string>, createdAt: string, namespace: { name: string }, functions: Array<{ name: string, weight: number }>, cors: { allowOrigins: Array<string>, allowCredentials: boolean, allowMethods: Array<string>, allowHeaders: Array<string>, exposeHeaders: Array<string>, maxAge: string | null } | null };

export type RoutePageFragment = { nodes: Array<{ name: string, url: string, tenantUrl: string | null, domainUrls: Array<string>, route: string | null, prefix: string | null, keepPrefix: boolean, host: string | null, methods: Array<HttpMethod>, public: boolean, problem: string | null, unsupportedFields: Array<string>, createdAt: string, namespace: { name: string }, functions: Array<{ name: string, weight: number }>, cors: { allowOrigins: Array<string>, allowCredentials: boolean, allowMethods: Array<string>, allowHeaders: Array<string>, exposeHeaders: Array<string>, maxAge: string | null } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type RoutesQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type RoutesQuery = { httpTriggers: { nodes: Array<{ name: string, url: string, tenantUrl: string | null, domainUrls: Array<string>, route: string | null, prefix: string | null, keepPrefix: boolean, host: string | null, methods: Array<HttpMethod>, public: boolean, problem: string | null, unsupportedFields: Array<string>, createdAt: string, namespace: { name: string }, functions: Array<{ name: string, weight: number }>, cors: { allowOrigins: Array<string>, allowCredentials: boolean, allowMethods: Array<string>, allowHeaders: Array<string>, exposeHeaders: Array<string>, maxAge: string | null } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type TenantRoutesQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type TenantRoutesQuery = { namespace: { httpTriggers: { nodes: Array<{ name: string, url: string, tenantUrl: string | null, domainUrls: Array<string>, route: string | null, prefix: string | null, keepPrefix: boolean, host: string | null, methods: Array<HttpMethod>, public: boolean, problem: string | null, unsupportedFields: Array<string>, createdAt: string, namespace: { name: string }, functions: Array<{ name: string, weight: number }>, cors: { allowOrigins: Array<string>, allowCredentials: boolean, allowMethods: Array<string>, allowHeaders: Array<string>, exposeHeaders: Array<string>, maxAge: string | null } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type FindRouteQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type FindRouteQuery = { httpTrigger: { name: string, url: string, tenantUrl: string | null, domainUrls: Array<string>, route: string | null, prefix: string | null, keepPrefix: boolean, host: string | null, methods: Array<HttpMethod>, public: boolean, problem: string | null, unsupportedFields: Array<string>, createdAt: string, namespace: { name: string }, functions: Array<{ name: string, weight: number }>, cors: { allowOrigins: Array<string>, allowCredentials: boolean, allowMethods: Array<string>, allowHeaders: Array<string>, exposeHeaders: Array<string>, maxAge: string | null } | null } | null };

export type CreateRouteMutationVariables = Exact<{
  input: CreateHttpTriggerInput;
}>;


export type CreateRouteMutation = { createHttpTrigger: { httpTrigger: { name: string, url: string, tenantUrl: string | null, domainUrls: Array<string>, route: string | null, prefix: string | null, keepPrefix: boolean, host: string | null, methods: Array<HttpMethod>, public: boolean, problem: string | null, unsupportedFields: Array<string>, createdAt: string, namespace: { name: string }, functions: Array<{ name: string, weight: number }>, cors: { allowOrigins: Array<string>, allowCredentials: boolean, allowMethods: Array<string>, allowHeaders: Array<string>, exposeHeaders: Array<string>, maxAge: string | null } | null } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type UpdateRouteMutationVariables = Exact<{
  input: UpdateHttpTriggerInput;
}>;


export type UpdateRouteMutation = { updateHttpTrigger: { httpTrigger: { name: string, url: string, tenantUrl: string | null, domainUrls: Array<string>, route: string | null, prefix: string | null, keepPrefix: boolean, host: string | null, methods: Array<HttpMethod>, public: boolean, problem: string | null, unsupportedFields: Array<string>, createdAt: string, namespace: { name: string }, functions: Array<{ name: string, weight: number }>, cors: { allowOrigins: Array<string>, allowCredentials: boolean, allowMethods: Array<string>, allowHeaders: Array<string>, exposeHeaders: Array<string>, maxAge: string | null } | null } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type DeleteRouteMutationVariables = Exact<{
  input: DeleteHttpTriggerInput;
}>;


export type DeleteRouteMutation = { deleteHttpTrigger: { deletedName: string | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type ScheduleRowFragment = { name: string, functionName: string, cron: string, method: HttpMethod | null, subpath: string, maxAttempts: number, catchUp: number, problem: string | null, nextRuns: Array<string>, namespace: { name: string } };

export type ScheduleRunFragment = { at: string, status: number, durationMs: number, error: string | null };

export type SchedulePageFragment = { nodes: Array<{ name: string, functionName: string, cron: string, method: HttpMethod | null, subpath: string, maxAttempts: number, catchUp: number, problem: string | null, nextRuns: Array<string>, lastRun?: { at: string, status: number, durationMs: number, error: string | null } | null, namespace: { name: string } }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type SchedulesQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
  withRuns: Scalars['Boolean']['input'];
}>;


export type SchedulesQuery = { timeTriggers: { nodes: Array<{ name: string, functionName: string, cron: string, method: HttpMethod | null, subpath: string, maxAttempts: number, catchUp: number, problem: string | null, nextRuns: Array<string>, lastRun?: { at: string, status: number, durationMs: number, error: string | null } | null, namespace: { name: string } }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type TenantSchedulesQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  withRuns: Scalars['Boolean']['input'];
}>;


export type TenantSchedulesQuery = { namespace: { timeTriggers: { nodes: Array<{ name: string, functionName: string, cron: string, method: HttpMethod | null, subpath: string, maxAttempts: number, catchUp: number, problem: string | null, nextRuns: Array<string>, lastRun?: { at: string, status: number, durationMs: number, error: string | null } | null, namespace: { name: string } }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type FindScheduleQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type FindScheduleQuery = { timeTrigger: { name: string } | null };

export type ScheduleHistoryQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
  first: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type ScheduleHistoryQuery = { timeTrigger: { history: { nodes: Array<{ at: string, lastAt: string, count: number, skipped: SkipReason | null, jobId: string | null, job: { status: JobStatus, reason: string | null, waiting: { message: string } | null } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type CreateScheduleMutationVariables = Exact<{
  input: CreateTimeTriggerInput;
}>;


export type CreateScheduleMutation = { createTimeTrigger: { timeTrigger: { name: string, functionName: string, cron: string, method: HttpMethod | null, subpath: string, maxAttempts: number, catchUp: number, problem: string | null, nextRuns: Array<string>, lastRun: { at: string, status: number, durationMs: number, error: string | null } | null, namespace: { name: string } } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type UpdateScheduleMutationVariables = Exact<{
  input: UpdateTimeTriggerInput;
}>;


export type UpdateScheduleMutation = { updateTimeTrigger: { timeTrigger: { name: string, functionName: string, cron: string, method: HttpMethod | null, subpath: string, maxAttempts: number, catchUp: number, problem: string | null, nextRuns: Array<string>, lastRun: { at: string, status: number, durationMs: number, error: string | null } | null, namespace: { name: string } } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type DeleteScheduleMutationVariables = Exact<{
  input: DeleteTimeTriggerInput;
}>;


export type DeleteScheduleMutation = { deleteTimeTrigger: { deletedName: string | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type SchedulePreviewQueryVariables = Exact<{
  cron: Scalars['String']['input'];
}>;


export type SchedulePreviewQuery = { schedulePreview: Array<string> };

export type SystemStatusQueryVariables = Exact<{ [key: string]: never; }>;


export type SystemStatusQuery = { system: { version: string, backend: string, ready: boolean, problems: Array<string>, history: { store: string, problem: string | null, lost: Array<{ kind: string, count: number }> }, watches: Array<{ name: string, healthy: boolean, error: string | null }> } };

export type LanguageSupportQueryVariables = Exact<{ [key: string]: never; }>;


export type LanguageSupportQuery = { languages: Array<{ language: Language, available: boolean, version: string | null, styles: Array<HandlerStyle>, problem: string | null }> };

export type PartFragment = { name: string, state: PartState, attempts: number, durationMs: number | null, lastError: string | null, message: string | null, nextRetryAt: string | null };

export type TenantFragment = { name: string, phase: NamespacePhase, suspended: boolean, purged: boolean, purgeAt: string | null, owner: string | null, routePrefix: string, lastError: string | null, warnings: Array<string>, createdAt: string, updatedAt: string, parts: Array<{ name: string, state: PartState, attempts: number, durationMs: number | null, lastError: string | null, message: string | null, nextRetryAt: string | null }> };

export type TimelineEntryFragment = { kind: TimelineEntryKind, at: string, by: string | null, from: NamespacePhase | null, to: NamespacePhase | null, reason: string | null, quota: Array<{ resource: string, name: string, from: string | null, to: string | null }>, changes: Array<{ field: string, from: string | null, to: string | null }> };

export type TenantHistoryQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type TenantHistoryQuery = { namespace: { figures: { total: { calls: number, errors: number, coldStarts: number, p50Ms: number | null, p95Ms: number | null, p99Ms: number | null } }, timeline: { totalCount: number, nodes: Array<{ kind: TimelineEntryKind, at: string, by: string | null, from: NamespacePhase | null, to: NamespacePhase | null, reason: string | null, quota: Array<{ resource: string, name: string, from: string | null, to: string | null }>, changes: Array<{ field: string, from: string | null, to: string | null }> }> } | null } | null };

export type OnboardTenantMutationVariables = Exact<{
  input: OnboardTenantInput;
}>;


export type OnboardTenantMutation = { onboardTenant: { outcome: OnboardingOutcome | null, namespace: { name: string, phase: NamespacePhase, suspended: boolean, purged: boolean, purgeAt: string | null, owner: string | null, routePrefix: string, lastError: string | null, warnings: Array<string>, createdAt: string, updatedAt: string, parts: Array<{ name: string, state: PartState, attempts: number, durationMs: number | null, lastError: string | null, message: string | null, nextRetryAt: string | null }> } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type UpdateTenantMutationVariables = Exact<{
  input: UpdateTenantInput;
}>;


export type UpdateTenantMutation = { updateTenant: { namespace: { displayName: string | null, plan: string | null, metadata: unknown | null, name: string, phase: NamespacePhase, suspended: boolean, purged: boolean, purgeAt: string | null, owner: string | null, routePrefix: string, lastError: string | null, warnings: Array<string>, createdAt: string, updatedAt: string, labels: Array<{ key: string, value: string }>, parts: Array<{ name: string, state: PartState, attempts: number, durationMs: number | null, lastError: string | null, message: string | null, nextRetryAt: string | null }> } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type RetireTenantMutationVariables = Exact<{
  input: RetireTenantInput;
}>;


export type RetireTenantMutation = { retireTenant: { namespace: { name: string, phase: NamespacePhase, suspended: boolean, purged: boolean, purgeAt: string | null, owner: string | null, routePrefix: string, lastError: string | null, warnings: Array<string>, createdAt: string, updatedAt: string, parts: Array<{ name: string, state: PartState, attempts: number, durationMs: number | null, lastError: string | null, message: string | null, nextRetryAt: string | null }> } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type SuspendTenantMutationVariables = Exact<{
  input: SuspendTenantInput;
}>;


export type SuspendTenantMutation = { suspendTenant: { namespace: { name: string, phase: NamespacePhase, suspended: boolean, purged: boolean, purgeAt: string | null, owner: string | null, routePrefix: string, lastError: string | null, warnings: Array<string>, createdAt: string, updatedAt: string, parts: Array<{ name: string, state: PartState, attempts: number, durationMs: number | null, lastError: string | null, message: string | null, nextRetryAt: string | null }> } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type ResumeTenantMutationVariables = Exact<{
  input: ResumeTenantInput;
}>;


export type ResumeTenantMutation = { resumeTenant: { namespace: { name: string, phase: NamespacePhase, suspended: boolean, purged: boolean, purgeAt: string | null, owner: string | null, routePrefix: string, lastError: string | null, warnings: Array<string>, createdAt: string, updatedAt: string, parts: Array<{ name: string, state: PartState, attempts: number, durationMs: number | null, lastError: string | null, message: string | null, nextRetryAt: string | null }> } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type BeforeOnboardingQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type BeforeOnboardingQuery = { namespace: { phase: NamespacePhase, purged: boolean, tenancy: string | null, displayName: string | null } | null };

export type ResyncTenantMutationVariables = Exact<{
  input: ResyncTenantInput;
}>;


export type ResyncTenantMutation = { resyncTenant: { namespace: { name: string, phase: NamespacePhase, suspended: boolean, purged: boolean, purgeAt: string | null, owner: string | null, routePrefix: string, lastError: string | null, warnings: Array<string>, createdAt: string, updatedAt: string, parts: Array<{ name: string, state: PartState, attempts: number, durationMs: number | null, lastError: string | null, message: string | null, nextRetryAt: string | null }> } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type TokenRowFragment = { id: string, name: string, scope: TokenScope, functionNames: Array<string> | null, author: string, createdAt: string, expiresAt: string | null };

export type TokensQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
}>;


export type TokensQuery = { namespace: { phase: NamespacePhase } | null, tenantTokens: Array<{ id: string, name: string, scope: TokenScope, functionNames: Array<string> | null, author: string, createdAt: string, expiresAt: string | null }> };

export type CreateTokenMutationVariables = Exact<{
  input: CreateTenantTokenInput;
}>;


export type CreateTokenMutation = { createTenantToken: { created: { secret: string, token: { id: string, name: string, scope: TokenScope, functionNames: Array<string> | null, author: string, createdAt: string, expiresAt: string | null } } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type RevokeTokenMutationVariables = Exact<{
  input: RevokeTenantTokenInput;
}>;


export type RevokeTokenMutation = { revokeTenantToken: { revokedId: string | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type AdminTokenRowFragment = { id: string, name: string, readOnly: boolean, author: string, createdAt: string, expiresAt: string | null };

export type AdminTokensQueryVariables = Exact<{ [key: string]: never; }>;


export type AdminTokensQuery = { adminTokens: Array<{ id: string, name: string, readOnly: boolean, author: string, createdAt: string, expiresAt: string | null }> };

export type CreateAdminTokenMutationVariables = Exact<{
  input: CreateAdminTokenInput;
}>;


export type CreateAdminTokenMutation = { createAdminToken: { created: { secret: string, token: { id: string, name: string, readOnly: boolean, author: string, createdAt: string, expiresAt: string | null } } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type RevokeAdminTokenMutationVariables = Exact<{
  input: RevokeAdminTokenInput;
}>;


export type RevokeAdminTokenMutation = { revokeAdminToken: { revokedId: string | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type VariablesQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type VariablesQuery = { function: { variables: Array<{ name: string, value: string }> } | null };

export type ChangeVariablesMutationVariables = Exact<{
  input: UpdateFunctionInput;
}>;


export type ChangeVariablesMutation = { updateFunction: { function: { variables: Array<{ name: string, value: string }> } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type WebhookRowFragment = { name: string, url: string, types: Array<string> | null, enabled: boolean, disabledReason: string | null, createdAt: string, overlapEndsAt: string | null };

export type DeliveryRowFragment = { id: string, type: string, namespaceName: string | null, status: WebhookDeliveryStatus, reason: string | null, createdAt: string, dueAt: string | null, endedAt: string | null, attempts: Array<{ number: number, status: number | null, startedAt: string, endedAt: string | null, error: string | null }> };

export type WebhooksQueryVariables = Exact<{ [key: string]: never; }>;


export type WebhooksQuery = { webhooks: Array<{ name: string, url: string, types: Array<string> | null, enabled: boolean, disabledReason: string | null, createdAt: string, overlapEndsAt: string | null }> };

export type WebhookDeliveriesQueryVariables = Exact<{
  name: Scalars['String']['input'];
  status?: InputMaybe<Array<WebhookDeliveryStatus> | WebhookDeliveryStatus>;
  type?: InputMaybe<Scalars['String']['input']>;
  first: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type WebhookDeliveriesQuery = { webhook: { deliveries: { nodes: Array<{ id: string, type: string, namespaceName: string | null, status: WebhookDeliveryStatus, reason: string | null, createdAt: string, dueAt: string | null, endedAt: string | null, attempts: Array<{ number: number, status: number | null, startedAt: string, endedAt: string | null, error: string | null }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type WebhookDeliveryQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type WebhookDeliveryQuery = { webhookDelivery: { body: string | null, answerBody: string | null, id: string, type: string, namespaceName: string | null, status: WebhookDeliveryStatus, reason: string | null, createdAt: string, dueAt: string | null, endedAt: string | null, webhook: { name: string } | null, attempts: Array<{ number: number, status: number | null, startedAt: string, endedAt: string | null, error: string | null }> } | null };

export type CreateWebhookMutationVariables = Exact<{
  input: CreateWebhookInput;
}>;


export type CreateWebhookMutation = { createWebhook: { secret: string | null, webhook: { name: string, url: string, types: Array<string> | null, enabled: boolean, disabledReason: string | null, createdAt: string, overlapEndsAt: string | null } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type UpdateWebhookMutationVariables = Exact<{
  input: UpdateWebhookInput;
}>;


export type UpdateWebhookMutation = { updateWebhook: { webhook: { name: string, url: string, types: Array<string> | null, enabled: boolean, disabledReason: string | null, createdAt: string, overlapEndsAt: string | null } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type RotateWebhookSecretMutationVariables = Exact<{
  input: RotateWebhookSecretInput;
}>;


export type RotateWebhookSecretMutation = { rotateWebhookSecret: { secret: string | null, webhook: { name: string, url: string, types: Array<string> | null, enabled: boolean, disabledReason: string | null, createdAt: string, overlapEndsAt: string | null } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type DeleteWebhookMutationVariables = Exact<{
  input: DeleteWebhookInput;
}>;


export type DeleteWebhookMutation = { deleteWebhook: { deletedName: string | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type TestWebhookMutationVariables = Exact<{
  input: TestWebhookInput;
}>;


export type TestWebhookMutation = { testWebhook: { delivery: { id: string, type: string, namespaceName: string | null, status: WebhookDeliveryStatus, reason: string | null, createdAt: string, dueAt: string | null, endedAt: string | null, attempts: Array<{ number: number, status: number | null, startedAt: string, endedAt: string | null, error: string | null }> } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type RedeliverWebhookMutationVariables = Exact<{
  input: RedeliverWebhookInput;
}>;


export type RedeliverWebhookMutation = { redeliverWebhook: { delivery: { id: string, type: string, namespaceName: string | null, status: WebhookDeliveryStatus, reason: string | null, createdAt: string, dueAt: string | null, endedAt: string | null, attempts: Array<{ number: number, status: number | null, startedAt: string, endedAt: string | null, error: string | null }> } | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export type RedeliverDeadDeliveriesMutationVariables = Exact<{
  input: RedeliverDeadDeliveriesInput;
}>;


export type RedeliverDeadDeliveriesMutation = { redeliverDeadDeliveries: { count: number | null, userErrors: Array<{ code: UserErrorCode, message: string }> } };

export class TypedDocumentString<TResult, TVariables>
  extends String
  implements DocumentTypeDecoration<TResult, TVariables>
{
  __apiType?: NonNullable<DocumentTypeDecoration<TResult, TVariables>['__apiType']>;
  private value: string;
  public __meta__?: Record<string, any> | undefined;

  constructor(value: string, __meta__?: Record<string, any> | undefined) {
    super(value);
    this.value = value;
    this.__meta__ = __meta__;
  }

  override toString(): string & DocumentTypeDecoration<TResult, TVariables> {
    return this.value;
  }
}
export const PagingFragmentDoc = new TypedDocumentString(`
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
    `, {"fragmentName":"Paging"}) as unknown as TypedDocumentString<PagingFragment, unknown>;
export const CallRecordPageFragmentDoc = new TypedDocumentString(`
    fragment CallRecordPage on InvocationRecordConnection {
  nodes {
    at
    functionName
    method
    status
    durationMs
    coldStart
    requestId
  }
  pageInfo {
    ...Paging
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}`, {"fragmentName":"CallRecordPage"}) as unknown as TypedDocumentString<CallRecordPageFragment, unknown>;
export const TallyFragmentDoc = new TypedDocumentString(`
    fragment Tally on CallTally {
  from
  calls
  errors
  coldStarts
  p50Ms
  p95Ms
  p99Ms
}
    `, {"fragmentName":"Tally"}) as unknown as TypedDocumentString<TallyFragment, unknown>;
export const StatsFragmentDoc = new TypedDocumentString(`
    fragment Stats on FigureRange {
  to
  stepSeconds
  total {
    ...Tally
  }
  steps {
    ...Tally
  }
}
    fragment Tally on CallTally {
  from
  calls
  errors
  coldStarts
  p50Ms
  p95Ms
  p99Ms
}`, {"fragmentName":"Stats"}) as unknown as TypedDocumentString<StatsFragment, unknown>;
export const InstanceFragmentDoc = new TypedDocumentString(`
    fragment Instance on FunctionInstance {
  name
  function {
    name
  }
  inFlight
  startedAt
}
    `, {"fragmentName":"Instance"}) as unknown as TypedDocumentString<InstanceFragment, unknown>;
export const ProblemFragmentDoc = new TypedDocumentString(`
    fragment Problem on UserError {
  code
  message
}
    `, {"fragmentName":"Problem"}) as unknown as TypedDocumentString<ProblemFragment, unknown>;
export const LastHourFragmentDoc = new TypedDocumentString(`
    fragment LastHour on Figures {
  total {
    calls
    errors
    coldStarts
    p50Ms
    p95Ms
    p99Ms
  }
}
    `, {"fragmentName":"LastHour"}) as unknown as TypedDocumentString<LastHourFragment, unknown>;
export const SecretFragmentDoc = new TypedDocumentString(`
    fragment Secret on Secret {
  name
  keys
  createdAt
  functions {
    name
  }
}
    `, {"fragmentName":"Secret"}) as unknown as TypedDocumentString<SecretFragment, unknown>;
export const ConfigMapFragmentDoc = new TypedDocumentString(`
    fragment ConfigMap on ConfigMap {
  name
  keys
  entries {
    key
    value
  }
  createdAt
  functions {
    name
  }
}
    `, {"fragmentName":"ConfigMap"}) as unknown as TypedDocumentString<ConfigMapFragment, unknown>;
export const DomainRowFragmentDoc = new TypedDocumentString(`
    fragment DomainRow on Domain {
  host
  url
  namespace {
    name
  }
  functionName
  problem
  createdAt
}
    `, {"fragmentName":"DomainRow"}) as unknown as TypedDocumentString<DomainRowFragment, unknown>;
export const EnvironmentFragmentDoc = new TypedDocumentString(`
    fragment Environment on Environment {
  name
  namespace {
    name
  }
  language
  image
  poolSize
  cpu
  memory
  functions {
    name
  }
  problem
  createdAt
}
    `, {"fragmentName":"Environment"}) as unknown as TypedDocumentString<EnvironmentFragment, unknown>;
export const EnvironmentPageFragmentDoc = new TypedDocumentString(`
    fragment EnvironmentPage on EnvironmentConnection {
  nodes {
    ...Environment
  }
  pageInfo {
    ...Paging
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Environment on Environment {
  name
  namespace {
    name
  }
  language
  image
  poolSize
  cpu
  memory
  functions {
    name
  }
  problem
  createdAt
}`, {"fragmentName":"EnvironmentPage"}) as unknown as TypedDocumentString<EnvironmentPageFragment, unknown>;
export const PartFragmentDoc = new TypedDocumentString(`
    fragment Part on NamespacePart {
  name
  state
  attempts
  durationMs
  lastError
  message
  nextRetryAt
}
    `, {"fragmentName":"Part"}) as unknown as TypedDocumentString<PartFragment, unknown>;
export const TenantFragmentDoc = new TypedDocumentString(`
    fragment Tenant on NamespaceRecord {
  name
  phase
  suspended
  purged
  purgeAt
  owner
  routePrefix
  lastError
  warnings
  createdAt
  updatedAt
  parts {
    ...Part
  }
}
    fragment Part on NamespacePart {
  name
  state
  attempts
  durationMs
  lastError
  message
  nextRetryAt
}`, {"fragmentName":"Tenant"}) as unknown as TypedDocumentString<TenantFragment, unknown>;
export const ProfiledTenantFragmentDoc = new TypedDocumentString(`
    fragment ProfiledTenant on NamespaceRecord {
  ...Tenant
  displayName
  plan
  labels {
    key
    value
  }
  metadata
}
    fragment Part on NamespacePart {
  name
  state
  attempts
  durationMs
  lastError
  message
  nextRetryAt
}
fragment Tenant on NamespaceRecord {
  name
  phase
  suspended
  purged
  purgeAt
  owner
  routePrefix
  lastError
  warnings
  createdAt
  updatedAt
  parts {
    ...Part
  }
}`, {"fragmentName":"ProfiledTenant"}) as unknown as TypedDocumentString<ProfiledTenantFragment, unknown>;
export const FunctionFragmentDoc = new TypedDocumentString(`
    fragment Function on Function {
  name
  namespace {
    name
  }
  language
  style
  entrypoint
  status
  statusMessage
  revision
  servingRevision
  canary {
    revision
    percent
    stepPercent
    stepSeconds
    maxErrorPercent
    minCalls
  }
  url
  tenantUrl
  public
  methods
  expiresAt
}
    `, {"fragmentName":"Function"}) as unknown as TypedDocumentString<FunctionFragment, unknown>;
export const DeploymentFragmentDoc = new TypedDocumentString(`
    fragment Deployment on Function {
  ...Function
  package {
    name
    buildStatus
  }
  latestPackage {
    name
    buildStatus
  }
  revisions {
    number
    state
    error
  }
}
    fragment Function on Function {
  name
  namespace {
    name
  }
  language
  style
  entrypoint
  status
  statusMessage
  revision
  servingRevision
  canary {
    revision
    percent
    stepPercent
    stepSeconds
    maxErrorPercent
    minCalls
  }
  url
  tenantUrl
  public
  methods
  expiresAt
}`, {"fragmentName":"Deployment"}) as unknown as TypedDocumentString<DeploymentFragment, unknown>;
export const FunctionPageFragmentDoc = new TypedDocumentString(`
    fragment FunctionPage on FunctionConnection {
  nodes {
    ...Function
  }
  pageInfo {
    ...Paging
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Function on Function {
  name
  namespace {
    name
  }
  language
  style
  entrypoint
  status
  statusMessage
  revision
  servingRevision
  canary {
    revision
    percent
    stepPercent
    stepSeconds
    maxErrorPercent
    minCalls
  }
  url
  tenantUrl
  public
  methods
  expiresAt
}`, {"fragmentName":"FunctionPage"}) as unknown as TypedDocumentString<FunctionPageFragment, unknown>;
export const LogLineFragmentDoc = new TypedDocumentString(`
    fragment LogLine on LogLine {
  at
  instance
  requestId
  notice
  text
}
    `, {"fragmentName":"LogLine"}) as unknown as TypedDocumentString<LogLineFragment, unknown>;
export const FindingsFragmentDoc = new TypedDocumentString(`
    fragment Findings on LintReport {
  style
  results {
    file
    ok
    output
    problems {
      line
      column
      message
    }
  }
}
    `, {"fragmentName":"Findings"}) as unknown as TypedDocumentString<FindingsFragment, unknown>;
export const UsageRowFragmentDoc = new TypedDocumentString(`
    fragment UsageRow on UsageRow {
  tenant
  uid
  tenancy
  functionName
  from
  to
  calls
  errors
  executionMs
  bytesSent
}
    `, {"fragmentName":"UsageRow"}) as unknown as TypedDocumentString<UsageRowFragment, unknown>;
export const AuditEntryFragmentDoc = new TypedDocumentString(`
    fragment AuditEntry on AuditEntry {
  id
  at
  action
  tenant
  tenantUid
  target
  caller
  issuer
  tokenId
  outcome
  omitted
  changes {
    field
    value
  }
}
    `, {"fragmentName":"AuditEntry"}) as unknown as TypedDocumentString<AuditEntryFragment, unknown>;
export const JobFragmentDoc = new TypedDocumentString(`
    fragment Job on Job {
  id
  namespaceName
  functionName
  status
  idempotencyKey
  createdAt
  dueAt
  waiting {
    reason
    message
  }
  endedAt
  reason
  maxAttempts
  attempts {
    number
    status
    startedAt
    endedAt
    error
    requestId
  }
  schedule {
    name
    slot
  }
}
    `, {"fragmentName":"Job"}) as unknown as TypedDocumentString<JobFragment, unknown>;
export const LimitsFragmentDoc = new TypedDocumentString(`
    fragment Limits on TenantLimits {
  requestsPerSecond
  concurrentCalls
  instances
  memoryMiB
  timeoutSeconds
  logRetentionDays
  callsPerMonth
}
    `, {"fragmentName":"Limits"}) as unknown as TypedDocumentString<LimitsFragment, unknown>;
export const PlanTermsFragmentDoc = new TypedDocumentString(`
    fragment PlanTerms on Plan {
  name
  isDefault
  applying
  tenantCount
  retiredTenantCount
  quota {
    resource
    name
    limit
  }
  effectiveQuota {
    resource
    name
    limit
  }
  limits {
    ...Limits
  }
}
    fragment Limits on TenantLimits {
  requestsPerSecond
  concurrentCalls
  instances
  memoryMiB
  timeoutSeconds
  logRetentionDays
  callsPerMonth
}`, {"fragmentName":"PlanTerms"}) as unknown as TypedDocumentString<PlanTermsFragment, unknown>;
export const RouteFragmentDoc = new TypedDocumentString(`
    fragment Route on HttpTrigger {
  name
  namespace {
    name
  }
  url
  tenantUrl
  domainUrls
  route
  prefix
  keepPrefix
  host
  methods
  public
  functions {
    name
    weight
  }
  cors {
    allowOrigins
    allowCredentials
    allowMethods
    allowHeaders
    exposeHeaders
    maxAge
  }
  problem
  unsupportedFields
  createdAt
}
    `, {"fragmentName":"Route"}) as unknown as TypedDocumentString<RouteFragment, unknown>;
export const RoutePageFragmentDoc = new TypedDocumentString(`
    fragment RoutePage on HttpTriggerConnection {
  nodes {
    ...Route
  }
  pageInfo {
    ...Paging
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Route on HttpTrigger {
  name
  namespace {
    name
  }
  url
  tenantUrl
  domainUrls
  route
  prefix
  keepPrefix
  host
  methods
  public
  functions {
    name
    weight
  }
  cors {
    allowOrigins
    allowCredentials
    allowMethods
    allowHeaders
    exposeHeaders
    maxAge
  }
  problem
  unsupportedFields
  createdAt
}`, {"fragmentName":"RoutePage"}) as unknown as TypedDocumentString<RoutePageFragment, unknown>;
export const ScheduleRowFragmentDoc = new TypedDocumentString(`
    fragment ScheduleRow on TimeTrigger {
  name
  namespace {
    name
  }
  functionName
  cron
  method
  subpath
  maxAttempts
  catchUp
  problem
  nextRuns(first: 3)
}
    `, {"fragmentName":"ScheduleRow"}) as unknown as TypedDocumentString<ScheduleRowFragment, unknown>;
export const ScheduleRunFragmentDoc = new TypedDocumentString(`
    fragment ScheduleRun on TimeTriggerRun {
  at
  status
  durationMs
  error
}
    `, {"fragmentName":"ScheduleRun"}) as unknown as TypedDocumentString<ScheduleRunFragment, unknown>;
export const SchedulePageFragmentDoc = new TypedDocumentString(`
    fragment SchedulePage on TimeTriggerConnection {
  nodes {
    ...ScheduleRow
    lastRun @include(if: $withRuns) {
      ...ScheduleRun
    }
  }
  pageInfo {
    ...Paging
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment ScheduleRow on TimeTrigger {
  name
  namespace {
    name
  }
  functionName
  cron
  method
  subpath
  maxAttempts
  catchUp
  problem
  nextRuns(first: 3)
}
fragment ScheduleRun on TimeTriggerRun {
  at
  status
  durationMs
  error
}`, {"fragmentName":"SchedulePage"}) as unknown as TypedDocumentString<SchedulePageFragment, unknown>;
export const TimelineEntryFragmentDoc = new TypedDocumentString(`
    fragment TimelineEntry on TimelineEntry {
  kind
  at
  by
  from
  to
  reason
  quota {
    resource
    name
    from
    to
  }
  changes {
    field
    from
    to
  }
}
    `, {"fragmentName":"TimelineEntry"}) as unknown as TypedDocumentString<TimelineEntryFragment, unknown>;
export const TokenRowFragmentDoc = new TypedDocumentString(`
    fragment TokenRow on TenantToken {
  id
  name
  scope
  functionNames
  author
  createdAt
  expiresAt
}
    `, {"fragmentName":"TokenRow"}) as unknown as TypedDocumentString<TokenRowFragment, unknown>;
export const AdminTokenRowFragmentDoc = new TypedDocumentString(`
    fragment AdminTokenRow on AdminToken {
  id
  name
  readOnly
  author
  createdAt
  expiresAt
}
    `, {"fragmentName":"AdminTokenRow"}) as unknown as TypedDocumentString<AdminTokenRowFragment, unknown>;
export const WebhookRowFragmentDoc = new TypedDocumentString(`
    fragment WebhookRow on Webhook {
  name
  url
  types
  enabled
  disabledReason
  createdAt
  overlapEndsAt
}
    `, {"fragmentName":"WebhookRow"}) as unknown as TypedDocumentString<WebhookRowFragment, unknown>;
export const DeliveryRowFragmentDoc = new TypedDocumentString(`
    fragment DeliveryRow on WebhookDelivery {
  id
  type
  namespaceName
  status
  reason
  createdAt
  dueAt
  endedAt
  attempts {
    number
    status
    startedAt
    endedAt
    error
  }
}
    `, {"fragmentName":"DeliveryRow"}) as unknown as TypedDocumentString<DeliveryRowFragment, unknown>;
export const FunctionCallsDocument = new TypedDocumentString(`
    query FunctionCalls($namespace: String!, $name: String!, $from: DateTime, $to: DateTime, $first: Int!, $after: String) {
  function(namespace: $namespace, name: $name) {
    invocationRecords(from: $from, to: $to, first: $first, after: $after) {
      ...CallRecordPage
    }
  }
}
    fragment CallRecordPage on InvocationRecordConnection {
  nodes {
    at
    functionName
    method
    status
    durationMs
    coldStart
    requestId
  }
  pageInfo {
    ...Paging
  }
}
fragment Paging on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<FunctionCallsQuery, FunctionCallsQueryVariables>;
export const TenantCallsDocument = new TypedDocumentString(`
    query TenantCalls($namespace: String!, $from: DateTime, $to: DateTime, $first: Int!, $after: String) {
  namespace(name: $namespace) {
    invocationRecords(from: $from, to: $to, first: $first, after: $after) {
      ...CallRecordPage
    }
  }
}
    fragment CallRecordPage on InvocationRecordConnection {
  nodes {
    at
    functionName
    method
    status
    durationMs
    coldStart
    requestId
  }
  pageInfo {
    ...Paging
  }
}
fragment Paging on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<TenantCallsQuery, TenantCallsQueryVariables>;
export const FunctionStatsDocument = new TypedDocumentString(`
    query FunctionStats($namespace: String!, $name: String!, $from: DateTime!, $to: DateTime, $stepSeconds: Int) {
  function(namespace: $namespace, name: $name) {
    figuresBetween(from: $from, to: $to, stepSeconds: $stepSeconds) {
      ...Stats
    }
  }
}
    fragment Tally on CallTally {
  from
  calls
  errors
  coldStarts
  p50Ms
  p95Ms
  p99Ms
}
fragment Stats on FigureRange {
  to
  stepSeconds
  total {
    ...Tally
  }
  steps {
    ...Tally
  }
}`) as unknown as TypedDocumentString<FunctionStatsQuery, FunctionStatsQueryVariables>;
export const TenantStatsDocument = new TypedDocumentString(`
    query TenantStats($namespace: String!, $from: DateTime!, $to: DateTime, $stepSeconds: Int) {
  namespace(name: $namespace) {
    figuresBetween(from: $from, to: $to, stepSeconds: $stepSeconds) {
      ...Stats
    }
  }
}
    fragment Tally on CallTally {
  from
  calls
  errors
  coldStarts
  p50Ms
  p95Ms
  p99Ms
}
fragment Stats on FigureRange {
  to
  stepSeconds
  total {
    ...Tally
  }
  steps {
    ...Tally
  }
}`) as unknown as TypedDocumentString<TenantStatsQuery, TenantStatsQueryVariables>;
export const FunctionInstancesDocument = new TypedDocumentString(`
    query FunctionInstances($namespace: String!, $name: String!) {
  function(namespace: $namespace, name: $name) {
    instances {
      ...Instance
    }
  }
}
    fragment Instance on FunctionInstance {
  name
  function {
    name
  }
  inFlight
  startedAt
}`) as unknown as TypedDocumentString<FunctionInstancesQuery, FunctionInstancesQueryVariables>;
export const TenantInstancesDocument = new TypedDocumentString(`
    query TenantInstances($namespace: String!) {
  namespace(name: $namespace) {
    phase
  }
  instances(namespace: $namespace) {
    ...Instance
  }
}
    fragment Instance on FunctionInstance {
  name
  function {
    name
  }
  inFlight
  startedAt
}`) as unknown as TypedDocumentString<TenantInstancesQuery, TenantInstancesQueryVariables>;
export const ManifestDifferenceDocument = new TypedDocumentString(`
    query ManifestDifference($manifest: JSON!, $dropped: [String!], $leaving: [ManifestLeavingInput!], $prune: Boolean, $revive: Boolean, $adopt: Boolean) {
  manifestDifference(
    manifest: $manifest
    dropped: $dropped
    leaving: $leaving
    prune: $prune
    revive: $revive
    adopt: $adopt
  ) {
    steps {
      kind
      action
      tenant
      name
      changes {
        field
        from
        to
      }
      mutation
      input
      needsCode
      neededKeys
      compareAgain
    }
    problems {
      code
      path
      message
      leavesOut
    }
    remarks {
      path
      message
      drift
    }
    stylesNeeded
  }
}
    `) as unknown as TypedDocumentString<ManifestDifferenceQuery, ManifestDifferenceQueryVariables>;
export const ManifestTenantsDocument = new TypedDocumentString(`
    query ManifestTenants($name: String!, $after: String) {
  manifestTenants(name: $name, first: 100, after: $after) {
    nodes {
      name
    }
    pageInfo {
      ...Paging
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<ManifestTenantsQuery, ManifestTenantsQueryVariables>;
export const UnreadyTenantsDocument = new TypedDocumentString(`
    query UnreadyTenants($after: String) {
  namespaces(phases: [DISCOVERED, REGISTERING, FAILED], first: 100, after: $after) {
    nodes {
      name
    }
    pageInfo {
      ...Paging
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<UnreadyTenantsQuery, UnreadyTenantsQueryVariables>;
export const TenantPhaseDocument = new TypedDocumentString(`
    query TenantPhase($name: String!) {
  namespace(name: $name) {
    phase
    lastError
  }
}
    `) as unknown as TypedDocumentString<TenantPhaseQuery, TenantPhaseQueryVariables>;
export const ViewerDocument = new TypedDocumentString(`
    query Viewer {
  viewer {
    namespaceName
  }
}
    `) as unknown as TypedDocumentString<ViewerQuery, ViewerQueryVariables>;
export const LanguagesDocument = new TypedDocumentString(`
    query Languages {
  languages {
    language
    available
  }
}
    `) as unknown as TypedDocumentString<LanguagesQuery, LanguagesQueryVariables>;
export const TenantNamesDocument = new TypedDocumentString(`
    query TenantNames($search: String, $after: String) {
  namespaces(first: 200, search: $search, after: $after) {
    nodes {
      name
    }
    pageInfo {
      ...Paging
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<TenantNamesQuery, TenantNamesQueryVariables>;
export const PlanNamesDocument = new TypedDocumentString(`
    query PlanNames($after: String) {
  plans(first: 200, after: $after) {
    nodes {
      name
    }
    pageInfo {
      ...Paging
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<PlanNamesQuery, PlanNamesQueryVariables>;
export const FunctionNamesDocument = new TypedDocumentString(`
    query FunctionNames($name: String!, $after: String) {
  namespace(name: $name) {
    functions(first: 200, after: $after) {
      nodes {
        name
      }
      pageInfo {
        ...Paging
      }
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<FunctionNamesQuery, FunctionNamesQueryVariables>;
export const SecretsDocument = new TypedDocumentString(`
    query Secrets($namespace: String!) {
  namespace(name: $namespace) {
    phase
  }
  secrets(namespace: $namespace) {
    ...Secret
  }
}
    fragment Secret on Secret {
  name
  keys
  createdAt
  functions {
    name
  }
}`) as unknown as TypedDocumentString<SecretsQuery, SecretsQueryVariables>;
export const ConfigMapsDocument = new TypedDocumentString(`
    query ConfigMaps($namespace: String!) {
  namespace(name: $namespace) {
    phase
  }
  configMaps(namespace: $namespace) {
    ...ConfigMap
  }
}
    fragment ConfigMap on ConfigMap {
  name
  keys
  entries {
    key
    value
  }
  createdAt
  functions {
    name
  }
}`) as unknown as TypedDocumentString<ConfigMapsQuery, ConfigMapsQueryVariables>;
export const SetSecretDocument = new TypedDocumentString(`
    mutation SetSecret($input: SetSecretInput!) {
  setSecret(input: $input) {
    secret {
      ...Secret
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment Secret on Secret {
  name
  keys
  createdAt
  functions {
    name
  }
}`) as unknown as TypedDocumentString<SetSecretMutation, SetSecretMutationVariables>;
export const DeleteSecretDocument = new TypedDocumentString(`
    mutation DeleteSecret($input: DeleteSecretInput!) {
  deleteSecret(input: $input) {
    deletedName
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<DeleteSecretMutation, DeleteSecretMutationVariables>;
export const SetConfigMapDocument = new TypedDocumentString(`
    mutation SetConfigMap($input: SetConfigMapInput!) {
  setConfigMap(input: $input) {
    configMap {
      ...ConfigMap
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment ConfigMap on ConfigMap {
  name
  keys
  entries {
    key
    value
  }
  createdAt
  functions {
    name
  }
}`) as unknown as TypedDocumentString<SetConfigMapMutation, SetConfigMapMutationVariables>;
export const DeleteConfigMapDocument = new TypedDocumentString(`
    mutation DeleteConfigMap($input: DeleteConfigMapInput!) {
  deleteConfigMap(input: $input) {
    deletedName
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<DeleteConfigMapMutation, DeleteConfigMapMutationVariables>;
export const BeforeDeployDocument = new TypedDocumentString(`
    query BeforeDeploy($namespace: String!, $name: String!) {
  namespace(name: $namespace) {
    phase
  }
  function(namespace: $namespace, name: $name) {
    ...Deployment
    buildSecret
  }
}
    fragment Function on Function {
  name
  namespace {
    name
  }
  language
  style
  entrypoint
  status
  statusMessage
  revision
  servingRevision
  canary {
    revision
    percent
    stepPercent
    stepSeconds
    maxErrorPercent
    minCalls
  }
  url
  tenantUrl
  public
  methods
  expiresAt
}
fragment Deployment on Function {
  ...Function
  package {
    name
    buildStatus
  }
  latestPackage {
    name
    buildStatus
  }
  revisions {
    number
    state
    error
  }
}`) as unknown as TypedDocumentString<BeforeDeployQuery, BeforeDeployQueryVariables>;
export const DeployedRouteDocument = new TypedDocumentString(`
    query DeployedRoute($namespace: String!, $name: String!) {
  function(namespace: $namespace, name: $name) {
    route
    methods
  }
}
    `) as unknown as TypedDocumentString<DeployedRouteQuery, DeployedRouteQueryVariables>;
export const DomainsDocument = new TypedDocumentString(`
    query Domains($after: String) {
  domains(first: 1000, after: $after) {
    nodes {
      ...DomainRow
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    fragment DomainRow on Domain {
  host
  url
  namespace {
    name
  }
  functionName
  problem
  createdAt
}`) as unknown as TypedDocumentString<DomainsQuery, DomainsQueryVariables>;
export const TenantDomainsDocument = new TypedDocumentString(`
    query TenantDomains($namespace: String!) {
  namespace(name: $namespace) {
    domains {
      ...DomainRow
    }
  }
}
    fragment DomainRow on Domain {
  host
  url
  namespace {
    name
  }
  functionName
  problem
  createdAt
}`) as unknown as TypedDocumentString<TenantDomainsQuery, TenantDomainsQueryVariables>;
export const AddDomainDocument = new TypedDocumentString(`
    mutation AddDomain($input: AddDomainInput!) {
  addDomain(input: $input) {
    domain {
      ...DomainRow
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment DomainRow on Domain {
  host
  url
  namespace {
    name
  }
  functionName
  problem
  createdAt
}`) as unknown as TypedDocumentString<AddDomainMutation, AddDomainMutationVariables>;
export const RemoveDomainDocument = new TypedDocumentString(`
    mutation RemoveDomain($input: RemoveDomainInput!) {
  removeDomain(input: $input) {
    deletedHost
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<RemoveDomainMutation, RemoveDomainMutationVariables>;
export const EnvironmentsDocument = new TypedDocumentString(`
    query Environments($after: String) {
  environments(first: 100, after: $after) {
    ...EnvironmentPage
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Environment on Environment {
  name
  namespace {
    name
  }
  language
  image
  poolSize
  cpu
  memory
  functions {
    name
  }
  problem
  createdAt
}
fragment EnvironmentPage on EnvironmentConnection {
  nodes {
    ...Environment
  }
  pageInfo {
    ...Paging
  }
}`) as unknown as TypedDocumentString<EnvironmentsQuery, EnvironmentsQueryVariables>;
export const TenantEnvironmentsDocument = new TypedDocumentString(`
    query TenantEnvironments($namespace: String!, $after: String) {
  namespace(name: $namespace) {
    environments(first: 100, after: $after) {
      ...EnvironmentPage
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Environment on Environment {
  name
  namespace {
    name
  }
  language
  image
  poolSize
  cpu
  memory
  functions {
    name
  }
  problem
  createdAt
}
fragment EnvironmentPage on EnvironmentConnection {
  nodes {
    ...Environment
  }
  pageInfo {
    ...Paging
  }
}`) as unknown as TypedDocumentString<TenantEnvironmentsQuery, TenantEnvironmentsQueryVariables>;
export const FindEnvironmentDocument = new TypedDocumentString(`
    query FindEnvironment($namespace: String!, $name: String!) {
  environment(namespace: $namespace, name: $name) {
    language
  }
}
    `) as unknown as TypedDocumentString<FindEnvironmentQuery, FindEnvironmentQueryVariables>;
export const CreateEnvironmentDocument = new TypedDocumentString(`
    mutation CreateEnvironment($input: CreateEnvironmentInput!) {
  createEnvironment(input: $input) {
    environment {
      ...Environment
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment Environment on Environment {
  name
  namespace {
    name
  }
  language
  image
  poolSize
  cpu
  memory
  functions {
    name
  }
  problem
  createdAt
}`) as unknown as TypedDocumentString<CreateEnvironmentMutation, CreateEnvironmentMutationVariables>;
export const UpdateEnvironmentDocument = new TypedDocumentString(`
    mutation UpdateEnvironment($input: UpdateEnvironmentInput!) {
  updateEnvironment(input: $input) {
    environment {
      ...Environment
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment Environment on Environment {
  name
  namespace {
    name
  }
  language
  image
  poolSize
  cpu
  memory
  functions {
    name
  }
  problem
  createdAt
}`) as unknown as TypedDocumentString<UpdateEnvironmentMutation, UpdateEnvironmentMutationVariables>;
export const DeleteEnvironmentDocument = new TypedDocumentString(`
    mutation DeleteEnvironment($input: DeleteEnvironmentInput!) {
  deleteEnvironment(input: $input) {
    deletedName
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<DeleteEnvironmentMutation, DeleteEnvironmentMutationVariables>;
export const FindTenantsDocument = new TypedDocumentString(`
    query FindTenants($search: String, $phases: [NamespacePhase!], $labelSelector: String, $plans: [String!], $suspended: Boolean, $sources: [NamespaceSource!], $orderBy: NamespaceOrder, $after: String) {
  namespaces(
    search: $search
    phases: $phases
    labelSelector: $labelSelector
    plans: $plans
    suspended: $suspended
    sources: $sources
    orderBy: $orderBy
    first: 100
    after: $after
  ) {
    nodes {
      ...ProfiledTenant
      functions(first: 1) {
        totalCount
      }
    }
    pageInfo {
      ...Paging
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment ProfiledTenant on NamespaceRecord {
  ...Tenant
  displayName
  plan
  labels {
    key
    value
  }
  metadata
}
fragment Part on NamespacePart {
  name
  state
  attempts
  durationMs
  lastError
  message
  nextRetryAt
}
fragment Tenant on NamespaceRecord {
  name
  phase
  suspended
  purged
  purgeAt
  owner
  routePrefix
  lastError
  warnings
  createdAt
  updatedAt
  parts {
    ...Part
  }
}`) as unknown as TypedDocumentString<FindTenantsQuery, FindTenantsQueryVariables>;
export const ShowTenantDocument = new TypedDocumentString(`
    query ShowTenant($name: String!) {
  namespace(name: $name) {
    ...ProfiledTenant
    tenancy
    functions(first: 1) {
      totalCount
    }
    quota {
      resource
      name
      used
      limit
      enforced
    }
    limits {
      ...Limits
    }
    transitions {
      at
      from
      to
      reason
    }
  }
}
    fragment ProfiledTenant on NamespaceRecord {
  ...Tenant
  displayName
  plan
  labels {
    key
    value
  }
  metadata
}
fragment Limits on TenantLimits {
  requestsPerSecond
  concurrentCalls
  instances
  memoryMiB
  timeoutSeconds
  logRetentionDays
  callsPerMonth
}
fragment Part on NamespacePart {
  name
  state
  attempts
  durationMs
  lastError
  message
  nextRetryAt
}
fragment Tenant on NamespaceRecord {
  name
  phase
  suspended
  purged
  purgeAt
  owner
  routePrefix
  lastError
  warnings
  createdAt
  updatedAt
  parts {
    ...Part
  }
}`) as unknown as TypedDocumentString<ShowTenantQuery, ShowTenantQueryVariables>;
export const FollowTenantsDocument = new TypedDocumentString(`
    subscription FollowTenants($name: String, $search: String, $phases: [NamespacePhase!], $labelSelector: String, $plans: [String!], $suspended: Boolean, $sources: [NamespaceSource!], $after: String) {
  namespaceEvents(
    name: $name
    search: $search
    phases: $phases
    labelSelector: $labelSelector
    plans: $plans
    suspended: $suspended
    sources: $sources
    after: $after
  ) {
    kind
    cursor
    at
    previousPhase
    reason
    part {
      ...Part
    }
    namespace {
      ...ProfiledTenant
    }
  }
}
    fragment ProfiledTenant on NamespaceRecord {
  ...Tenant
  displayName
  plan
  labels {
    key
    value
  }
  metadata
}
fragment Part on NamespacePart {
  name
  state
  attempts
  durationMs
  lastError
  message
  nextRetryAt
}
fragment Tenant on NamespaceRecord {
  name
  phase
  suspended
  purged
  purgeAt
  owner
  routePrefix
  lastError
  warnings
  createdAt
  updatedAt
  parts {
    ...Part
  }
}`) as unknown as TypedDocumentString<FollowTenantsSubscription, FollowTenantsSubscriptionVariables>;
export const CountTenantsDocument = new TypedDocumentString(`
    query CountTenants($search: String, $phases: [NamespacePhase!], $labelSelector: String, $plans: [String!], $suspended: Boolean, $sources: [NamespaceSource!]) {
  namespaceSummary(
    search: $search
    phases: $phases
    labelSelector: $labelSelector
    plans: $plans
    suspended: $suspended
    sources: $sources
  ) {
    total
    suspended
    phases {
      phase
      count
    }
    sources {
      source
      count
    }
  }
}
    `) as unknown as TypedDocumentString<CountTenantsQuery, CountTenantsQueryVariables>;
export const FunctionsDocument = new TypedDocumentString(`
    query Functions($after: String) {
  functions(first: 100, after: $after) {
    ...FunctionPage
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Function on Function {
  name
  namespace {
    name
  }
  language
  style
  entrypoint
  status
  statusMessage
  revision
  servingRevision
  canary {
    revision
    percent
    stepPercent
    stepSeconds
    maxErrorPercent
    minCalls
  }
  url
  tenantUrl
  public
  methods
  expiresAt
}
fragment FunctionPage on FunctionConnection {
  nodes {
    ...Function
  }
  pageInfo {
    ...Paging
  }
}`) as unknown as TypedDocumentString<FunctionsQuery, FunctionsQueryVariables>;
export const TenantFunctionsDocument = new TypedDocumentString(`
    query TenantFunctions($namespace: String!, $after: String) {
  namespace(name: $namespace) {
    functions(first: 100, after: $after) {
      ...FunctionPage
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Function on Function {
  name
  namespace {
    name
  }
  language
  style
  entrypoint
  status
  statusMessage
  revision
  servingRevision
  canary {
    revision
    percent
    stepPercent
    stepSeconds
    maxErrorPercent
    minCalls
  }
  url
  tenantUrl
  public
  methods
  expiresAt
}
fragment FunctionPage on FunctionConnection {
  nodes {
    ...Function
  }
  pageInfo {
    ...Paging
  }
}`) as unknown as TypedDocumentString<TenantFunctionsQuery, TenantFunctionsQueryVariables>;
export const FunctionDetailsDocument = new TypedDocumentString(`
    query FunctionDetails($namespace: String!, $name: String!) {
  function(namespace: $namespace, name: $name) {
    ...Function
    image
    port
    command
    environment {
      name
    }
    executor
    minInstances
    maxInstances
    requestsPerInstance
    idleSeconds
    onceOnly
    targetCpuPercent
    domainUrls
    unsupportedFields
    route
    timeoutSeconds
    streamSeconds
    memory
    jobSettings {
      maxAttempts
      maxAgeSeconds
      concurrency
      allowPublic
      onSuccess
      onDead
    }
    createdAt
    variables {
      name
      value
    }
    secrets
    buildSecret
    configMaps
    httpTriggers {
      name
      url
      tenantUrl
      host
      prefix
      methods
      public
      cors {
        allowOrigins
        allowCredentials
      }
      problem
      functions {
        name
        weight
      }
    }
    timeTriggers {
      name
      cron
    }
    instances {
      name
      inFlight
      startedAt
    }
    revisions {
      number
      active
      state
      error
      author
      createdAt
      package {
        buildStatus
      }
    }
  }
}
    fragment Function on Function {
  name
  namespace {
    name
  }
  language
  style
  entrypoint
  status
  statusMessage
  revision
  servingRevision
  canary {
    revision
    percent
    stepPercent
    stepSeconds
    maxErrorPercent
    minCalls
  }
  url
  tenantUrl
  public
  methods
  expiresAt
}`) as unknown as TypedDocumentString<FunctionDetailsQuery, FunctionDetailsQueryVariables>;
export const FunctionFiguresDocument = new TypedDocumentString(`
    query FunctionFigures($namespace: String!, $name: String!) {
  function(namespace: $namespace, name: $name) {
    figures {
      ...LastHour
    }
    revisions {
      number
      figures {
        ...LastHour
      }
    }
  }
}
    fragment LastHour on Figures {
  total {
    calls
    errors
    coldStarts
    p50Ms
    p95Ms
    p99Ms
  }
}`) as unknown as TypedDocumentString<FunctionFiguresQuery, FunctionFiguresQueryVariables>;
export const FunctionExistsDocument = new TypedDocumentString(`
    query FunctionExists($namespace: String!, $name: String!) {
  function(namespace: $namespace, name: $name) {
    name
  }
}
    `) as unknown as TypedDocumentString<FunctionExistsQuery, FunctionExistsQueryVariables>;
export const DeploymentDocument = new TypedDocumentString(`
    query Deployment($namespace: String!, $name: String!) {
  namespace(name: $namespace) {
    phase
  }
  function(namespace: $namespace, name: $name) {
    ...Deployment
  }
}
    fragment Function on Function {
  name
  namespace {
    name
  }
  language
  style
  entrypoint
  status
  statusMessage
  revision
  servingRevision
  canary {
    revision
    percent
    stepPercent
    stepSeconds
    maxErrorPercent
    minCalls
  }
  url
  tenantUrl
  public
  methods
  expiresAt
}
fragment Deployment on Function {
  ...Function
  package {
    name
    buildStatus
  }
  latestPackage {
    name
    buildStatus
  }
  revisions {
    number
    state
    error
  }
}`) as unknown as TypedDocumentString<DeploymentQuery, DeploymentQueryVariables>;
export const LogsDocument = new TypedDocumentString(`
    query Logs($namespace: String!, $name: String!, $tail: Int, $since: DateTime, $until: DateTime, $search: String, $requestId: String) {
  function(namespace: $namespace, name: $name) {
    logs(
      tail: $tail
      since: $since
      until: $until
      search: $search
      requestId: $requestId
    ) {
      ...LogLine
    }
  }
}
    fragment LogLine on LogLine {
  at
  instance
  requestId
  notice
  text
}`) as unknown as TypedDocumentString<LogsQuery, LogsQueryVariables>;
export const LintCodeDocument = new TypedDocumentString(`
    query LintCode($language: Language!, $code: String!, $entrypoint: String, $style: HandlerStyle) {
  report: lintCode(
    language: $language
    code: $code
    entrypoint: $entrypoint
    style: $style
  ) {
    ...Findings
  }
}
    fragment Findings on LintReport {
  style
  results {
    file
    ok
    output
    problems {
      line
      column
      message
    }
  }
}`) as unknown as TypedDocumentString<LintCodeQuery, LintCodeQueryVariables>;
export const LintUploadDocument = new TypedDocumentString(`
    query LintUpload($language: Language!, $upload: String, $archiveBase64: String, $entrypoint: String, $style: HandlerStyle) {
  report: lintArchive(
    language: $language
    upload: $upload
    archiveBase64: $archiveBase64
    entrypoint: $entrypoint
    style: $style
  ) {
    ...Findings
  }
}
    fragment Findings on LintReport {
  style
  results {
    file
    ok
    output
    problems {
      line
      column
      message
    }
  }
}`) as unknown as TypedDocumentString<LintUploadQuery, LintUploadQueryVariables>;
export const FollowLogsDocument = new TypedDocumentString(`
    subscription FollowLogs($namespace: String!, $name: String!, $tail: Int, $since: DateTime, $search: String, $requestId: String) {
  functionLogs(
    namespace: $namespace
    name: $name
    tail: $tail
    since: $since
    search: $search
    requestId: $requestId
  ) {
    ...LogLine
  }
}
    fragment LogLine on LogLine {
  at
  instance
  requestId
  notice
  text
}`) as unknown as TypedDocumentString<FollowLogsSubscription, FollowLogsSubscriptionVariables>;
export const BuildLogDocument = new TypedDocumentString(`
    subscription BuildLog($namespace: String!, $name: String!) {
  buildLog(namespace: $namespace, name: $name) {
    status
    text
  }
}
    `) as unknown as TypedDocumentString<BuildLogSubscription, BuildLogSubscriptionVariables>;
export const CreateFunctionDocument = new TypedDocumentString(`
    mutation CreateFunction($input: CreateFunctionInput!) {
  createFunction(input: $input) {
    function {
      ...Deployment
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment Function on Function {
  name
  namespace {
    name
  }
  language
  style
  entrypoint
  status
  statusMessage
  revision
  servingRevision
  canary {
    revision
    percent
    stepPercent
    stepSeconds
    maxErrorPercent
    minCalls
  }
  url
  tenantUrl
  public
  methods
  expiresAt
}
fragment Deployment on Function {
  ...Function
  package {
    name
    buildStatus
  }
  latestPackage {
    name
    buildStatus
  }
  revisions {
    number
    state
    error
  }
}`) as unknown as TypedDocumentString<CreateFunctionMutation, CreateFunctionMutationVariables>;
export const UpdateFunctionDocument = new TypedDocumentString(`
    mutation UpdateFunction($input: UpdateFunctionInput!) {
  updateFunction(input: $input) {
    function {
      ...Deployment
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment Function on Function {
  name
  namespace {
    name
  }
  language
  style
  entrypoint
  status
  statusMessage
  revision
  servingRevision
  canary {
    revision
    percent
    stepPercent
    stepSeconds
    maxErrorPercent
    minCalls
  }
  url
  tenantUrl
  public
  methods
  expiresAt
}
fragment Deployment on Function {
  ...Function
  package {
    name
    buildStatus
  }
  latestPackage {
    name
    buildStatus
  }
  revisions {
    number
    state
    error
  }
}`) as unknown as TypedDocumentString<UpdateFunctionMutation, UpdateFunctionMutationVariables>;
export const RollbackFunctionDocument = new TypedDocumentString(`
    mutation RollbackFunction($input: RollbackFunctionInput!) {
  rollbackFunction(input: $input) {
    function {
      ...Function
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment Function on Function {
  name
  namespace {
    name
  }
  language
  style
  entrypoint
  status
  statusMessage
  revision
  servingRevision
  canary {
    revision
    percent
    stepPercent
    stepSeconds
    maxErrorPercent
    minCalls
  }
  url
  tenantUrl
  public
  methods
  expiresAt
}`) as unknown as TypedDocumentString<RollbackFunctionMutation, RollbackFunctionMutationVariables>;
export const PromoteCanaryDocument = new TypedDocumentString(`
    mutation PromoteCanary($input: PromoteCanaryInput!) {
  promoteCanary(input: $input) {
    function {
      ...Function
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment Function on Function {
  name
  namespace {
    name
  }
  language
  style
  entrypoint
  status
  statusMessage
  revision
  servingRevision
  canary {
    revision
    percent
    stepPercent
    stepSeconds
    maxErrorPercent
    minCalls
  }
  url
  tenantUrl
  public
  methods
  expiresAt
}`) as unknown as TypedDocumentString<PromoteCanaryMutation, PromoteCanaryMutationVariables>;
export const AbortCanaryDocument = new TypedDocumentString(`
    mutation AbortCanary($input: AbortCanaryInput!) {
  abortCanary(input: $input) {
    function {
      ...Function
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment Function on Function {
  name
  namespace {
    name
  }
  language
  style
  entrypoint
  status
  statusMessage
  revision
  servingRevision
  canary {
    revision
    percent
    stepPercent
    stepSeconds
    maxErrorPercent
    minCalls
  }
  url
  tenantUrl
  public
  methods
  expiresAt
}`) as unknown as TypedDocumentString<AbortCanaryMutation, AbortCanaryMutationVariables>;
export const DeleteFunctionDocument = new TypedDocumentString(`
    mutation DeleteFunction($input: DeleteFunctionInput!) {
  deleteFunction(input: $input) {
    deletedName
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<DeleteFunctionMutation, DeleteFunctionMutationVariables>;
export const InvokeFunctionDocument = new TypedDocumentString(`
    mutation InvokeFunction($input: InvokeFunctionInput!) {
  invokeFunction(input: $input) {
    invocation {
      status
      headers {
        name
        value
      }
      bodyBase64
      latencyMs
      coldStart
      requestId
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<InvokeFunctionMutation, InvokeFunctionMutationVariables>;
export const FunctionCodeDocument = new TypedDocumentString(`
    query FunctionCode($namespace: String!, $name: String!) {
  function(namespace: $namespace, name: $name) {
    code
  }
}
    `) as unknown as TypedDocumentString<FunctionCodeQuery, FunctionCodeQueryVariables>;
export const BuildOutputDocument = new TypedDocumentString(`
    query BuildOutput($namespace: String!, $name: String!) {
  function(namespace: $namespace, name: $name) {
    latestPackage {
      name
      buildStatus
      buildLog
    }
  }
}
    `) as unknown as TypedDocumentString<BuildOutputQuery, BuildOutputQueryVariables>;
export const RebuildPackageDocument = new TypedDocumentString(`
    mutation RebuildPackage($input: RebuildPackageInput!) {
  rebuildPackage(input: $input) {
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<RebuildPackageMutation, RebuildPackageMutationVariables>;
export const UsageReportDocument = new TypedDocumentString(`
    query UsageReport($from: DateTime!, $to: DateTime!, $tenant: String, $tenancy: String, $byFunction: Boolean, $period: UsagePeriod, $after: String) {
  usageReport(
    from: $from
    to: $to
    tenant: $tenant
    tenancy: $tenancy
    byFunction: $byFunction
    period: $period
    first: 1000
    after: $after
  ) {
    nodes {
      ...UsageRow
    }
    pageInfo {
      ...Paging
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment UsageRow on UsageRow {
  tenant
  uid
  tenancy
  functionName
  from
  to
  calls
  errors
  executionMs
  bytesSent
}`) as unknown as TypedDocumentString<UsageReportQuery, UsageReportQueryVariables>;
export const AuditLogDocument = new TypedDocumentString(`
    query AuditLog($tenant: String, $tenancy: String, $action: String, $caller: String, $outcome: String, $from: DateTime, $to: DateTime, $first: Int!, $after: String) {
  auditLog(
    tenant: $tenant
    tenancy: $tenancy
    action: $action
    caller: $caller
    outcome: $outcome
    from: $from
    to: $to
    first: $first
    after: $after
  ) {
    nodes {
      ...AuditEntry
    }
    pageInfo {
      ...Paging
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment AuditEntry on AuditEntry {
  id
  at
  action
  tenant
  tenantUid
  target
  caller
  issuer
  tokenId
  outcome
  omitted
  changes {
    field
    value
  }
}`) as unknown as TypedDocumentString<AuditLogQuery, AuditLogQueryVariables>;
export const JobsDocument = new TypedDocumentString(`
    query Jobs($namespace: String, $functionName: String, $status: [JobStatus!], $first: Int, $after: String) {
  jobs(
    namespace: $namespace
    functionName: $functionName
    status: $status
    first: $first
    after: $after
  ) {
    nodes {
      ...Job
    }
    pageInfo {
      ...Paging
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Job on Job {
  id
  namespaceName
  functionName
  status
  idempotencyKey
  createdAt
  dueAt
  waiting {
    reason
    message
  }
  endedAt
  reason
  maxAttempts
  attempts {
    number
    status
    startedAt
    endedAt
    error
    requestId
  }
  schedule {
    name
    slot
  }
}`) as unknown as TypedDocumentString<JobsQuery, JobsQueryVariables>;
export const JobDetailsDocument = new TypedDocumentString(`
    query JobDetails($id: ID!) {
  job(id: $id) {
    ...Job
    parent {
      id
    }
    request {
      method
      path
      headers {
        name
        value
      }
      droppedHeaders
      bodyBase64
      size
    }
    answer {
      status
      headers {
        name
        value
      }
      bodyBase64
      size
      truncated
    }
  }
}
    fragment Job on Job {
  id
  namespaceName
  functionName
  status
  idempotencyKey
  createdAt
  dueAt
  waiting {
    reason
    message
  }
  endedAt
  reason
  maxAttempts
  attempts {
    number
    status
    startedAt
    endedAt
    error
    requestId
  }
  schedule {
    name
    slot
  }
}`) as unknown as TypedDocumentString<JobDetailsQuery, JobDetailsQueryVariables>;
export const JobLogsDocument = new TypedDocumentString(`
    query JobLogs($id: ID!, $tail: Int) {
  job(id: $id) {
    namespaceName
    attempts {
      number
      logs(tail: $tail) {
        ...LogLine
      }
    }
  }
}
    fragment LogLine on LogLine {
  at
  instance
  requestId
  notice
  text
}`) as unknown as TypedDocumentString<JobLogsQuery, JobLogsQueryVariables>;
export const JobEventsDocument = new TypedDocumentString(`
    subscription JobEvents($namespace: String, $functionName: String, $id: ID, $after: String) {
  jobEvents(
    namespace: $namespace
    functionName: $functionName
    id: $id
    after: $after
  ) {
    kind
    cursor
    at
    job {
      ...Job
    }
  }
}
    fragment Job on Job {
  id
  namespaceName
  functionName
  status
  idempotencyKey
  createdAt
  dueAt
  waiting {
    reason
    message
  }
  endedAt
  reason
  maxAttempts
  attempts {
    number
    status
    startedAt
    endedAt
    error
    requestId
  }
  schedule {
    name
    slot
  }
}`) as unknown as TypedDocumentString<JobEventsSubscription, JobEventsSubscriptionVariables>;
export const EnqueueJobDocument = new TypedDocumentString(`
    mutation EnqueueJob($input: EnqueueJobInput!) {
  enqueueJob(input: $input) {
    job {
      ...Job
    }
    isNew
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment Job on Job {
  id
  namespaceName
  functionName
  status
  idempotencyKey
  createdAt
  dueAt
  waiting {
    reason
    message
  }
  endedAt
  reason
  maxAttempts
  attempts {
    number
    status
    startedAt
    endedAt
    error
    requestId
  }
  schedule {
    name
    slot
  }
}`) as unknown as TypedDocumentString<EnqueueJobMutation, EnqueueJobMutationVariables>;
export const RetryJobDocument = new TypedDocumentString(`
    mutation RetryJob($input: RetryJobInput!) {
  retryJob(input: $input) {
    job {
      ...Job
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment Job on Job {
  id
  namespaceName
  functionName
  status
  idempotencyKey
  createdAt
  dueAt
  waiting {
    reason
    message
  }
  endedAt
  reason
  maxAttempts
  attempts {
    number
    status
    startedAt
    endedAt
    error
    requestId
  }
  schedule {
    name
    slot
  }
}`) as unknown as TypedDocumentString<RetryJobMutation, RetryJobMutationVariables>;
export const RetryJobsDocument = new TypedDocumentString(`
    mutation RetryJobs($input: RetryJobsInput!) {
  retryJobs(input: $input) {
    retried {
      count
      stoppedBy {
        ...Problem
      }
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<RetryJobsMutation, RetryJobsMutationVariables>;
export const CancelJobDocument = new TypedDocumentString(`
    mutation CancelJob($input: CancelJobInput!) {
  cancelJob(input: $input) {
    job {
      ...Job
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment Job on Job {
  id
  namespaceName
  functionName
  status
  idempotencyKey
  createdAt
  dueAt
  waiting {
    reason
    message
  }
  endedAt
  reason
  maxAttempts
  attempts {
    number
    status
    startedAt
    endedAt
    error
    requestId
  }
  schedule {
    name
    slot
  }
}`) as unknown as TypedDocumentString<CancelJobMutation, CancelJobMutationVariables>;
export const CancelJobsDocument = new TypedDocumentString(`
    mutation CancelJobs($input: CancelJobsInput!) {
  cancelJobs(input: $input) {
    cancelledCount
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<CancelJobsMutation, CancelJobsMutationVariables>;
export const LimitUsageDocument = new TypedDocumentString(`
    query LimitUsage($name: String!) {
  namespace(name: $name) {
    limitUsage {
      limit
      used
      most
    }
  }
}
    `) as unknown as TypedDocumentString<LimitUsageQuery, LimitUsageQueryVariables>;
export const LimitEventsDocument = new TypedDocumentString(`
    subscription LimitEvents($namespace: String, $after: String) {
  limitEvents(namespace: $namespace, after: $after) {
    kind
    cursor
    crossing {
      tenant
      limit
      level
      used
      most
      at
    }
  }
}
    `) as unknown as TypedDocumentString<LimitEventsSubscription, LimitEventsSubscriptionVariables>;
export const CallerDocument = new TypedDocumentString(`
    query Caller {
  viewer {
    subject
    identity
    admin
    namespaceName
    scope
    functionNames
    tokenId
    expiresAt
    backend
  }
}
    `) as unknown as TypedDocumentString<CallerQuery, CallerQueryVariables>;
export const PackagesToMoveDocument = new TypedDocumentString(`
    query PackagesToMove($after: String) {
  packages(first: 500, after: $after) {
    nodes {
      name
      namespace {
        name
      }
      fissionArchives {
        role
        id
      }
      movedArchives
      buildStatus
      unsupportedFields
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    `) as unknown as TypedDocumentString<PackagesToMoveQuery, PackagesToMoveQueryVariables>;
export const StoredArchivesDocument = new TypedDocumentString(`
    query StoredArchives($after: String) {
  storedArchives(first: 500, after: $after) {
    nodes {
      namespaceName
      packageName
      role
      path
      checksum
      former {
        id
        url
      }
      served
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    `) as unknown as TypedDocumentString<StoredArchivesQuery, StoredArchivesQueryVariables>;
export const HandOverArchiveDocument = new TypedDocumentString(`
    mutation HandOverArchive($input: HandOverArchiveInput!) {
  handOverArchive(input: $input) {
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<HandOverArchiveMutation, HandOverArchiveMutationVariables>;
export const MoveFissionArchiveDocument = new TypedDocumentString(`
    mutation MoveFissionArchive($input: MoveFissionArchiveInput!) {
  moveFissionArchive(input: $input) {
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<MoveFissionArchiveMutation, MoveFissionArchiveMutationVariables>;
export const MoveFissionArchivesBackDocument = new TypedDocumentString(`
    mutation MoveFissionArchivesBack($input: MoveFissionArchivesBackInput!) {
  moveFissionArchivesBack(input: $input) {
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<MoveFissionArchivesBackMutation, MoveFissionArchivesBackMutationVariables>;
export const PlansDocument = new TypedDocumentString(`
    query Plans($after: String) {
  plans(after: $after) {
    nodes {
      ...PlanTerms
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    fragment PlanTerms on Plan {
  name
  isDefault
  applying
  tenantCount
  retiredTenantCount
  quota {
    resource
    name
    limit
  }
  effectiveQuota {
    resource
    name
    limit
  }
  limits {
    ...Limits
  }
}
fragment Limits on TenantLimits {
  requestsPerSecond
  concurrentCalls
  instances
  memoryMiB
  timeoutSeconds
  logRetentionDays
  callsPerMonth
}`) as unknown as TypedDocumentString<PlansQuery, PlansQueryVariables>;
export const PlanDocument = new TypedDocumentString(`
    query Plan($name: String!) {
  plan(name: $name) {
    ...PlanTerms
  }
}
    fragment PlanTerms on Plan {
  name
  isDefault
  applying
  tenantCount
  retiredTenantCount
  quota {
    resource
    name
    limit
  }
  effectiveQuota {
    resource
    name
    limit
  }
  limits {
    ...Limits
  }
}
fragment Limits on TenantLimits {
  requestsPerSecond
  concurrentCalls
  instances
  memoryMiB
  timeoutSeconds
  logRetentionDays
  callsPerMonth
}`) as unknown as TypedDocumentString<PlanQuery, PlanQueryVariables>;
export const SetPlanDocument = new TypedDocumentString(`
    mutation SetPlan($input: SetPlanInput!) {
  setPlan(input: $input) {
    plan {
      ...PlanTerms
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment PlanTerms on Plan {
  name
  isDefault
  applying
  tenantCount
  retiredTenantCount
  quota {
    resource
    name
    limit
  }
  effectiveQuota {
    resource
    name
    limit
  }
  limits {
    ...Limits
  }
}
fragment Limits on TenantLimits {
  requestsPerSecond
  concurrentCalls
  instances
  memoryMiB
  timeoutSeconds
  logRetentionDays
  callsPerMonth
}`) as unknown as TypedDocumentString<SetPlanMutation, SetPlanMutationVariables>;
export const DeletePlanDocument = new TypedDocumentString(`
    mutation DeletePlan($input: DeletePlanInput!) {
  deletePlan(input: $input) {
    deletedName
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<DeletePlanMutation, DeletePlanMutationVariables>;
export const RoutesDocument = new TypedDocumentString(`
    query Routes($after: String) {
  httpTriggers(first: 100, after: $after) {
    ...RoutePage
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Route on HttpTrigger {
  name
  namespace {
    name
  }
  url
  tenantUrl
  domainUrls
  route
  prefix
  keepPrefix
  host
  methods
  public
  functions {
    name
    weight
  }
  cors {
    allowOrigins
    allowCredentials
    allowMethods
    allowHeaders
    exposeHeaders
    maxAge
  }
  problem
  unsupportedFields
  createdAt
}
fragment RoutePage on HttpTriggerConnection {
  nodes {
    ...Route
  }
  pageInfo {
    ...Paging
  }
}`) as unknown as TypedDocumentString<RoutesQuery, RoutesQueryVariables>;
export const TenantRoutesDocument = new TypedDocumentString(`
    query TenantRoutes($namespace: String!, $after: String) {
  namespace(name: $namespace) {
    httpTriggers(first: 100, after: $after) {
      ...RoutePage
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Route on HttpTrigger {
  name
  namespace {
    name
  }
  url
  tenantUrl
  domainUrls
  route
  prefix
  keepPrefix
  host
  methods
  public
  functions {
    name
    weight
  }
  cors {
    allowOrigins
    allowCredentials
    allowMethods
    allowHeaders
    exposeHeaders
    maxAge
  }
  problem
  unsupportedFields
  createdAt
}
fragment RoutePage on HttpTriggerConnection {
  nodes {
    ...Route
  }
  pageInfo {
    ...Paging
  }
}`) as unknown as TypedDocumentString<TenantRoutesQuery, TenantRoutesQueryVariables>;
export const FindRouteDocument = new TypedDocumentString(`
    query FindRoute($namespace: String!, $name: String!) {
  httpTrigger(namespace: $namespace, name: $name) {
    ...Route
  }
}
    fragment Route on HttpTrigger {
  name
  namespace {
    name
  }
  url
  tenantUrl
  domainUrls
  route
  prefix
  keepPrefix
  host
  methods
  public
  functions {
    name
    weight
  }
  cors {
    allowOrigins
    allowCredentials
    allowMethods
    allowHeaders
    exposeHeaders
    maxAge
  }
  problem
  unsupportedFields
  createdAt
}`) as unknown as TypedDocumentString<FindRouteQuery, FindRouteQueryVariables>;
export const CreateRouteDocument = new TypedDocumentString(`
    mutation CreateRoute($input: CreateHttpTriggerInput!) {
  createHttpTrigger(input: $input) {
    httpTrigger {
      ...Route
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment Route on HttpTrigger {
  name
  namespace {
    name
  }
  url
  tenantUrl
  domainUrls
  route
  prefix
  keepPrefix
  host
  methods
  public
  functions {
    name
    weight
  }
  cors {
    allowOrigins
    allowCredentials
    allowMethods
    allowHeaders
    exposeHeaders
    maxAge
  }
  problem
  unsupportedFields
  createdAt
}`) as unknown as TypedDocumentString<CreateRouteMutation, CreateRouteMutationVariables>;
export const UpdateRouteDocument = new TypedDocumentString(`
    mutation UpdateRoute($input: UpdateHttpTriggerInput!) {
  updateHttpTrigger(input: $input) {
    httpTrigger {
      ...Route
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment Route on HttpTrigger {
  name
  namespace {
    name
  }
  url
  tenantUrl
  domainUrls
  route
  prefix
  keepPrefix
  host
  methods
  public
  functions {
    name
    weight
  }
  cors {
    allowOrigins
    allowCredentials
    allowMethods
    allowHeaders
    exposeHeaders
    maxAge
  }
  problem
  unsupportedFields
  createdAt
}`) as unknown as TypedDocumentString<UpdateRouteMutation, UpdateRouteMutationVariables>;
export const DeleteRouteDocument = new TypedDocumentString(`
    mutation DeleteRoute($input: DeleteHttpTriggerInput!) {
  deleteHttpTrigger(input: $input) {
    deletedName
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<DeleteRouteMutation, DeleteRouteMutationVariables>;
export const SchedulesDocument = new TypedDocumentString(`
    query Schedules($after: String, $withRuns: Boolean!) {
  timeTriggers(first: 100, after: $after) {
    ...SchedulePage
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment ScheduleRow on TimeTrigger {
  name
  namespace {
    name
  }
  functionName
  cron
  method
  subpath
  maxAttempts
  catchUp
  problem
  nextRuns(first: 3)
}
fragment ScheduleRun on TimeTriggerRun {
  at
  status
  durationMs
  error
}
fragment SchedulePage on TimeTriggerConnection {
  nodes {
    ...ScheduleRow
    lastRun @include(if: $withRuns) {
      ...ScheduleRun
    }
  }
  pageInfo {
    ...Paging
  }
}`) as unknown as TypedDocumentString<SchedulesQuery, SchedulesQueryVariables>;
export const TenantSchedulesDocument = new TypedDocumentString(`
    query TenantSchedules($namespace: String!, $after: String, $withRuns: Boolean!) {
  namespace(name: $namespace) {
    timeTriggers(first: 100, after: $after) {
      ...SchedulePage
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment ScheduleRow on TimeTrigger {
  name
  namespace {
    name
  }
  functionName
  cron
  method
  subpath
  maxAttempts
  catchUp
  problem
  nextRuns(first: 3)
}
fragment ScheduleRun on TimeTriggerRun {
  at
  status
  durationMs
  error
}
fragment SchedulePage on TimeTriggerConnection {
  nodes {
    ...ScheduleRow
    lastRun @include(if: $withRuns) {
      ...ScheduleRun
    }
  }
  pageInfo {
    ...Paging
  }
}`) as unknown as TypedDocumentString<TenantSchedulesQuery, TenantSchedulesQueryVariables>;
export const FindScheduleDocument = new TypedDocumentString(`
    query FindSchedule($namespace: String!, $name: String!) {
  timeTrigger(namespace: $namespace, name: $name) {
    name
  }
}
    `) as unknown as TypedDocumentString<FindScheduleQuery, FindScheduleQueryVariables>;
export const ScheduleHistoryDocument = new TypedDocumentString(`
    query ScheduleHistory($namespace: String!, $name: String!, $first: Int!, $after: String) {
  timeTrigger(namespace: $namespace, name: $name) {
    history(first: $first, after: $after) {
      nodes {
        at
        lastAt
        count
        skipped
        jobId
        job {
          status
          reason
          waiting {
            message
          }
        }
      }
      pageInfo {
        ...Paging
      }
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<ScheduleHistoryQuery, ScheduleHistoryQueryVariables>;
export const CreateScheduleDocument = new TypedDocumentString(`
    mutation CreateSchedule($input: CreateTimeTriggerInput!) {
  createTimeTrigger(input: $input) {
    timeTrigger {
      ...ScheduleRow
      lastRun {
        ...ScheduleRun
      }
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment ScheduleRow on TimeTrigger {
  name
  namespace {
    name
  }
  functionName
  cron
  method
  subpath
  maxAttempts
  catchUp
  problem
  nextRuns(first: 3)
}
fragment ScheduleRun on TimeTriggerRun {
  at
  status
  durationMs
  error
}`) as unknown as TypedDocumentString<CreateScheduleMutation, CreateScheduleMutationVariables>;
export const UpdateScheduleDocument = new TypedDocumentString(`
    mutation UpdateSchedule($input: UpdateTimeTriggerInput!) {
  updateTimeTrigger(input: $input) {
    timeTrigger {
      ...ScheduleRow
      lastRun {
        ...ScheduleRun
      }
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment ScheduleRow on TimeTrigger {
  name
  namespace {
    name
  }
  functionName
  cron
  method
  subpath
  maxAttempts
  catchUp
  problem
  nextRuns(first: 3)
}
fragment ScheduleRun on TimeTriggerRun {
  at
  status
  durationMs
  error
}`) as unknown as TypedDocumentString<UpdateScheduleMutation, UpdateScheduleMutationVariables>;
export const DeleteScheduleDocument = new TypedDocumentString(`
    mutation DeleteSchedule($input: DeleteTimeTriggerInput!) {
  deleteTimeTrigger(input: $input) {
    deletedName
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<DeleteScheduleMutation, DeleteScheduleMutationVariables>;
export const SchedulePreviewDocument = new TypedDocumentString(`
    query SchedulePreview($cron: String!) {
  schedulePreview(cron: $cron)
}
    `) as unknown as TypedDocumentString<SchedulePreviewQuery, SchedulePreviewQueryVariables>;
export const SystemStatusDocument = new TypedDocumentString(`
    query SystemStatus {
  system {
    version
    backend
    ready
    problems
    history {
      store
      problem
      lost {
        kind
        count
      }
    }
    watches {
      name
      healthy
      error
    }
  }
}
    `) as unknown as TypedDocumentString<SystemStatusQuery, SystemStatusQueryVariables>;
export const LanguageSupportDocument = new TypedDocumentString(`
    query LanguageSupport {
  languages {
    language
    available
    version
    styles
    problem
  }
}
    `) as unknown as TypedDocumentString<LanguageSupportQuery, LanguageSupportQueryVariables>;
export const TenantHistoryDocument = new TypedDocumentString(`
    query TenantHistory($name: String!) {
  namespace(name: $name) {
    figures {
      ...LastHour
    }
    timeline(first: 20) {
      totalCount
      nodes {
        ...TimelineEntry
      }
    }
  }
}
    fragment LastHour on Figures {
  total {
    calls
    errors
    coldStarts
    p50Ms
    p95Ms
    p99Ms
  }
}
fragment TimelineEntry on TimelineEntry {
  kind
  at
  by
  from
  to
  reason
  quota {
    resource
    name
    from
    to
  }
  changes {
    field
    from
    to
  }
}`) as unknown as TypedDocumentString<TenantHistoryQuery, TenantHistoryQueryVariables>;
export const OnboardTenantDocument = new TypedDocumentString(`
    mutation OnboardTenant($input: OnboardTenantInput!) {
  onboardTenant(input: $input) {
    outcome
    namespace {
      ...Tenant
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment Part on NamespacePart {
  name
  state
  attempts
  durationMs
  lastError
  message
  nextRetryAt
}
fragment Tenant on NamespaceRecord {
  name
  phase
  suspended
  purged
  purgeAt
  owner
  routePrefix
  lastError
  warnings
  createdAt
  updatedAt
  parts {
    ...Part
  }
}`) as unknown as TypedDocumentString<OnboardTenantMutation, OnboardTenantMutationVariables>;
export const UpdateTenantDocument = new TypedDocumentString(`
    mutation UpdateTenant($input: UpdateTenantInput!) {
  updateTenant(input: $input) {
    namespace {
      ...ProfiledTenant
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment ProfiledTenant on NamespaceRecord {
  ...Tenant
  displayName
  plan
  labels {
    key
    value
  }
  metadata
}
fragment Part on NamespacePart {
  name
  state
  attempts
  durationMs
  lastError
  message
  nextRetryAt
}
fragment Tenant on NamespaceRecord {
  name
  phase
  suspended
  purged
  purgeAt
  owner
  routePrefix
  lastError
  warnings
  createdAt
  updatedAt
  parts {
    ...Part
  }
}`) as unknown as TypedDocumentString<UpdateTenantMutation, UpdateTenantMutationVariables>;
export const RetireTenantDocument = new TypedDocumentString(`
    mutation RetireTenant($input: RetireTenantInput!) {
  retireTenant(input: $input) {
    namespace {
      ...Tenant
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment Part on NamespacePart {
  name
  state
  attempts
  durationMs
  lastError
  message
  nextRetryAt
}
fragment Tenant on NamespaceRecord {
  name
  phase
  suspended
  purged
  purgeAt
  owner
  routePrefix
  lastError
  warnings
  createdAt
  updatedAt
  parts {
    ...Part
  }
}`) as unknown as TypedDocumentString<RetireTenantMutation, RetireTenantMutationVariables>;
export const SuspendTenantDocument = new TypedDocumentString(`
    mutation SuspendTenant($input: SuspendTenantInput!) {
  suspendTenant(input: $input) {
    namespace {
      ...Tenant
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment Part on NamespacePart {
  name
  state
  attempts
  durationMs
  lastError
  message
  nextRetryAt
}
fragment Tenant on NamespaceRecord {
  name
  phase
  suspended
  purged
  purgeAt
  owner
  routePrefix
  lastError
  warnings
  createdAt
  updatedAt
  parts {
    ...Part
  }
}`) as unknown as TypedDocumentString<SuspendTenantMutation, SuspendTenantMutationVariables>;
export const ResumeTenantDocument = new TypedDocumentString(`
    mutation ResumeTenant($input: ResumeTenantInput!) {
  resumeTenant(input: $input) {
    namespace {
      ...Tenant
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment Part on NamespacePart {
  name
  state
  attempts
  durationMs
  lastError
  message
  nextRetryAt
}
fragment Tenant on NamespaceRecord {
  name
  phase
  suspended
  purged
  purgeAt
  owner
  routePrefix
  lastError
  warnings
  createdAt
  updatedAt
  parts {
    ...Part
  }
}`) as unknown as TypedDocumentString<ResumeTenantMutation, ResumeTenantMutationVariables>;
export const BeforeOnboardingDocument = new TypedDocumentString(`
    query BeforeOnboarding($name: String!) {
  namespace(name: $name) {
    phase
    purged
    tenancy
    displayName
  }
}
    `) as unknown as TypedDocumentString<BeforeOnboardingQuery, BeforeOnboardingQueryVariables>;
export const ResyncTenantDocument = new TypedDocumentString(`
    mutation ResyncTenant($input: ResyncTenantInput!) {
  resyncTenant(input: $input) {
    namespace {
      ...Tenant
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment Part on NamespacePart {
  name
  state
  attempts
  durationMs
  lastError
  message
  nextRetryAt
}
fragment Tenant on NamespaceRecord {
  name
  phase
  suspended
  purged
  purgeAt
  owner
  routePrefix
  lastError
  warnings
  createdAt
  updatedAt
  parts {
    ...Part
  }
}`) as unknown as TypedDocumentString<ResyncTenantMutation, ResyncTenantMutationVariables>;
export const TokensDocument = new TypedDocumentString(`
    query Tokens($namespace: String!) {
  namespace(name: $namespace) {
    phase
  }
  tenantTokens(namespace: $namespace) {
    ...TokenRow
  }
}
    fragment TokenRow on TenantToken {
  id
  name
  scope
  functionNames
  author
  createdAt
  expiresAt
}`) as unknown as TypedDocumentString<TokensQuery, TokensQueryVariables>;
export const CreateTokenDocument = new TypedDocumentString(`
    mutation CreateToken($input: CreateTenantTokenInput!) {
  createTenantToken(input: $input) {
    created {
      secret
      token {
        ...TokenRow
      }
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment TokenRow on TenantToken {
  id
  name
  scope
  functionNames
  author
  createdAt
  expiresAt
}`) as unknown as TypedDocumentString<CreateTokenMutation, CreateTokenMutationVariables>;
export const RevokeTokenDocument = new TypedDocumentString(`
    mutation RevokeToken($input: RevokeTenantTokenInput!) {
  revokeTenantToken(input: $input) {
    revokedId
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<RevokeTokenMutation, RevokeTokenMutationVariables>;
export const AdminTokensDocument = new TypedDocumentString(`
    query AdminTokens {
  adminTokens {
    ...AdminTokenRow
  }
}
    fragment AdminTokenRow on AdminToken {
  id
  name
  readOnly
  author
  createdAt
  expiresAt
}`) as unknown as TypedDocumentString<AdminTokensQuery, AdminTokensQueryVariables>;
export const CreateAdminTokenDocument = new TypedDocumentString(`
    mutation CreateAdminToken($input: CreateAdminTokenInput!) {
  createAdminToken(input: $input) {
    created {
      secret
      token {
        ...AdminTokenRow
      }
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment AdminTokenRow on AdminToken {
  id
  name
  readOnly
  author
  createdAt
  expiresAt
}`) as unknown as TypedDocumentString<CreateAdminTokenMutation, CreateAdminTokenMutationVariables>;
export const RevokeAdminTokenDocument = new TypedDocumentString(`
    mutation RevokeAdminToken($input: RevokeAdminTokenInput!) {
  revokeAdminToken(input: $input) {
    revokedId
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<RevokeAdminTokenMutation, RevokeAdminTokenMutationVariables>;
export const VariablesDocument = new TypedDocumentString(`
    query Variables($namespace: String!, $name: String!) {
  function(namespace: $namespace, name: $name) {
    variables {
      name
      value
    }
  }
}
    `) as unknown as TypedDocumentString<VariablesQuery, VariablesQueryVariables>;
export const ChangeVariablesDocument = new TypedDocumentString(`
    mutation ChangeVariables($input: UpdateFunctionInput!) {
  updateFunction(input: $input) {
    function {
      variables {
        name
        value
      }
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<ChangeVariablesMutation, ChangeVariablesMutationVariables>;
export const WebhooksDocument = new TypedDocumentString(`
    query Webhooks {
  webhooks {
    ...WebhookRow
  }
}
    fragment WebhookRow on Webhook {
  name
  url
  types
  enabled
  disabledReason
  createdAt
  overlapEndsAt
}`) as unknown as TypedDocumentString<WebhooksQuery, WebhooksQueryVariables>;
export const WebhookDeliveriesDocument = new TypedDocumentString(`
    query WebhookDeliveries($name: String!, $status: [WebhookDeliveryStatus!], $type: String, $first: Int!, $after: String) {
  webhook(name: $name) {
    deliveries(status: $status, type: $type, first: $first, after: $after) {
      nodes {
        ...DeliveryRow
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
}
    fragment DeliveryRow on WebhookDelivery {
  id
  type
  namespaceName
  status
  reason
  createdAt
  dueAt
  endedAt
  attempts {
    number
    status
    startedAt
    endedAt
    error
  }
}`) as unknown as TypedDocumentString<WebhookDeliveriesQuery, WebhookDeliveriesQueryVariables>;
export const WebhookDeliveryDocument = new TypedDocumentString(`
    query WebhookDelivery($id: ID!) {
  webhookDelivery(id: $id) {
    ...DeliveryRow
    webhook {
      name
    }
    body
    answerBody
  }
}
    fragment DeliveryRow on WebhookDelivery {
  id
  type
  namespaceName
  status
  reason
  createdAt
  dueAt
  endedAt
  attempts {
    number
    status
    startedAt
    endedAt
    error
  }
}`) as unknown as TypedDocumentString<WebhookDeliveryQuery, WebhookDeliveryQueryVariables>;
export const CreateWebhookDocument = new TypedDocumentString(`
    mutation CreateWebhook($input: CreateWebhookInput!) {
  createWebhook(input: $input) {
    secret
    webhook {
      ...WebhookRow
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment WebhookRow on Webhook {
  name
  url
  types
  enabled
  disabledReason
  createdAt
  overlapEndsAt
}`) as unknown as TypedDocumentString<CreateWebhookMutation, CreateWebhookMutationVariables>;
export const UpdateWebhookDocument = new TypedDocumentString(`
    mutation UpdateWebhook($input: UpdateWebhookInput!) {
  updateWebhook(input: $input) {
    webhook {
      ...WebhookRow
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment WebhookRow on Webhook {
  name
  url
  types
  enabled
  disabledReason
  createdAt
  overlapEndsAt
}`) as unknown as TypedDocumentString<UpdateWebhookMutation, UpdateWebhookMutationVariables>;
export const RotateWebhookSecretDocument = new TypedDocumentString(`
    mutation RotateWebhookSecret($input: RotateWebhookSecretInput!) {
  rotateWebhookSecret(input: $input) {
    secret
    webhook {
      ...WebhookRow
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment WebhookRow on Webhook {
  name
  url
  types
  enabled
  disabledReason
  createdAt
  overlapEndsAt
}`) as unknown as TypedDocumentString<RotateWebhookSecretMutation, RotateWebhookSecretMutationVariables>;
export const DeleteWebhookDocument = new TypedDocumentString(`
    mutation DeleteWebhook($input: DeleteWebhookInput!) {
  deleteWebhook(input: $input) {
    deletedName
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<DeleteWebhookMutation, DeleteWebhookMutationVariables>;
export const TestWebhookDocument = new TypedDocumentString(`
    mutation TestWebhook($input: TestWebhookInput!) {
  testWebhook(input: $input) {
    delivery {
      ...DeliveryRow
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment DeliveryRow on WebhookDelivery {
  id
  type
  namespaceName
  status
  reason
  createdAt
  dueAt
  endedAt
  attempts {
    number
    status
    startedAt
    endedAt
    error
  }
}`) as unknown as TypedDocumentString<TestWebhookMutation, TestWebhookMutationVariables>;
export const RedeliverWebhookDocument = new TypedDocumentString(`
    mutation RedeliverWebhook($input: RedeliverWebhookInput!) {
  redeliverWebhook(input: $input) {
    delivery {
      ...DeliveryRow
    }
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}
fragment DeliveryRow on WebhookDelivery {
  id
  type
  namespaceName
  status
  reason
  createdAt
  dueAt
  endedAt
  attempts {
    number
    status
    startedAt
    endedAt
    error
  }
}`) as unknown as TypedDocumentString<RedeliverWebhookMutation, RedeliverWebhookMutationVariables>;
export const RedeliverDeadDeliveriesDocument = new TypedDocumentString(`
    mutation RedeliverDeadDeliveries($input: RedeliverDeadDeliveriesInput!) {
  redeliverDeadDeliveries(input: $input) {
    count
    userErrors {
      ...Problem
    }
  }
}
    fragment Problem on UserError {
  code
  message
}`) as unknown as TypedDocumentString<RedeliverDeadDeliveriesMutation, RedeliverDeadDeliveriesMutationVariables>;