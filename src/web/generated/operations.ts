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

/** An enum describing what kind of type a given `__Type` is. */
export type __TypeKind =
  /** Indicates this type is a scalar. */
  | 'SCALAR'
  /** Indicates this type is an object. `fields` and `interfaces` are valid fields. */
  | 'OBJECT'
  /** Indicates this type is an interface. `fields`, `interfaces`, and `possibleTypes` are valid fields. */
  | 'INTERFACE'
  /** Indicates this type is a union. `possibleTypes` is a valid field. */
  | 'UNION'
  /** Indicates this type is an enum. `enumValues` is a valid field. */
  | 'ENUM'
  /** Indicates this type is an input object. `inputFields` is a valid field. */
  | 'INPUT_OBJECT'
  /** Indicates this type is a list. `ofType` is a valid field. */
  | 'LIST'
  /** Indicates this type is a non-null. `ofType` is a valid field. */
  | 'NON_NULL';

export type ChartTallyFragment = { from: string, calls: number, errors: number, p50Ms: number | null, p95Ms: number | null, p99Ms: number | null };

export type FiguresFragment = { to: string, stepSeconds: number, total: { from: string, calls: number, errors: number, p50Ms: number | null, p95Ms: number | null, p99Ms: number | null }, steps: Array<{ from: string, calls: number, errors: number, p50Ms: number | null, p95Ms: number | null, p99Ms: number | null }> };

export type CallPageFragment = { nodes: Array<{ functionName: string, requestId: string, at: string, method: string, status: number, durationMs: number, coldStart: boolean }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type TenantFiguresQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  from: Scalars['DateTime']['input'];
  to?: InputMaybe<Scalars['DateTime']['input']>;
  stepSeconds: Scalars['Int']['input'];
}>;


export type TenantFiguresQuery = { namespace: { figuresBetween: { to: string, stepSeconds: number, total: { from: string, calls: number, errors: number, p50Ms: number | null, p95Ms: number | null, p99Ms: number | null }, steps: Array<{ from: string, calls: number, errors: number, p50Ms: number | null, p95Ms: number | null, p99Ms: number | null }> } | null } | null };

export type FunctionFiguresQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
  from: Scalars['DateTime']['input'];
  to?: InputMaybe<Scalars['DateTime']['input']>;
  stepSeconds: Scalars['Int']['input'];
}>;


export type FunctionFiguresQuery = { function: { figuresBetween: { to: string, stepSeconds: number, total: { from: string, calls: number, errors: number, p50Ms: number | null, p95Ms: number | null, p99Ms: number | null }, steps: Array<{ from: string, calls: number, errors: number, p50Ms: number | null, p95Ms: number | null, p99Ms: number | null }> } | null } | null };

export type TenantCallsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  to?: InputMaybe<Scalars['DateTime']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type TenantCallsQuery = { namespace: { invocationRecords: { nodes: Array<{ functionName: string, requestId: string, at: string, method: string, status: number, durationMs: number, coldStart: boolean }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null } | null };

export type FunctionCallsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
  to?: InputMaybe<Scalars['DateTime']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type FunctionCallsQuery = { function: { invocationRecords: { nodes: Array<{ functionName: string, requestId: string, at: string, method: string, status: number, durationMs: number, coldStart: boolean }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null } | null };

export type FunctionInstancesQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type FunctionInstancesQuery = { function: { instances: Array<{ name: string, inFlight: number, startedAt: string }> } | null };

export type DeployedFragment = { name: string, status: FunctionStatus, statusMessage: string | null, revision: number | null, servingRevision: number | null, canary: { percent: number, since: string | null } | null };

export type FunctionIdQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type FunctionIdQuery = { function: { id: string } | null };

export type FunctionSourceQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type FunctionSourceQuery = { function: { id: string, revision: number | null, code: string | null } | null };

export type RevisionCodeQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
  number: Scalars['Int']['input'];
}>;


export type RevisionCodeQuery = { function: { id: string, revisions: Array<{ code: string | null }> } | null };

export type CanaryStepQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type CanaryStepQuery = { function: { canary: { since: string | null, step: { calls: number, errors: number } | null } | null } | null };

export type DeployChoicesQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
}>;


export type DeployChoicesQuery = { secrets: Array<{ name: string }>, configMaps: Array<{ name: string }> };

