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

export type LanguagesQueryVariables = Exact<{ [key: string]: never; }>;


export type LanguagesQuery = { __typename?: 'Query', languages: Array<{ __typename?: 'LanguageSupport', language: Language, available: boolean, problem?: string | null, version?: string | null, defaultEntrypoint: string }> };

export type RevisionsQueryVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
}>;


export type RevisionsQuery = { __typename?: 'Query', function?: { __typename?: 'Function', revision?: number | null, servingRevision?: number | null, package?: { __typename?: 'Package', name: string } | null, latestPackage?: { __typename?: 'Package', name: string, buildStatus: BuildStatus } | null, revisions: Array<{ __typename?: 'FunctionRevision', number: number, active: boolean, state: RevisionState, error?: string | null, author?: string | null, createdAt: string, entrypoint?: string | null, code?: string | null, package?: { __typename?: 'Package', name: string } | null }> } | null };

export type RollbackFunctionMutationVariables = Exact<{
  input: RollbackFunctionInput;
}>;


export type RollbackFunctionMutation = { __typename?: 'Mutation', rollbackFunction: { __typename?: 'RollbackFunctionPayload', function?: { __typename?: 'Function', revision?: number | null, status: FunctionStatus } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type CanaryQueryVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
}>;


export type CanaryQuery = { __typename?: 'Query', function?: { __typename?: 'Function', status: FunctionStatus, statusMessage?: string | null, servingRevision?: number | null, revisions: Array<{ __typename?: 'FunctionRevision', number: number, state: RevisionState, figures: { __typename?: 'Figures', total: { __typename?: 'CallTally', calls: number, errors: number, p95Ms?: number | null } } }>, canary?: { __typename?: 'Canary', revision: number, percent: number, since?: string | null } | null } | null };

export type CanaryProgressQueryVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
  revision: Scalars['Int']['input'];
}>;


export type CanaryProgressQuery = { __typename?: 'Query', function?: { __typename?: 'Function', canary?: { __typename?: 'Canary', revision: number, step?: { __typename?: 'CanaryStep', from: string, calls: number, errors: number } | null } | null, revisions: Array<{ __typename?: 'FunctionRevision', number: number, asCanary: boolean, state: RevisionState, error?: string | null }> } | null };

export type RolloutFragment = { __typename?: 'Function', status: FunctionStatus, statusMessage?: string | null, servingRevision?: number | null, canary?: { __typename?: 'Canary', revision: number, percent: number, since?: string | null } | null };

export type RolloutsSubscriptionVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  name?: InputMaybe<Scalars['String']['input']>;
}>;


export type RolloutsSubscription = { __typename?: 'Subscription', functionEvents: { __typename?: 'FunctionEvent', kind: FunctionEventKind, function?: { __typename?: 'Function', status: FunctionStatus, statusMessage?: string | null, servingRevision?: number | null, canary?: { __typename?: 'Canary', revision: number, percent: number, since?: string | null } | null } | null } };

export type PromoteCanaryMutationVariables = Exact<{
  input: PromoteCanaryInput;
}>;


