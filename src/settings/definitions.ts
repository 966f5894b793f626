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
    help: `The default limit on \`${resource}\` in a tenant's quota.`,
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
    port: {
      type: types.port,
      default: '4000',
      help: 'The port for the APIs, the dashboard and private routes. 0 picks a free port.',
    },
    routerPort: {
      type: types.port,
      default: '8888',
      help: 'The port for public routes. 0 picks a free port.',
    },
    operatorPort: { type: types.port, help: "A port on loopback for Fission's CLI. It is off unless set." },
    metricsPort: {
      type: types.port,
      help: 'A port that serves `/metrics` for Prometheus, without a token. It is off unless set.',
    },
    publicUrl: {
      type: types.httpUrl,
      help: 'The URL at which callers reach the API port. It is used in the URLs that the API shows.',
    },
    routerUrl: {
      type: types.httpUrl,
      help: 'The URL at which callers reach the router port. It is used in the URLs of public routes.',
    },
    tenantDomain: {
      type: types.domain,
      help: 'Each tenant is served at `<tenant>.<domain>`. By default it is `localhost` if the router is reached on this machine, and otherwise there is none.',
    },
    dataDir: {
      type: types.text,
      default: defaultDataDir,
      help: 'The folder for the database, archives and generated admin token.',
    },
    logLevel: {
      type: types.oneOf(['debug', 'info', 'warn', 'error', 'silent']),
      default: 'info',
      help: 'How much the server logs: `debug`, `info`, `warn`, `error` or `silent`.',
    },
    drainSeconds: {
      type: types.seconds,
      default: '25',
      help: 'How long calls in flight have to finish after SIGTERM.',
    },
  },
  Identity: {
    adminToken: {
      type: types.token,
      secret: true,
      help: 'The admin token. Unless set, one is generated and kept in the data directory.',
    },
    demoAuth: {
      type: types.yesNo,
      default: 'false',
      help: 'Accept any text of 6 to 256 characters as a login. For trials only.',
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
      help: 'The one issuer whose logins may claim an existing namespace that has no owner, such as one from an earlier console.',
    },
    selfOnboarding: {
      type: types.yesNo,
      default: 'true',
      help: 'Onboard a tenant for each new login at its first request.',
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
      help: 'Allow demo logins on a server that is exposed beyond loopback.',
    },
    exposeWithoutSandbox: {
      type: types.yesNo,
      default: 'false',
      help: 'Embedded backend: even without the sandbox, allow exposure beyond loopback, and let tenants deploy code.',
    },
    allowedHosts: {
      type: types.listOf(types.hostName),
      help: 'Additional host names under which the API port is reached, separated by commas.',
    },
    corsOrigins: {
      type: types.listOf(types.origin),
      help: 'The origins of other web pages that may use the API, separated by commas.',
    },
    confineSharedOrigin: {
      type: types.yesNo,
      default: 'true',
      help: "Keep tenants' cookies and pages apart on path-prefixed URLs. Turn it off only if tenants trust each other.",
    },
  },
  Limits: {
    maxRequestBytes: {
      type: types.wholeNumber(1024, 400 * 2 ** 20),
      help: 'The largest API request. By default, just enough for the largest code or zip in base64.',
    },
    maxAnswerBytes: {
      type: types.wholeNumber(2 ** 16, 400 * 2 ** 20),
      default: '67108864',
      help: 'The most code, logs and other long text in one GraphQL response, counted after escaping.',
    },
    maxBufferedBytes: {
      type: types.wholeNumber(2 ** 20, 2 ** 34),
      default: '201326592',
      help: 'The most bytes of API requests and answers in memory at once. One tenant may have three eighths of them.',
    },
    maxQueryTokens: {
      type: types.wholeNumber(1, 100_000),
      default: '5000',
      help: 'The most tokens in one GraphQL document. Its variables may hold ten times as many values.',
    },
    maxQueryAliases: {
      type: types.wholeNumber(1, 10_000),
      default: '100',
      help: 'The most aliases, or repeats of one field, in one GraphQL document.',
    },
    maxQueryDepth: {
      type: types.wholeNumber(1, 100),
      default: '15',
      help: 'The deepest nesting of fields in one GraphQL operation.',
    },
    maxQueryCost: {
      type: types.wholeNumber(1, 1e9),
      default: '500000',
      help: 'The most fields that one response could have, assuming full pages and 10 items in every other list.',
    },
    requestsPerSecond: {
      type: types.wholeNumber(1, 1_000_000),
      default: '200',
      help: 'The rate of API requests for one tenant, with bursts of five times as many. A costly or large request counts as several.',
    },
    subscriptionsPerConnection: {
      type: types.wholeNumber(1, 1_000_000),
      default: '200',
      help: 'The most open subscriptions on one WebSocket.',
    },
    subscriptionsPerTenant: {
      type: types.wholeNumber(1, 1_000_000),
      default: '1000',
      help: 'The most open subscriptions for one tenant.',
    },
    eventsPerSecond: {
      type: types.wholeNumber(1, 1_000_000),
      default: '2000',
      help: "The rate of events across all of a tenant's subscriptions. Further events are delayed.",
    },
    socketAuthSeconds: {
      type: types.seconds,
      default: '10',
      help: 'How long a new WebSocket has to send its credential.',
    },
    clientTimeoutSeconds: {
      type: types.seconds,
      default: '60',
      help: 'How long a client may take to send its headers, leave a response unread or ignore pings. A whole request may take five times as long.',
    },
    callsPerTenant: {
      type: types.wholeNumber(1, 1_000_000),
      default: '1000',
      help: 'The most calls that one tenant may have running or waiting at once.',
    },
    instancesPerTenant: {
      type: types.wholeNumber(1, 1_000_000),
      default: '100',
      help: 'The most running instances for one tenant.',
    },
    maxInstances: {
      type: types.wholeNumber(1, 10_000_000),
      default: '2000',
      help: 'The most running instances for all tenants together.',
    },
    memoryBudget: {
      type: types.limitOf('limits.memory'),
      help: "Embedded backend: the most memory for all instances together. By default, half of the machine's or container's memory.",
    },
  },
  Tenants: {
    namespace: {
      type: types.namespaceName,
      default: 'tenantry',
      help: "Tenantry's own namespace. It is created if it does not exist.",
    },
    resourceNamespaces: {
      type: types.listOf(types.namespaceName),
      variable: 'FISSION_RESOURCE_NAMESPACES',
      help: 'Namespaces that are static tenants and need no label, separated by commas.',
    },
    defaultNamespace: {
      type: types.namespaceName,
      variable: 'FISSION_DEFAULT_NAMESPACE',
      help: 'One more namespace that is a static tenant.',
    },
    removalStrategy: {
      type: types.oneOf(removalStrategies),
      default: 'dispatch-remove',
      help: 'What happens when a namespace loses its label: `dispatch-remove` retires the tenant, and `track-only` only warns.',
    },
    partTimeoutSeconds: {
      type: types.seconds,
      default: '30',
      help: 'How long one part may work on one tenant before it counts as failed.',
    },
    healthCheckSeconds: {
      type: types.seconds,
      default: '60',
      help: "How often each part checks each tenant for drift. The built-in parts read only the server's caches.",
    },
    removedRecordSeconds: {
      type: types.seconds,
      default: '3600',
      help: 'How long the record of a deleted namespace stays listed.',
    },
    removedRecordCount: {
      type: types.wholeNumber(1, 1_000_000),
      default: '1000',
      help: 'The most records of deleted namespaces that are kept.',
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
      help: 'The largest code that can be deployed as a single file.',
    },
    poolSize: {
      type: types.wholeNumber(1, 100),
      default: '2',
      help: 'The pool size of the environments that are created automatically for each language.',
    },
    warmHosts: {
      type: types.wholeNumber(0, 100),
      default: '4',
      help: 'Embedded backend: the most language hosts that are started ahead of time for one language. All tenants share them.',
    },
    queueLimit: {
      type: types.wholeNumber(0, 1_000_000),
      default: '100',
      help: 'The most calls that may wait for a function that is at its instance limit. Further calls get 429.',
    },
    unprefixedRoutes: {
      type: types.yesNo,
      default: 'true',
      help: "Let triggers that are written with kubectl use paths outside their tenant's route prefix.",
    },
  },
  History: {
    databaseUrl: {
      type: types.postgresqlUrl,
      secret: true,
      help: 'The PostgreSQL database for the history, such as `postgres://user:password@host/tenantry?sslmode=verify-full`. Without it, the history is a SQLite file in the data directory.',
    },
    eventRetentionDays: {
      type: types.days,
      default: '30',
      help: 'How long events are kept, and so how long a subscription can be resumed.',
    },
    maxEvents: {
      type: types.wholeNumber(1000, 1_000_000_000),
      default: '2000000',
      help: 'The most events that are kept of tenants, and the most of functions.',
    },
    auditRetentionDays: {
      type: types.days,
      default: '400',
      help: "How long the audit log and tenants' timelines are kept.",
    },
    usageRetentionDays: {
      type: types.days,
      default: '400',
      help: 'How far back a usage report can reach.',
    },
    figureRetentionDays: {
      type: types.wholeNumber(1, 400),
      default: '30',
      help: 'How long the figures of calls, errors and latency are kept.',
    },
  },
  Logs: {
    logRetentionDays: {
      type: types.days,
      default: '7',
      help: "How long functions' logs and recent calls are kept.",
    },
    logBytes: {
      type: types.wholeNumber(2 ** 16, 2 ** 42),
      default: '536870912',
      help: 'The most that the logs of all functions may hold. When that is reached, the largest logs lose their oldest lines.',
    },
    logBytesPerTenant: {
      type: types.wholeNumber(2 ** 14, 2 ** 42),
      default: '16777216',
      help: "The most that one tenant's logs may hold. A line counts as its text and 100 bytes.",
    },
    logLinesPerSecond: {
      type: types.wholeNumber(1, 1_000_000),
      default: '1000',
      help: 'The rate of log lines for one function, with bursts of five times as many. Further lines are dropped and counted.',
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
      help: "The largest unpacked size of a zip or a build's result.",
    },
    maxEntries: {
      type: types.wholeNumber(1, 1_000_000),
      default: '50000',
      help: "The most files in a zip or a build's result.",
    },
    maxImportBytes: {
      type: types.wholeNumber(1, 2 ** 40),
      default: '4294967296',
      help: 'The largest export that can be imported. The file is kept in the data directory during the import.',
    },
  },
  Console: {
    consoleArchiveBytes: {
      type: types.wholeNumber(1, 256 * 2 ** 20),
      default: '102400',
      help: 'The largest zip that the console API accepts, both packed and unpacked.',
    },
  },
  Storage: {
    s3Bucket: {
      type: types.text,
      variable: 'STORAGE_S3_BUCKET_NAME',
      help: 'An existing bucket in which to keep archives, instead of the data directory.',
    },
    s3Endpoint: {
      type: types.hostOrUrl,
      variable: 'STORAGE_S3_ENDPOINT',
      help: "The S3 server, if it is not Amazon's. A host name without a scheme means HTTPS.",
    },
    s3Region: {
      type: types.text,
      variable: 'STORAGE_S3_REGION',
      help: "The bucket's region. If an endpoint is set, the default is `us-east-1`.",
    },
    s3SubDir: {
      type: types.text,
      variable: 'STORAGE_S3_SUB_DIR',
      help: 'The folder in the bucket that holds the archives.',
    },
    s3AccessKeyId: {
      type: types.token,
      variable: 'STORAGE_S3_ACCESS_KEY_ID',
      secret: true,
      help: 'The id of the access key for the bucket.',
    },
    s3SecretAccessKey: {
      type: types.text,
      variable: 'STORAGE_S3_SECRET_ACCESS_KEY',
      secret: true,
      help: 'The secret of the access key for the bucket.',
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
      help: 'The number of minutes between rounds of pruning.',
    },
    pruneGraceMinutes: {
      type: types.wholeNumber(60, 525_600),
      default: '60',
      help: 'How old an archive must be before it can be pruned. The minimum is 60.',
    },
  },
  Builds: {
    buildTimeoutSeconds: { type: types.seconds, default: '600', help: 'How long one build may take.' },
    buildsAtOnce: {
      type: types.wholeNumber(1, 1000),
      default: '4',
      help: 'The most builds that may run at once for all tenants together.',
    },
    buildsPerTenant: {
      type: types.wholeNumber(1, 1000),
      default: '1',
      help: 'The most builds that may run at once for one tenant.',
    },
    buildCpu: {
      type: types.limitOf('limits.cpu'),
      default: '2',
      help: "Kubernetes backend: a build's CPU limit.",
    },
    buildMemory: { type: types.limitOf('limits.memory'), default: '1Gi', help: "A build's memory limit." },
    buildVariables: {
      type: types.variables,
      help: 'Kubernetes backend: environment variables for built-in builds, as `NAME=value` separated by spaces. Tenants can read them.',
    },
  },
  Sandbox: {
    sandbox: {
      type: types.oneOf(['auto', 'required', 'off']),
      default: 'auto',
      help: 'Embedded backend: `auto` uses as much of the sandbox as works, `required` refuses to start without all of it, and `off` never uses it.',
    },
    egressAllow: {
      type: types.egress,
      help: 'Embedded backend: what functions and builds may reach besides public addresses, such as `localhost:5432,10.1.0.0/16`. `all` opens everything.',
    },
    instanceFiles: {
      type: types.size,
      default: '256Mi',
      help: 'Embedded backend: how much an instance may write to its folders, which are kept in memory.',
    },
    buildFiles: {
      type: types.size,
      default: '2Gi',
      help: "Embedded backend: how much a build's folders may hold, which are kept in memory.",
    },
    sandboxPaths: {
      type: types.listOf(types.text.startsWith('/', 'expected absolute paths')),
      help: 'Additional files and folders that every function and build may read, separated by commas.',
    },
    instanceMemory: {
      type: types.limitOf('limits.memory'),
      default: '512Mi',
      help: "Embedded backend: an instance's memory limit, unless its function or environment has one.",
    },
    maxProcesses: {
      type: types.wholeNumber(8, 100_000),
      default: '256',
      help: 'Embedded backend: the most processes in one instance or build. It may have eight times as many threads.',
    },
  },
  Kubernetes: {
    kubeconfig: {
      type: types.text,
      variable: 'KUBECONFIG',
      help: "The kubeconfig file for the cluster. Unless set, the pod's service account is used.",
    },
    gatewayAccount: {
      type: types.accountName,
      help: "The server's service account, in Tenantry's namespace. It is bound to `tenantry-gateway-in-tenant` in each tenant.",
    },
    gatewaySelector: {
      type: types.labelSelector,
      help: "The labels of the server's pods, such as `app=tenantry`. Tenants' network policies admit those pods.",
    },
    gatewayCidr: {
      type: types.listOf(types.cidr),
      help: "The server's address blocks, separated by commas. Tenants' network policies admit those addresses.",
    },
    requestTimeoutSeconds: {
      type: types.seconds,
      default: '10',
      help: 'How long the Kubernetes API server may stay silent before a request fails.',
    },
    watchStallSeconds: {
      type: types.wholeNumber(2, 3600),
      default: '60',
      help: 'How long a watch may stay silent before it is replaced. Healthy watches are renewed sooner than this.',
    },
  },
  Replicas: {
    leaderElection: {
      type: types.yesNo,
      default: 'false',
      help: 'Kubernetes backend: elect a leader with a Lease, so that several replicas can run.',
    },
    podAddress: {
      type: types.ipAddress,
      help: 'The address at which other replicas reach this one. It is required if the server listens on all addresses.',
    },
    sharedDataDir: {
      type: types.yesNo,
      default: 'false',
      help: "Declare that the data directory's `archives` folder is the same volume on every replica.",
    },
  },
  Pods: {
    image: {
      type: types.text,
      help: "Tenantry's own image, which provides the fetcher and the language hosts. The default is `tenantry:<version>`.",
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
      help: 'The image pull policy for every container of a function pod.',
    },
    gatewayUrl: {
      type: types.httpUrl,
      help: 'The URL at which pods reach the API port, to download archives.',
    },
    allowPrivilegedPods: {
      type: types.yesNo,
      default: 'false',
      help: "Allow privileged fields, such as host volumes, in tenants' pod specs.",
    },
    fetcherImage: {
      type: types.text,
      variable: 'FETCHER_IMAGE',
      help: "An image with Fission's fetcher, to run instead of Tenantry's.",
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
      help: "The Service in Tenantry's namespace whose port 80 leads to the router. Setting it turns on `createingress`.",
    },
  },
} satisfies Record<string, Record<string, Definition<unknown>>>;