export type EnvironmentChoicesQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type EnvironmentChoicesQuery = { namespace: { environments: { nodes: Array<{ name: string, language: Language | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type DeployMutationVariables = Exact<{
  input: UpdateFunctionInput;
}>;


export type DeployMutation = { updateFunction: { function: { name: string, status: FunctionStatus, statusMessage: string | null, revision: number | null, servingRevision: number | null, canary: { percent: number, since: string | null } | null } | null, userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type RebuildPackageMutationVariables = Exact<{
  input: RebuildPackageInput;
}>;


export type RebuildPackageMutation = { rebuildPackage: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type StoredSecretFragment = { id: string, name: string, keys: Array<string>, createdAt: string, functions: Array<{ name: string }>, buildSecretOf: Array<{ name: string }> };

export type StoredConfigMapFragment = { id: string, name: string, keys: Array<string>, createdAt: string, functions: Array<{ name: string }> };

export type SecretsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
}>;


export type SecretsQuery = { secrets: Array<{ id: string, name: string, keys: Array<string>, createdAt: string, functions: Array<{ name: string }>, buildSecretOf: Array<{ name: string }> }> };

export type ConfigMapsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
}>;


export type ConfigMapsQuery = { configMaps: Array<{ id: string, name: string, keys: Array<string>, createdAt: string, functions: Array<{ name: string }> }> };

export type ConfigMapEntriesQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type ConfigMapEntriesQuery = { configMap: { id: string, entries: Array<{ key: string, value: string }> } | null };

export type SetSecretMutationVariables = Exact<{
  input: SetSecretInput;
}>;


export type SetSecretMutation = { setSecret: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type DeleteSecretMutationVariables = Exact<{
  input: DeleteSecretInput;
}>;


export type DeleteSecretMutation = { deleteSecret: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type SetConfigMapMutationVariables = Exact<{
  input: SetConfigMapInput;
}>;


export type SetConfigMapMutation = { setConfigMap: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type DeleteConfigMapMutationVariables = Exact<{
  input: DeleteConfigMapInput;
}>;


export type DeleteConfigMapMutation = { deleteConfigMap: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type DomainEntryFragment = { id: string, host: string, url: string, functionName: string | null, problem: string | null, createdAt: string };

export type TenantDomainsQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type TenantDomainsQuery = { namespace: { domains: Array<{ id: string, host: string, url: string, functionName: string | null, problem: string | null, createdAt: string }> } | null };

export type AddDomainMutationVariables = Exact<{
  input: AddDomainInput;
}>;


export type AddDomainMutation = { addDomain: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type RemoveDomainMutationVariables = Exact<{
  input: RemoveDomainInput;
}>;


export type RemoveDomainMutation = { removeDomain: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type DomainHolderQueryVariables = Exact<{
  host: Scalars['String']['input'];
}>;


export type DomainHolderQuery = { domain: { host: string, namespace: { name: string } | null } | null };

export type EnvironmentRowFragment = { id: string, name: string, language: Language | null, image: string, poolSize: number, cpu: string | null, memory: string | null, problem: string | null, functions: Array<{ name: string }> };

export type EnvironmentsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type EnvironmentsQuery = { namespace: { environments: { nodes: Array<{ id: string, name: string, language: Language | null, image: string, poolSize: number, cpu: string | null, memory: string | null, problem: string | null, functions: Array<{ name: string }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type CreateEnvironmentMutationVariables = Exact<{
  input: CreateEnvironmentInput;
}>;


export type CreateEnvironmentMutation = { createEnvironment: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type UpdateEnvironmentMutationVariables = Exact<{
  input: UpdateEnvironmentInput;
}>;


export type UpdateEnvironmentMutation = { updateEnvironment: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type DeleteEnvironmentMutationVariables = Exact<{
  input: DeleteEnvironmentInput;
}>;


export type DeleteEnvironmentMutation = { deleteEnvironment: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type FleetRowFragment = { displayName: string | null, plan: string | null, owner: string | null, lastError: string | null, createdAt: string, name: string, tenancy: string | null, phase: NamespacePhase, suspended: boolean, purged: boolean, purgeAt: string | null, parts: Array<{ name: string, state: PartState }> };

export type FleetQueryVariables = Exact<{
  search?: InputMaybe<Scalars['String']['input']>;
  phases?: InputMaybe<Array<NamespacePhase> | NamespacePhase>;
  suspended?: InputMaybe<Scalars['Boolean']['input']>;
  plans?: InputMaybe<Array<Scalars['String']['input']> | Scalars['String']['input']>;
  labelSelector?: InputMaybe<Scalars['String']['input']>;
  orderBy?: InputMaybe<NamespaceOrder>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type FleetQuery = { namespaces: { totalCount: number, nodes: Array<{ displayName: string | null, plan: string | null, owner: string | null, lastError: string | null, createdAt: string, name: string, tenancy: string | null, phase: NamespacePhase, suspended: boolean, purged: boolean, purgeAt: string | null, parts: Array<{ name: string, state: PartState }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type FleetCountsSubscriptionVariables = Exact<{
  search?: InputMaybe<Scalars['String']['input']>;
  suspended?: InputMaybe<Scalars['Boolean']['input']>;
  plans?: InputMaybe<Array<Scalars['String']['input']> | Scalars['String']['input']>;
  labelSelector?: InputMaybe<Scalars['String']['input']>;
}>;


export type FleetCountsSubscription = { namespaceSummaryChanged: { phases: Array<{ phase: NamespacePhase, count: number }> } };

export type NameHolderQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type NameHolderQuery = { namespace: { displayName: string | null, name: string, tenancy: string | null, phase: NamespacePhase, suspended: boolean, purged: boolean, purgeAt: string | null } | null };

export type SettingsOfFunctionFragment = { id: string, name: string, language: Language | null, style: HandlerStyle | null, entrypoint: string | null, buildSecret: string | null, image: string | null, port: number | null, command: Array<string>, revision: number | null, route: string | null, url: string | null, public: boolean, methods: Array<HttpMethod>, expiresAt: string | null, secrets: Array<string>, configMaps: Array<string>, timeoutSeconds: number, streamSeconds: number, memory: string | null, executor: ExecutorType, minInstances: number, maxInstances: number, requestsPerInstance: number, idleSeconds: number, onceOnly: boolean, targetCpuPercent: number | null, environment: { name: string } | null, canary: { revision: number } | null, revisions: Array<{ number: number, style: HandlerStyle | null, entrypoint: string | null, image: string | null, port: number | null, command: Array<string> | null }>, httpTriggers: Array<{ url: string, public: boolean }>, cors: { allowOrigins: Array<string>, allowMethods: Array<string>, allowHeaders: Array<string>, exposeHeaders: Array<string>, allowCredentials: boolean, maxAge: string | null } | null, variables: Array<{ name: string, value: string }>, jobSettings: { maxAttempts: number, maxAgeSeconds: number, concurrency: number | null, allowPublic: boolean, onSuccess: string | null, onDead: string | null } };

export type FunctionSettingsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type FunctionSettingsQuery = { function: { id: string, name: string, language: Language | null, style: HandlerStyle | null, entrypoint: string | null, buildSecret: string | null, image: string | null, port: number | null, command: Array<string>, revision: number | null, route: string | null, url: string | null, public: boolean, methods: Array<HttpMethod>, expiresAt: string | null, secrets: Array<string>, configMaps: Array<string>, timeoutSeconds: number, streamSeconds: number, memory: string | null, executor: ExecutorType, minInstances: number, maxInstances: number, requestsPerInstance: number, idleSeconds: number, onceOnly: boolean, targetCpuPercent: number | null, environment: { name: string } | null, canary: { revision: number } | null, revisions: Array<{ number: number, style: HandlerStyle | null, entrypoint: string | null, image: string | null, port: number | null, command: Array<string> | null }>, httpTriggers: Array<{ url: string, public: boolean }>, cors: { allowOrigins: Array<string>, allowMethods: Array<string>, allowHeaders: Array<string>, exposeHeaders: Array<string>, allowCredentials: boolean, maxAge: string | null } | null, variables: Array<{ name: string, value: string }>, jobSettings: { maxAttempts: number, maxAgeSeconds: number, concurrency: number | null, allowPublic: boolean, onSuccess: string | null, onDead: string | null } } | null };

export type FunctionRowFragment = { name: string, status: FunctionStatus, language: Language | null, image: string | null, route: string | null, public: boolean, revision: number | null, instances: Array<{ name: string }> };

export type FunctionDetailFragment = { id: string, name: string, status: FunctionStatus, statusMessage: string | null, language: Language | null, image: string | null, style: HandlerStyle | null, buildSecret: string | null, expiresAt: string | null, revision: number | null, servingRevision: number | null, url: string | null, tenantUrl: string | null, domainUrls: Array<string>, public: boolean, canary: { revision: number, percent: number, since: string | null, stepPercent: number, stepSeconds: number, maxErrorPercent: number, minCalls: number } | null, httpTriggers: Array<{ url: string, public: boolean }>, latestPackage: { name: string, checksum: string | null, buildStatus: BuildStatus } | null, revisions: Array<{ number: number, state: RevisionState, active: boolean, error: string | null, unchecked: boolean, asCanary: boolean, style: HandlerStyle | null, entrypoint: string | null, image: string | null, port: number | null, command: Array<string> | null, author: string | null, createdAt: string, package: { name: string, checksum: string | null, buildStatus: BuildStatus } | null }> };

export type RevisionRowFragment = { number: number, state: RevisionState, active: boolean, error: string | null, unchecked: boolean, asCanary: boolean, style: HandlerStyle | null, entrypoint: string | null, image: string | null, port: number | null, command: Array<string> | null, author: string | null, createdAt: string, package: { name: string, checksum: string | null, buildStatus: BuildStatus } | null };

export type CanaryFragment = { revision: number, percent: number, since: string | null, stepPercent: number, stepSeconds: number, maxErrorPercent: number, minCalls: number };

export type LintReportFragment = { results: Array<{ problems: Array<{ line: number, column: number, message: string }> }> };

export type InvocationFragment = { requestId: string, status: number, latencyMs: number, coldStart: boolean, bodyBase64: string, headers: Array<{ name: string, value: string }> };

export type FunctionEventsSubscriptionVariables = Exact<{
  namespace: Scalars['String']['input'];
  name?: InputMaybe<Scalars['String']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type FunctionEventsSubscription = { functionEvents: { kind: FunctionEventKind, cursor: string | null, function: { name: string, status: FunctionStatus, language: Language | null, image: string | null, route: string | null, public: boolean, revision: number | null, instances: Array<{ name: string }> } | null } };

export type FunctionDetailQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type FunctionDetailQuery = { function: { id: string, name: string, status: FunctionStatus, statusMessage: string | null, language: Language | null, image: string | null, style: HandlerStyle | null, buildSecret: string | null, expiresAt: string | null, revision: number | null, servingRevision: number | null, url: string | null, tenantUrl: string | null, domainUrls: Array<string>, public: boolean, canary: { revision: number, percent: number, since: string | null, stepPercent: number, stepSeconds: number, maxErrorPercent: number, minCalls: number } | null, httpTriggers: Array<{ url: string, public: boolean }>, latestPackage: { name: string, checksum: string | null, buildStatus: BuildStatus } | null, revisions: Array<{ number: number, state: RevisionState, active: boolean, error: string | null, unchecked: boolean, asCanary: boolean, style: HandlerStyle | null, entrypoint: string | null, image: string | null, port: number | null, command: Array<string> | null, author: string | null, createdAt: string, package: { name: string, checksum: string | null, buildStatus: BuildStatus } | null }> } | null };

export type RevisionFiguresQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type RevisionFiguresQuery = { function: { revisions: Array<{ number: number, figures: { total: { calls: number, errors: number } } }> } | null };

export type LanguagesQueryVariables = Exact<{ [key: string]: never; }>;


export type LanguagesQuery = { languages: Array<{ language: Language, available: boolean, styles: Array<HandlerStyle> }> };

export type LintCodeQueryVariables = Exact<{
  code: Scalars['String']['input'];
  language: Language;
}>;


export type LintCodeQuery = { lintCode: { results: Array<{ problems: Array<{ line: number, column: number, message: string }> }> } };

export type BuildLogSubscriptionVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type BuildLogSubscription = { buildLog: { status: BuildStatus, text: string } };

export type CreateFunctionMutationVariables = Exact<{
  input: CreateFunctionInput;
}>;


export type CreateFunctionMutation = { createFunction: { function: { name: string, status: FunctionStatus, statusMessage: string | null, revision: number | null, servingRevision: number | null, canary: { percent: number, since: string | null } | null } | null, userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type UpdateFunctionMutationVariables = Exact<{
  input: UpdateFunctionInput;
}>;


export type UpdateFunctionMutation = { updateFunction: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type RollbackFunctionMutationVariables = Exact<{
  input: RollbackFunctionInput;
}>;


export type RollbackFunctionMutation = { rollbackFunction: { function: { name: string, status: FunctionStatus, statusMessage: string | null, revision: number | null, servingRevision: number | null, canary: { percent: number, since: string | null } | null } | null, userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type PromoteCanaryMutationVariables = Exact<{
  input: PromoteCanaryInput;
}>;


export type PromoteCanaryMutation = { promoteCanary: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type AbortCanaryMutationVariables = Exact<{
  input: AbortCanaryInput;
}>;


export type AbortCanaryMutation = { abortCanary: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type DeleteFunctionMutationVariables = Exact<{
  input: DeleteFunctionInput;
}>;


export type DeleteFunctionMutation = { deleteFunction: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type InvokeFunctionMutationVariables = Exact<{
  input: InvokeFunctionInput;
}>;


export type InvokeFunctionMutation = { invokeFunction: { invocation: { requestId: string, status: number, latencyMs: number, coldStart: boolean, bodyBase64: string, headers: Array<{ name: string, value: string }> } | null, userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type LoggedChangeFragment = { id: string, at: string, action: string, tenant: string | null, tenantUid: string | null, target: string | null, caller: string, issuer: string | null, tokenId: string | null, outcome: string, omitted: number, changes: Array<{ field: string, value: string | null }> };

export type AuditEntriesQueryVariables = Exact<{
  tenant?: InputMaybe<Scalars['String']['input']>;
  tenancy?: InputMaybe<Scalars['String']['input']>;
  caller?: InputMaybe<Scalars['String']['input']>;
  action?: InputMaybe<Scalars['String']['input']>;
  outcome?: InputMaybe<Scalars['String']['input']>;
  from?: InputMaybe<Scalars['DateTime']['input']>;
  to?: InputMaybe<Scalars['DateTime']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type AuditEntriesQuery = { auditLog: { nodes: Array<{ id: string, at: string, action: string, tenant: string | null, tenantUid: string | null, target: string | null, caller: string, issuer: string | null, tokenId: string | null, outcome: string, omitted: number, changes: Array<{ field: string, value: string | null }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type MutationNamesQueryVariables = Exact<{ [key: string]: never; }>;


export type MutationNamesQuery = { __type: { fields: Array<{ name: string }> | null } | null };

export type UsagePageQueryVariables = Exact<{
  from: Scalars['DateTime']['input'];
  to: Scalars['DateTime']['input'];
  tenant?: InputMaybe<Scalars['String']['input']>;
  tenancy?: InputMaybe<Scalars['String']['input']>;
  byFunction?: InputMaybe<Scalars['Boolean']['input']>;
  period?: InputMaybe<UsagePeriod>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type UsagePageQuery = { usageReport: { nodes: Array<{ tenant: string, uid: string, tenancy: string, functionName: string | null, from: string, to: string, calls: number, errors: number, executionMs: number, bytesSent: number }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type HistoryProblemQueryVariables = Exact<{ [key: string]: never; }>;


export type HistoryProblemQuery = { system: { history: { problem: string | null } } };

export type JobRowFragment = { id: string, namespaceName: string, functionName: string, status: JobStatus, createdAt: string, dueAt: string | null, reason: string | null, function: { id: string } | null, waiting: { reason: JobWaitReason, message: string } | null, attempts: Array<{ number: number }> };

export type JobDetailFragment = { endedAt: string | null, expiresAt: string, maxAttempts: number, idempotencyKey: string | null, id: string, namespaceName: string, functionName: string, status: JobStatus, createdAt: string, dueAt: string | null, reason: string | null, schedule: { name: string, slot: string } | null, parent: { id: string, functionName: string } | null, attempts: Array<{ number: number, startedAt: string, endedAt: string | null, status: number | null, error: string | null, requestId: string }>, answer: { status: number, body: string, size: number, truncated: boolean, headers: Array<{ name: string, value: string }> } | null, function: { id: string } | null, waiting: { reason: JobWaitReason, message: string } | null };

export type JobListQueryVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  functionName?: InputMaybe<Scalars['String']['input']>;
  status?: InputMaybe<Array<JobStatus> | JobStatus>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type JobListQuery = { jobs: { nodes: Array<{ id: string, namespaceName: string, functionName: string, status: JobStatus, createdAt: string, dueAt: string | null, reason: string | null, function: { id: string } | null, waiting: { reason: JobWaitReason, message: string } | null, attempts: Array<{ number: number }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type JobCountsQueryVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  functionName?: InputMaybe<Scalars['String']['input']>;
}>;


export type JobCountsQuery = { QUEUED: { totalCount: number }, RUNNING: { totalCount: number }, DEAD: { totalCount: number } };

export type RetryableJobsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  functionName?: InputMaybe<Scalars['String']['input']>;
}>;


export type RetryableJobsQuery = { namespace: { retryableJobCount: number | null } | null, dead: { totalCount: number } };

export type JobByIdQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type JobByIdQuery = { job: { endedAt: string | null, expiresAt: string, maxAttempts: number, idempotencyKey: string | null, id: string, namespaceName: string, functionName: string, status: JobStatus, createdAt: string, dueAt: string | null, reason: string | null, schedule: { name: string, slot: string } | null, parent: { id: string, functionName: string } | null, attempts: Array<{ number: number, startedAt: string, endedAt: string | null, status: number | null, error: string | null, requestId: string }>, answer: { status: number, body: string, size: number, truncated: boolean, headers: Array<{ name: string, value: string }> } | null, function: { id: string } | null, waiting: { reason: JobWaitReason, message: string } | null } | null };

export type JobRequestByIdQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type JobRequestByIdQuery = { job: { request: { method: string, path: string, droppedHeaders: Array<string>, body: string, size: number, headers: Array<{ name: string, value: string }> } | null } | null };

export type JobChangesSubscriptionVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  functionName?: InputMaybe<Scalars['String']['input']>;
  id?: InputMaybe<Scalars['ID']['input']>;
}>;


export type JobChangesSubscription = { jobEvents: { kind: JobEventKind } };

export type EnqueueJobMutationVariables = Exact<{
  input: EnqueueJobInput;
}>;


export type EnqueueJobMutation = { enqueueJob: { isNew: boolean, job: { id: string } | null, userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type RetryJobMutationVariables = Exact<{
  input: RetryJobInput;
}>;


export type RetryJobMutation = { retryJob: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type RetryJobsMutationVariables = Exact<{
  input: RetryJobsInput;
}>;


export type RetryJobsMutation = { retryJobs: { retried: { count: number, stoppedBy: { message: string } | null } | null, userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type CancelJobMutationVariables = Exact<{
  input: CancelJobInput;
}>;


export type CancelJobMutation = { cancelJob: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type CancelJobsMutationVariables = Exact<{
  input: CancelJobsInput;
}>;


export type CancelJobsMutation = { cancelJobs: { cancelledCount: number | null, userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type TermLimitsFragment = { requestsPerSecond: number | null, concurrentCalls: number | null, callsPerMonth: number | null, instances: number | null, memoryMiB: number | null, timeoutSeconds: number | null, logRetentionDays: number | null };

export type LogEntryFragment = { id: string, cursor: string, at: string, text: string, notice: boolean, requestId: string | null };

export type LogPageQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
  search?: InputMaybe<Scalars['String']['input']>;
  requestId?: InputMaybe<Scalars['String']['input']>;
  since?: InputMaybe<Scalars['DateTime']['input']>;
  until?: InputMaybe<Scalars['DateTime']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type LogPageQuery = { function: { logLines: { nodes: Array<{ id: string, cursor: string, at: string, text: string, notice: boolean, requestId: string | null }>, pageInfo: { hasNextPage: boolean } } | null } | null };

export type FunctionLogsSubscriptionVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
  search?: InputMaybe<Scalars['String']['input']>;
  requestId?: InputMaybe<Scalars['String']['input']>;
  since?: InputMaybe<Scalars['DateTime']['input']>;
  tail: Scalars['Int']['input'];
}>;


export type FunctionLogsSubscription = { functionLogs: { id: string, cursor: string, at: string, text: string, notice: boolean, requestId: string | null } };

export type ListedPlanFragment = { name: string, isDefault: boolean, applying: boolean, tenantCount: number, retiredTenantCount: number, quota: Array<{ name: string, limit: string }>, effectiveQuota: Array<{ name: string, limit: string }>, limits: { requestsPerSecond: number | null, concurrentCalls: number | null, callsPerMonth: number | null, instances: number | null, memoryMiB: number | null, timeoutSeconds: number | null, logRetentionDays: number | null } };

export type PlanListQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type PlanListQuery = { plans: { nodes: Array<{ name: string, isDefault: boolean, applying: boolean, tenantCount: number, retiredTenantCount: number, quota: Array<{ name: string, limit: string }>, effectiveQuota: Array<{ name: string, limit: string }>, limits: { requestsPerSecond: number | null, concurrentCalls: number | null, callsPerMonth: number | null, instances: number | null, memoryMiB: number | null, timeoutSeconds: number | null, logRetentionDays: number | null } }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type SetPlanMutationVariables = Exact<{
  input: SetPlanInput;
}>;


export type SetPlanMutation = { setPlan: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type DeletePlanMutationVariables = Exact<{
  input: DeletePlanInput;
}>;


export type DeletePlanMutation = { deletePlan: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type CorsFragment = { allowOrigins: Array<string>, allowMethods: Array<string>, allowHeaders: Array<string>, exposeHeaders: Array<string>, allowCredentials: boolean, maxAge: string | null };

export type RouteRowFragment = { id: string, name: string, host: string | null, route: string | null, prefix: string | null, keepPrefix: boolean, url: string, tenantUrl: string | null, methods: Array<HttpMethod>, public: boolean, problem: string | null, cors: { allowOrigins: Array<string>, allowMethods: Array<string>, allowHeaders: Array<string>, exposeHeaders: Array<string>, allowCredentials: boolean, maxAge: string | null } | null, functions: Array<{ name: string, weight: number }> };

export type TenantRoutesQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type TenantRoutesQuery = { namespace: { httpTriggers: { nodes: Array<{ id: string, name: string, host: string | null, route: string | null, prefix: string | null, keepPrefix: boolean, url: string, tenantUrl: string | null, methods: Array<HttpMethod>, public: boolean, problem: string | null, cors: { allowOrigins: Array<string>, allowMethods: Array<string>, allowHeaders: Array<string>, exposeHeaders: Array<string>, allowCredentials: boolean, maxAge: string | null } | null, functions: Array<{ name: string, weight: number }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type FunctionRoutesQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type FunctionRoutesQuery = { function: { httpTriggers: Array<{ id: string, name: string, host: string | null, route: string | null, prefix: string | null, keepPrefix: boolean, url: string, tenantUrl: string | null, methods: Array<HttpMethod>, public: boolean, problem: string | null, cors: { allowOrigins: Array<string>, allowMethods: Array<string>, allowHeaders: Array<string>, exposeHeaders: Array<string>, allowCredentials: boolean, maxAge: string | null } | null, functions: Array<{ name: string, weight: number }> }> } | null };

export type CreateRouteMutationVariables = Exact<{
  input: CreateHttpTriggerInput;
}>;


export type CreateRouteMutation = { createHttpTrigger: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type UpdateRouteMutationVariables = Exact<{
  input: UpdateHttpTriggerInput;
}>;


export type UpdateRouteMutation = { updateHttpTrigger: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type DeleteRouteMutationVariables = Exact<{
  input: DeleteHttpTriggerInput;
}>;


export type DeleteRouteMutation = { deleteHttpTrigger: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type ListedScheduleFragment = { id: string, name: string, cron: string, functionName: string, method: HttpMethod | null, subpath: string, maxAttempts: number, catchUp: number, problem: string | null, nextRuns: Array<string> };

export type DueRunFragment = { at: string, lastAt: string, count: number, skipped: SkipReason | null, job: { id: string, functionName: string, status: JobStatus, reason: string | null, waiting: { message: string } | null, attempts: Array<{ requestId: string, status: number | null, error: string | null }> } | null };

export type SchedulesQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type SchedulesQuery = { namespace: { timeTriggers: { nodes: Array<{ id: string, name: string, cron: string, functionName: string, method: HttpMethod | null, subpath: string, maxAttempts: number, catchUp: number, problem: string | null, nextRuns: Array<string> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type LastRunsQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type LastRunsQuery = { namespace: { timeTriggers: { nodes: Array<{ id: string, lastRun: { at: string, status: number, error: string | null } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type ScheduleHistoryQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type ScheduleHistoryQuery = { timeTrigger: { history: { nodes: Array<{ at: string, lastAt: string, count: number, skipped: SkipReason | null, job: { id: string, functionName: string, status: JobStatus, reason: string | null, waiting: { message: string } | null, attempts: Array<{ requestId: string, status: number | null, error: string | null }> } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type SchedulePreviewQueryVariables = Exact<{
  cron: Scalars['String']['input'];
}>;


export type SchedulePreviewQuery = { schedulePreview: Array<string> };

export type CreateScheduleMutationVariables = Exact<{
  input: CreateTimeTriggerInput;
}>;


export type CreateScheduleMutation = { createTimeTrigger: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type UpdateScheduleMutationVariables = Exact<{
  input: UpdateTimeTriggerInput;
}>;


export type UpdateScheduleMutation = { updateTimeTrigger: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type DeleteScheduleMutationVariables = Exact<{
  input: DeleteTimeTriggerInput;
}>;


export type DeleteScheduleMutation = { deleteTimeTrigger: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type UserProblemFragment = { code: UserErrorCode, message: string, field: Array<string> | null };

export type ViewerQueryVariables = Exact<{ [key: string]: never; }>;


export type ViewerQuery = { viewer: { subject: string, identity: string, admin: boolean, scope: TokenScope, tokenId: string | null, expiresAt: string | null, deployRefusal: string | null, backend: string, namespace: { name: string } | null } };

export type SystemQueryVariables = Exact<{ [key: string]: never; }>;


export type SystemQuery = { system: { backend: string, version: string, problems: Array<string> } };

export type TenantStandingFragment = { name: string, tenancy: string | null, phase: NamespacePhase, suspended: boolean, purged: boolean, purgeAt: string | null };

export type PartFragment = { name: string, state: PartState, attempts: number, durationMs: number | null, lastError: string | null, message: string | null, nextRetryAt: string | null };

export type ProfileFragment = { displayName: string | null, metadata: unknown | null, labels: Array<{ key: string, value: string }> };

export type TenantDetailFragment = { id: string, source: NamespaceSource, plan: string | null, owner: string | null, lastError: string | null, warnings: Array<string>, routePrefix: string, createdAt: string, name: string, tenancy: string | null, phase: NamespacePhase, suspended: boolean, purged: boolean, purgeAt: string | null, displayName: string | null, metadata: unknown | null, parts: Array<{ name: string, state: PartState, attempts: number, durationMs: number | null, lastError: string | null, message: string | null, nextRetryAt: string | null }>, labels: Array<{ key: string, value: string }> };

export type TimelineRowFragment = { kind: TimelineEntryKind, at: string, by: string | null, to: NamespacePhase | null, reason: string | null, changes: Array<{ field: string, from: string | null, to: string | null }>, quota: Array<{ name: string, from: string | null, to: string | null }> };

export type TenantEventsSubscriptionVariables = Exact<{
  name: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type TenantEventsSubscription = { namespaceEvents: { kind: NamespaceEventKind, cursor: string | null, namespace: { id: string, source: NamespaceSource, plan: string | null, owner: string | null, lastError: string | null, warnings: Array<string>, routePrefix: string, createdAt: string, name: string, tenancy: string | null, phase: NamespacePhase, suspended: boolean, purged: boolean, purgeAt: string | null, displayName: string | null, metadata: unknown | null, parts: Array<{ name: string, state: PartState, attempts: number, durationMs: number | null, lastError: string | null, message: string | null, nextRetryAt: string | null }>, labels: Array<{ key: string, value: string }> } | null } };

export type TenantProfileQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type TenantProfileQuery = { namespace: { displayName: string | null, metadata: unknown | null, overrides: { plan: string | null } | null, labels: Array<{ key: string, value: string }> } | null };

export type TenantTermsQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type TenantTermsQuery = { namespace: { quota: Array<{ name: string, used: string | null, limit: string, enforced: boolean }>, limitUsage: Array<{ limit: string, most: number | null }>, overrides: { quota: Array<{ name: string, limit: string }>, limits: { requestsPerSecond: number | null, concurrentCalls: number | null, callsPerMonth: number | null, instances: number | null, memoryMiB: number | null, timeoutSeconds: number | null, logRetentionDays: number | null } } | null } | null };

export type LimitUseQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type LimitUseQuery = { namespace: { limitUsage: Array<{ limit: string, used: number | null }> } | null };

export type InheritedTermsQueryVariables = Exact<{
  plan: Scalars['String']['input'];
}>;


export type InheritedTermsQuery = { plan: { quota: Array<{ name: string, limit: string }>, limits: { requestsPerSecond: number | null, concurrentCalls: number | null, callsPerMonth: number | null, instances: number | null, memoryMiB: number | null, timeoutSeconds: number | null, logRetentionDays: number | null } } | null };

export type PlanChoicesQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type PlanChoicesQuery = { plans: { nodes: Array<{ name: string, isDefault: boolean }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type TenantTimelineQueryVariables = Exact<{
  name: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type TenantTimelineQuery = { namespace: { timeline: { edges: Array<{ cursor: string, node: { kind: TimelineEntryKind, at: string, by: string | null, to: NamespacePhase | null, reason: string | null, changes: Array<{ field: string, from: string | null, to: string | null }>, quota: Array<{ name: string, from: string | null, to: string | null }> } }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null } | null };

export type OnboardTenantMutationVariables = Exact<{
  input: OnboardTenantInput;
}>;


export type OnboardTenantMutation = { onboardTenant: { outcome: OnboardingOutcome | null, namespace: { name: string, tenancy: string | null } | null, userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type ResyncTenantMutationVariables = Exact<{
  input: ResyncTenantInput;
}>;


export type ResyncTenantMutation = { resyncTenant: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type SuspendTenantMutationVariables = Exact<{
  input: SuspendTenantInput;
}>;


export type SuspendTenantMutation = { suspendTenant: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type ResumeTenantMutationVariables = Exact<{
  input: ResumeTenantInput;
}>;


export type ResumeTenantMutation = { resumeTenant: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type RetireTenantMutationVariables = Exact<{
  input: RetireTenantInput;
}>;


export type RetireTenantMutation = { retireTenant: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type UpdateTenantMutationVariables = Exact<{
  input: UpdateTenantInput;
}>;


export type UpdateTenantMutation = { updateTenant: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type TokensQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
}>;


export type TokensQuery = { tenantTokens: Array<{ id: string, name: string, scope: TokenScope, functionNames: Array<string> | null, author: string, createdAt: string, expiresAt: string | null }> };

export type CreateTokenMutationVariables = Exact<{
  input: CreateTenantTokenInput;
}>;


export type CreateTokenMutation = { createTenantToken: { created: { secret: string } | null, userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type RevokeTokenMutationVariables = Exact<{
  input: RevokeTenantTokenInput;
}>;


export type RevokeTokenMutation = { revokeTenantToken: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type AdminTokensQueryVariables = Exact<{ [key: string]: never; }>;


export type AdminTokensQuery = { adminTokens: Array<{ id: string, name: string, scope: TokenScope, author: string, createdAt: string, expiresAt: string | null }> };

export type CreateAdminTokenMutationVariables = Exact<{
  input: CreateAdminTokenInput;
}>;


export type CreateAdminTokenMutation = { createAdminToken: { created: { secret: string } | null, userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type RevokeAdminTokenMutationVariables = Exact<{
  input: RevokeAdminTokenInput;
}>;


export type RevokeAdminTokenMutation = { revokeAdminToken: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type ListedWebhookFragment = { id: string, name: string, url: string, types: Array<string> | null, enabled: boolean, disabledReason: string | null, overlapEndsAt: string | null, createdAt: string };

export type ListedDeliveryFragment = { id: string, type: string, namespaceName: string | null, status: WebhookDeliveryStatus, createdAt: string, dueAt: string | null, attempts: Array<{ number: number, startedAt: string, endedAt: string | null, status: number | null, error: string | null }> };

export type WebhookListQueryVariables = Exact<{ [key: string]: never; }>;


export type WebhookListQuery = { webhooks: Array<{ id: string, name: string, url: string, types: Array<string> | null, enabled: boolean, disabledReason: string | null, overlapEndsAt: string | null, createdAt: string }> };

export type WebhookBacklogsQueryVariables = Exact<{ [key: string]: never; }>;


export type WebhookBacklogsQuery = { webhooks: Array<{ id: string, waiting: { totalCount: number }, dead: { totalCount: number } }> };

export type DeliveryListQueryVariables = Exact<{
  name: Scalars['String']['input'];
  status?: InputMaybe<Array<WebhookDeliveryStatus> | WebhookDeliveryStatus>;
  type?: InputMaybe<Scalars['String']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type DeliveryListQuery = { webhook: { deliveries: { nodes: Array<{ id: string, type: string, namespaceName: string | null, status: WebhookDeliveryStatus, createdAt: string, dueAt: string | null, attempts: Array<{ number: number, startedAt: string, endedAt: string | null, status: number | null, error: string | null }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type DeadDeliveryCountQueryVariables = Exact<{
  name: Scalars['String']['input'];
  type?: InputMaybe<Scalars['String']['input']>;
}>;


export type DeadDeliveryCountQuery = { webhook: { deliveries: { totalCount: number } } | null };

export type DeliveryDetailQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type DeliveryDetailQuery = { webhookDelivery: { reason: string | null, answerBody: string | null, id: string, type: string, namespaceName: string | null, status: WebhookDeliveryStatus, createdAt: string, dueAt: string | null, webhook: { id: string } | null, attempts: Array<{ number: number, startedAt: string, endedAt: string | null, status: number | null, error: string | null }> } | null };

export type DeliveryBodyQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type DeliveryBodyQuery = { webhookDelivery: { body: string | null } | null };

export type CreateWebhookMutationVariables = Exact<{
  input: CreateWebhookInput;
}>;


export type CreateWebhookMutation = { createWebhook: { secret: string | null, userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type UpdateWebhookMutationVariables = Exact<{
  input: UpdateWebhookInput;
}>;


export type UpdateWebhookMutation = { updateWebhook: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type RotateWebhookSecretMutationVariables = Exact<{
  input: RotateWebhookSecretInput;
}>;


export type RotateWebhookSecretMutation = { rotateWebhookSecret: { secret: string | null, userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type DeleteWebhookMutationVariables = Exact<{
  input: DeleteWebhookInput;
}>;


export type DeleteWebhookMutation = { deleteWebhook: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type TestWebhookMutationVariables = Exact<{
  input: TestWebhookInput;
}>;


export type TestWebhookMutation = { testWebhook: { delivery: { id: string } | null, userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type RedeliverMutationVariables = Exact<{
  input: RedeliverWebhookInput;
}>;


export type RedeliverMutation = { redeliverWebhook: { userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

export type RedeliverDeadMutationVariables = Exact<{
  input: RedeliverDeadDeliveriesInput;
}>;


export type RedeliverDeadMutation = { redeliverDeadDeliveries: { count: number | null, userErrors: Array<{ code: UserErrorCode, message: string, field: Array<string> | null }> } };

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
export const ChartTallyFragmentDoc = new TypedDocumentString(`
    fragment ChartTally on CallTally {
  from
  calls
  errors
  p50Ms
  p95Ms
  p99Ms
}
    `, {"fragmentName":"ChartTally"}) as unknown as TypedDocumentString<ChartTallyFragment, unknown>;
export const FiguresFragmentDoc = new TypedDocumentString(`
    fragment Figures on FigureRange {
  to
  stepSeconds
  total {
    ...ChartTally
  }
  steps {
    ...ChartTally
  }
}
    fragment ChartTally on CallTally {
  from
  calls
  errors
  p50Ms
  p95Ms
  p99Ms
}`, {"fragmentName":"Figures"}) as unknown as TypedDocumentString<FiguresFragment, unknown>;
export const CallPageFragmentDoc = new TypedDocumentString(`
    fragment CallPage on InvocationRecordConnection {
  nodes {
    functionName
    requestId
    at
    method
    status
    durationMs
    coldStart
  }
  pageInfo {
    hasNextPage
    endCursor
  }
}
    `, {"fragmentName":"CallPage"}) as unknown as TypedDocumentString<CallPageFragment, unknown>;
export const DeployedFragmentDoc = new TypedDocumentString(`
    fragment Deployed on Function {
  name
  status
  statusMessage
  revision
  servingRevision
  canary {
    percent
    since
  }
}
    `, {"fragmentName":"Deployed"}) as unknown as TypedDocumentString<DeployedFragment, unknown>;
export const StoredSecretFragmentDoc = new TypedDocumentString(`
    fragment StoredSecret on Secret {
  id
  name
  keys
  createdAt
  functions {
    name
  }
  buildSecretOf {
    name
  }
}
    `, {"fragmentName":"StoredSecret"}) as unknown as TypedDocumentString<StoredSecretFragment, unknown>;
export const StoredConfigMapFragmentDoc = new TypedDocumentString(`
    fragment StoredConfigMap on ConfigMap {
  id
  name
  keys
  createdAt
  functions {
    name
  }
}
    `, {"fragmentName":"StoredConfigMap"}) as unknown as TypedDocumentString<StoredConfigMapFragment, unknown>;
export const DomainEntryFragmentDoc = new TypedDocumentString(`
    fragment DomainEntry on Domain {
  id
  host
  url
  functionName
  problem
  createdAt
}
    `, {"fragmentName":"DomainEntry"}) as unknown as TypedDocumentString<DomainEntryFragment, unknown>;
export const EnvironmentRowFragmentDoc = new TypedDocumentString(`
    fragment EnvironmentRow on Environment {
  id
  name
  language
  image
  poolSize
  cpu
  memory
  problem
  functions {
    name
  }
}
    `, {"fragmentName":"EnvironmentRow"}) as unknown as TypedDocumentString<EnvironmentRowFragment, unknown>;
export const TenantStandingFragmentDoc = new TypedDocumentString(`
    fragment TenantStanding on NamespaceRecord {
  name
  tenancy
  phase
  suspended
  purged
  purgeAt
}
    `, {"fragmentName":"TenantStanding"}) as unknown as TypedDocumentString<TenantStandingFragment, unknown>;
export const FleetRowFragmentDoc = new TypedDocumentString(`
    fragment FleetRow on NamespaceRecord {
  ...TenantStanding
  displayName
  plan
  owner
  lastError
  createdAt
  parts {
    name
    state
  }
}
    fragment TenantStanding on NamespaceRecord {
  name
  tenancy
  phase
  suspended
  purged
  purgeAt
}`, {"fragmentName":"FleetRow"}) as unknown as TypedDocumentString<FleetRowFragment, unknown>;
export const CorsFragmentDoc = new TypedDocumentString(`
    fragment Cors on Cors {
  allowOrigins
  allowMethods
  allowHeaders
  exposeHeaders
  allowCredentials
  maxAge
}
    `, {"fragmentName":"Cors"}) as unknown as TypedDocumentString<CorsFragment, unknown>;
export const SettingsOfFunctionFragmentDoc = new TypedDocumentString(`
    fragment SettingsOfFunction on Function {
  id
  name
  language
  environment {
    name
  }
  style
  entrypoint
  buildSecret
  image
  port
  command
  canary {
    revision
  }
  revision
  revisions {
    number
    style
    entrypoint
    image
    port
    command
  }
  route
  url
  public
  httpTriggers {
    url
    public
  }
  methods
  cors {
    ...Cors
  }
  expiresAt
  variables {
    name
    value
  }
  secrets
  configMaps
  timeoutSeconds
  streamSeconds
  memory
  executor
  minInstances
  maxInstances
  requestsPerInstance
  idleSeconds
  onceOnly
  targetCpuPercent
  jobSettings {
    maxAttempts
    maxAgeSeconds
    concurrency
    allowPublic
    onSuccess
    onDead
  }
}
    fragment Cors on Cors {
  allowOrigins
  allowMethods
  allowHeaders
  exposeHeaders
  allowCredentials
  maxAge
}`, {"fragmentName":"SettingsOfFunction"}) as unknown as TypedDocumentString<SettingsOfFunctionFragment, unknown>;
export const FunctionRowFragmentDoc = new TypedDocumentString(`
    fragment FunctionRow on Function {
  name
  status
  language
  image
  route
  public
  revision
  instances {
    name
  }
}
    `, {"fragmentName":"FunctionRow"}) as unknown as TypedDocumentString<FunctionRowFragment, unknown>;
export const CanaryFragmentDoc = new TypedDocumentString(`
    fragment Canary on Canary {
  revision
  percent
  since
  stepPercent
  stepSeconds
  maxErrorPercent
  minCalls
}
    `, {"fragmentName":"Canary"}) as unknown as TypedDocumentString<CanaryFragment, unknown>;
export const RevisionRowFragmentDoc = new TypedDocumentString(`
    fragment RevisionRow on FunctionRevision {
  number
  state
  active
  error
  unchecked
  asCanary
  style
  entrypoint
  image
  port
  command
  author
  createdAt
  package {
    name
    checksum
    buildStatus
  }
}
    `, {"fragmentName":"RevisionRow"}) as unknown as TypedDocumentString<RevisionRowFragment, unknown>;
export const FunctionDetailFragmentDoc = new TypedDocumentString(`
    fragment FunctionDetail on Function {
  id
  name
  status
  statusMessage
  language
  image
  style
  buildSecret
  expiresAt
  revision
  servingRevision
  canary {
    ...Canary
  }
  url
  tenantUrl
  domainUrls
  public
  httpTriggers {
    url
    public
  }
  latestPackage {
    name
    checksum
    buildStatus
  }
  revisions {
    ...RevisionRow
  }
}
    fragment RevisionRow on FunctionRevision {
  number
  state
  active
  error
  unchecked
  asCanary
  style
  entrypoint
  image
  port
  command
  author
  createdAt
  package {
    name
    checksum
    buildStatus
  }
}
fragment Canary on Canary {
  revision
  percent
  since
  stepPercent
  stepSeconds
  maxErrorPercent
  minCalls
}`, {"fragmentName":"FunctionDetail"}) as unknown as TypedDocumentString<FunctionDetailFragment, unknown>;
export const LintReportFragmentDoc = new TypedDocumentString(`
    fragment LintReport on LintReport {
  results {
    problems {
      line
      column
      message
    }
  }
}
    `, {"fragmentName":"LintReport"}) as unknown as TypedDocumentString<LintReportFragment, unknown>;
export const InvocationFragmentDoc = new TypedDocumentString(`
    fragment Invocation on Invocation {
  requestId
  status
  latencyMs
  coldStart
  bodyBase64
  headers {
    name
    value
  }
}
    `, {"fragmentName":"Invocation"}) as unknown as TypedDocumentString<InvocationFragment, unknown>;
export const LoggedChangeFragmentDoc = new TypedDocumentString(`
    fragment LoggedChange on AuditEntry {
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
    `, {"fragmentName":"LoggedChange"}) as unknown as TypedDocumentString<LoggedChangeFragment, unknown>;
export const JobRowFragmentDoc = new TypedDocumentString(`
    fragment JobRow on Job {
  id
  namespaceName
  functionName
  function {
    id
  }
  status
  createdAt
  dueAt
  reason
  waiting {
    reason
    message
  }
  attempts {
    number
  }
}
    `, {"fragmentName":"JobRow"}) as unknown as TypedDocumentString<JobRowFragment, unknown>;
export const JobDetailFragmentDoc = new TypedDocumentString(`
    fragment JobDetail on Job {
  ...JobRow
  endedAt
  expiresAt
  maxAttempts
  idempotencyKey
  schedule {
    name
    slot
  }
  parent {
    id
    functionName
  }
  attempts {
    number
    startedAt
    endedAt
    status
    error
    requestId
  }
  answer {
    status
    headers {
      name
      value
    }
    body
    size
    truncated
  }
}
    fragment JobRow on Job {
  id
  namespaceName
  functionName
  function {
    id
  }
  status
  createdAt
  dueAt
  reason
  waiting {
    reason
    message
  }
  attempts {
    number
  }
}`, {"fragmentName":"JobDetail"}) as unknown as TypedDocumentString<JobDetailFragment, unknown>;
export const LogEntryFragmentDoc = new TypedDocumentString(`
    fragment LogEntry on LogLine {
  id
  cursor
  at
  text
  notice
  requestId
}
    `, {"fragmentName":"LogEntry"}) as unknown as TypedDocumentString<LogEntryFragment, unknown>;
export const TermLimitsFragmentDoc = new TypedDocumentString(`
    fragment TermLimits on TenantLimits {
  requestsPerSecond
  concurrentCalls
  callsPerMonth
  instances
  memoryMiB
  timeoutSeconds
  logRetentionDays
}
    `, {"fragmentName":"TermLimits"}) as unknown as TypedDocumentString<TermLimitsFragment, unknown>;
export const ListedPlanFragmentDoc = new TypedDocumentString(`
    fragment ListedPlan on Plan {
  name
  isDefault
  applying
  tenantCount
  retiredTenantCount
  quota {
    name
    limit
  }
  effectiveQuota {
    name
    limit
  }
  limits {
    ...TermLimits
  }
}
    fragment TermLimits on TenantLimits {
  requestsPerSecond
  concurrentCalls
  callsPerMonth
  instances
  memoryMiB
  timeoutSeconds
  logRetentionDays
}`, {"fragmentName":"ListedPlan"}) as unknown as TypedDocumentString<ListedPlanFragment, unknown>;
export const RouteRowFragmentDoc = new TypedDocumentString(`
    fragment RouteRow on HttpTrigger {
  id
  name
  host
  route
  prefix
  keepPrefix
  url
  tenantUrl
  methods
  public
  problem
  cors {
    ...Cors
  }
  functions {
    name
    weight
  }
}
    fragment Cors on Cors {
  allowOrigins
  allowMethods
  allowHeaders
  exposeHeaders
  allowCredentials
  maxAge
}`, {"fragmentName":"RouteRow"}) as unknown as TypedDocumentString<RouteRowFragment, unknown>;
export const ListedScheduleFragmentDoc = new TypedDocumentString(`
    fragment ListedSchedule on TimeTrigger {
  id
  name
  cron
  functionName
  method
  subpath
  maxAttempts
  catchUp
  problem
  nextRuns(first: 1)
}
    `, {"fragmentName":"ListedSchedule"}) as unknown as TypedDocumentString<ListedScheduleFragment, unknown>;
export const DueRunFragmentDoc = new TypedDocumentString(`
    fragment DueRun on TimeTriggerSlot {
  at
  lastAt
  count
  skipped
  job {
    id
    functionName
    status
    reason
    waiting {
      message
    }
    attempts {
      requestId
      status
      error
    }
  }
}
    `, {"fragmentName":"DueRun"}) as unknown as TypedDocumentString<DueRunFragment, unknown>;
export const UserProblemFragmentDoc = new TypedDocumentString(`
    fragment UserProblem on UserError {
  code
  message
  field
}
    `, {"fragmentName":"UserProblem"}) as unknown as TypedDocumentString<UserProblemFragment, unknown>;
export const ProfileFragmentDoc = new TypedDocumentString(`
    fragment Profile on NamespaceRecord {
  displayName
  metadata
  labels {
    key
    value
  }
}
    `, {"fragmentName":"Profile"}) as unknown as TypedDocumentString<ProfileFragment, unknown>;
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
export const TenantDetailFragmentDoc = new TypedDocumentString(`
    fragment TenantDetail on NamespaceRecord {
  ...TenantStanding
  ...Profile
  id
  source
  plan
  owner
  lastError
  warnings
  routePrefix
  createdAt
  parts {
    ...Part
  }
}
    fragment TenantStanding on NamespaceRecord {
  name
  tenancy
  phase
  suspended
  purged
  purgeAt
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
fragment Profile on NamespaceRecord {
  displayName
  metadata
  labels {
    key
    value
  }
}`, {"fragmentName":"TenantDetail"}) as unknown as TypedDocumentString<TenantDetailFragment, unknown>;
export const TimelineRowFragmentDoc = new TypedDocumentString(`
    fragment TimelineRow on TimelineEntry {
  kind
  at
  by
  to
  reason
  changes {
    field
    from
    to
  }
  quota {
    name
    from
    to
  }
}
    `, {"fragmentName":"TimelineRow"}) as unknown as TypedDocumentString<TimelineRowFragment, unknown>;
export const ListedWebhookFragmentDoc = new TypedDocumentString(`
    fragment ListedWebhook on Webhook {
  id
  name
  url
  types
  enabled
  disabledReason
  overlapEndsAt
  createdAt
}
    `, {"fragmentName":"ListedWebhook"}) as unknown as TypedDocumentString<ListedWebhookFragment, unknown>;
export const ListedDeliveryFragmentDoc = new TypedDocumentString(`
    fragment ListedDelivery on WebhookDelivery {
  id
  type
  namespaceName
  status
  createdAt
  dueAt
  attempts {
    number
    startedAt
    endedAt
    status
    error
  }
}
    `, {"fragmentName":"ListedDelivery"}) as unknown as TypedDocumentString<ListedDeliveryFragment, unknown>;
export const TenantFiguresDocument = new TypedDocumentString(`
    query TenantFigures($namespace: String!, $from: DateTime!, $to: DateTime, $stepSeconds: Int!) {
  namespace(name: $namespace) {
    figuresBetween(from: $from, to: $to, stepSeconds: $stepSeconds) {
      ...Figures
    }
  }
}
    fragment ChartTally on CallTally {
  from
  calls
  errors
  p50Ms
  p95Ms
  p99Ms
}
fragment Figures on FigureRange {
  to
  stepSeconds
  total {
    ...ChartTally
  }
  steps {
    ...ChartTally
  }
}`) as unknown as TypedDocumentString<TenantFiguresQuery, TenantFiguresQueryVariables>;
export const FunctionFiguresDocument = new TypedDocumentString(`
    query FunctionFigures($namespace: String!, $name: String!, $from: DateTime!, $to: DateTime, $stepSeconds: Int!) {
  function(namespace: $namespace, name: $name) {
    figuresBetween(from: $from, to: $to, stepSeconds: $stepSeconds) {
      ...Figures
    }
  }
}
    fragment ChartTally on CallTally {
  from
  calls
  errors
  p50Ms
  p95Ms
  p99Ms
}
fragment Figures on FigureRange {
  to
  stepSeconds
  total {
    ...ChartTally
  }
  steps {
    ...ChartTally
  }
}`) as unknown as TypedDocumentString<FunctionFiguresQuery, FunctionFiguresQueryVariables>;
export const TenantCallsDocument = new TypedDocumentString(`
    query TenantCalls($namespace: String!, $to: DateTime, $after: String) {
  namespace(name: $namespace) {
    invocationRecords(first: 20, to: $to, after: $after) {
      ...CallPage
    }
  }
}
    fragment CallPage on InvocationRecordConnection {
  nodes {
    functionName
    requestId
    at
    method
    status
    durationMs
    coldStart
  }
  pageInfo {
    hasNextPage
    endCursor
  }
}`) as unknown as TypedDocumentString<TenantCallsQuery, TenantCallsQueryVariables>;
export const FunctionCallsDocument = new TypedDocumentString(`
    query FunctionCalls($namespace: String!, $name: String!, $to: DateTime, $after: String) {
  function(namespace: $namespace, name: $name) {
    invocationRecords(first: 20, to: $to, after: $after) {
      ...CallPage
    }
  }
}
    fragment CallPage on InvocationRecordConnection {
  nodes {
    functionName
    requestId
    at
    method
    status
    durationMs
    coldStart
  }
  pageInfo {
    hasNextPage
    endCursor
  }
}`) as unknown as TypedDocumentString<FunctionCallsQuery, FunctionCallsQueryVariables>;
export const FunctionInstancesDocument = new TypedDocumentString(`
    query FunctionInstances($namespace: String!, $name: String!) {
  function(namespace: $namespace, name: $name) {
    instances {
      name
      inFlight
      startedAt
    }
  }
}
    `) as unknown as TypedDocumentString<FunctionInstancesQuery, FunctionInstancesQueryVariables>;
export const FunctionIdDocument = new TypedDocumentString(`
    query FunctionId($namespace: String!, $name: String!) {
  function(namespace: $namespace, name: $name) {
    id
  }
}
    `) as unknown as TypedDocumentString<FunctionIdQuery, FunctionIdQueryVariables>;
export const FunctionSourceDocument = new TypedDocumentString(`
    query FunctionSource($namespace: String!, $name: String!) {
  function(namespace: $namespace, name: $name) {
    id
    revision
    code
  }
}
    `) as unknown as TypedDocumentString<FunctionSourceQuery, FunctionSourceQueryVariables>;
export const RevisionCodeDocument = new TypedDocumentString(`
    query RevisionCode($namespace: String!, $name: String!, $number: Int!) {
  function(namespace: $namespace, name: $name) {
    id
    revisions(number: $number) {
      code
    }
  }
}
    `) as unknown as TypedDocumentString<RevisionCodeQuery, RevisionCodeQueryVariables>;
export const CanaryStepDocument = new TypedDocumentString(`
    query CanaryStep($namespace: String!, $name: String!) {
  function(namespace: $namespace, name: $name) {
    canary {
      since
      step {
        calls
        errors
      }
    }
  }
}
    `) as unknown as TypedDocumentString<CanaryStepQuery, CanaryStepQueryVariables>;
export const DeployChoicesDocument = new TypedDocumentString(`
    query DeployChoices($namespace: String!) {
  secrets(namespace: $namespace) {
    name
  }
  configMaps(namespace: $namespace) {
    name
  }
}
    `) as unknown as TypedDocumentString<DeployChoicesQuery, DeployChoicesQueryVariables>;
export const EnvironmentChoicesDocument = new TypedDocumentString(`
    query EnvironmentChoices($namespace: String!, $after: String) {
  namespace(name: $namespace) {
    environments(first: 200, after: $after) {
      nodes {
        name
        language
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
}
    `) as unknown as TypedDocumentString<EnvironmentChoicesQuery, EnvironmentChoicesQueryVariables>;
export const DeployDocument = new TypedDocumentString(`
    mutation Deploy($input: UpdateFunctionInput!) {
  updateFunction(input: $input) {
    function {
      ...Deployed
    }
    userErrors {
      ...UserProblem
    }
  }
}
    fragment Deployed on Function {
  name
  status
  statusMessage
  revision
  servingRevision
  canary {
    percent
    since
  }
}
fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<DeployMutation, DeployMutationVariables>;
export const RebuildPackageDocument = new TypedDocumentString(`
    mutation RebuildPackage($input: RebuildPackageInput!) {
  rebuildPackage(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RebuildPackageMutation, RebuildPackageMutationVariables>;
export const SecretsDocument = new TypedDocumentString(`
    query Secrets($namespace: String!) {
  secrets(namespace: $namespace) {
    ...StoredSecret
  }
}
    fragment StoredSecret on Secret {
  id
  name
  keys
  createdAt
  functions {
    name
  }
  buildSecretOf {
    name
  }
}`) as unknown as TypedDocumentString<SecretsQuery, SecretsQueryVariables>;
export const ConfigMapsDocument = new TypedDocumentString(`
    query ConfigMaps($namespace: String!) {
  configMaps(namespace: $namespace) {
    ...StoredConfigMap
  }
}
    fragment StoredConfigMap on ConfigMap {
  id
  name
  keys
  createdAt
  functions {
    name
  }
}`) as unknown as TypedDocumentString<ConfigMapsQuery, ConfigMapsQueryVariables>;
export const ConfigMapEntriesDocument = new TypedDocumentString(`
    query ConfigMapEntries($namespace: String!, $name: String!) {
  configMap(namespace: $namespace, name: $name) {
    id
    entries {
      key
      value
    }
  }
}
    `) as unknown as TypedDocumentString<ConfigMapEntriesQuery, ConfigMapEntriesQueryVariables>;
export const SetSecretDocument = new TypedDocumentString(`
    mutation SetSecret($input: SetSecretInput!) {
  setSecret(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<SetSecretMutation, SetSecretMutationVariables>;
export const DeleteSecretDocument = new TypedDocumentString(`
    mutation DeleteSecret($input: DeleteSecretInput!) {
  deleteSecret(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<DeleteSecretMutation, DeleteSecretMutationVariables>;
export const SetConfigMapDocument = new TypedDocumentString(`
    mutation SetConfigMap($input: SetConfigMapInput!) {
  setConfigMap(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<SetConfigMapMutation, SetConfigMapMutationVariables>;
export const DeleteConfigMapDocument = new TypedDocumentString(`
    mutation DeleteConfigMap($input: DeleteConfigMapInput!) {
  deleteConfigMap(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<DeleteConfigMapMutation, DeleteConfigMapMutationVariables>;
export const TenantDomainsDocument = new TypedDocumentString(`
    query TenantDomains($name: String!) {
  namespace(name: $name) {
    domains {
      ...DomainEntry
    }
  }
}
    fragment DomainEntry on Domain {
  id
  host
  url
  functionName
  problem
  createdAt
}`) as unknown as TypedDocumentString<TenantDomainsQuery, TenantDomainsQueryVariables>;
export const AddDomainDocument = new TypedDocumentString(`
    mutation AddDomain($input: AddDomainInput!) {
  addDomain(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<AddDomainMutation, AddDomainMutationVariables>;
export const RemoveDomainDocument = new TypedDocumentString(`
    mutation RemoveDomain($input: RemoveDomainInput!) {
  removeDomain(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RemoveDomainMutation, RemoveDomainMutationVariables>;
export const DomainHolderDocument = new TypedDocumentString(`
    query DomainHolder($host: String!) {
  domain(host: $host) {
    host
    namespace {
      name
    }
  }
}
    `) as unknown as TypedDocumentString<DomainHolderQuery, DomainHolderQueryVariables>;
export const EnvironmentsDocument = new TypedDocumentString(`
    query Environments($namespace: String!, $after: String) {
  namespace(name: $namespace) {
    environments(after: $after) {
      nodes {
        ...EnvironmentRow
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
}
    fragment EnvironmentRow on Environment {
  id
  name
  language
  image
  poolSize
  cpu
  memory
  problem
  functions {
    name
  }
}`) as unknown as TypedDocumentString<EnvironmentsQuery, EnvironmentsQueryVariables>;
export const CreateEnvironmentDocument = new TypedDocumentString(`
    mutation CreateEnvironment($input: CreateEnvironmentInput!) {
  createEnvironment(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<CreateEnvironmentMutation, CreateEnvironmentMutationVariables>;
export const UpdateEnvironmentDocument = new TypedDocumentString(`
    mutation UpdateEnvironment($input: UpdateEnvironmentInput!) {
  updateEnvironment(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<UpdateEnvironmentMutation, UpdateEnvironmentMutationVariables>;
export const DeleteEnvironmentDocument = new TypedDocumentString(`
    mutation DeleteEnvironment($input: DeleteEnvironmentInput!) {
  deleteEnvironment(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<DeleteEnvironmentMutation, DeleteEnvironmentMutationVariables>;
export const FleetDocument = new TypedDocumentString(`
    query Fleet($search: String, $phases: [NamespacePhase!], $suspended: Boolean, $plans: [String!], $labelSelector: String, $orderBy: NamespaceOrder, $after: String) {
  namespaces(
    search: $search
    phases: $phases
    suspended: $suspended
    plans: $plans
    labelSelector: $labelSelector
    orderBy: $orderBy
    first: 50
    after: $after
  ) {
    totalCount
    nodes {
      ...FleetRow
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    fragment FleetRow on NamespaceRecord {
  ...TenantStanding
  displayName
  plan
  owner
  lastError
  createdAt
  parts {
    name
    state
  }
}
fragment TenantStanding on NamespaceRecord {
  name
  tenancy
  phase
  suspended
  purged
  purgeAt
}`) as unknown as TypedDocumentString<FleetQuery, FleetQueryVariables>;
export const FleetCountsDocument = new TypedDocumentString(`
    subscription FleetCounts($search: String, $suspended: Boolean, $plans: [String!], $labelSelector: String) {
  namespaceSummaryChanged(
    search: $search
    suspended: $suspended
    plans: $plans
    labelSelector: $labelSelector
  ) {
    phases {
      phase
      count
    }
  }
}
    `) as unknown as TypedDocumentString<FleetCountsSubscription, FleetCountsSubscriptionVariables>;
export const NameHolderDocument = new TypedDocumentString(`
    query NameHolder($name: String!) {
  namespace(name: $name) {
    ...TenantStanding
    displayName
  }
}
    fragment TenantStanding on NamespaceRecord {
  name
  tenancy
  phase
  suspended
  purged
  purgeAt
}`) as unknown as TypedDocumentString<NameHolderQuery, NameHolderQueryVariables>;
export const FunctionSettingsDocument = new TypedDocumentString(`
    query FunctionSettings($namespace: String!, $name: String!) {
  function(namespace: $namespace, name: $name) {
    ...SettingsOfFunction
  }
}
    fragment SettingsOfFunction on Function {
  id
  name
  language
  environment {
    name
  }
  style
  entrypoint
  buildSecret
  image
  port
  command
  canary {
    revision
  }
  revision
  revisions {
    number
    style
    entrypoint
    image
    port
    command
  }
  route
  url
  public
  httpTriggers {
    url
    public
  }
  methods
  cors {
    ...Cors
  }
  expiresAt
  variables {
    name
    value
  }
  secrets
  configMaps
  timeoutSeconds
  streamSeconds
  memory
  executor
  minInstances
  maxInstances
  requestsPerInstance
  idleSeconds
  onceOnly
  targetCpuPercent
  jobSettings {
    maxAttempts
    maxAgeSeconds
    concurrency
    allowPublic
    onSuccess
    onDead
  }
}
fragment Cors on Cors {
  allowOrigins
  allowMethods
  allowHeaders
  exposeHeaders
  allowCredentials
  maxAge
}`) as unknown as TypedDocumentString<FunctionSettingsQuery, FunctionSettingsQueryVariables>;
export const FunctionEventsDocument = new TypedDocumentString(`
    subscription FunctionEvents($namespace: String!, $name: String, $after: String) {
  functionEvents(namespace: $namespace, name: $name, after: $after) {
    kind
    cursor
    function {
      ...FunctionRow
    }
  }
}
    fragment FunctionRow on Function {
  name
  status
  language
  image
  route
  public
  revision
  instances {
    name
  }
}`) as unknown as TypedDocumentString<FunctionEventsSubscription, FunctionEventsSubscriptionVariables>;
export const FunctionDetailDocument = new TypedDocumentString(`
    query FunctionDetail($namespace: String!, $name: String!) {
  function(namespace: $namespace, name: $name) {
    ...FunctionDetail
  }
}
    fragment FunctionDetail on Function {
  id
  name
  status
  statusMessage
  language
  image
  style
  buildSecret
  expiresAt
  revision
  servingRevision
  canary {
    ...Canary
  }
  url
  tenantUrl
  domainUrls
  public
  httpTriggers {
    url
    public
  }
  latestPackage {
    name
    checksum
    buildStatus
  }
  revisions {
    ...RevisionRow
  }
}
fragment RevisionRow on FunctionRevision {
  number
  state
  active
  error
  unchecked
  asCanary
  style
  entrypoint
  image
  port
  command
  author
  createdAt
  package {
    name
    checksum
    buildStatus
  }
}
fragment Canary on Canary {
  revision
  percent
  since
  stepPercent
  stepSeconds
  maxErrorPercent
  minCalls
}`) as unknown as TypedDocumentString<FunctionDetailQuery, FunctionDetailQueryVariables>;
export const RevisionFiguresDocument = new TypedDocumentString(`
    query RevisionFigures($namespace: String!, $name: String!) {
  function(namespace: $namespace, name: $name) {
    revisions {
      number
      figures {
        total {
          calls
          errors
        }
      }
    }
  }
}
    `) as unknown as TypedDocumentString<RevisionFiguresQuery, RevisionFiguresQueryVariables>;
export const LanguagesDocument = new TypedDocumentString(`
    query Languages {
  languages {
    language
    available
    styles
  }
}
    `) as unknown as TypedDocumentString<LanguagesQuery, LanguagesQueryVariables>;
export const LintCodeDocument = new TypedDocumentString(`
    query LintCode($code: String!, $language: Language!) {
  lintCode(code: $code, language: $language) {
    ...LintReport
  }
}
    fragment LintReport on LintReport {
  results {
    problems {
      line
      column
      message
    }
  }
}`) as unknown as TypedDocumentString<LintCodeQuery, LintCodeQueryVariables>;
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
      ...Deployed
    }
    userErrors {
      ...UserProblem
    }
  }
}
    fragment Deployed on Function {
  name
  status
  statusMessage
  revision
  servingRevision
  canary {
    percent
    since
  }
}
fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<CreateFunctionMutation, CreateFunctionMutationVariables>;
export const UpdateFunctionDocument = new TypedDocumentString(`
    mutation UpdateFunction($input: UpdateFunctionInput!) {
  updateFunction(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<UpdateFunctionMutation, UpdateFunctionMutationVariables>;
export const RollbackFunctionDocument = new TypedDocumentString(`
    mutation RollbackFunction($input: RollbackFunctionInput!) {
  rollbackFunction(input: $input) {
    function {
      ...Deployed
    }
    userErrors {
      ...UserProblem
    }
  }
}
    fragment Deployed on Function {
  name
  status
  statusMessage
  revision
  servingRevision
  canary {
    percent
    since
  }
}
fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RollbackFunctionMutation, RollbackFunctionMutationVariables>;
export const PromoteCanaryDocument = new TypedDocumentString(`
    mutation PromoteCanary($input: PromoteCanaryInput!) {
  promoteCanary(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<PromoteCanaryMutation, PromoteCanaryMutationVariables>;
export const AbortCanaryDocument = new TypedDocumentString(`
    mutation AbortCanary($input: AbortCanaryInput!) {
  abortCanary(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<AbortCanaryMutation, AbortCanaryMutationVariables>;
export const DeleteFunctionDocument = new TypedDocumentString(`
    mutation DeleteFunction($input: DeleteFunctionInput!) {
  deleteFunction(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<DeleteFunctionMutation, DeleteFunctionMutationVariables>;
export const InvokeFunctionDocument = new TypedDocumentString(`
    mutation InvokeFunction($input: InvokeFunctionInput!) {
  invokeFunction(input: $input) {
    invocation {
      ...Invocation
    }
    userErrors {
      ...UserProblem
    }
  }
}
    fragment Invocation on Invocation {
  requestId
  status
  latencyMs
  coldStart
  bodyBase64
  headers {
    name
    value
  }
}
fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<InvokeFunctionMutation, InvokeFunctionMutationVariables>;
export const AuditEntriesDocument = new TypedDocumentString(`
    query AuditEntries($tenant: String, $tenancy: String, $caller: String, $action: String, $outcome: String, $from: DateTime, $to: DateTime, $after: String) {
  auditLog(
    tenant: $tenant
    tenancy: $tenancy
    caller: $caller
    action: $action
    outcome: $outcome
    from: $from
    to: $to
    first: 25
    after: $after
  ) {
    nodes {
      ...LoggedChange
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    fragment LoggedChange on AuditEntry {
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
}`) as unknown as TypedDocumentString<AuditEntriesQuery, AuditEntriesQueryVariables>;
export const MutationNamesDocument = new TypedDocumentString(`
    query MutationNames {
  __type(name: "Mutation") {
    fields {
      name
    }
  }
}
    `) as unknown as TypedDocumentString<MutationNamesQuery, MutationNamesQueryVariables>;
export const UsagePageDocument = new TypedDocumentString(`
    query UsagePage($from: DateTime!, $to: DateTime!, $tenant: String, $tenancy: String, $byFunction: Boolean, $period: UsagePeriod, $after: String) {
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
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    `) as unknown as TypedDocumentString<UsagePageQuery, UsagePageQueryVariables>;
export const HistoryProblemDocument = new TypedDocumentString(`
    query HistoryProblem {
  system {
    history {
      problem
    }
  }
}
    `) as unknown as TypedDocumentString<HistoryProblemQuery, HistoryProblemQueryVariables>;
export const JobListDocument = new TypedDocumentString(`
    query JobList($namespace: String, $functionName: String, $status: [JobStatus!], $after: String) {
  jobs(
    namespace: $namespace
    functionName: $functionName
    status: $status
    first: 25
    after: $after
  ) {
    nodes {
      ...JobRow
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    fragment JobRow on Job {
  id
  namespaceName
  functionName
  function {
    id
  }
  status
  createdAt
  dueAt
  reason
  waiting {
    reason
    message
  }
  attempts {
    number
  }
}`) as unknown as TypedDocumentString<JobListQuery, JobListQueryVariables>;
export const JobCountsDocument = new TypedDocumentString(`
    query JobCounts($namespace: String, $functionName: String) {
  QUEUED: jobs(
    namespace: $namespace
    functionName: $functionName
    status: [QUEUED]
    first: 0
  ) {
    totalCount
  }
  RUNNING: jobs(
    namespace: $namespace
    functionName: $functionName
    status: [RUNNING]
    first: 0
  ) {
    totalCount
  }
  DEAD: jobs(
    namespace: $namespace
    functionName: $functionName
    status: [DEAD]
    first: 0
  ) {
    totalCount
  }
}
    `) as unknown as TypedDocumentString<JobCountsQuery, JobCountsQueryVariables>;
export const RetryableJobsDocument = new TypedDocumentString(`
    query RetryableJobs($namespace: String!, $functionName: String) {
  namespace(name: $namespace) {
    retryableJobCount(functionName: $functionName)
  }
  dead: jobs(
    namespace: $namespace
    functionName: $functionName
    status: [DEAD]
    first: 0
  ) {
    totalCount
  }
}
    `) as unknown as TypedDocumentString<RetryableJobsQuery, RetryableJobsQueryVariables>;
export const JobByIdDocument = new TypedDocumentString(`
    query JobById($id: ID!) {
  job(id: $id) {
    ...JobDetail
  }
}
    fragment JobRow on Job {
  id
  namespaceName
  functionName
  function {
    id
  }
  status
  createdAt
  dueAt
  reason
  waiting {
    reason
    message
  }
  attempts {
    number
  }
}
fragment JobDetail on Job {
  ...JobRow
  endedAt
  expiresAt
  maxAttempts
  idempotencyKey
  schedule {
    name
    slot
  }
  parent {
    id
    functionName
  }
  attempts {
    number
    startedAt
    endedAt
    status
    error
    requestId
  }
  answer {
    status
    headers {
      name
      value
    }
    body
    size
    truncated
  }
}`) as unknown as TypedDocumentString<JobByIdQuery, JobByIdQueryVariables>;
export const JobRequestByIdDocument = new TypedDocumentString(`
    query JobRequestById($id: ID!) {
  job(id: $id) {
    request {
      method
      path
      headers {
        name
        value
      }
      droppedHeaders
      body
      size
    }
  }
}
    `) as unknown as TypedDocumentString<JobRequestByIdQuery, JobRequestByIdQueryVariables>;
export const JobChangesDocument = new TypedDocumentString(`
    subscription JobChanges($namespace: String, $functionName: String, $id: ID) {
  jobEvents(
    namespace: $namespace
    functionName: $functionName
    id: $id
    snapshot: false
  ) {
    kind
  }
}
    `) as unknown as TypedDocumentString<JobChangesSubscription, JobChangesSubscriptionVariables>;
export const EnqueueJobDocument = new TypedDocumentString(`
    mutation EnqueueJob($input: EnqueueJobInput!) {
  enqueueJob(input: $input) {
    job {
      id
    }
    isNew
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<EnqueueJobMutation, EnqueueJobMutationVariables>;
export const RetryJobDocument = new TypedDocumentString(`
    mutation RetryJob($input: RetryJobInput!) {
  retryJob(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RetryJobMutation, RetryJobMutationVariables>;
export const RetryJobsDocument = new TypedDocumentString(`
    mutation RetryJobs($input: RetryJobsInput!) {
  retryJobs(input: $input) {
    retried {
      count
      stoppedBy {
        message
      }
    }
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RetryJobsMutation, RetryJobsMutationVariables>;
export const CancelJobDocument = new TypedDocumentString(`
    mutation CancelJob($input: CancelJobInput!) {
  cancelJob(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<CancelJobMutation, CancelJobMutationVariables>;
export const CancelJobsDocument = new TypedDocumentString(`
    mutation CancelJobs($input: CancelJobsInput!) {
  cancelJobs(input: $input) {
    cancelledCount
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<CancelJobsMutation, CancelJobsMutationVariables>;
export const LogPageDocument = new TypedDocumentString(`
    query LogPage($namespace: String!, $name: String!, $search: String, $requestId: String, $since: DateTime, $until: DateTime, $after: String) {
  function(namespace: $namespace, name: $name) {
    logLines(
      first: 200
      search: $search
      requestId: $requestId
      since: $since
      until: $until
      after: $after
    ) {
      nodes {
        ...LogEntry
      }
      pageInfo {
        hasNextPage
      }
    }
  }
}
    fragment LogEntry on LogLine {
  id
  cursor
  at
  text
  notice
  requestId
}`) as unknown as TypedDocumentString<LogPageQuery, LogPageQueryVariables>;
export const FunctionLogsDocument = new TypedDocumentString(`
    subscription FunctionLogs($namespace: String!, $name: String!, $search: String, $requestId: String, $since: DateTime, $tail: Int!) {
  functionLogs(
    namespace: $namespace
    name: $name
    search: $search
    requestId: $requestId
    since: $since
    tail: $tail
  ) {
    ...LogEntry
  }
}
    fragment LogEntry on LogLine {
  id
  cursor
  at
  text
  notice
  requestId
}`) as unknown as TypedDocumentString<FunctionLogsSubscription, FunctionLogsSubscriptionVariables>;
export const PlanListDocument = new TypedDocumentString(`
    query PlanList($after: String) {
  plans(after: $after) {
    nodes {
      ...ListedPlan
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    fragment TermLimits on TenantLimits {
  requestsPerSecond
  concurrentCalls
  callsPerMonth
  instances
  memoryMiB
  timeoutSeconds
  logRetentionDays
}
fragment ListedPlan on Plan {
  name
  isDefault
  applying
  tenantCount
  retiredTenantCount
  quota {
    name
    limit
  }
  effectiveQuota {
    name
    limit
  }
  limits {
    ...TermLimits
  }
}`) as unknown as TypedDocumentString<PlanListQuery, PlanListQueryVariables>;
export const SetPlanDocument = new TypedDocumentString(`
    mutation SetPlan($input: SetPlanInput!) {
  setPlan(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<SetPlanMutation, SetPlanMutationVariables>;
export const DeletePlanDocument = new TypedDocumentString(`
    mutation DeletePlan($input: DeletePlanInput!) {
  deletePlan(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<DeletePlanMutation, DeletePlanMutationVariables>;
export const TenantRoutesDocument = new TypedDocumentString(`
    query TenantRoutes($namespace: String!, $after: String) {
  namespace(name: $namespace) {
    httpTriggers(after: $after) {
      nodes {
        ...RouteRow
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
}
    fragment Cors on Cors {
  allowOrigins
  allowMethods
  allowHeaders
  exposeHeaders
  allowCredentials
  maxAge
}
fragment RouteRow on HttpTrigger {
  id
  name
  host
  route
  prefix
  keepPrefix
  url
  tenantUrl
  methods
  public
  problem
  cors {
    ...Cors
  }
  functions {
    name
    weight
  }
}`) as unknown as TypedDocumentString<TenantRoutesQuery, TenantRoutesQueryVariables>;
export const FunctionRoutesDocument = new TypedDocumentString(`
    query FunctionRoutes($namespace: String!, $name: String!) {
  function(namespace: $namespace, name: $name) {
    httpTriggers {
      ...RouteRow
    }
  }
}
    fragment Cors on Cors {
  allowOrigins
  allowMethods
  allowHeaders
  exposeHeaders
  allowCredentials
  maxAge
}
fragment RouteRow on HttpTrigger {
  id
  name
  host
  route
  prefix
  keepPrefix
  url
  tenantUrl
  methods
  public
  problem
  cors {
    ...Cors
  }
  functions {
    name
    weight
  }
}`) as unknown as TypedDocumentString<FunctionRoutesQuery, FunctionRoutesQueryVariables>;
export const CreateRouteDocument = new TypedDocumentString(`
    mutation CreateRoute($input: CreateHttpTriggerInput!) {
  createHttpTrigger(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<CreateRouteMutation, CreateRouteMutationVariables>;
export const UpdateRouteDocument = new TypedDocumentString(`
    mutation UpdateRoute($input: UpdateHttpTriggerInput!) {
  updateHttpTrigger(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<UpdateRouteMutation, UpdateRouteMutationVariables>;
export const DeleteRouteDocument = new TypedDocumentString(`
    mutation DeleteRoute($input: DeleteHttpTriggerInput!) {
  deleteHttpTrigger(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<DeleteRouteMutation, DeleteRouteMutationVariables>;
export const SchedulesDocument = new TypedDocumentString(`
    query Schedules($namespace: String!, $after: String) {
  namespace(name: $namespace) {
    timeTriggers(after: $after) {
      nodes {
        ...ListedSchedule
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
}
    fragment ListedSchedule on TimeTrigger {
  id
  name
  cron
  functionName
  method
  subpath
  maxAttempts
  catchUp
  problem
  nextRuns(first: 1)
}`) as unknown as TypedDocumentString<SchedulesQuery, SchedulesQueryVariables>;
export const LastRunsDocument = new TypedDocumentString(`
    query LastRuns($namespace: String!, $after: String) {
  namespace(name: $namespace) {
    timeTriggers(after: $after) {
      nodes {
        id
        lastRun {
          at
          status
          error
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
}
    `) as unknown as TypedDocumentString<LastRunsQuery, LastRunsQueryVariables>;
export const ScheduleHistoryDocument = new TypedDocumentString(`
    query ScheduleHistory($namespace: String!, $name: String!, $after: String) {
  timeTrigger(namespace: $namespace, name: $name) {
    history(first: 20, after: $after) {
      nodes {
        ...DueRun
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
}
    fragment DueRun on TimeTriggerSlot {
  at
  lastAt
  count
  skipped
  job {
    id
    functionName
    status
    reason
    waiting {
      message
    }
    attempts {
      requestId
      status
      error
    }
  }
}`) as unknown as TypedDocumentString<ScheduleHistoryQuery, ScheduleHistoryQueryVariables>;
export const SchedulePreviewDocument = new TypedDocumentString(`
    query SchedulePreview($cron: String!) {
  schedulePreview(cron: $cron, first: 3)
}
    `) as unknown as TypedDocumentString<SchedulePreviewQuery, SchedulePreviewQueryVariables>;
export const CreateScheduleDocument = new TypedDocumentString(`
    mutation CreateSchedule($input: CreateTimeTriggerInput!) {
  createTimeTrigger(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<CreateScheduleMutation, CreateScheduleMutationVariables>;
export const UpdateScheduleDocument = new TypedDocumentString(`
    mutation UpdateSchedule($input: UpdateTimeTriggerInput!) {
  updateTimeTrigger(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<UpdateScheduleMutation, UpdateScheduleMutationVariables>;
export const DeleteScheduleDocument = new TypedDocumentString(`
    mutation DeleteSchedule($input: DeleteTimeTriggerInput!) {
  deleteTimeTrigger(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<DeleteScheduleMutation, DeleteScheduleMutationVariables>;
export const ViewerDocument = new TypedDocumentString(`
    query Viewer {
  viewer {
    subject
    identity
    admin
    scope
    tokenId
    expiresAt
    deployRefusal
    backend
    namespace {
      name
    }
  }
}
    `) as unknown as TypedDocumentString<ViewerQuery, ViewerQueryVariables>;
export const SystemDocument = new TypedDocumentString(`
    query System {
  system {
    backend
    version
    problems
  }
}
    `) as unknown as TypedDocumentString<SystemQuery, SystemQueryVariables>;
export const TenantEventsDocument = new TypedDocumentString(`
    subscription TenantEvents($name: String!, $after: String) {
  namespaceEvents(name: $name, after: $after) {
    kind
    cursor
    namespace {
      ...TenantDetail
    }
  }
}
    fragment TenantStanding on NamespaceRecord {
  name
  tenancy
  phase
  suspended
  purged
  purgeAt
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
fragment Profile on NamespaceRecord {
  displayName
  metadata
  labels {
    key
    value
  }
}
fragment TenantDetail on NamespaceRecord {
  ...TenantStanding
  ...Profile
  id
  source
  plan
  owner
  lastError
  warnings
  routePrefix
  createdAt
  parts {
    ...Part
  }
}`) as unknown as TypedDocumentString<TenantEventsSubscription, TenantEventsSubscriptionVariables>;
export const TenantProfileDocument = new TypedDocumentString(`
    query TenantProfile($name: String!) {
  namespace(name: $name) {
    ...Profile
    overrides {
      plan
    }
  }
}
    fragment Profile on NamespaceRecord {
  displayName
  metadata
  labels {
    key
    value
  }
}`) as unknown as TypedDocumentString<TenantProfileQuery, TenantProfileQueryVariables>;
export const TenantTermsDocument = new TypedDocumentString(`
    query TenantTerms($name: String!) {
  namespace(name: $name) {
    quota {
      name
      used
      limit
      enforced
    }
    limitUsage {
      limit
      most
    }
    overrides {
      quota {
        name
        limit
      }
      limits {
        ...TermLimits
      }
    }
  }
}
    fragment TermLimits on TenantLimits {
  requestsPerSecond
  concurrentCalls
  callsPerMonth
  instances
  memoryMiB
  timeoutSeconds
  logRetentionDays
}`) as unknown as TypedDocumentString<TenantTermsQuery, TenantTermsQueryVariables>;
export const LimitUseDocument = new TypedDocumentString(`
    query LimitUse($name: String!) {
  namespace(name: $name) {
    limitUsage {
      limit
      used
    }
  }
}
    `) as unknown as TypedDocumentString<LimitUseQuery, LimitUseQueryVariables>;
export const InheritedTermsDocument = new TypedDocumentString(`
    query InheritedTerms($plan: String!) {
  plan(name: $plan) {
    quota {
      name
      limit
    }
    limits {
      ...TermLimits
    }
  }
}
    fragment TermLimits on TenantLimits {
  requestsPerSecond
  concurrentCalls
  callsPerMonth
  instances
  memoryMiB
  timeoutSeconds
  logRetentionDays
}`) as unknown as TypedDocumentString<InheritedTermsQuery, InheritedTermsQueryVariables>;
export const PlanChoicesDocument = new TypedDocumentString(`
    query PlanChoices($after: String) {
  plans(first: 200, after: $after) {
    nodes {
      name
      isDefault
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    `) as unknown as TypedDocumentString<PlanChoicesQuery, PlanChoicesQueryVariables>;
export const TenantTimelineDocument = new TypedDocumentString(`
    query TenantTimeline($name: String!, $after: String) {
  namespace(name: $name) {
    timeline(first: 20, after: $after) {
      edges {
        cursor
        node {
          ...TimelineRow
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
}
    fragment TimelineRow on TimelineEntry {
  kind
  at
  by
  to
  reason
  changes {
    field
    from
    to
  }
  quota {
    name
    from
    to
  }
}`) as unknown as TypedDocumentString<TenantTimelineQuery, TenantTimelineQueryVariables>;
export const OnboardTenantDocument = new TypedDocumentString(`
    mutation OnboardTenant($input: OnboardTenantInput!) {
  onboardTenant(input: $input) {
    outcome
    namespace {
      name
      tenancy
    }
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<OnboardTenantMutation, OnboardTenantMutationVariables>;
export const ResyncTenantDocument = new TypedDocumentString(`
    mutation ResyncTenant($input: ResyncTenantInput!) {
  resyncTenant(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<ResyncTenantMutation, ResyncTenantMutationVariables>;
export const SuspendTenantDocument = new TypedDocumentString(`
    mutation SuspendTenant($input: SuspendTenantInput!) {
  suspendTenant(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<SuspendTenantMutation, SuspendTenantMutationVariables>;
export const ResumeTenantDocument = new TypedDocumentString(`
    mutation ResumeTenant($input: ResumeTenantInput!) {
  resumeTenant(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<ResumeTenantMutation, ResumeTenantMutationVariables>;
export const RetireTenantDocument = new TypedDocumentString(`
    mutation RetireTenant($input: RetireTenantInput!) {
  retireTenant(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RetireTenantMutation, RetireTenantMutationVariables>;
export const UpdateTenantDocument = new TypedDocumentString(`
    mutation UpdateTenant($input: UpdateTenantInput!) {
  updateTenant(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<UpdateTenantMutation, UpdateTenantMutationVariables>;
export const TokensDocument = new TypedDocumentString(`
    query Tokens($namespace: String!) {
  tenantTokens(namespace: $namespace) {
    id
    name
    scope
    functionNames
    author
    createdAt
    expiresAt
  }
}
    `) as unknown as TypedDocumentString<TokensQuery, TokensQueryVariables>;
export const CreateTokenDocument = new TypedDocumentString(`
    mutation CreateToken($input: CreateTenantTokenInput!) {
  createTenantToken(input: $input) {
    created {
      secret
    }
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<CreateTokenMutation, CreateTokenMutationVariables>;
export const RevokeTokenDocument = new TypedDocumentString(`
    mutation RevokeToken($input: RevokeTenantTokenInput!) {
  revokeTenantToken(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RevokeTokenMutation, RevokeTokenMutationVariables>;
export const AdminTokensDocument = new TypedDocumentString(`
    query AdminTokens {
  adminTokens {
    id
    name
    scope
    author
    createdAt
    expiresAt
  }
}
    `) as unknown as TypedDocumentString<AdminTokensQuery, AdminTokensQueryVariables>;
export const CreateAdminTokenDocument = new TypedDocumentString(`
    mutation CreateAdminToken($input: CreateAdminTokenInput!) {
  createAdminToken(input: $input) {
    created {
      secret
    }
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<CreateAdminTokenMutation, CreateAdminTokenMutationVariables>;
export const RevokeAdminTokenDocument = new TypedDocumentString(`
    mutation RevokeAdminToken($input: RevokeAdminTokenInput!) {
  revokeAdminToken(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RevokeAdminTokenMutation, RevokeAdminTokenMutationVariables>;
export const WebhookListDocument = new TypedDocumentString(`
    query WebhookList {
  webhooks {
    ...ListedWebhook
  }
}
    fragment ListedWebhook on Webhook {
  id
  name
  url
  types
  enabled
  disabledReason
  overlapEndsAt
  createdAt
}`) as unknown as TypedDocumentString<WebhookListQuery, WebhookListQueryVariables>;
export const WebhookBacklogsDocument = new TypedDocumentString(`
    query WebhookBacklogs {
  webhooks {
    id
    waiting: deliveries(status: [QUEUED, RUNNING], first: 0) {
      totalCount
    }
    dead: deliveries(status: [DEAD], first: 0) {
      totalCount
    }
  }
}
    `) as unknown as TypedDocumentString<WebhookBacklogsQuery, WebhookBacklogsQueryVariables>;
export const DeliveryListDocument = new TypedDocumentString(`
    query DeliveryList($name: String!, $status: [WebhookDeliveryStatus!], $type: String, $after: String) {
  webhook(name: $name) {
    deliveries(status: $status, type: $type, first: 25, after: $after) {
      nodes {
        ...ListedDelivery
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
}
    fragment ListedDelivery on WebhookDelivery {
  id
  type
  namespaceName
  status
  createdAt
  dueAt
  attempts {
    number
    startedAt
    endedAt
    status
    error
  }
}`) as unknown as TypedDocumentString<DeliveryListQuery, DeliveryListQueryVariables>;
export const DeadDeliveryCountDocument = new TypedDocumentString(`
    query DeadDeliveryCount($name: String!, $type: String) {
  webhook(name: $name) {
    deliveries(status: [DEAD], type: $type, first: 0) {
      totalCount
    }
  }
}
    `) as unknown as TypedDocumentString<DeadDeliveryCountQuery, DeadDeliveryCountQueryVariables>;
export const DeliveryDetailDocument = new TypedDocumentString(`
    query DeliveryDetail($id: ID!) {
  webhookDelivery(id: $id) {
    ...ListedDelivery
    reason
    answerBody
    webhook {
      id
    }
  }
}
    fragment ListedDelivery on WebhookDelivery {
  id
  type
  namespaceName
  status
  createdAt
  dueAt
  attempts {
    number
    startedAt
    endedAt
    status
    error
  }
}`) as unknown as TypedDocumentString<DeliveryDetailQuery, DeliveryDetailQueryVariables>;
export const DeliveryBodyDocument = new TypedDocumentString(`
    query DeliveryBody($id: ID!) {
  webhookDelivery(id: $id) {
    body
  }
}
    `) as unknown as TypedDocumentString<DeliveryBodyQuery, DeliveryBodyQueryVariables>;
export const CreateWebhookDocument = new TypedDocumentString(`
    mutation CreateWebhook($input: CreateWebhookInput!) {
  createWebhook(input: $input) {
    secret
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<CreateWebhookMutation, CreateWebhookMutationVariables>;
export const UpdateWebhookDocument = new TypedDocumentString(`
    mutation UpdateWebhook($input: UpdateWebhookInput!) {
  updateWebhook(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<UpdateWebhookMutation, UpdateWebhookMutationVariables>;
export const RotateWebhookSecretDocument = new TypedDocumentString(`
    mutation RotateWebhookSecret($input: RotateWebhookSecretInput!) {
  rotateWebhookSecret(input: $input) {
    secret
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RotateWebhookSecretMutation, RotateWebhookSecretMutationVariables>;
export const DeleteWebhookDocument = new TypedDocumentString(`
    mutation DeleteWebhook($input: DeleteWebhookInput!) {
  deleteWebhook(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<DeleteWebhookMutation, DeleteWebhookMutationVariables>;
export const TestWebhookDocument = new TypedDocumentString(`
    mutation TestWebhook($input: TestWebhookInput!) {
  testWebhook(input: $input) {
    delivery {
      id
    }
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<TestWebhookMutation, TestWebhookMutationVariables>;
export const RedeliverDocument = new TypedDocumentString(`
    mutation Redeliver($input: RedeliverWebhookInput!) {
  redeliverWebhook(input: $input) {
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RedeliverMutation, RedeliverMutationVariables>;
export const RedeliverDeadDocument = new TypedDocumentString(`
    mutation RedeliverDead($input: RedeliverDeadDeliveriesInput!) {
  redeliverDeadDeliveries(input: $input) {
    count
    userErrors {
      ...UserProblem
    }
  }
}
    fragment UserProblem on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RedeliverDeadMutation, RedeliverDeadMutationVariables>;