export type PromoteCanaryMutation = { __typename?: 'Mutation', promoteCanary: { __typename?: 'PromoteCanaryPayload', function?: { __typename?: 'Function', status: FunctionStatus, statusMessage?: string | null, servingRevision?: number | null, canary?: { __typename?: 'Canary', revision: number, percent: number, since?: string | null } | null } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type AbortCanaryMutationVariables = Exact<{
  input: AbortCanaryInput;
}>;


export type AbortCanaryMutation = { __typename?: 'Mutation', abortCanary: { __typename?: 'AbortCanaryPayload', function?: { __typename?: 'Function', status: FunctionStatus, statusMessage?: string | null, servingRevision?: number | null, canary?: { __typename?: 'Canary', revision: number, percent: number, since?: string | null } | null } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type PackageBuildQueryVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
}>;


export type PackageBuildQuery = { __typename?: 'Query', package?: { __typename?: 'Package', buildStatus: BuildStatus, buildLog?: string | null } | null };

export type RebuildPackageMutationVariables = Exact<{
  input: RebuildPackageInput;
}>;


export type RebuildPackageMutation = { __typename?: 'Mutation', rebuildPackage: { __typename?: 'RebuildPackagePayload', package?: { __typename?: 'Package', buildStatus: BuildStatus } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type BuildLogSubscriptionVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
}>;


export type BuildLogSubscription = { __typename?: 'Subscription', buildLog: { __typename?: 'BuildEvent', status: BuildStatus, text: string } };

export type DomainFieldsFragment = { __typename?: 'Domain', id: string, host: string, url: string, functionName?: string | null, problem?: string | null, createdAt: string, namespace?: { __typename?: 'NamespaceRecord', name: string } | null };

export type DomainQueryVariables = Exact<{
  host: Scalars['String']['input'];
}>;


export type DomainQuery = { __typename?: 'Query', domain?: { __typename?: 'Domain', id: string, host: string, url: string, functionName?: string | null, problem?: string | null, createdAt: string, namespace?: { __typename?: 'NamespaceRecord', name: string } | null } | null };

export type DomainsQueryVariables = Exact<{
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type DomainsQuery = { __typename?: 'Query', domains: { __typename?: 'DomainConnection', totalCount: number, nodes: Array<{ __typename?: 'Domain', id: string, host: string, url: string, functionName?: string | null, problem?: string | null, createdAt: string, namespace?: { __typename?: 'NamespaceRecord', name: string } | null }>, pageInfo: { __typename?: 'PageInfo', hasNextPage: boolean, endCursor?: string | null } } };

export type AddDomainMutationVariables = Exact<{
  input: AddDomainInput;
}>;


export type AddDomainMutation = { __typename?: 'Mutation', addDomain: { __typename?: 'AddDomainPayload', domain?: { __typename?: 'Domain', id: string, host: string, url: string, functionName?: string | null, problem?: string | null, createdAt: string, namespace?: { __typename?: 'NamespaceRecord', name: string } | null } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type RemoveDomainMutationVariables = Exact<{
  input: RemoveDomainInput;
}>;


export type RemoveDomainMutation = { __typename?: 'Mutation', removeDomain: { __typename?: 'RemoveDomainPayload', deletedId?: string | null, deletedHost?: string | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type CustomerFragment = { __typename?: 'NamespaceRecord', name: string, displayName?: string | null, phase: NamespacePhase, plan?: string | null, suspended: boolean, metadata?: unknown | null, labels: Array<{ __typename?: 'Label', key: string, value: string }> };

export type FindTenantsQueryVariables = Exact<{
  search?: InputMaybe<Scalars['String']['input']>;
  labelSelector?: InputMaybe<Scalars['String']['input']>;
  phases?: InputMaybe<Array<NamespacePhase> | NamespacePhase>;
  plans?: InputMaybe<Array<Scalars['String']['input']> | Scalars['String']['input']>;
  suspended?: InputMaybe<Scalars['Boolean']['input']>;
  sources?: InputMaybe<Array<NamespaceSource> | NamespaceSource>;
  orderBy?: InputMaybe<NamespaceOrder>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
  last?: InputMaybe<Scalars['Int']['input']>;
  before?: InputMaybe<Scalars['String']['input']>;
}>;


export type FindTenantsQuery = { __typename?: 'Query', namespaces: { __typename?: 'NamespaceRecordConnection', totalCount: number, nodes: Array<{ __typename?: 'NamespaceRecord', name: string, displayName?: string | null, phase: NamespacePhase, plan?: string | null, suspended: boolean, metadata?: unknown | null, labels: Array<{ __typename?: 'Label', key: string, value: string }> }>, pageInfo: { __typename?: 'PageInfo', hasNextPage: boolean, hasPreviousPage: boolean, startCursor?: string | null, endCursor?: string | null } } };

export type CountTenantsQueryVariables = Exact<{
  labelSelector?: InputMaybe<Scalars['String']['input']>;
  plans?: InputMaybe<Array<Scalars['String']['input']> | Scalars['String']['input']>;
}>;


export type CountTenantsQuery = { __typename?: 'Query', namespaceSummary: { __typename?: 'NamespaceSummary', total: number, suspended: number } };

export type FollowCustomersSubscriptionVariables = Exact<{
  name?: InputMaybe<Scalars['String']['input']>;
  search?: InputMaybe<Scalars['String']['input']>;
  labelSelector?: InputMaybe<Scalars['String']['input']>;
  phases?: InputMaybe<Array<NamespacePhase> | NamespacePhase>;
  plans?: InputMaybe<Array<Scalars['String']['input']> | Scalars['String']['input']>;
  suspended?: InputMaybe<Scalars['Boolean']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type FollowCustomersSubscription = { __typename?: 'Subscription', namespaceEvents: { __typename?: 'NamespaceEvent', kind: NamespaceEventKind, cursor?: string | null, namespace?: { __typename?: 'NamespaceRecord', name: string, displayName?: string | null, phase: NamespacePhase, plan?: string | null, suspended: boolean, metadata?: unknown | null, labels: Array<{ __typename?: 'Label', key: string, value: string }> } | null } };

export type DetailsFragment = { __typename?: 'Function', id: string, name: string, language?: Language | null, status: FunctionStatus, statusMessage?: string | null, entrypoint?: string | null, route?: string | null, url?: string | null, methods: Array<HttpMethod>, public: boolean, timeoutSeconds: number, expiresAt?: string | null, executor: ExecutorType, minInstances: number, image?: string | null, requestsPerInstance: number, maxInstances: number, idleSeconds: number, instances: Array<{ __typename?: 'FunctionInstance', name: string, inFlight: number, revision: string }> };

export type FunctionQueryVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
}>;


export type FunctionQuery = { __typename?: 'Query', function?: { __typename?: 'Function', code?: string | null, id: string, name: string, language?: Language | null, status: FunctionStatus, statusMessage?: string | null, entrypoint?: string | null, route?: string | null, url?: string | null, methods: Array<HttpMethod>, public: boolean, timeoutSeconds: number, expiresAt?: string | null, executor: ExecutorType, minInstances: number, image?: string | null, requestsPerInstance: number, maxInstances: number, idleSeconds: number, instances: Array<{ __typename?: 'FunctionInstance', name: string, inFlight: number, revision: string }> } | null };

export type FunctionsQueryVariables = Exact<{
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
  status?: InputMaybe<FunctionStatus>;
  search?: InputMaybe<Scalars['String']['input']>;
}>;


export type FunctionsQuery = { __typename?: 'Query', functions: { __typename?: 'FunctionConnection', totalCount: number, nodes: Array<{ __typename?: 'Function', name: string, namespace: { __typename?: 'NamespaceRecord', name: string } }>, pageInfo: { __typename?: 'PageInfo', hasNextPage: boolean, endCursor?: string | null } } };

export type NodeQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type NodeQuery = { __typename?: 'Query', node?:
    | { __typename: 'Domain', id: string }
    | { __typename: 'Environment', id: string }
    | { __typename: 'Function', id: string }
    | { __typename: 'HttpTrigger', id: string }
    | { __typename: 'NamespaceRecord', id: string }
    | { __typename: 'Package', id: string }
    | { __typename: 'TimeTrigger', id: string }
    | { __typename: 'Webhook', id: string }
   | null };

export type CreateFunctionMutationVariables = Exact<{
  input: CreateFunctionInput;
}>;


export type CreateFunctionMutation = { __typename?: 'Mutation', createFunction: { __typename?: 'CreateFunctionPayload', function?: { __typename?: 'Function', id: string, name: string, language?: Language | null, status: FunctionStatus, statusMessage?: string | null, entrypoint?: string | null, route?: string | null, url?: string | null, methods: Array<HttpMethod>, public: boolean, timeoutSeconds: number, expiresAt?: string | null, executor: ExecutorType, minInstances: number, image?: string | null, requestsPerInstance: number, maxInstances: number, idleSeconds: number, instances: Array<{ __typename?: 'FunctionInstance', name: string, inFlight: number, revision: string }> } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type UpdateFunctionMutationVariables = Exact<{
  input: UpdateFunctionInput;
}>;


export type UpdateFunctionMutation = { __typename?: 'Mutation', updateFunction: { __typename?: 'UpdateFunctionPayload', function?: { __typename?: 'Function', id: string, name: string, language?: Language | null, status: FunctionStatus, statusMessage?: string | null, entrypoint?: string | null, route?: string | null, url?: string | null, methods: Array<HttpMethod>, public: boolean, timeoutSeconds: number, expiresAt?: string | null, executor: ExecutorType, minInstances: number, image?: string | null, requestsPerInstance: number, maxInstances: number, idleSeconds: number, instances: Array<{ __typename?: 'FunctionInstance', name: string, inFlight: number, revision: string }> } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type DeleteFunctionMutationVariables = Exact<{
  input: DeleteFunctionInput;
}>;


export type DeleteFunctionMutation = { __typename?: 'Mutation', deleteFunction: { __typename?: 'DeleteFunctionPayload', deletedName?: string | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type InvokeFunctionMutationVariables = Exact<{
  input: InvokeFunctionInput;
}>;


export type InvokeFunctionMutation = { __typename?: 'Mutation', invokeFunction: { __typename?: 'InvokeFunctionPayload', invocation?: { __typename?: 'Invocation', status: number, body: string, latencyMs: number, coldStart: boolean, headers: Array<{ __typename?: 'Header', name: string, value: string }> } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type InstancesQueryVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
}>;


export type InstancesQuery = { __typename?: 'Query', instances: Array<{ __typename?: 'FunctionInstance', name: string, function: { __typename?: 'Function', name: string } }> };

export type FunctionEventsSubscriptionVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  name?: InputMaybe<Scalars['String']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type FunctionEventsSubscription = { __typename?: 'Subscription', functionEvents: { __typename?: 'FunctionEvent', kind: FunctionEventKind, cursor?: string | null, function?: { __typename?: 'Function', name: string, status: FunctionStatus, timeoutSeconds: number, route?: string | null, instances: Array<{ __typename?: 'FunctionInstance', name: string }>, namespace: { __typename?: 'NamespaceRecord', name: string } } | null } };

export type UsageReportQueryVariables = Exact<{
  from: Scalars['DateTime']['input'];
  to: Scalars['DateTime']['input'];
  tenant?: InputMaybe<Scalars['String']['input']>;
  byFunction?: InputMaybe<Scalars['Boolean']['input']>;
  period?: InputMaybe<UsagePeriod>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type UsageReportQuery = { __typename?: 'Query', usageReport: { __typename?: 'UsageRowConnection', nodes: Array<{ __typename?: 'UsageRow', tenant: string, uid: string, tenancy: string, functionName?: string | null, from: string, to: string, calls: number, errors: number, executionMs: number, bytesSent: number }>, pageInfo: { __typename?: 'PageInfo', hasNextPage: boolean, endCursor?: string | null } } };

export type AuditLogQueryVariables = Exact<{
  tenant?: InputMaybe<Scalars['String']['input']>;
  action?: InputMaybe<Scalars['String']['input']>;
  caller?: InputMaybe<Scalars['String']['input']>;
  outcome?: InputMaybe<Scalars['String']['input']>;
  from?: InputMaybe<Scalars['DateTime']['input']>;
  to?: InputMaybe<Scalars['DateTime']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type AuditLogQuery = { __typename?: 'Query', auditLog: { __typename?: 'AuditEntryConnection', nodes: Array<{ __typename?: 'AuditEntry', at: string, action: string, tenant?: string | null, target?: string | null, caller: string, outcome: string, omitted: number, changes: Array<{ __typename?: 'AuditChange', field: string, value?: string | null }> }>, pageInfo: { __typename?: 'PageInfo', hasNextPage: boolean, endCursor?: string | null } } };

export type TimelineQueryVariables = Exact<{
  name: Scalars['String']['input'];
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type TimelineQuery = { __typename?: 'Query', namespace?: { __typename?: 'NamespaceRecord', timeline?: { __typename?: 'TimelineEntryConnection', totalCount: number, nodes: Array<{ __typename?: 'TimelineEntry', kind: TimelineEntryKind, at: string, by?: string | null, to?: NamespacePhase | null, quota: Array<{ __typename?: 'QuotaChange', resource: string, from?: string | null, to?: string | null }>, changes: Array<{ __typename?: 'SettingChange', field: string, from?: string | null, to?: string | null }> }>, pageInfo: { __typename?: 'PageInfo', hasNextPage: boolean, endCursor?: string | null } } | null } | null };

export type FiguresBetweenQueryVariables = Exact<{
  name: Scalars['String']['input'];
  from: Scalars['DateTime']['input'];
  to?: InputMaybe<Scalars['DateTime']['input']>;
}>;


export type FiguresBetweenQuery = { __typename?: 'Query', namespace?: { __typename?: 'NamespaceRecord', figuresBetween?: { __typename?: 'FigureRange', stepSeconds: number, total: { __typename?: 'CallTally', calls: number, errors: number, p50Ms?: number | null }, steps: Array<{ __typename?: 'CallTally', from: string, calls: number }> } | null } | null };

export type LogLinesQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
  since?: InputMaybe<Scalars['DateTime']['input']>;
  until?: InputMaybe<Scalars['DateTime']['input']>;
  search?: InputMaybe<Scalars['String']['input']>;
  requestId?: InputMaybe<Scalars['String']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type LogLinesQuery = { __typename?: 'Query', function?: { __typename?: 'Function', logLines?: { __typename?: 'LogLineConnection', nodes: Array<{ __typename?: 'LogLine', at: string, text: string, requestId?: string | null }>, pageInfo: { __typename?: 'PageInfo', hasNextPage: boolean, endCursor?: string | null } } | null } | null };

export type HistoryHealthQueryVariables = Exact<{ [key: string]: never; }>;


export type HistoryHealthQuery = { __typename?: 'Query', system: { __typename?: 'System', history: { __typename?: 'HistoryHealth', store: string, problem?: string | null, lost: Array<{ __typename?: 'HistoryLoss', kind: string, count: number }> } } };

export type AdminTokensQueryVariables = Exact<{ [key: string]: never; }>;


export type AdminTokensQuery = { __typename?: 'Query', adminTokens: Array<{ __typename?: 'AdminToken', id: string, name: string, readOnly: boolean, author: string }> };

export type CreateAdminTokenMutationVariables = Exact<{
  input: CreateAdminTokenInput;
}>;


export type CreateAdminTokenMutation = { __typename?: 'Mutation', createAdminToken: { __typename?: 'CreateAdminTokenPayload', created?: { __typename?: 'CreatedAdminToken', secret: string, token: { __typename?: 'AdminToken', id: string, name: string, readOnly: boolean } } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type RevokeAdminTokenMutationVariables = Exact<{
  input: RevokeAdminTokenInput;
}>;


export type RevokeAdminTokenMutation = { __typename?: 'Mutation', revokeAdminToken: { __typename?: 'RevokeAdminTokenPayload', revokedId?: string | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type JobFieldsFragment = { __typename?: 'Job', id: string, status: JobStatus, functionName: string, idempotencyKey?: string | null, createdAt: string, dueAt?: string | null, expiresAt: string, endedAt?: string | null, reason?: string | null, maxAttempts: number, attempts: Array<{ __typename?: 'JobAttempt', number: number, status?: number | null, startedAt: string, endedAt?: string | null, error?: string | null, requestId: string }>, schedule?: { __typename?: 'JobSchedule', name: string, slot: string } | null };

export type EnqueueJobMutationVariables = Exact<{
  input: EnqueueJobInput;
}>;


export type EnqueueJobMutation = { __typename?: 'Mutation', enqueueJob: { __typename?: 'EnqueueJobPayload', isNew: boolean, job?: { __typename?: 'Job', id: string, status: JobStatus, functionName: string, idempotencyKey?: string | null, createdAt: string, dueAt?: string | null, expiresAt: string, endedAt?: string | null, reason?: string | null, maxAttempts: number, attempts: Array<{ __typename?: 'JobAttempt', number: number, status?: number | null, startedAt: string, endedAt?: string | null, error?: string | null, requestId: string }>, schedule?: { __typename?: 'JobSchedule', name: string, slot: string } | null } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type JobQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type JobQuery = { __typename?: 'Query', job?: { __typename?: 'Job', id: string, status: JobStatus, functionName: string, idempotencyKey?: string | null, createdAt: string, dueAt?: string | null, expiresAt: string, endedAt?: string | null, reason?: string | null, maxAttempts: number, parent?: { __typename?: 'Job', id: string } | null, request?: { __typename?: 'JobRequest', method: string, path: string, droppedHeaders: Array<string>, body: string, bodyBase64: string, size: number, headers: Array<{ __typename?: 'Header', name: string, value: string }> } | null, answer?: { __typename?: 'JobAnswer', status: number, body: string, bodyBase64: string, size: number, truncated: boolean, headers: Array<{ __typename?: 'Header', name: string, value: string }> } | null, attempts: Array<{ __typename?: 'JobAttempt', number: number, status?: number | null, startedAt: string, endedAt?: string | null, error?: string | null, requestId: string }>, schedule?: { __typename?: 'JobSchedule', name: string, slot: string } | null } | null };

export type JobsQueryVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  functionName?: InputMaybe<Scalars['String']['input']>;
  status?: InputMaybe<Array<JobStatus> | JobStatus>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type JobsQuery = { __typename?: 'Query', jobs: { __typename?: 'JobConnection', totalCount: number, nodes: Array<{ __typename?: 'Job', id: string, status: JobStatus, functionName: string, idempotencyKey?: string | null, createdAt: string, dueAt?: string | null, expiresAt: string, endedAt?: string | null, reason?: string | null, maxAttempts: number, attempts: Array<{ __typename?: 'JobAttempt', number: number, status?: number | null, startedAt: string, endedAt?: string | null, error?: string | null, requestId: string }>, schedule?: { __typename?: 'JobSchedule', name: string, slot: string } | null }>, pageInfo: { __typename?: 'PageInfo', hasNextPage: boolean, endCursor?: string | null } } };

export type JobEventsSubscriptionVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  functionName?: InputMaybe<Scalars['String']['input']>;
  id?: InputMaybe<Scalars['ID']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type JobEventsSubscription = { __typename?: 'Subscription', jobEvents: { __typename?: 'JobEvent', kind: JobEventKind, cursor?: string | null, at: string, job?: { __typename?: 'Job', id: string, status: JobStatus, functionName: string, idempotencyKey?: string | null, createdAt: string, dueAt?: string | null, expiresAt: string, endedAt?: string | null, reason?: string | null, maxAttempts: number, attempts: Array<{ __typename?: 'JobAttempt', number: number, status?: number | null, startedAt: string, endedAt?: string | null, error?: string | null, requestId: string }>, schedule?: { __typename?: 'JobSchedule', name: string, slot: string } | null } | null } };

export type RetryJobMutationVariables = Exact<{
  input: RetryJobInput;
}>;


export type RetryJobMutation = { __typename?: 'Mutation', retryJob: { __typename?: 'RetryJobPayload', job?: { __typename?: 'Job', id: string, status: JobStatus, functionName: string, idempotencyKey?: string | null, createdAt: string, dueAt?: string | null, expiresAt: string, endedAt?: string | null, reason?: string | null, maxAttempts: number, attempts: Array<{ __typename?: 'JobAttempt', number: number, status?: number | null, startedAt: string, endedAt?: string | null, error?: string | null, requestId: string }>, schedule?: { __typename?: 'JobSchedule', name: string, slot: string } | null } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type RetryJobsMutationVariables = Exact<{
  input: RetryJobsInput;
}>;


export type RetryJobsMutation = { __typename?: 'Mutation', retryJobs: { __typename?: 'RetryJobsPayload', retried?: { __typename?: 'RetriedJobs', count: number, stoppedBy?: { __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null } | null } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type CancelJobMutationVariables = Exact<{
  input: CancelJobInput;
}>;


export type CancelJobMutation = { __typename?: 'Mutation', cancelJob: { __typename?: 'CancelJobPayload', job?: { __typename?: 'Job', id: string, status: JobStatus, functionName: string, idempotencyKey?: string | null, createdAt: string, dueAt?: string | null, expiresAt: string, endedAt?: string | null, reason?: string | null, maxAttempts: number, attempts: Array<{ __typename?: 'JobAttempt', number: number, status?: number | null, startedAt: string, endedAt?: string | null, error?: string | null, requestId: string }>, schedule?: { __typename?: 'JobSchedule', name: string, slot: string } | null } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type CancelJobsMutationVariables = Exact<{
  input: CancelJobsInput;
}>;


export type CancelJobsMutation = { __typename?: 'Mutation', cancelJobs: { __typename?: 'CancelJobsPayload', cancelledCount?: number | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type LimitUsageQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type LimitUsageQuery = { __typename?: 'Query', namespace?: { __typename?: 'NamespaceRecord', limitUsage: Array<{ __typename?: 'LimitUsage', limit: string, used?: number | null, most?: number | null }> } | null };

export type LimitEventsSubscriptionVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type LimitEventsSubscription = { __typename?: 'Subscription', limitEvents: { __typename?: 'LimitEvent', kind: LimitEventKind, cursor?: string | null, crossing?: { __typename?: 'LimitCrossing', tenant: string, limit: string, level: LimitLevel, used: number, most: number, at: string } | null } };

export type LintCodeQueryVariables = Exact<{
  language: Language;
  code: Scalars['String']['input'];
  entrypoint?: InputMaybe<Scalars['String']['input']>;
}>;


export type LintCodeQuery = { __typename?: 'Query', lintCode: { __typename?: 'LintReport', ok: boolean, results: Array<{ __typename?: 'LintResult', file: string, ok: boolean, output?: string | null, problems: Array<{ __typename?: 'LintProblem', message: string, line: number, column: number }> }> } };

export type LintFragment = { __typename?: 'LintReport', ok: boolean, results: Array<{ __typename?: 'LintResult', file: string, ok: boolean, output?: string | null, problems: Array<{ __typename?: 'LintProblem', message: string, line: number, column: number }> }> };

export type LintArchiveQueryVariables = Exact<{
  archiveBase64?: InputMaybe<Scalars['String']['input']>;
  upload?: InputMaybe<Scalars['String']['input']>;
  language?: InputMaybe<Language>;
  entrypoint?: InputMaybe<Scalars['String']['input']>;
}>;


export type LintArchiveQuery = { __typename?: 'Query', lintArchive: { __typename?: 'LintReport', ok: boolean, results: Array<{ __typename?: 'LintResult', file: string, ok: boolean, output?: string | null }> } };

export type ManifestDifferenceQueryVariables = Exact<{
  manifest: Scalars['JSON']['input'];
  dropped?: InputMaybe<Array<Scalars['String']['input']> | Scalars['String']['input']>;
  leaving?: InputMaybe<Array<ManifestLeavingInput> | ManifestLeavingInput>;
  prune?: InputMaybe<Scalars['Boolean']['input']>;
  revive?: InputMaybe<Scalars['Boolean']['input']>;
  adopt?: InputMaybe<Scalars['Boolean']['input']>;
}>;


export type ManifestDifferenceQuery = { __typename?: 'Query', manifestDifference: { __typename?: 'ManifestDifference', steps: Array<{ __typename?: 'ManifestStep', kind: ManifestStepKind, action: ManifestStepAction, tenant?: string | null, name: string, mutation: string, input: unknown, needsCode: boolean, neededKeys: Array<string>, compareAgain: boolean, changes: Array<{ __typename?: 'ManifestFieldChange', field: string, from?: string | null, to?: string | null }> }>, problems: Array<{ __typename?: 'ManifestProblem', code: ManifestProblemCode, path: Array<string>, message: string }>, remarks: Array<{ __typename?: 'ManifestRemark', path: Array<string>, message: string, drift: boolean }> } };

export type ManifestTenantsQueryVariables = Exact<{
  name: Scalars['String']['input'];
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type ManifestTenantsQuery = { __typename?: 'Query', manifestTenants: { __typename?: 'NamespaceRecordConnection', totalCount: number, nodes: Array<{ __typename?: 'NamespaceRecord', name: string }>, pageInfo: { __typename?: 'PageInfo', hasNextPage: boolean, endCursor?: string | null } } };

export type ScheduleFragment = { __typename?: 'TimeTrigger', name: string, cron: string, functionName: string, method?: HttpMethod | null, subpath: string, maxAttempts: number, catchUp: number, problem?: string | null, nextRuns: Array<string>, lastRun?: { __typename?: 'TimeTriggerRun', at: string, status: number, durationMs: number, error?: string | null } | null };

export type TimeTriggerQueryVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
}>;


export type TimeTriggerQuery = { __typename?: 'Query', timeTrigger?: { __typename?: 'TimeTrigger', name: string, cron: string, functionName: string, method?: HttpMethod | null, subpath: string, maxAttempts: number, catchUp: number, problem?: string | null, nextRuns: Array<string>, lastRun?: { __typename?: 'TimeTriggerRun', at: string, status: number, durationMs: number, error?: string | null } | null } | null };

export type ScheduleHistoryQueryVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type ScheduleHistoryQuery = { __typename?: 'Query', timeTrigger?: { __typename?: 'TimeTrigger', history: { __typename?: 'TimeTriggerSlotConnection', totalCount: number, pageInfo: { __typename?: 'PageInfo', endCursor?: string | null }, nodes: Array<{ __typename?: 'TimeTriggerSlot', at: string, lastAt: string, count: number, skipped?: SkipReason | null, job?: { __typename?: 'Job', id: string, status: JobStatus, reason?: string | null } | null }> } } | null };

export type SchedulePreviewQueryVariables = Exact<{
  cron: Scalars['String']['input'];
  first?: InputMaybe<Scalars['Int']['input']>;
}>;


export type SchedulePreviewQuery = { __typename?: 'Query', schedulePreview: Array<string> };

export type CreateTimeTriggerMutationVariables = Exact<{
  input: CreateTimeTriggerInput;
}>;


export type CreateTimeTriggerMutation = { __typename?: 'Mutation', createTimeTrigger: { __typename?: 'CreateTimeTriggerPayload', timeTrigger?: { __typename?: 'TimeTrigger', name: string, cron: string, functionName: string, method?: HttpMethod | null, subpath: string, maxAttempts: number, catchUp: number, problem?: string | null, nextRuns: Array<string>, lastRun?: { __typename?: 'TimeTriggerRun', at: string, status: number, durationMs: number, error?: string | null } | null } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type UpdateTimeTriggerMutationVariables = Exact<{
  input: UpdateTimeTriggerInput;
}>;


export type UpdateTimeTriggerMutation = { __typename?: 'Mutation', updateTimeTrigger: { __typename?: 'UpdateTimeTriggerPayload', timeTrigger?: { __typename?: 'TimeTrigger', name: string, cron: string, functionName: string, method?: HttpMethod | null, subpath: string, maxAttempts: number, catchUp: number, problem?: string | null, nextRuns: Array<string>, lastRun?: { __typename?: 'TimeTriggerRun', at: string, status: number, durationMs: number, error?: string | null } | null } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type DeleteTimeTriggerMutationVariables = Exact<{
  input: DeleteTimeTriggerInput;
}>;


export type DeleteTimeTriggerMutation = { __typename?: 'Mutation', deleteTimeTrigger: { __typename?: 'DeleteTimeTriggerPayload', deletedName?: string | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type LineFragment = { __typename?: 'LogLine', at: string, instance?: string | null, text: string, notice: boolean };

export type LogsQueryVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
  tail?: InputMaybe<Scalars['Int']['input']>;
  since?: InputMaybe<Scalars['DateTime']['input']>;
}>;


export type LogsQuery = { __typename?: 'Query', function?: { __typename?: 'Function', logs: Array<{ __typename?: 'LogLine', at: string, instance?: string | null, text: string, notice: boolean }> } | null };

export type FunctionLogsSubscriptionVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
  tail?: InputMaybe<Scalars['Int']['input']>;
}>;


export type FunctionLogsSubscription = { __typename?: 'Subscription', functionLogs: { __typename?: 'LogLine', at: string, instance?: string | null, text: string, notice: boolean } };

export type SecretsQueryVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
}>;


export type SecretsQuery = { __typename?: 'Query', secrets: Array<{ __typename?: 'Secret', name: string, keys: Array<string>, functions: Array<{ __typename?: 'Function', name: string }> }> };

export type ConfigMapsQueryVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
}>;


export type ConfigMapsQuery = { __typename?: 'Query', configMaps: Array<{ __typename?: 'ConfigMap', name: string, entries: Array<{ __typename?: 'ConfigEntry', key: string, value: string }> }> };

export type ConfigurationQueryVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
}>;


export type ConfigurationQuery = { __typename?: 'Query', function?: { __typename?: 'Function', secrets: Array<string>, configMaps: Array<string>, variables: Array<{ __typename?: 'Variable', name: string, value: string }> } | null };

export type SetSecretMutationVariables = Exact<{
  input: SetSecretInput;
}>;


export type SetSecretMutation = { __typename?: 'Mutation', setSecret: { __typename?: 'SetSecretPayload', secret?: { __typename?: 'Secret', name: string, keys: Array<string> } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type DeleteSecretMutationVariables = Exact<{
  input: DeleteSecretInput;
}>;


export type DeleteSecretMutation = { __typename?: 'Mutation', deleteSecret: { __typename?: 'DeleteSecretPayload', deletedName?: string | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type SetConfigMapMutationVariables = Exact<{
  input: SetConfigMapInput;
}>;


export type SetConfigMapMutation = { __typename?: 'Mutation', setConfigMap: { __typename?: 'SetConfigMapPayload', configMap?: { __typename?: 'ConfigMap', name: string, entries: Array<{ __typename?: 'ConfigEntry', key: string, value: string }> } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type DeleteConfigMapMutationVariables = Exact<{
  input: DeleteConfigMapInput;
}>;


export type DeleteConfigMapMutation = { __typename?: 'Mutation', deleteConfigMap: { __typename?: 'DeleteConfigMapPayload', deletedName?: string | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type TallyFragment = { __typename?: 'CallTally', from: string, calls: number, errors: number, coldStarts: number, p50Ms?: number | null, p95Ms?: number | null, p99Ms?: number | null };

export type FunctionFiguresQueryVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
  minutes?: InputMaybe<Scalars['Int']['input']>;
}>;


export type FunctionFiguresQuery = { __typename?: 'Query', function?: { __typename?: 'Function', figures: { __typename?: 'Figures', total: { __typename?: 'CallTally', from: string, calls: number, errors: number, coldStarts: number, p50Ms?: number | null, p95Ms?: number | null, p99Ms?: number | null }, byMinute: Array<{ __typename?: 'CallTally', from: string, calls: number, errors: number, coldStarts: number, p50Ms?: number | null, p95Ms?: number | null, p99Ms?: number | null }> }, invocations: Array<{ __typename?: 'InvocationRecord', at: string, method: string, status: number, durationMs: number, coldStart: boolean, requestId: string }> } | null };

export type TenantFiguresQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type TenantFiguresQuery = { __typename?: 'Query', namespace?: { __typename?: 'NamespaceRecord', figures: { __typename?: 'Figures', total: { __typename?: 'CallTally', from: string, calls: number, errors: number, coldStarts: number, p50Ms?: number | null, p95Ms?: number | null, p99Ms?: number | null } }, usage: { __typename?: 'Usage', calls: number, executionMs: number, since: string } } | null };

export type PlanFieldsFragment = { __typename?: 'Plan', name: string, isDefault: boolean, applying: boolean, tenantCount: number, retiredTenantCount: number, quota: Array<{ __typename?: 'QuotaLimit', name: string, limit: string }>, effectiveQuota: Array<{ __typename?: 'QuotaLimit', name: string, limit: string }>, limits: { __typename?: 'TenantLimits', requestsPerSecond?: number | null, concurrentCalls?: number | null, instances?: number | null, memoryMiB?: number | null, timeoutSeconds?: number | null, logRetentionDays?: number | null, callsPerMonth?: number | null } };

export type AllLimitsFragment = { __typename?: 'TenantLimits', requestsPerSecond?: number | null, concurrentCalls?: number | null, instances?: number | null, memoryMiB?: number | null, timeoutSeconds?: number | null, logRetentionDays?: number | null, callsPerMonth?: number | null };

export type PlansQueryVariables = Exact<{ [key: string]: never; }>;


export type PlansQuery = { __typename?: 'Query', plans: { __typename?: 'PlanConnection', nodes: Array<{ __typename?: 'Plan', name: string, isDefault: boolean, applying: boolean, tenantCount: number, retiredTenantCount: number, quota: Array<{ __typename?: 'QuotaLimit', name: string, limit: string }>, effectiveQuota: Array<{ __typename?: 'QuotaLimit', name: string, limit: string }>, limits: { __typename?: 'TenantLimits', requestsPerSecond?: number | null, concurrentCalls?: number | null, instances?: number | null, memoryMiB?: number | null, timeoutSeconds?: number | null, logRetentionDays?: number | null, callsPerMonth?: number | null } }> } };

export type PlanQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type PlanQuery = { __typename?: 'Query', plan?: { __typename?: 'Plan', name: string, isDefault: boolean, applying: boolean, tenantCount: number, retiredTenantCount: number, quota: Array<{ __typename?: 'QuotaLimit', name: string, limit: string }>, effectiveQuota: Array<{ __typename?: 'QuotaLimit', name: string, limit: string }>, limits: { __typename?: 'TenantLimits', requestsPerSecond?: number | null, concurrentCalls?: number | null, instances?: number | null, memoryMiB?: number | null, timeoutSeconds?: number | null, logRetentionDays?: number | null, callsPerMonth?: number | null } } | null };

export type TenantTermsQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type TenantTermsQuery = { __typename?: 'Query', namespace?: { __typename?: 'NamespaceRecord', limits: { __typename?: 'TenantLimits', requestsPerSecond?: number | null, concurrentCalls?: number | null, instances?: number | null, memoryMiB?: number | null, timeoutSeconds?: number | null, logRetentionDays?: number | null, callsPerMonth?: number | null }, overrides?: { __typename?: 'TenantOverrides', quota: Array<{ __typename?: 'QuotaLimit', name: string, limit: string }>, limits: { __typename?: 'TenantLimits', requestsPerSecond?: number | null, concurrentCalls?: number | null, instances?: number | null, memoryMiB?: number | null, timeoutSeconds?: number | null, logRetentionDays?: number | null, callsPerMonth?: number | null } } | null } | null };

export type SetPlanMutationVariables = Exact<{
  input: SetPlanInput;
}>;


export type SetPlanMutation = { __typename?: 'Mutation', setPlan: { __typename?: 'SetPlanPayload', plan?: { __typename?: 'Plan', name: string, isDefault: boolean, applying: boolean, tenantCount: number, retiredTenantCount: number, quota: Array<{ __typename?: 'QuotaLimit', name: string, limit: string }>, effectiveQuota: Array<{ __typename?: 'QuotaLimit', name: string, limit: string }>, limits: { __typename?: 'TenantLimits', requestsPerSecond?: number | null, concurrentCalls?: number | null, instances?: number | null, memoryMiB?: number | null, timeoutSeconds?: number | null, logRetentionDays?: number | null, callsPerMonth?: number | null } } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type DeletePlanMutationVariables = Exact<{
  input: DeletePlanInput;
}>;


export type DeletePlanMutation = { __typename?: 'Mutation', deletePlan: { __typename?: 'DeletePlanPayload', deletedName?: string | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type EnvironmentDetailsFragment = { __typename?: 'Environment', id: string, name: string, language?: Language | null, image: string, poolSize: number, cpu?: string | null, memory?: string | null, problem?: string | null };

export type TriggerDetailsFragment = { __typename?: 'HttpTrigger', id: string, name: string, route?: string | null, prefix?: string | null, keepPrefix: boolean, host?: string | null, methods: Array<HttpMethod>, public: boolean, url: string, problem?: string | null, functions: Array<{ __typename?: 'RouteTarget', name: string, weight: number }> };

export type ResourcesQueryVariables = Exact<{
  namespace: Scalars['String']['input'];
}>;


export type ResourcesQuery = { __typename?: 'Query', namespace?: { __typename?: 'NamespaceRecord', environments: { __typename?: 'EnvironmentConnection', nodes: Array<{ __typename?: 'Environment', id: string, name: string, language?: Language | null, image: string, poolSize: number, cpu?: string | null, memory?: string | null, problem?: string | null }> }, packages: { __typename?: 'PackageConnection', nodes: Array<{ __typename?: 'Package', id: string, name: string, buildStatus: BuildStatus, checksum?: string | null, environment?: { __typename?: 'Environment', name: string } | null }> }, httpTriggers: { __typename?: 'HttpTriggerConnection', nodes: Array<{ __typename?: 'HttpTrigger', id: string, name: string, route?: string | null, prefix?: string | null, keepPrefix: boolean, host?: string | null, methods: Array<HttpMethod>, public: boolean, url: string, problem?: string | null, functions: Array<{ __typename?: 'RouteTarget', name: string, weight: number }> }> }, functions: { __typename?: 'FunctionConnection', nodes: Array<{ __typename?: 'Function', name: string, environment?: { __typename?: 'Environment', name: string } | null, package?: { __typename?: 'Package', name: string } | null, httpTriggers: Array<{ __typename?: 'HttpTrigger', name: string }> }> } } | null };

export type CreateEnvironmentMutationVariables = Exact<{
  input: CreateEnvironmentInput;
}>;


export type CreateEnvironmentMutation = { __typename?: 'Mutation', createEnvironment: { __typename?: 'CreateEnvironmentPayload', environment?: { __typename?: 'Environment', id: string, name: string, language?: Language | null, image: string, poolSize: number, cpu?: string | null, memory?: string | null, problem?: string | null } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type UpdateEnvironmentMutationVariables = Exact<{
  input: UpdateEnvironmentInput;
}>;


export type UpdateEnvironmentMutation = { __typename?: 'Mutation', updateEnvironment: { __typename?: 'UpdateEnvironmentPayload', environment?: { __typename?: 'Environment', id: string, name: string, language?: Language | null, image: string, poolSize: number, cpu?: string | null, memory?: string | null, problem?: string | null } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type DeleteEnvironmentMutationVariables = Exact<{
  input: DeleteEnvironmentInput;
}>;


export type DeleteEnvironmentMutation = { __typename?: 'Mutation', deleteEnvironment: { __typename?: 'DeleteEnvironmentPayload', deletedName?: string | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type CreateHttpTriggerMutationVariables = Exact<{
  input: CreateHttpTriggerInput;
}>;


export type CreateHttpTriggerMutation = { __typename?: 'Mutation', createHttpTrigger: { __typename?: 'CreateHttpTriggerPayload', httpTrigger?: { __typename?: 'HttpTrigger', id: string, name: string, route?: string | null, prefix?: string | null, keepPrefix: boolean, host?: string | null, methods: Array<HttpMethod>, public: boolean, url: string, problem?: string | null, functions: Array<{ __typename?: 'RouteTarget', name: string, weight: number }> } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type UpdateHttpTriggerMutationVariables = Exact<{
  input: UpdateHttpTriggerInput;
}>;


export type UpdateHttpTriggerMutation = { __typename?: 'Mutation', updateHttpTrigger: { __typename?: 'UpdateHttpTriggerPayload', httpTrigger?: { __typename?: 'HttpTrigger', id: string, name: string, route?: string | null, prefix?: string | null, keepPrefix: boolean, host?: string | null, methods: Array<HttpMethod>, public: boolean, url: string, problem?: string | null, functions: Array<{ __typename?: 'RouteTarget', name: string, weight: number }> } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type DeleteHttpTriggerMutationVariables = Exact<{
  input: DeleteHttpTriggerInput;
}>;


export type DeleteHttpTriggerMutation = { __typename?: 'Mutation', deleteHttpTrigger: { __typename?: 'DeleteHttpTriggerPayload', deletedName?: string | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type RecordFragment = { __typename?: 'NamespaceRecord', id: string, name: string, uid?: string | null, phase: NamespacePhase, source: NamespaceSource, owner?: string | null, suspended: boolean, purged: boolean, purgeAt?: string | null, tenancy?: string | null, warnings: Array<string>, lastError?: string | null, createdAt: string, parts: Array<{ __typename?: 'NamespacePart', name: string, state: PartState, attempts: number, lastError?: string | null, nextRetryAt?: string | null, durationMs?: number | null }> };

export type ErrorsFragment = { __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null };

export type ViewerQueryVariables = Exact<{ [key: string]: never; }>;


export type ViewerQuery = { __typename?: 'Query', viewer: { __typename?: 'Viewer', subject: string, admin: boolean, namespace?: { __typename?: 'NamespaceRecord', routePrefix: string, id: string, name: string, uid?: string | null, phase: NamespacePhase, source: NamespaceSource, owner?: string | null, suspended: boolean, purged: boolean, purgeAt?: string | null, tenancy?: string | null, warnings: Array<string>, lastError?: string | null, createdAt: string, parts: Array<{ __typename?: 'NamespacePart', name: string, state: PartState, attempts: number, lastError?: string | null, nextRetryAt?: string | null, durationMs?: number | null }> } | null } };

export type TenantQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type TenantQuery = { __typename?: 'Query', namespace?: { __typename?: 'NamespaceRecord', id: string, name: string, uid?: string | null, phase: NamespacePhase, source: NamespaceSource, owner?: string | null, suspended: boolean, purged: boolean, purgeAt?: string | null, tenancy?: string | null, warnings: Array<string>, lastError?: string | null, createdAt: string, transitions: Array<{ __typename?: 'NamespaceTransition', from?: NamespacePhase | null, to: NamespacePhase, at: string, reason: string }>, quota: Array<{ __typename?: 'QuotaUsage', resource: string, used?: string | null, limit: string, enforced: boolean }>, parts: Array<{ __typename?: 'NamespacePart', name: string, state: PartState, attempts: number, lastError?: string | null, nextRetryAt?: string | null, durationMs?: number | null }> } | null };

export type TenantsQueryVariables = Exact<{
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
  phases?: InputMaybe<Array<NamespacePhase> | NamespacePhase>;
  search?: InputMaybe<Scalars['String']['input']>;
}>;


export type TenantsQuery = { __typename?: 'Query', namespaces: { __typename?: 'NamespaceRecordConnection', totalCount: number, nodes: Array<{ __typename?: 'NamespaceRecord', name: string, phase: NamespacePhase }>, pageInfo: { __typename?: 'PageInfo', hasNextPage: boolean, endCursor?: string | null } } };

export type CountsFragment = { __typename?: 'NamespaceSummary', total: number, subscribers: Array<string>, phases: Array<{ __typename?: 'PhaseCount', phase: NamespacePhase, count: number }>, sources: Array<{ __typename?: 'SourceCount', source: NamespaceSource, count: number }> };

export type SummaryQueryVariables = Exact<{ [key: string]: never; }>;


export type SummaryQuery = { __typename?: 'Query', namespaceSummary: { __typename?: 'NamespaceSummary', total: number, subscribers: Array<string>, phases: Array<{ __typename?: 'PhaseCount', phase: NamespacePhase, count: number }>, sources: Array<{ __typename?: 'SourceCount', source: NamespaceSource, count: number }> } };

export type SystemQueryVariables = Exact<{ [key: string]: never; }>;


export type SystemQuery = { __typename?: 'Query', system: { __typename?: 'System', backend: string, version: string, ready: boolean, problems: Array<string>, watches: Array<{ __typename?: 'WatchHealth', name: string, healthy: boolean, synced: boolean, error?: string | null, lists: number, failures: number }> } };

export type OnboardTenantMutationVariables = Exact<{
  input: OnboardTenantInput;
}>;


export type OnboardTenantMutation = { __typename?: 'Mutation', onboardTenant: { __typename?: 'OnboardTenantPayload', outcome?: OnboardingOutcome | null, namespace?: { __typename?: 'NamespaceRecord', id: string, name: string, uid?: string | null, phase: NamespacePhase, source: NamespaceSource, owner?: string | null, suspended: boolean, purged: boolean, purgeAt?: string | null, tenancy?: string | null, warnings: Array<string>, lastError?: string | null, createdAt: string, parts: Array<{ __typename?: 'NamespacePart', name: string, state: PartState, attempts: number, lastError?: string | null, nextRetryAt?: string | null, durationMs?: number | null }> } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type OnboardTenantsMutationVariables = Exact<{
  input: OnboardTenantsInput;
}>;


export type OnboardTenantsMutation = { __typename?: 'Mutation', onboardTenants: { __typename?: 'OnboardTenantsPayload', results?: Array<{ __typename?: 'OnboardingResult', name: string, outcome?: OnboardingOutcome | null, namespace?: { __typename?: 'NamespaceRecord', phase: NamespacePhase } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> }> | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type SettingsFragment = { __typename?: 'NamespaceRecord', displayName?: string | null, metadata?: unknown | null, plan?: string | null, labels: Array<{ __typename?: 'Label', key: string, value: string }> };

export type TenantSettingsQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type TenantSettingsQuery = { __typename?: 'Query', namespace?: { __typename?: 'NamespaceRecord', displayName?: string | null, metadata?: unknown | null, plan?: string | null, labels: Array<{ __typename?: 'Label', key: string, value: string }> } | null };

export type UpdateTenantMutationVariables = Exact<{
  input: UpdateTenantInput;
}>;


export type UpdateTenantMutation = { __typename?: 'Mutation', updateTenant: { __typename?: 'UpdateTenantPayload', namespace?: { __typename?: 'NamespaceRecord', displayName?: string | null, metadata?: unknown | null, plan?: string | null, labels: Array<{ __typename?: 'Label', key: string, value: string }> } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type RetireTenantMutationVariables = Exact<{
  input: RetireTenantInput;
}>;


export type RetireTenantMutation = { __typename?: 'Mutation', retireTenant: { __typename?: 'RetireTenantPayload', namespace?: { __typename?: 'NamespaceRecord', id: string, name: string, uid?: string | null, phase: NamespacePhase, source: NamespaceSource, owner?: string | null, suspended: boolean, purged: boolean, purgeAt?: string | null, tenancy?: string | null, warnings: Array<string>, lastError?: string | null, createdAt: string, parts: Array<{ __typename?: 'NamespacePart', name: string, state: PartState, attempts: number, lastError?: string | null, nextRetryAt?: string | null, durationMs?: number | null }> } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type ResyncTenantMutationVariables = Exact<{
  input: ResyncTenantInput;
}>;


export type ResyncTenantMutation = { __typename?: 'Mutation', resyncTenant: { __typename?: 'ResyncTenantPayload', namespace?: { __typename?: 'NamespaceRecord', id: string, name: string, uid?: string | null, phase: NamespacePhase, source: NamespaceSource, owner?: string | null, suspended: boolean, purged: boolean, purgeAt?: string | null, tenancy?: string | null, warnings: Array<string>, lastError?: string | null, createdAt: string, parts: Array<{ __typename?: 'NamespacePart', name: string, state: PartState, attempts: number, lastError?: string | null, nextRetryAt?: string | null, durationMs?: number | null }> } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type SuspendTenantMutationVariables = Exact<{
  input: SuspendTenantInput;
}>;


export type SuspendTenantMutation = { __typename?: 'Mutation', suspendTenant: { __typename?: 'SuspendTenantPayload', namespace?: { __typename?: 'NamespaceRecord', id: string, name: string, uid?: string | null, phase: NamespacePhase, source: NamespaceSource, owner?: string | null, suspended: boolean, purged: boolean, purgeAt?: string | null, tenancy?: string | null, warnings: Array<string>, lastError?: string | null, createdAt: string, parts: Array<{ __typename?: 'NamespacePart', name: string, state: PartState, attempts: number, lastError?: string | null, nextRetryAt?: string | null, durationMs?: number | null }> } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type ResumeTenantMutationVariables = Exact<{
  input: ResumeTenantInput;
}>;


export type ResumeTenantMutation = { __typename?: 'Mutation', resumeTenant: { __typename?: 'ResumeTenantPayload', namespace?: { __typename?: 'NamespaceRecord', id: string, name: string, uid?: string | null, phase: NamespacePhase, source: NamespaceSource, owner?: string | null, suspended: boolean, purged: boolean, purgeAt?: string | null, tenancy?: string | null, warnings: Array<string>, lastError?: string | null, createdAt: string, parts: Array<{ __typename?: 'NamespacePart', name: string, state: PartState, attempts: number, lastError?: string | null, nextRetryAt?: string | null, durationMs?: number | null }> } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type UpdateTenantQuotaMutationVariables = Exact<{
  input: UpdateTenantQuotaInput;
}>;


export type UpdateTenantQuotaMutation = { __typename?: 'Mutation', updateTenantQuota: { __typename?: 'UpdateTenantQuotaPayload', namespace?: { __typename?: 'NamespaceRecord', quota: Array<{ __typename?: 'QuotaUsage', resource: string, used?: string | null, limit: string }> } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type EventFragment = { __typename?: 'NamespaceEvent', kind: NamespaceEventKind, cursor?: string | null, at: string, previousPhase?: NamespacePhase | null, reason?: string | null, part?: { __typename?: 'NamespacePart', name: string, state: PartState, attempts: number, lastError?: string | null } | null, namespace?: { __typename?: 'NamespaceRecord', id: string, name: string, uid?: string | null, phase: NamespacePhase, source: NamespaceSource, owner?: string | null, suspended: boolean, purged: boolean, purgeAt?: string | null, tenancy?: string | null, warnings: Array<string>, lastError?: string | null, createdAt: string, parts: Array<{ __typename?: 'NamespacePart', name: string, state: PartState, attempts: number, lastError?: string | null, nextRetryAt?: string | null, durationMs?: number | null }> } | null };

export type NamespaceEventsSubscriptionVariables = Exact<{
  name?: InputMaybe<Scalars['String']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type NamespaceEventsSubscription = { __typename?: 'Subscription', namespaceEvents: { __typename?: 'NamespaceEvent', kind: NamespaceEventKind, cursor?: string | null, at: string, previousPhase?: NamespacePhase | null, reason?: string | null, part?: { __typename?: 'NamespacePart', name: string, state: PartState, attempts: number, lastError?: string | null } | null, namespace?: { __typename?: 'NamespaceRecord', id: string, name: string, uid?: string | null, phase: NamespacePhase, source: NamespaceSource, owner?: string | null, suspended: boolean, purged: boolean, purgeAt?: string | null, tenancy?: string | null, warnings: Array<string>, lastError?: string | null, createdAt: string, parts: Array<{ __typename?: 'NamespacePart', name: string, state: PartState, attempts: number, lastError?: string | null, nextRetryAt?: string | null, durationMs?: number | null }> } | null } };

export type PhaseChangesSubscriptionVariables = Exact<{
  name?: InputMaybe<Scalars['String']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type PhaseChangesSubscription = { __typename?: 'Subscription', namespacePhaseChanged: { __typename?: 'NamespaceEvent', kind: NamespaceEventKind, cursor?: string | null, at: string, previousPhase?: NamespacePhase | null, reason?: string | null, part?: { __typename?: 'NamespacePart', name: string, state: PartState, attempts: number, lastError?: string | null } | null, namespace?: { __typename?: 'NamespaceRecord', id: string, name: string, uid?: string | null, phase: NamespacePhase, source: NamespaceSource, owner?: string | null, suspended: boolean, purged: boolean, purgeAt?: string | null, tenancy?: string | null, warnings: Array<string>, lastError?: string | null, createdAt: string, parts: Array<{ __typename?: 'NamespacePart', name: string, state: PartState, attempts: number, lastError?: string | null, nextRetryAt?: string | null, durationMs?: number | null }> } | null } };

export type SummaryChangesSubscriptionVariables = Exact<{ [key: string]: never; }>;


export type SummaryChangesSubscription = { __typename?: 'Subscription', namespaceSummaryChanged: { __typename?: 'NamespaceSummary', total: number, subscribers: Array<string>, phases: Array<{ __typename?: 'PhaseCount', phase: NamespacePhase, count: number }>, sources: Array<{ __typename?: 'SourceCount', source: NamespaceSource, count: number }> } };

export type TokenFragment = { __typename?: 'TenantToken', id: string, name: string, scope: TokenScope, functionNames?: Array<string> | null, author: string, createdAt: string, expiresAt?: string | null };

export type TenantTokensQueryVariables = Exact<{
  namespace?: InputMaybe<Scalars['String']['input']>;
}>;


export type TenantTokensQuery = { __typename?: 'Query', tenantTokens: Array<{ __typename?: 'TenantToken', id: string, name: string, scope: TokenScope, functionNames?: Array<string> | null, author: string, createdAt: string, expiresAt?: string | null }> };

export type CreateTenantTokenMutationVariables = Exact<{
  input: CreateTenantTokenInput;
}>;


export type CreateTenantTokenMutation = { __typename?: 'Mutation', createTenantToken: { __typename?: 'CreateTenantTokenPayload', created?: { __typename?: 'CreatedTenantToken', secret: string, token: { __typename?: 'TenantToken', id: string, name: string, scope: TokenScope, functionNames?: Array<string> | null, author: string, createdAt: string, expiresAt?: string | null } } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type RevokeTenantTokenMutationVariables = Exact<{
  input: RevokeTenantTokenInput;
}>;


export type RevokeTenantTokenMutation = { __typename?: 'Mutation', revokeTenantToken: { __typename?: 'RevokeTenantTokenPayload', revokedId?: string | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type WebhookFragment = { __typename?: 'Webhook', id: string, name: string, url: string, types?: Array<string> | null, enabled: boolean, disabledReason?: string | null, createdAt: string, overlapEndsAt?: string | null };

export type DeliveryFragment = { __typename?: 'WebhookDelivery', id: string, type: string, namespaceName?: string | null, status: WebhookDeliveryStatus, reason?: string | null, createdAt: string, dueAt?: string | null, endedAt?: string | null, attempts: Array<{ __typename?: 'WebhookAttempt', number: number, status?: number | null, startedAt: string, endedAt?: string | null, error?: string | null }> };

export type WebhooksQueryVariables = Exact<{ [key: string]: never; }>;


export type WebhooksQuery = { __typename?: 'Query', webhooks: Array<{ __typename?: 'Webhook', id: string, name: string, url: string, types?: Array<string> | null, enabled: boolean, disabledReason?: string | null, createdAt: string, overlapEndsAt?: string | null }> };

export type WebhookDeliveriesQueryVariables = Exact<{
  name: Scalars['String']['input'];
  status?: InputMaybe<Array<WebhookDeliveryStatus> | WebhookDeliveryStatus>;
  type?: InputMaybe<Scalars['String']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type WebhookDeliveriesQuery = { __typename?: 'Query', webhook?: { __typename?: 'Webhook', deliveries: { __typename?: 'WebhookDeliveryConnection', totalCount: number, nodes: Array<{ __typename?: 'WebhookDelivery', id: string, type: string, namespaceName?: string | null, status: WebhookDeliveryStatus, reason?: string | null, createdAt: string, dueAt?: string | null, endedAt?: string | null, attempts: Array<{ __typename?: 'WebhookAttempt', number: number, status?: number | null, startedAt: string, endedAt?: string | null, error?: string | null }> }>, pageInfo: { __typename?: 'PageInfo', hasNextPage: boolean, endCursor?: string | null } } } | null };

export type WebhookDeliveryQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type WebhookDeliveryQuery = { __typename?: 'Query', webhookDelivery?: { __typename?: 'WebhookDelivery', body?: string | null, answerBody?: string | null, id: string, type: string, namespaceName?: string | null, status: WebhookDeliveryStatus, reason?: string | null, createdAt: string, dueAt?: string | null, endedAt?: string | null, webhook?: { __typename?: 'Webhook', name: string } | null, attempts: Array<{ __typename?: 'WebhookAttempt', number: number, status?: number | null, startedAt: string, endedAt?: string | null, error?: string | null }> } | null };

export type CreateWebhookMutationVariables = Exact<{
  input: CreateWebhookInput;
}>;


export type CreateWebhookMutation = { __typename?: 'Mutation', createWebhook: { __typename?: 'CreateWebhookPayload', secret?: string | null, webhook?: { __typename?: 'Webhook', id: string, name: string, url: string, types?: Array<string> | null, enabled: boolean, disabledReason?: string | null, createdAt: string, overlapEndsAt?: string | null } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type UpdateWebhookMutationVariables = Exact<{
  input: UpdateWebhookInput;
}>;


export type UpdateWebhookMutation = { __typename?: 'Mutation', updateWebhook: { __typename?: 'UpdateWebhookPayload', webhook?: { __typename?: 'Webhook', id: string, name: string, url: string, types?: Array<string> | null, enabled: boolean, disabledReason?: string | null, createdAt: string, overlapEndsAt?: string | null } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type RotateWebhookSecretMutationVariables = Exact<{
  input: RotateWebhookSecretInput;
}>;


export type RotateWebhookSecretMutation = { __typename?: 'Mutation', rotateWebhookSecret: { __typename?: 'RotateWebhookSecretPayload', secret?: string | null, webhook?: { __typename?: 'Webhook', id: string, name: string, url: string, types?: Array<string> | null, enabled: boolean, disabledReason?: string | null, createdAt: string, overlapEndsAt?: string | null } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type DeleteWebhookMutationVariables = Exact<{
  input: DeleteWebhookInput;
}>;


export type DeleteWebhookMutation = { __typename?: 'Mutation', deleteWebhook: { __typename?: 'DeleteWebhookPayload', deletedName?: string | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type TestWebhookMutationVariables = Exact<{
  input: TestWebhookInput;
}>;


export type TestWebhookMutation = { __typename?: 'Mutation', testWebhook: { __typename?: 'TestWebhookPayload', delivery?: { __typename?: 'WebhookDelivery', id: string, type: string, namespaceName?: string | null, status: WebhookDeliveryStatus, reason?: string | null, createdAt: string, dueAt?: string | null, endedAt?: string | null, attempts: Array<{ __typename?: 'WebhookAttempt', number: number, status?: number | null, startedAt: string, endedAt?: string | null, error?: string | null }> } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type RedeliverWebhookMutationVariables = Exact<{
  input: RedeliverWebhookInput;
}>;


export type RedeliverWebhookMutation = { __typename?: 'Mutation', redeliverWebhook: { __typename?: 'RedeliverWebhookPayload', delivery?: { __typename?: 'WebhookDelivery', id: string, type: string, namespaceName?: string | null, status: WebhookDeliveryStatus, reason?: string | null, createdAt: string, dueAt?: string | null, endedAt?: string | null, attempts: Array<{ __typename?: 'WebhookAttempt', number: number, status?: number | null, startedAt: string, endedAt?: string | null, error?: string | null }> } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

export type RedeliverDeadDeliveriesMutationVariables = Exact<{
  input: RedeliverDeadDeliveriesInput;
}>;


export type RedeliverDeadDeliveriesMutation = { __typename?: 'Mutation', redeliverDeadDeliveries: { __typename?: 'RedeliverDeadDeliveriesPayload', count?: number | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, message: string, field?: Array<string> | null }> } };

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
export const RolloutFragmentDoc = new TypedDocumentString(`
    fragment Rollout on Function {
  status
  statusMessage
  servingRevision
  canary {
    revision
    percent
    since
  }
}
    `, {"fragmentName":"Rollout"}) as unknown as TypedDocumentString<RolloutFragment, unknown>;
export const DomainFieldsFragmentDoc = new TypedDocumentString(`
    fragment DomainFields on Domain {
  id
  host
  url
  functionName
  problem
  createdAt
  namespace {
    name
  }
}
    `, {"fragmentName":"DomainFields"}) as unknown as TypedDocumentString<DomainFieldsFragment, unknown>;
export const CustomerFragmentDoc = new TypedDocumentString(`
    fragment Customer on NamespaceRecord {
  name
  displayName
  phase
  plan
  suspended
  labels {
    key
    value
  }
  metadata
}
    `, {"fragmentName":"Customer"}) as unknown as TypedDocumentString<CustomerFragment, unknown>;
export const DetailsFragmentDoc = new TypedDocumentString(`
    fragment Details on Function {
  id
  name
  language
  status
  statusMessage
  entrypoint
  route
  url
  methods
  public
  timeoutSeconds
  expiresAt
  executor
  minInstances
  image
  requestsPerInstance
  maxInstances
  idleSeconds
  instances {
    name
    inFlight
    revision
  }
}
    `, {"fragmentName":"Details"}) as unknown as TypedDocumentString<DetailsFragment, unknown>;
export const JobFieldsFragmentDoc = new TypedDocumentString(`
    fragment JobFields on Job {
  id
  status
  functionName
  idempotencyKey
  createdAt
  dueAt
  expiresAt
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
    `, {"fragmentName":"JobFields"}) as unknown as TypedDocumentString<JobFieldsFragment, unknown>;
export const LintFragmentDoc = new TypedDocumentString(`
    fragment Lint on LintReport {
  ok
  results {
    file
    ok
    output
    problems {
      message
      line
      column
    }
  }
}
    `, {"fragmentName":"Lint"}) as unknown as TypedDocumentString<LintFragment, unknown>;
export const ScheduleFragmentDoc = new TypedDocumentString(`
    fragment Schedule on TimeTrigger {
  name
  cron
  functionName
  method
  subpath
  maxAttempts
  catchUp
  problem
  nextRuns(first: 2)
  lastRun {
    at
    status
    durationMs
    error
  }
}
    `, {"fragmentName":"Schedule"}) as unknown as TypedDocumentString<ScheduleFragment, unknown>;
export const LineFragmentDoc = new TypedDocumentString(`
    fragment Line on LogLine {
  at
  instance
  text
  notice
}
    `, {"fragmentName":"Line"}) as unknown as TypedDocumentString<LineFragment, unknown>;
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
export const AllLimitsFragmentDoc = new TypedDocumentString(`
    fragment AllLimits on TenantLimits {
  requestsPerSecond
  concurrentCalls
  instances
  memoryMiB
  timeoutSeconds
  logRetentionDays
  callsPerMonth
}
    `, {"fragmentName":"AllLimits"}) as unknown as TypedDocumentString<AllLimitsFragment, unknown>;
export const PlanFieldsFragmentDoc = new TypedDocumentString(`
    fragment PlanFields on Plan {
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
    ...AllLimits
  }
}
    fragment AllLimits on TenantLimits {
  requestsPerSecond
  concurrentCalls
  instances
  memoryMiB
  timeoutSeconds
  logRetentionDays
  callsPerMonth
}`, {"fragmentName":"PlanFields"}) as unknown as TypedDocumentString<PlanFieldsFragment, unknown>;
export const EnvironmentDetailsFragmentDoc = new TypedDocumentString(`
    fragment EnvironmentDetails on Environment {
  id
  name
  language
  image
  poolSize
  cpu
  memory
  problem
}
    `, {"fragmentName":"EnvironmentDetails"}) as unknown as TypedDocumentString<EnvironmentDetailsFragment, unknown>;
export const TriggerDetailsFragmentDoc = new TypedDocumentString(`
    fragment TriggerDetails on HttpTrigger {
  id
  name
  route
  prefix
  keepPrefix
  host
  methods
  public
  url
  problem
  functions {
    name
    weight
  }
}
    `, {"fragmentName":"TriggerDetails"}) as unknown as TypedDocumentString<TriggerDetailsFragment, unknown>;
export const ErrorsFragmentDoc = new TypedDocumentString(`
    fragment Errors on UserError {
  code
  message
  field
}
    `, {"fragmentName":"Errors"}) as unknown as TypedDocumentString<ErrorsFragment, unknown>;
export const CountsFragmentDoc = new TypedDocumentString(`
    fragment Counts on NamespaceSummary {
  total
  subscribers
  phases {
    phase
    count
  }
  sources {
    source
    count
  }
}
    `, {"fragmentName":"Counts"}) as unknown as TypedDocumentString<CountsFragment, unknown>;
export const SettingsFragmentDoc = new TypedDocumentString(`
    fragment Settings on NamespaceRecord {
  displayName
  labels {
    key
    value
  }
  metadata
  plan
}
    `, {"fragmentName":"Settings"}) as unknown as TypedDocumentString<SettingsFragment, unknown>;
export const RecordFragmentDoc = new TypedDocumentString(`
    fragment Record on NamespaceRecord {
  id
  name
  uid
  phase
  source
  owner
  suspended
  purged
  purgeAt
  tenancy
  warnings
  lastError
  createdAt
  parts {
    name
    state
    attempts
    lastError
    nextRetryAt
    durationMs
  }
}
    `, {"fragmentName":"Record"}) as unknown as TypedDocumentString<RecordFragment, unknown>;
export const EventFragmentDoc = new TypedDocumentString(`
    fragment Event on NamespaceEvent {
  kind
  cursor
  at
  previousPhase
  reason
  part {
    name
    state
    attempts
    lastError
  }
  namespace {
    ...Record
  }
}
    fragment Record on NamespaceRecord {
  id
  name
  uid
  phase
  source
  owner
  suspended
  purged
  purgeAt
  tenancy
  warnings
  lastError
  createdAt
  parts {
    name
    state
    attempts
    lastError
    nextRetryAt
    durationMs
  }
}`, {"fragmentName":"Event"}) as unknown as TypedDocumentString<EventFragment, unknown>;
export const TokenFragmentDoc = new TypedDocumentString(`
    fragment Token on TenantToken {
  id
  name
  scope
  functionNames
  author
  createdAt
  expiresAt
}
    `, {"fragmentName":"Token"}) as unknown as TypedDocumentString<TokenFragment, unknown>;
export const WebhookFragmentDoc = new TypedDocumentString(`
    fragment Webhook on Webhook {
  id
  name
  url
  types
  enabled
  disabledReason
  createdAt
  overlapEndsAt
}
    `, {"fragmentName":"Webhook"}) as unknown as TypedDocumentString<WebhookFragment, unknown>;
export const DeliveryFragmentDoc = new TypedDocumentString(`
    fragment Delivery on WebhookDelivery {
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
    `, {"fragmentName":"Delivery"}) as unknown as TypedDocumentString<DeliveryFragment, unknown>;
export const LanguagesDocument = new TypedDocumentString(`
    query Languages {
  languages {
    language
    available
    problem
    version
    defaultEntrypoint
  }
}
    `) as unknown as TypedDocumentString<LanguagesQuery, LanguagesQueryVariables>;
export const RevisionsDocument = new TypedDocumentString(`
    query Revisions($namespace: String, $name: String!) {
  function(namespace: $namespace, name: $name) {
    revision
    servingRevision
    package {
      name
    }
    latestPackage {
      name
      buildStatus
    }
    revisions {
      number
      active
      state
      error
      author
      createdAt
      entrypoint
      code
      package {
        name
      }
    }
  }
}
    `) as unknown as TypedDocumentString<RevisionsQuery, RevisionsQueryVariables>;
export const RollbackFunctionDocument = new TypedDocumentString(`
    mutation RollbackFunction($input: RollbackFunctionInput!) {
  rollbackFunction(input: $input) {
    function {
      revision
      status
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RollbackFunctionMutation, RollbackFunctionMutationVariables>;
export const CanaryDocument = new TypedDocumentString(`
    query Canary($namespace: String, $name: String!) {
  function(namespace: $namespace, name: $name) {
    ...Rollout
    revisions {
      number
      state
      figures {
        total {
          calls
          errors
          p95Ms
        }
      }
    }
  }
}
    fragment Rollout on Function {
  status
  statusMessage
  servingRevision
  canary {
    revision
    percent
    since
  }
}`) as unknown as TypedDocumentString<CanaryQuery, CanaryQueryVariables>;
export const CanaryProgressDocument = new TypedDocumentString(`
    query CanaryProgress($namespace: String, $name: String!, $revision: Int!) {
  function(namespace: $namespace, name: $name) {
    canary {
      revision
      step {
        from
        calls
        errors
      }
    }
    revisions(number: $revision) {
      number
      asCanary
      state
      error
    }
  }
}
    `) as unknown as TypedDocumentString<CanaryProgressQuery, CanaryProgressQueryVariables>;
export const RolloutsDocument = new TypedDocumentString(`
    subscription Rollouts($namespace: String, $name: String) {
  functionEvents(namespace: $namespace, name: $name) {
    kind
    function {
      ...Rollout
    }
  }
}
    fragment Rollout on Function {
  status
  statusMessage
  servingRevision
  canary {
    revision
    percent
    since
  }
}`) as unknown as TypedDocumentString<RolloutsSubscription, RolloutsSubscriptionVariables>;
export const PromoteCanaryDocument = new TypedDocumentString(`
    mutation PromoteCanary($input: PromoteCanaryInput!) {
  promoteCanary(input: $input) {
    function {
      ...Rollout
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Rollout on Function {
  status
  statusMessage
  servingRevision
  canary {
    revision
    percent
    since
  }
}
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<PromoteCanaryMutation, PromoteCanaryMutationVariables>;
export const AbortCanaryDocument = new TypedDocumentString(`
    mutation AbortCanary($input: AbortCanaryInput!) {
  abortCanary(input: $input) {
    function {
      ...Rollout
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Rollout on Function {
  status
  statusMessage
  servingRevision
  canary {
    revision
    percent
    since
  }
}
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<AbortCanaryMutation, AbortCanaryMutationVariables>;
export const PackageBuildDocument = new TypedDocumentString(`
    query PackageBuild($namespace: String, $name: String!) {
  package(namespace: $namespace, name: $name) {
    buildStatus
    buildLog
  }
}
    `) as unknown as TypedDocumentString<PackageBuildQuery, PackageBuildQueryVariables>;
export const RebuildPackageDocument = new TypedDocumentString(`
    mutation RebuildPackage($input: RebuildPackageInput!) {
  rebuildPackage(input: $input) {
    package {
      buildStatus
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RebuildPackageMutation, RebuildPackageMutationVariables>;
export const BuildLogDocument = new TypedDocumentString(`
    subscription BuildLog($namespace: String, $name: String!) {
  buildLog(namespace: $namespace, name: $name) {
    status
    text
  }
}
    `) as unknown as TypedDocumentString<BuildLogSubscription, BuildLogSubscriptionVariables>;
export const DomainDocument = new TypedDocumentString(`
    query Domain($host: String!) {
  domain(host: $host) {
    ...DomainFields
  }
}
    fragment DomainFields on Domain {
  id
  host
  url
  functionName
  problem
  createdAt
  namespace {
    name
  }
}`) as unknown as TypedDocumentString<DomainQuery, DomainQueryVariables>;
export const DomainsDocument = new TypedDocumentString(`
    query Domains($first: Int, $after: String) {
  domains(first: $first, after: $after) {
    totalCount
    nodes {
      ...DomainFields
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    fragment DomainFields on Domain {
  id
  host
  url
  functionName
  problem
  createdAt
  namespace {
    name
  }
}`) as unknown as TypedDocumentString<DomainsQuery, DomainsQueryVariables>;
export const AddDomainDocument = new TypedDocumentString(`
    mutation AddDomain($input: AddDomainInput!) {
  addDomain(input: $input) {
    domain {
      ...DomainFields
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment DomainFields on Domain {
  id
  host
  url
  functionName
  problem
  createdAt
  namespace {
    name
  }
}
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<AddDomainMutation, AddDomainMutationVariables>;
export const RemoveDomainDocument = new TypedDocumentString(`
    mutation RemoveDomain($input: RemoveDomainInput!) {
  removeDomain(input: $input) {
    deletedId
    deletedHost
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RemoveDomainMutation, RemoveDomainMutationVariables>;
export const FindTenantsDocument = new TypedDocumentString(`
    query FindTenants($search: String, $labelSelector: String, $phases: [NamespacePhase!], $plans: [String!], $suspended: Boolean, $sources: [NamespaceSource!], $orderBy: NamespaceOrder, $first: Int, $after: String, $last: Int, $before: String) {
  namespaces(
    search: $search
    labelSelector: $labelSelector
    phases: $phases
    plans: $plans
    suspended: $suspended
    sources: $sources
    orderBy: $orderBy
    first: $first
    after: $after
    last: $last
    before: $before
  ) {
    totalCount
    nodes {
      ...Customer
    }
    pageInfo {
      hasNextPage
      hasPreviousPage
      startCursor
      endCursor
    }
  }
}
    fragment Customer on NamespaceRecord {
  name
  displayName
  phase
  plan
  suspended
  labels {
    key
    value
  }
  metadata
}`) as unknown as TypedDocumentString<FindTenantsQuery, FindTenantsQueryVariables>;
export const CountTenantsDocument = new TypedDocumentString(`
    query CountTenants($labelSelector: String, $plans: [String!]) {
  namespaceSummary(labelSelector: $labelSelector, plans: $plans) {
    total
    suspended
  }
}
    `) as unknown as TypedDocumentString<CountTenantsQuery, CountTenantsQueryVariables>;
export const FollowCustomersDocument = new TypedDocumentString(`
    subscription FollowCustomers($name: String, $search: String, $labelSelector: String, $phases: [NamespacePhase!], $plans: [String!], $suspended: Boolean, $after: String) {
  namespaceEvents(
    name: $name
    search: $search
    labelSelector: $labelSelector
    phases: $phases
    plans: $plans
    suspended: $suspended
    after: $after
  ) {
    kind
    cursor
    namespace {
      ...Customer
    }
  }
}
    fragment Customer on NamespaceRecord {
  name
  displayName
  phase
  plan
  suspended
  labels {
    key
    value
  }
  metadata
}`) as unknown as TypedDocumentString<FollowCustomersSubscription, FollowCustomersSubscriptionVariables>;
export const FunctionDocument = new TypedDocumentString(`
    query Function($namespace: String, $name: String!) {
  function(namespace: $namespace, name: $name) {
    ...Details
    code
  }
}
    fragment Details on Function {
  id
  name
  language
  status
  statusMessage
  entrypoint
  route
  url
  methods
  public
  timeoutSeconds
  expiresAt
  executor
  minInstances
  image
  requestsPerInstance
  maxInstances
  idleSeconds
  instances {
    name
    inFlight
    revision
  }
}`) as unknown as TypedDocumentString<FunctionQuery, FunctionQueryVariables>;
export const FunctionsDocument = new TypedDocumentString(`
    query Functions($first: Int, $after: String, $status: FunctionStatus, $search: String) {
  functions(first: $first, after: $after, status: $status, search: $search) {
    totalCount
    nodes {
      name
      namespace {
        name
      }
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    `) as unknown as TypedDocumentString<FunctionsQuery, FunctionsQueryVariables>;
export const NodeDocument = new TypedDocumentString(`
    query Node($id: ID!) {
  node(id: $id) {
    __typename
    id
  }
}
    `) as unknown as TypedDocumentString<NodeQuery, NodeQueryVariables>;
export const CreateFunctionDocument = new TypedDocumentString(`
    mutation CreateFunction($input: CreateFunctionInput!) {
  createFunction(input: $input) {
    function {
      ...Details
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Details on Function {
  id
  name
  language
  status
  statusMessage
  entrypoint
  route
  url
  methods
  public
  timeoutSeconds
  expiresAt
  executor
  minInstances
  image
  requestsPerInstance
  maxInstances
  idleSeconds
  instances {
    name
    inFlight
    revision
  }
}
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<CreateFunctionMutation, CreateFunctionMutationVariables>;
export const UpdateFunctionDocument = new TypedDocumentString(`
    mutation UpdateFunction($input: UpdateFunctionInput!) {
  updateFunction(input: $input) {
    function {
      ...Details
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Details on Function {
  id
  name
  language
  status
  statusMessage
  entrypoint
  route
  url
  methods
  public
  timeoutSeconds
  expiresAt
  executor
  minInstances
  image
  requestsPerInstance
  maxInstances
  idleSeconds
  instances {
    name
    inFlight
    revision
  }
}
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<UpdateFunctionMutation, UpdateFunctionMutationVariables>;
export const DeleteFunctionDocument = new TypedDocumentString(`
    mutation DeleteFunction($input: DeleteFunctionInput!) {
  deleteFunction(input: $input) {
    deletedName
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<DeleteFunctionMutation, DeleteFunctionMutationVariables>;
export const InvokeFunctionDocument = new TypedDocumentString(`
    mutation InvokeFunction($input: InvokeFunctionInput!) {
  invokeFunction(input: $input) {
    invocation {
      status
      body
      headers {
        name
        value
      }
      latencyMs
      coldStart
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<InvokeFunctionMutation, InvokeFunctionMutationVariables>;
export const InstancesDocument = new TypedDocumentString(`
    query Instances($namespace: String) {
  instances(namespace: $namespace) {
    name
    function {
      name
    }
  }
}
    `) as unknown as TypedDocumentString<InstancesQuery, InstancesQueryVariables>;
export const FunctionEventsDocument = new TypedDocumentString(`
    subscription FunctionEvents($namespace: String, $name: String, $after: String) {
  functionEvents(namespace: $namespace, name: $name, after: $after) {
    kind
    cursor
    function {
      name
      status
      timeoutSeconds
      route
      instances {
        name
      }
      namespace {
        name
      }
    }
  }
}
    `) as unknown as TypedDocumentString<FunctionEventsSubscription, FunctionEventsSubscriptionVariables>;
export const UsageReportDocument = new TypedDocumentString(`
    query UsageReport($from: DateTime!, $to: DateTime!, $tenant: String, $byFunction: Boolean, $period: UsagePeriod, $first: Int, $after: String) {
  usageReport(
    from: $from
    to: $to
    tenant: $tenant
    byFunction: $byFunction
    period: $period
    first: $first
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
    `) as unknown as TypedDocumentString<UsageReportQuery, UsageReportQueryVariables>;
export const AuditLogDocument = new TypedDocumentString(`
    query AuditLog($tenant: String, $action: String, $caller: String, $outcome: String, $from: DateTime, $to: DateTime, $first: Int, $after: String) {
  auditLog(
    tenant: $tenant
    action: $action
    caller: $caller
    outcome: $outcome
    from: $from
    to: $to
    first: $first
    after: $after
  ) {
    nodes {
      at
      action
      tenant
      target
      caller
      outcome
      omitted
      changes {
        field
        value
      }
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    `) as unknown as TypedDocumentString<AuditLogQuery, AuditLogQueryVariables>;
export const TimelineDocument = new TypedDocumentString(`
    query Timeline($name: String!, $first: Int, $after: String) {
  namespace(name: $name) {
    timeline(first: $first, after: $after) {
      totalCount
      nodes {
        kind
        at
        by
        to
        quota {
          resource
          from
          to
        }
        changes {
          field
          from
          to
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
}
    `) as unknown as TypedDocumentString<TimelineQuery, TimelineQueryVariables>;
export const FiguresBetweenDocument = new TypedDocumentString(`
    query FiguresBetween($name: String!, $from: DateTime!, $to: DateTime) {
  namespace(name: $name) {
    figuresBetween(from: $from, to: $to) {
      stepSeconds
      total {
        calls
        errors
        p50Ms
      }
      steps {
        from
        calls
      }
    }
  }
}
    `) as unknown as TypedDocumentString<FiguresBetweenQuery, FiguresBetweenQueryVariables>;
export const LogLinesDocument = new TypedDocumentString(`
    query LogLines($namespace: String!, $name: String!, $since: DateTime, $until: DateTime, $search: String, $requestId: String, $first: Int, $after: String) {
  function(namespace: $namespace, name: $name) {
    logLines(
      since: $since
      until: $until
      search: $search
      requestId: $requestId
      first: $first
      after: $after
    ) {
      nodes {
        at
        text
        requestId
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
}
    `) as unknown as TypedDocumentString<LogLinesQuery, LogLinesQueryVariables>;
export const HistoryHealthDocument = new TypedDocumentString(`
    query HistoryHealth {
  system {
    history {
      store
      problem
      lost {
        kind
        count
      }
    }
  }
}
    `) as unknown as TypedDocumentString<HistoryHealthQuery, HistoryHealthQueryVariables>;
export const AdminTokensDocument = new TypedDocumentString(`
    query AdminTokens {
  adminTokens {
    id
    name
    readOnly
    author
  }
}
    `) as unknown as TypedDocumentString<AdminTokensQuery, AdminTokensQueryVariables>;
export const CreateAdminTokenDocument = new TypedDocumentString(`
    mutation CreateAdminToken($input: CreateAdminTokenInput!) {
  createAdminToken(input: $input) {
    created {
      secret
      token {
        id
        name
        readOnly
      }
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<CreateAdminTokenMutation, CreateAdminTokenMutationVariables>;
export const RevokeAdminTokenDocument = new TypedDocumentString(`
    mutation RevokeAdminToken($input: RevokeAdminTokenInput!) {
  revokeAdminToken(input: $input) {
    revokedId
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RevokeAdminTokenMutation, RevokeAdminTokenMutationVariables>;
export const EnqueueJobDocument = new TypedDocumentString(`
    mutation EnqueueJob($input: EnqueueJobInput!) {
  enqueueJob(input: $input) {
    job {
      ...JobFields
    }
    isNew
    userErrors {
      ...Errors
    }
  }
}
    fragment JobFields on Job {
  id
  status
  functionName
  idempotencyKey
  createdAt
  dueAt
  expiresAt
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
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<EnqueueJobMutation, EnqueueJobMutationVariables>;
export const JobDocument = new TypedDocumentString(`
    query Job($id: ID!) {
  job(id: $id) {
    ...JobFields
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
      body
      bodyBase64
      size
    }
    answer {
      status
      headers {
        name
        value
      }
      body
      bodyBase64
      size
      truncated
    }
  }
}
    fragment JobFields on Job {
  id
  status
  functionName
  idempotencyKey
  createdAt
  dueAt
  expiresAt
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
}`) as unknown as TypedDocumentString<JobQuery, JobQueryVariables>;
export const JobsDocument = new TypedDocumentString(`
    query Jobs($namespace: String, $functionName: String, $status: [JobStatus!], $first: Int, $after: String) {
  jobs(
    namespace: $namespace
    functionName: $functionName
    status: $status
    first: $first
    after: $after
  ) {
    totalCount
    nodes {
      ...JobFields
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    fragment JobFields on Job {
  id
  status
  functionName
  idempotencyKey
  createdAt
  dueAt
  expiresAt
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
      ...JobFields
    }
  }
}
    fragment JobFields on Job {
  id
  status
  functionName
  idempotencyKey
  createdAt
  dueAt
  expiresAt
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
export const RetryJobDocument = new TypedDocumentString(`
    mutation RetryJob($input: RetryJobInput!) {
  retryJob(input: $input) {
    job {
      ...JobFields
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment JobFields on Job {
  id
  status
  functionName
  idempotencyKey
  createdAt
  dueAt
  expiresAt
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
fragment Errors on UserError {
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
        ...Errors
      }
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RetryJobsMutation, RetryJobsMutationVariables>;
export const CancelJobDocument = new TypedDocumentString(`
    mutation CancelJob($input: CancelJobInput!) {
  cancelJob(input: $input) {
    job {
      ...JobFields
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment JobFields on Job {
  id
  status
  functionName
  idempotencyKey
  createdAt
  dueAt
  expiresAt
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
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<CancelJobMutation, CancelJobMutationVariables>;
export const CancelJobsDocument = new TypedDocumentString(`
    mutation CancelJobs($input: CancelJobsInput!) {
  cancelJobs(input: $input) {
    cancelledCount
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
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
export const LintCodeDocument = new TypedDocumentString(`
    query LintCode($language: Language!, $code: String!, $entrypoint: String) {
  lintCode(language: $language, code: $code, entrypoint: $entrypoint) {
    ...Lint
  }
}
    fragment Lint on LintReport {
  ok
  results {
    file
    ok
    output
    problems {
      message
      line
      column
    }
  }
}`) as unknown as TypedDocumentString<LintCodeQuery, LintCodeQueryVariables>;
export const LintArchiveDocument = new TypedDocumentString(`
    query LintArchive($archiveBase64: String, $upload: String, $language: Language, $entrypoint: String) {
  lintArchive(
    archiveBase64: $archiveBase64
    upload: $upload
    language: $language
    entrypoint: $entrypoint
  ) {
    ok
    results {
      file
      ok
      output
    }
  }
}
    `) as unknown as TypedDocumentString<LintArchiveQuery, LintArchiveQueryVariables>;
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
    }
    remarks {
      path
      message
      drift
    }
  }
}
    `) as unknown as TypedDocumentString<ManifestDifferenceQuery, ManifestDifferenceQueryVariables>;
export const ManifestTenantsDocument = new TypedDocumentString(`
    query ManifestTenants($name: String!, $first: Int, $after: String) {
  manifestTenants(name: $name, first: $first, after: $after) {
    totalCount
    nodes {
      name
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    `) as unknown as TypedDocumentString<ManifestTenantsQuery, ManifestTenantsQueryVariables>;
export const TimeTriggerDocument = new TypedDocumentString(`
    query TimeTrigger($namespace: String, $name: String!) {
  timeTrigger(namespace: $namespace, name: $name) {
    ...Schedule
  }
}
    fragment Schedule on TimeTrigger {
  name
  cron
  functionName
  method
  subpath
  maxAttempts
  catchUp
  problem
  nextRuns(first: 2)
  lastRun {
    at
    status
    durationMs
    error
  }
}`) as unknown as TypedDocumentString<TimeTriggerQuery, TimeTriggerQueryVariables>;
export const ScheduleHistoryDocument = new TypedDocumentString(`
    query ScheduleHistory($namespace: String, $name: String!, $first: Int, $after: String) {
  timeTrigger(namespace: $namespace, name: $name) {
    history(first: $first, after: $after) {
      totalCount
      pageInfo {
        endCursor
      }
      nodes {
        at
        lastAt
        count
        skipped
        job {
          id
          status
          reason
        }
      }
    }
  }
}
    `) as unknown as TypedDocumentString<ScheduleHistoryQuery, ScheduleHistoryQueryVariables>;
export const SchedulePreviewDocument = new TypedDocumentString(`
    query SchedulePreview($cron: String!, $first: Int) {
  schedulePreview(cron: $cron, first: $first)
}
    `) as unknown as TypedDocumentString<SchedulePreviewQuery, SchedulePreviewQueryVariables>;
export const CreateTimeTriggerDocument = new TypedDocumentString(`
    mutation CreateTimeTrigger($input: CreateTimeTriggerInput!) {
  createTimeTrigger(input: $input) {
    timeTrigger {
      ...Schedule
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Schedule on TimeTrigger {
  name
  cron
  functionName
  method
  subpath
  maxAttempts
  catchUp
  problem
  nextRuns(first: 2)
  lastRun {
    at
    status
    durationMs
    error
  }
}
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<CreateTimeTriggerMutation, CreateTimeTriggerMutationVariables>;
export const UpdateTimeTriggerDocument = new TypedDocumentString(`
    mutation UpdateTimeTrigger($input: UpdateTimeTriggerInput!) {
  updateTimeTrigger(input: $input) {
    timeTrigger {
      ...Schedule
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Schedule on TimeTrigger {
  name
  cron
  functionName
  method
  subpath
  maxAttempts
  catchUp
  problem
  nextRuns(first: 2)
  lastRun {
    at
    status
    durationMs
    error
  }
}
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<UpdateTimeTriggerMutation, UpdateTimeTriggerMutationVariables>;
export const DeleteTimeTriggerDocument = new TypedDocumentString(`
    mutation DeleteTimeTrigger($input: DeleteTimeTriggerInput!) {
  deleteTimeTrigger(input: $input) {
    deletedName
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<DeleteTimeTriggerMutation, DeleteTimeTriggerMutationVariables>;
export const LogsDocument = new TypedDocumentString(`
    query Logs($namespace: String, $name: String!, $tail: Int, $since: DateTime) {
  function(namespace: $namespace, name: $name) {
    logs(tail: $tail, since: $since) {
      ...Line
    }
  }
}
    fragment Line on LogLine {
  at
  instance
  text
  notice
}`) as unknown as TypedDocumentString<LogsQuery, LogsQueryVariables>;
export const FunctionLogsDocument = new TypedDocumentString(`
    subscription FunctionLogs($namespace: String, $name: String!, $tail: Int) {
  functionLogs(namespace: $namespace, name: $name, tail: $tail) {
    ...Line
  }
}
    fragment Line on LogLine {
  at
  instance
  text
  notice
}`) as unknown as TypedDocumentString<FunctionLogsSubscription, FunctionLogsSubscriptionVariables>;
export const SecretsDocument = new TypedDocumentString(`
    query Secrets($namespace: String) {
  secrets(namespace: $namespace) {
    name
    keys
    functions {
      name
    }
  }
}
    `) as unknown as TypedDocumentString<SecretsQuery, SecretsQueryVariables>;
export const ConfigMapsDocument = new TypedDocumentString(`
    query ConfigMaps($namespace: String) {
  configMaps(namespace: $namespace) {
    name
    entries {
      key
      value
    }
  }
}
    `) as unknown as TypedDocumentString<ConfigMapsQuery, ConfigMapsQueryVariables>;
export const ConfigurationDocument = new TypedDocumentString(`
    query Configuration($namespace: String, $name: String!) {
  function(namespace: $namespace, name: $name) {
    variables {
      name
      value
    }
    secrets
    configMaps
  }
}
    `) as unknown as TypedDocumentString<ConfigurationQuery, ConfigurationQueryVariables>;
export const SetSecretDocument = new TypedDocumentString(`
    mutation SetSecret($input: SetSecretInput!) {
  setSecret(input: $input) {
    secret {
      name
      keys
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<SetSecretMutation, SetSecretMutationVariables>;
export const DeleteSecretDocument = new TypedDocumentString(`
    mutation DeleteSecret($input: DeleteSecretInput!) {
  deleteSecret(input: $input) {
    deletedName
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<DeleteSecretMutation, DeleteSecretMutationVariables>;
export const SetConfigMapDocument = new TypedDocumentString(`
    mutation SetConfigMap($input: SetConfigMapInput!) {
  setConfigMap(input: $input) {
    configMap {
      name
      entries {
        key
        value
      }
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<SetConfigMapMutation, SetConfigMapMutationVariables>;
export const DeleteConfigMapDocument = new TypedDocumentString(`
    mutation DeleteConfigMap($input: DeleteConfigMapInput!) {
  deleteConfigMap(input: $input) {
    deletedName
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<DeleteConfigMapMutation, DeleteConfigMapMutationVariables>;
export const FunctionFiguresDocument = new TypedDocumentString(`
    query FunctionFigures($namespace: String, $name: String!, $minutes: Int) {
  function(namespace: $namespace, name: $name) {
    figures(minutes: $minutes) {
      total {
        ...Tally
      }
      byMinute {
        ...Tally
      }
    }
    invocations(first: 50) {
      at
      method
      status
      durationMs
      coldStart
      requestId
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
}`) as unknown as TypedDocumentString<FunctionFiguresQuery, FunctionFiguresQueryVariables>;
export const TenantFiguresDocument = new TypedDocumentString(`
    query TenantFigures($name: String!) {
  namespace(name: $name) {
    figures {
      total {
        ...Tally
      }
    }
    usage {
      calls
      executionMs
      since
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
}`) as unknown as TypedDocumentString<TenantFiguresQuery, TenantFiguresQueryVariables>;
export const PlansDocument = new TypedDocumentString(`
    query Plans {
  plans {
    nodes {
      ...PlanFields
    }
  }
}
    fragment PlanFields on Plan {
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
    ...AllLimits
  }
}
fragment AllLimits on TenantLimits {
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
    ...PlanFields
  }
}
    fragment PlanFields on Plan {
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
    ...AllLimits
  }
}
fragment AllLimits on TenantLimits {
  requestsPerSecond
  concurrentCalls
  instances
  memoryMiB
  timeoutSeconds
  logRetentionDays
  callsPerMonth
}`) as unknown as TypedDocumentString<PlanQuery, PlanQueryVariables>;
export const TenantTermsDocument = new TypedDocumentString(`
    query TenantTerms($name: String!) {
  namespace(name: $name) {
    limits {
      ...AllLimits
    }
    overrides {
      quota {
        name
        limit
      }
      limits {
        ...AllLimits
      }
    }
  }
}
    fragment AllLimits on TenantLimits {
  requestsPerSecond
  concurrentCalls
  instances
  memoryMiB
  timeoutSeconds
  logRetentionDays
  callsPerMonth
}`) as unknown as TypedDocumentString<TenantTermsQuery, TenantTermsQueryVariables>;
export const SetPlanDocument = new TypedDocumentString(`
    mutation SetPlan($input: SetPlanInput!) {
  setPlan(input: $input) {
    plan {
      ...PlanFields
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment PlanFields on Plan {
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
    ...AllLimits
  }
}
fragment AllLimits on TenantLimits {
  requestsPerSecond
  concurrentCalls
  instances
  memoryMiB
  timeoutSeconds
  logRetentionDays
  callsPerMonth
}
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<SetPlanMutation, SetPlanMutationVariables>;
export const DeletePlanDocument = new TypedDocumentString(`
    mutation DeletePlan($input: DeletePlanInput!) {
  deletePlan(input: $input) {
    deletedName
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<DeletePlanMutation, DeletePlanMutationVariables>;
export const ResourcesDocument = new TypedDocumentString(`
    query Resources($namespace: String!) {
  namespace(name: $namespace) {
    environments {
      nodes {
        ...EnvironmentDetails
      }
    }
    packages {
      nodes {
        id
        name
        buildStatus
        checksum
        environment {
          name
        }
      }
    }
    httpTriggers {
      nodes {
        ...TriggerDetails
      }
    }
    functions {
      nodes {
        name
        environment {
          name
        }
        package {
          name
        }
        httpTriggers {
          name
        }
      }
    }
  }
}
    fragment EnvironmentDetails on Environment {
  id
  name
  language
  image
  poolSize
  cpu
  memory
  problem
}
fragment TriggerDetails on HttpTrigger {
  id
  name
  route
  prefix
  keepPrefix
  host
  methods
  public
  url
  problem
  functions {
    name
    weight
  }
}`) as unknown as TypedDocumentString<ResourcesQuery, ResourcesQueryVariables>;
export const CreateEnvironmentDocument = new TypedDocumentString(`
    mutation CreateEnvironment($input: CreateEnvironmentInput!) {
  createEnvironment(input: $input) {
    environment {
      ...EnvironmentDetails
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment EnvironmentDetails on Environment {
  id
  name
  language
  image
  poolSize
  cpu
  memory
  problem
}
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<CreateEnvironmentMutation, CreateEnvironmentMutationVariables>;
export const UpdateEnvironmentDocument = new TypedDocumentString(`
    mutation UpdateEnvironment($input: UpdateEnvironmentInput!) {
  updateEnvironment(input: $input) {
    environment {
      ...EnvironmentDetails
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment EnvironmentDetails on Environment {
  id
  name
  language
  image
  poolSize
  cpu
  memory
  problem
}
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<UpdateEnvironmentMutation, UpdateEnvironmentMutationVariables>;
export const DeleteEnvironmentDocument = new TypedDocumentString(`
    mutation DeleteEnvironment($input: DeleteEnvironmentInput!) {
  deleteEnvironment(input: $input) {
    deletedName
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<DeleteEnvironmentMutation, DeleteEnvironmentMutationVariables>;
export const CreateHttpTriggerDocument = new TypedDocumentString(`
    mutation CreateHttpTrigger($input: CreateHttpTriggerInput!) {
  createHttpTrigger(input: $input) {
    httpTrigger {
      ...TriggerDetails
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment TriggerDetails on HttpTrigger {
  id
  name
  route
  prefix
  keepPrefix
  host
  methods
  public
  url
  problem
  functions {
    name
    weight
  }
}
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<CreateHttpTriggerMutation, CreateHttpTriggerMutationVariables>;
export const UpdateHttpTriggerDocument = new TypedDocumentString(`
    mutation UpdateHttpTrigger($input: UpdateHttpTriggerInput!) {
  updateHttpTrigger(input: $input) {
    httpTrigger {
      ...TriggerDetails
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment TriggerDetails on HttpTrigger {
  id
  name
  route
  prefix
  keepPrefix
  host
  methods
  public
  url
  problem
  functions {
    name
    weight
  }
}
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<UpdateHttpTriggerMutation, UpdateHttpTriggerMutationVariables>;
export const DeleteHttpTriggerDocument = new TypedDocumentString(`
    mutation DeleteHttpTrigger($input: DeleteHttpTriggerInput!) {
  deleteHttpTrigger(input: $input) {
    deletedName
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<DeleteHttpTriggerMutation, DeleteHttpTriggerMutationVariables>;
export const ViewerDocument = new TypedDocumentString(`
    query Viewer {
  viewer {
    subject
    admin
    namespace {
      ...Record
      routePrefix
    }
  }
}
    fragment Record on NamespaceRecord {
  id
  name
  uid
  phase
  source
  owner
  suspended
  purged
  purgeAt
  tenancy
  warnings
  lastError
  createdAt
  parts {
    name
    state
    attempts
    lastError
    nextRetryAt
    durationMs
  }
}`) as unknown as TypedDocumentString<ViewerQuery, ViewerQueryVariables>;
export const TenantDocument = new TypedDocumentString(`
    query Tenant($name: String!) {
  namespace(name: $name) {
    ...Record
    transitions {
      from
      to
      at
      reason
    }
    quota {
      resource
      used
      limit
      enforced
    }
  }
}
    fragment Record on NamespaceRecord {
  id
  name
  uid
  phase
  source
  owner
  suspended
  purged
  purgeAt
  tenancy
  warnings
  lastError
  createdAt
  parts {
    name
    state
    attempts
    lastError
    nextRetryAt
    durationMs
  }
}`) as unknown as TypedDocumentString<TenantQuery, TenantQueryVariables>;
export const TenantsDocument = new TypedDocumentString(`
    query Tenants($first: Int, $after: String, $phases: [NamespacePhase!], $search: String) {
  namespaces(first: $first, after: $after, phases: $phases, search: $search) {
    totalCount
    nodes {
      name
      phase
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    `) as unknown as TypedDocumentString<TenantsQuery, TenantsQueryVariables>;
export const SummaryDocument = new TypedDocumentString(`
    query Summary {
  namespaceSummary {
    ...Counts
  }
}
    fragment Counts on NamespaceSummary {
  total
  subscribers
  phases {
    phase
    count
  }
  sources {
    source
    count
  }
}`) as unknown as TypedDocumentString<SummaryQuery, SummaryQueryVariables>;
export const SystemDocument = new TypedDocumentString(`
    query System {
  system {
    backend
    version
    ready
    problems
    watches {
      name
      healthy
      synced
      error
      lists
      failures
    }
  }
}
    `) as unknown as TypedDocumentString<SystemQuery, SystemQueryVariables>;
export const OnboardTenantDocument = new TypedDocumentString(`
    mutation OnboardTenant($input: OnboardTenantInput!) {
  onboardTenant(input: $input) {
    outcome
    namespace {
      ...Record
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Record on NamespaceRecord {
  id
  name
  uid
  phase
  source
  owner
  suspended
  purged
  purgeAt
  tenancy
  warnings
  lastError
  createdAt
  parts {
    name
    state
    attempts
    lastError
    nextRetryAt
    durationMs
  }
}
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<OnboardTenantMutation, OnboardTenantMutationVariables>;
export const OnboardTenantsDocument = new TypedDocumentString(`
    mutation OnboardTenants($input: OnboardTenantsInput!) {
  onboardTenants(input: $input) {
    results {
      name
      outcome
      namespace {
        phase
      }
      userErrors {
        ...Errors
      }
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<OnboardTenantsMutation, OnboardTenantsMutationVariables>;
export const TenantSettingsDocument = new TypedDocumentString(`
    query TenantSettings($name: String!) {
  namespace(name: $name) {
    ...Settings
  }
}
    fragment Settings on NamespaceRecord {
  displayName
  labels {
    key
    value
  }
  metadata
  plan
}`) as unknown as TypedDocumentString<TenantSettingsQuery, TenantSettingsQueryVariables>;
export const UpdateTenantDocument = new TypedDocumentString(`
    mutation UpdateTenant($input: UpdateTenantInput!) {
  updateTenant(input: $input) {
    namespace {
      ...Settings
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}
fragment Settings on NamespaceRecord {
  displayName
  labels {
    key
    value
  }
  metadata
  plan
}`) as unknown as TypedDocumentString<UpdateTenantMutation, UpdateTenantMutationVariables>;
export const RetireTenantDocument = new TypedDocumentString(`
    mutation RetireTenant($input: RetireTenantInput!) {
  retireTenant(input: $input) {
    namespace {
      ...Record
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Record on NamespaceRecord {
  id
  name
  uid
  phase
  source
  owner
  suspended
  purged
  purgeAt
  tenancy
  warnings
  lastError
  createdAt
  parts {
    name
    state
    attempts
    lastError
    nextRetryAt
    durationMs
  }
}
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RetireTenantMutation, RetireTenantMutationVariables>;
export const ResyncTenantDocument = new TypedDocumentString(`
    mutation ResyncTenant($input: ResyncTenantInput!) {
  resyncTenant(input: $input) {
    namespace {
      ...Record
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Record on NamespaceRecord {
  id
  name
  uid
  phase
  source
  owner
  suspended
  purged
  purgeAt
  tenancy
  warnings
  lastError
  createdAt
  parts {
    name
    state
    attempts
    lastError
    nextRetryAt
    durationMs
  }
}
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<ResyncTenantMutation, ResyncTenantMutationVariables>;
export const SuspendTenantDocument = new TypedDocumentString(`
    mutation SuspendTenant($input: SuspendTenantInput!) {
  suspendTenant(input: $input) {
    namespace {
      ...Record
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Record on NamespaceRecord {
  id
  name
  uid
  phase
  source
  owner
  suspended
  purged
  purgeAt
  tenancy
  warnings
  lastError
  createdAt
  parts {
    name
    state
    attempts
    lastError
    nextRetryAt
    durationMs
  }
}
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<SuspendTenantMutation, SuspendTenantMutationVariables>;
export const ResumeTenantDocument = new TypedDocumentString(`
    mutation ResumeTenant($input: ResumeTenantInput!) {
  resumeTenant(input: $input) {
    namespace {
      ...Record
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Record on NamespaceRecord {
  id
  name
  uid
  phase
  source
  owner
  suspended
  purged
  purgeAt
  tenancy
  warnings
  lastError
  createdAt
  parts {
    name
    state
    attempts
    lastError
    nextRetryAt
    durationMs
  }
}
fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<ResumeTenantMutation, ResumeTenantMutationVariables>;
export const UpdateTenantQuotaDocument = new TypedDocumentString(`
    mutation UpdateTenantQuota($input: UpdateTenantQuotaInput!) {
  updateTenantQuota(input: $input) {
    namespace {
      quota {
        resource
        used
        limit
      }
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<UpdateTenantQuotaMutation, UpdateTenantQuotaMutationVariables>;
export const NamespaceEventsDocument = new TypedDocumentString(`
    subscription NamespaceEvents($name: String, $after: String) {
  namespaceEvents(name: $name, after: $after) {
    ...Event
  }
}
    fragment Record on NamespaceRecord {
  id
  name
  uid
  phase
  source
  owner
  suspended
  purged
  purgeAt
  tenancy
  warnings
  lastError
  createdAt
  parts {
    name
    state
    attempts
    lastError
    nextRetryAt
    durationMs
  }
}
fragment Event on NamespaceEvent {
  kind
  cursor
  at
  previousPhase
  reason
  part {
    name
    state
    attempts
    lastError
  }
  namespace {
    ...Record
  }
}`) as unknown as TypedDocumentString<NamespaceEventsSubscription, NamespaceEventsSubscriptionVariables>;
export const PhaseChangesDocument = new TypedDocumentString(`
    subscription PhaseChanges($name: String, $after: String) {
  namespacePhaseChanged(name: $name, after: $after) {
    ...Event
  }
}
    fragment Record on NamespaceRecord {
  id
  name
  uid
  phase
  source
  owner
  suspended
  purged
  purgeAt
  tenancy
  warnings
  lastError
  createdAt
  parts {
    name
    state
    attempts
    lastError
    nextRetryAt
    durationMs
  }
}
fragment Event on NamespaceEvent {
  kind
  cursor
  at
  previousPhase
  reason
  part {
    name
    state
    attempts
    lastError
  }
  namespace {
    ...Record
  }
}`) as unknown as TypedDocumentString<PhaseChangesSubscription, PhaseChangesSubscriptionVariables>;
export const SummaryChangesDocument = new TypedDocumentString(`
    subscription SummaryChanges {
  namespaceSummaryChanged {
    ...Counts
  }
}
    fragment Counts on NamespaceSummary {
  total
  subscribers
  phases {
    phase
    count
  }
  sources {
    source
    count
  }
}`) as unknown as TypedDocumentString<SummaryChangesSubscription, SummaryChangesSubscriptionVariables>;
export const TenantTokensDocument = new TypedDocumentString(`
    query TenantTokens($namespace: String) {
  tenantTokens(namespace: $namespace) {
    ...Token
  }
}
    fragment Token on TenantToken {
  id
  name
  scope
  functionNames
  author
  createdAt
  expiresAt
}`) as unknown as TypedDocumentString<TenantTokensQuery, TenantTokensQueryVariables>;
export const CreateTenantTokenDocument = new TypedDocumentString(`
    mutation CreateTenantToken($input: CreateTenantTokenInput!) {
  createTenantToken(input: $input) {
    created {
      secret
      token {
        ...Token
      }
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}
fragment Token on TenantToken {
  id
  name
  scope
  functionNames
  author
  createdAt
  expiresAt
}`) as unknown as TypedDocumentString<CreateTenantTokenMutation, CreateTenantTokenMutationVariables>;
export const RevokeTenantTokenDocument = new TypedDocumentString(`
    mutation RevokeTenantToken($input: RevokeTenantTokenInput!) {
  revokeTenantToken(input: $input) {
    revokedId
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RevokeTenantTokenMutation, RevokeTenantTokenMutationVariables>;
export const WebhooksDocument = new TypedDocumentString(`
    query Webhooks {
  webhooks {
    ...Webhook
  }
}
    fragment Webhook on Webhook {
  id
  name
  url
  types
  enabled
  disabledReason
  createdAt
  overlapEndsAt
}`) as unknown as TypedDocumentString<WebhooksQuery, WebhooksQueryVariables>;
export const WebhookDeliveriesDocument = new TypedDocumentString(`
    query WebhookDeliveries($name: String!, $status: [WebhookDeliveryStatus!], $type: String, $first: Int, $after: String) {
  webhook(name: $name) {
    deliveries(status: $status, type: $type, first: $first, after: $after) {
      totalCount
      nodes {
        ...Delivery
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
}
    fragment Delivery on WebhookDelivery {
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
    ...Delivery
    webhook {
      name
    }
    body
    answerBody
  }
}
    fragment Delivery on WebhookDelivery {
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
      ...Webhook
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}
fragment Webhook on Webhook {
  id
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
      ...Webhook
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}
fragment Webhook on Webhook {
  id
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
      ...Webhook
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}
fragment Webhook on Webhook {
  id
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
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<DeleteWebhookMutation, DeleteWebhookMutationVariables>;
export const TestWebhookDocument = new TypedDocumentString(`
    mutation TestWebhook($input: TestWebhookInput!) {
  testWebhook(input: $input) {
    delivery {
      ...Delivery
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}
fragment Delivery on WebhookDelivery {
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
      ...Delivery
    }
    userErrors {
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}
fragment Delivery on WebhookDelivery {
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
      ...Errors
    }
  }
}
    fragment Errors on UserError {
  code
  message
  field
}`) as unknown as TypedDocumentString<RedeliverDeadDeliveriesMutation, RedeliverDeadDeliveriesMutationVariables>;