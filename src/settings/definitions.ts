import * as z from 'zod';
import { defaultDataDir } from '../storage/data-files.ts';
import { removalStrategies } from '../tenants/facts.ts';
import type { QuotaResource } from '../tenants/quota.ts';
import { oidcIssuers, validationEndpoints } from './identity-types.ts';
import type { SettingType } from './types.ts';
import * as types from './types.ts';

export interface Definition<T> {
  readonly type: SettingType<T>;
  readonly help: string;
  /** As it would be typed. A setting without one is undefined unless given. */
  readonly default?: string;
  /** `TENANTRY_` and the key in capitals, unless given. */
  readonly variable?: string;
  /** Never repeated in an error message. */
  readonly secret?: true;
  readonly quota?: QuotaResource;
}

function quota(
  resource: QuotaResource,
  variable: string,
  limit: string,
): Definition<string> & { default: string } {
  return {
    type: types.limitOf(resource),
    variable,
    default: limit,
    quota: resource,
    help: `Default quota of \`${resource}\`.`,
  };
}

/** Every setting, by section. The flags, `--help` and docs/reference/settings.md all come from this. */
export const sections = {
  Server: {
    backend: {
      type: types.oneOf(['embedded', 'kubernetes']),
      default: 'embedded',
      help: 'Where state lives and functions run: `embedded` or `kubernetes`.',
    },
    host: {
      type: types.text,
      default: '127.0.0.1',
      help: 'The address on which the API, router and metrics ports listen.',
    },
    port: { type: types.port, default: '4000', help: 'The API port. 0 picks a free one.' },
    routerPort: {
      type: types.port,
      default: '8888',
      help: 'The port for public routes. 0 picks a free one.',
    },
    operatorPort: { type: types.port, help: "A port on loopback for Fission's CLI. Off unless given." },
    metricsPort: {
      type: types.port,
      help: 'A port for Prometheus, with `/metrics`. It asks for no token. Off unless given.',
    },
    publicUrl: {
      type: types.httpUrl,
      help: 'The API port as callers reach it, for the URLs that the API shows.',
    },
    routerUrl: { type: types.httpUrl, help: 'The router port as callers reach it.' },
    dataDir: {
      type: types.text,
      default: defaultDataDir,
      help: 'The folder for the database, archives and generated admin token.',
    },
    logLevel: {
      type: types.oneOf(['debug', 'info', 'warn', 'error', 'silent']),
      default: 'info',
      help: '`debug`, `info`, `warn`, `error` or `silent`.',
    },
    drainSeconds: {
      type: types.seconds,
      default: '25',
      help: 'How long calls in flight may go on after SIGTERM.',
    },
  },
  Identity: {
    adminToken: {
      type: types.token,
      secret: true,
      help: "The admin's token. Without it, one is generated and kept in the data directory.",
    },
    demoAuth: {
      type: types.yesNo,
      default: 'false',
      help: 'Accept any text of 6 or more characters as a login. For trials only.',
    },
    oidcIssuers: {
      type: oidcIssuers,
      help: 'The issuers whose JWTs are trusted, as JSON: `[{"issuer": "https://…", "audience": "tenantry"}]`.',
    },
    validationEndpoints: {
      type: validationEndpoints,
      help: 'APIs that check other JWTs, as JSON: `[{"env": "prod", "url": "https://…"}]`.',
    },
    consoleIssuer: {
      type: types.text,
      help: 'The one issuer whose logins may claim a namespace that the old console made.',
    },
    selfOnboarding: {
      type: types.yesNo,
      default: 'true',
      help: 'Give a new login a tenant at its first request.',
    },
    maxLoginTenants: {
      type: types.wholeNumber(0, 10_000_000),
      default: '1000',
      help: 'Self-onboarding stops once this many namespaces belong to logins.',
    },
  },
  Exposure: {
    exposeDemoAuth: {
      type: types.yesNo,
      default: 'false',
      help: 'Allow demo logins while listening beyond loopback.',
    },
    exposeWithoutSandbox: {
      type: types.yesNo,
      default: 'false',
      help: 'Allow the embedded backend to listen beyond loopback without its sandbox.',
    },
    allowedHosts: {
      type: types.listOf(types.hostName),
      help: 'More names by which the API port is reached, separated by commas.',
    },
    corsOrigins: {
      type: types.listOf(types.origin),
      help: 'The origins of other web pages that may use the API, separated by commas.',
    },
  },
  Limits: {
    maxRequestBytes: {
      type: types.wholeNumber(1024, 400 * 2 ** 20),
      help: 'The largest API request. Unless given, just enough for the largest code or zip in base64.',
    },
    maxAnswerBytes: {
      type: types.wholeNumber(2 ** 16, 400 * 2 ** 20),
      default: '67108864',
      help: 'Code, logs and other long text in one answer.',
    },
    maxQueryTokens: {
      type: types.wholeNumber(1, 100_000),
      default: '5000',
      help: 'Words and signs in one GraphQL document. A string counts as one. Variables may hold ten times as many values.',
    },
    maxQueryAliases: {
      type: types.wholeNumber(1, 10_000),
      default: '100',
      help: 'Aliases, or repeats of one field, in one document.',
    },
    maxQueryDepth: {
      type: types.wholeNumber(1, 100),
      default: '15',
      help: 'Levels of fields in one operation.',
    },
    maxQueryCost: {
      type: types.wholeNumber(1, 1e9),
      default: '500000',
      help: 'Fields in one answer, if every page were full and every other list had 10 items.',
    },
    requestsPerSecond: {
      type: types.wholeNumber(1, 1_000_000),
      default: '200',
      help: 'API requests of one tenant, with a burst of five times as many. A costly or large one counts as several.',
    },
    subscriptionsPerConnection: {
      type: types.wholeNumber(1, 1_000_000),
      default: '200',
      help: 'Open subscriptions on one WebSocket.',
    },
    subscriptionsPerTenant: {
      type: types.wholeNumber(1, 1_000_000),
      default: '1000',
      help: 'Open subscriptions of one tenant.',
    },
    eventsPerSecond: {
      type: types.wholeNumber(1, 1_000_000),
      default: '2000',
      help: "Events of all of one tenant's subscriptions. Beyond it they are slowed.",
    },
    socketAuthSeconds: {
      type: types.seconds,
      default: '10',
      help: 'How long a new WebSocket has to send its credential.',
    },
    clientTimeoutSeconds: {
      type: types.seconds,
      default: '60',
      help: 'How long a client may take over its headers, leave an answer unread or ignore pings. A whole request has five times as long.',
    },
    callsPerTenant: {
      type: types.wholeNumber(1, 1_000_000),
      default: '1000',
      help: 'Calls of one tenant that may run or wait at once.',
    },
    instancesPerTenant: {
      type: types.wholeNumber(1, 1_000_000),
      default: '100',
      help: 'Running instances of one tenant.',
    },
    maxInstances: {
      type: types.wholeNumber(1, 10_000_000),
      default: '2000',
      help: 'Running instances of all tenants together.',
    },
  },
  Tenants: {
    namespace: {
      type: types.namespaceName,
      default: 'tenantry',
      help: "Tenantry's own namespace, made if it is missing.",
    },
    resourceNamespaces: {
      type: types.listOf(types.namespaceName),
      variable: 'FISSION_RESOURCE_NAMESPACES',
      help: 'Static tenants, which need no label, separated by commas.',
    },
    defaultNamespace: {
      type: types.namespaceName,
      variable: 'FISSION_DEFAULT_NAMESPACE',
      help: 'One more static tenant.',
    },
    removalStrategy: {
      type: types.oneOf(removalStrategies),
      default: 'dispatch-remove',
      help: 'What losing the label does: `dispatch-remove` retires the tenant, `track-only` warns.',
    },
    partTimeoutSeconds: {
      type: types.seconds,
      default: '30',
      help: 'How long one part may work on one tenant before it counts as failed.',
    },
    healthCheckSeconds: {
      type: types.seconds,
      default: '60',
      help: 'How often every part checks every tenant, from the caches.',
    },
    removedRecordSeconds: {
      type: types.seconds,
      default: '3600',
      help: "How long a deleted namespace's record stays listed.",
    },
    removedRecordCount: {
      type: types.wholeNumber(1, 1_000_000),
      default: '1000',
      help: 'How many such records are kept.',
    },
  },
  'Default quota': {
    quotaFunctions: quota('count/functions.fission.io', 'QUOTA_FUNCTIONS', '20'),
    quotaPackages: quota('count/packages.fission.io', 'QUOTA_PACKAGES', '40'),
    quotaHttptriggers: quota('count/httptriggers.fission.io', 'QUOTA_HTTPTRIGGERS', '20'),
    quotaTimetriggers: quota('count/timetriggers.fission.io', 'QUOTA_TIMETRIGGERS', '20'),
    quotaEnvironments: quota('count/environments.fission.io', 'QUOTA_ENVIRONMENTS', '10'),
    quotaSecrets: quota('count/secrets', 'QUOTA_SECRETS', '40'),
    quotaConfigmaps: quota('count/configmaps', 'QUOTA_CONFIGMAPS', '40'),
    quotaPods: quota('pods', 'QUOTA_PODS', '30'),
    quotaReqCpu: quota('requests.cpu', 'QUOTA_REQ_CPU', '1'),
    quotaLimCpu: quota('limits.cpu', 'QUOTA_LIM_CPU', '12'),
    quotaReqMem: quota('requests.memory', 'QUOTA_REQ_MEM', '2Gi'),
    quotaLimMem: quota('limits.memory', 'QUOTA_LIM_MEM', '6Gi'),
  },
  Functions: {
    maxCodeBytes: {
      type: types.wholeNumber(1, 64 * 2 ** 20),
      default: '1048576',
      help: 'The most inline code in one function.',
    },
    poolSize: {
      type: types.wholeNumber(1, 100),
      default: '2',
      help: 'Warm instances for each environment that is made for a language.',
    },
    warmHosts: {
      type: types.wholeNumber(0, 100),
      default: '4',
      help: 'Embedded backend: the most pre-started hosts of one language, for all tenants together.',
    },
    queueLimit: {
      type: types.wholeNumber(0, 1_000_000),
      default: '100',
      help: 'Calls that may wait for a function at its instance limit. More get 429.',
    },
    unprefixedRoutes: {
      type: types.yesNo,
      default: 'true',
      help: "Let triggers written with kubectl take paths outside their tenant's prefix.",
    },
  },
  Logs: {
    logBytes: {
      type: types.wholeNumber(2 ** 16, 2 ** 32),
      default: '67108864',
      help: "Memory for all functions' recent output. The largest logs lose their oldest lines first.",
    },
    logBytesPerTenant: {
      type: types.wholeNumber(2 ** 14, 2 ** 32),
      default: '2097152',
      help: 'How much of that one tenant may have.',
    },
    logLinesPerSecond: {
      type: types.wholeNumber(1, 1_000_000),
      default: '1000',
      help: 'Lines that one function may write, with a burst of five times as many. More are dropped and counted.',
    },
  },
  Archives: {
    maxArchiveBytes: {
      type: types.wholeNumber(1, 256 * 2 ** 20),
      default: '52428800',
      help: 'The largest zip that can be deployed.',
    },
    maxUnpackedBytes: {
      type: types.wholeNumber(1, 2 ** 34),
      default: '262144000',
      help: "The most that a zip, or a build's result, may hold unpacked.",
    },
    maxEntries: {
      type: types.wholeNumber(1, 1_000_000),
      default: '50000',
      help: "The most files in a zip or a build's result.",
    },
    maxImportBytes: {
      type: types.wholeNumber(1, 2 ** 40),
      default: '4294967296',
      help: 'The largest export that can be imported. It is held in the data directory meanwhile.',
    },
  },
  Console: {
    consoleArchiveBytes: {
      type: types.wholeNumber(1, 256 * 2 ** 20),
      default: '102400',
      help: 'The largest zip that the console API takes, both packed and unpacked.',
    },
  },
  Storage: {
    s3Bucket: {
      type: types.text,
      variable: 'STORAGE_S3_BUCKET_NAME',
      help: 'An existing bucket to keep archives in, in place of the data directory.',
    },
    s3Endpoint: {
      type: types.hostOrUrl,
      variable: 'STORAGE_S3_ENDPOINT',
      help: "The S3 server, if it is not Amazon's. A bare host means HTTPS.",
    },
    s3Region: {
      type: types.text,
      variable: 'STORAGE_S3_REGION',
      help: "The bucket's region. With an endpoint, `us-east-1` unless given.",
    },
    s3SubDir: { type: types.text, variable: 'STORAGE_S3_SUB_DIR', help: 'A folder inside the bucket.' },
    s3AccessKeyId: {
      type: types.token,
      variable: 'STORAGE_S3_ACCESS_KEY_ID',
      secret: true,
      help: 'The access key for the bucket.',
    },
    s3SecretAccessKey: {
      type: types.text,
      variable: 'STORAGE_S3_SECRET_ACCESS_KEY',
      secret: true,
      help: "That key's secret.",
    },
    pruneEnabled: {
      type: types.yesNo,
      variable: 'PRUNE_ENABLED',
      default: 'true',
      help: 'Remove archives that no Package refers to.',
    },
    pruneInterval: {
      type: types.wholeNumber(1, 10_080),
      variable: 'PRUNE_INTERVAL',
      default: '60',
      help: 'Minutes between two rounds of pruning.',
    },
    pruneGraceMinutes: {
      type: types.wholeNumber(60, 525_600),
      default: '60',
      help: 'How old an archive must be before it can be pruned. At least 60.',
    },
  },
  Builds: {
    buildTimeoutSeconds: { type: types.seconds, default: '600', help: 'How long one build may take.' },
    buildsAtOnce: {
      type: types.wholeNumber(1, 1000),
      default: '4',
      help: 'Builds that may run at once, for all tenants together.',
    },
    buildsPerTenant: {
      type: types.wholeNumber(1, 1000),
      default: '1',
      help: 'Builds that may run at once for one tenant.',
    },
    buildCpu: {
      type: types.limitOf('limits.cpu'),
      default: '2',
      help: "A build's CPU limit, on Kubernetes.",
    },
    buildMemory: { type: types.limitOf('limits.memory'), default: '1Gi', help: "A build's memory limit." },
    buildVariables: {
      type: types.variables,
      help: 'On Kubernetes: variables for built-in builds, as `NAME=value` separated by spaces. Tenants can read them.',
    },
  },
  Sandbox: {
    sandbox: {
      type: types.oneOf(['auto', 'required', 'off']),
      default: 'auto',
      help: 'Embedded backend: use bubblewrap if it works (`auto`), refuse to start without it (`required`), or `off`.',
    },
    sandboxPaths: {
      type: types.listOf(types.text.startsWith('/', 'expected absolute paths')),
      help: 'More files and folders that every function and build may read, separated by commas.',
    },
    instanceMemory: {
      type: types.limitOf('limits.memory'),
      default: '512Mi',
      help: "Embedded backend: an instance's memory limit, unless its function or environment has one.",
    },
    maxProcesses: {
      type: types.wholeNumber(8, 100_000),
      default: '256',
      help: 'Embedded backend: the most processes in one instance or build.',
    },
  },
  Kubernetes: {
    kubeconfig: {
      type: types.text,
      variable: 'KUBECONFIG',
      help: "The cluster's credentials. Without it, the pod's service account is used.",
    },
    gatewayAccount: {
      type: types.accountName,
      help: "The gateway's service account, in Tenantry's namespace. Each tenant binds it to `tenantry-gateway-in-tenant`.",
    },
    gatewaySelector: {
      type: types.labelSelector,
      help: "The labels of the gateway's pods, which network policies admit: `app=tenantry`.",
    },
    gatewayCidr: {
      type: types.listOf(types.cidr),
      help: "The gateway's address blocks, which network policies admit, separated by commas.",
    },
    requestTimeoutSeconds: {
      type: types.seconds,
      default: '10',
      help: 'How long the API server may stay silent on a request.',
    },
    watchStallSeconds: {
      type: types.wholeNumber(2, 3600),
      default: '60',
      help: 'How long it may stay silent on a watch. Watches are renewed well within this.',
    },
  },
  Replicas: {
    leaderElection: {
      type: types.yesNo,
      default: 'false',
      help: 'Kubernetes backend: choose a leader by a Lease, so that several replicas can run.',
    },
    podAddress: {
      type: types.ipAddress,
      help: "This replica's address as the others reach it. Needed if it listens on all addresses.",
    },
    sharedDataDir: {
      type: types.yesNo,
      default: 'false',
      help: "Says that the data directory's `archives` folder is the same volume on every replica.",
    },
  },
  Pods: {
    image: {
      type: types.text,
      help: "Tenantry's own image, for the fetcher and the hosts. Unless given, `tenantry:<version>`.",
    },
    nodejsImage: {
      type: types.text,
      default: 'node:24-slim',
      help: 'The image that Node.js functions run on.',
    },
    pythonImage: {
      type: types.text,
      default: 'python:3.13-slim',
      help: 'The image that Python functions run on.',
    },
    rubyImage: { type: types.text, default: 'ruby:3.4-slim', help: 'The image that Ruby functions run on.' },
    phpImage: { type: types.text, default: 'php:8.3-cli', help: 'The image that PHP functions run on.' },
    nodejsBuildImage: { type: types.text, default: 'node:24', help: 'The image that runs `npm`.' },
    pythonBuildImage: { type: types.text, default: 'python:3.13', help: 'The image that runs `pip`.' },
    rubyBuildImage: { type: types.text, default: 'ruby:3.4', help: 'The image that runs `bundle`.' },
    phpBuildImage: { type: types.text, default: 'composer:2', help: 'The image that runs `composer`.' },
    goBuildImage: {
      type: types.text,
      default: 'golang:1.26',
      help: "The image that runs `go build`. The result runs on Tenantry's own image.",
    },
    imagePullPolicy: {
      type: z.enum(['IfNotPresent', 'Always', 'Never'], 'expected IfNotPresent, Always or Never'),
      variable: 'RUNTIME_IMAGE_PULL_POLICY',
      default: 'IfNotPresent',
      help: 'For every container of a function pod.',
    },
    gatewayUrl: { type: types.httpUrl, help: 'The API port as pods reach it, to download archives.' },
    allowPrivilegedPods: {
      type: types.yesNo,
      default: 'false',
      help: "Let tenants' pod specs have fields that give privilege.",
    },
    fetcherImage: {
      type: types.text,
      variable: 'FETCHER_IMAGE',
      help: "An image with Fission's fetcher, to run in place of Tenantry's.",
    },
    fetcherMinCpu: {
      type: types.limitOf('requests.cpu'),
      variable: 'FETCHER_MINCPU',
      default: '10m',
      help: "The fetcher's CPU request.",
    },
    fetcherMinMem: {
      type: types.limitOf('requests.memory'),
      variable: 'FETCHER_MINMEM',
      default: '16Mi',
      help: "The fetcher's memory request.",
    },
    fetcherMaxCpu: {
      type: types.limitOf('limits.cpu'),
      variable: 'FETCHER_MAXCPU',
      help: "The fetcher's CPU limit.",
    },
    fetcherMaxMem: {
      type: types.limitOf('limits.memory'),
      variable: 'FETCHER_MAXMEM',
      help: "The fetcher's memory limit.",
    },
    ingressService: {
      type: types.namespaceName,
      help: "Turns `createingress` on: the Service, in Tenantry's namespace, whose port 80 leads to the router.",
    },
  },
} satisfies Record<string, Record<string, Definition<unknown>>>;
