import { isHttpMethod } from '../../../client/http-methods.ts';
import type { FunctionStatus } from '../../../executor/health.ts';
import type { FunctionView } from '../../../functions/views/function-view.ts';
import { builder, described, readsTheCluster } from './builder.ts';
import { CorsType } from './cors.ts';
import { JobSettingsType } from './function-job-settings.ts';
import { HttpMethodEnum } from './http-method.ts';
import { LanguageEnum, StyleEnum } from './language.ts';
import { type CatalogOf, findOwned, listOnTenant, ownedType, pageOfOwned, selectorArgs } from './owned.ts';
import { connectionOf, matchesSearch, pageArgs } from './paging.ts';

export const functionCatalog: CatalogOf<FunctionView> = (views) => views.functions;

const FunctionStatusEnum = builder.enumType('FunctionStatus', {
  description: 'Whether a function can be called.',
  values: described<FunctionStatus>({
    BUILDING: 'Its latest code is being built, or checked after its build.',
    READY: 'Nothing is known to be wrong with it.',
    FAILED: 'Its latest code cannot run: `statusMessage` says why, and whether earlier code still serves.',
  }),
});

export const ExecutorEnum = builder.enumType('ExecutorType', {
  description: "How a function's instances come about.",
  values: {
    POOLMGR: {
      value: 'poolmgr',
      description: "They are taken from its environment's warm pool as calls need them.",
    },
    NEWDEPLOY: {
      value: 'newdeploy',
      description: 'They are started for it alone, and kept between a minimum and a maximum.',
    },
    CONTAINER: {
      value: 'container',
      description: 'As NEWDEPLOY, from a container image of its own. Kubernetes only.',
    },
  } as const,
});

export const FunctionType = ownedType(
  'Function',
  "A tenant's function, with its code and its route.",
  functionCatalog,
);

builder.objectFields(FunctionType, (t) => ({
  language: t.field({
    type: LanguageEnum,
    nullable: true,
    description: 'Null for a container image, or an environment with an image of its own.',
    resolve: (fn) => fn.environment?.language,
  }),
  status: t.field({
    type: FunctionStatusEnum,
    description: 'Whether it can be called.',
    resolve: (fn) => fn.health.status,
  }),
  statusMessage: t.string({
    nullable: true,
    description: 'Why it is not READY, or what it runs without, in words that its author can act on.',
    resolve: (fn) => fn.health.message,
  }),
  entrypoint: t.exposeString('entrypoint', {
    nullable: true,
    description: "What is called in the code. Null where the language's default applies.",
  }),
  style: t.expose('style', {
    type: StyleEnum,
    nullable: true,
    description: 'How the code that was last deployed is called. Null for a container image.',
  }),
  code: t.string({
    nullable: true,
    description: 'The source that was last deployed, if that is a single text file.',
    extensions: readsTheCluster,
    resolve: (fn) => fn.latestPackage?.code(),
  }),
  route: t.string({
    nullable: true,
    description:
      "Its whole path, with the tenant's prefix: `/acme/hello`, or `/acme/shop/*` with all below it. Null if it has no HTTP trigger.",
    resolve: (fn) => fn.route?.written,
  }),
  url: t.string({
    nullable: true,
    description:
      "Where to call it: on the router port if its own route is public, else below `/fn` with the tenant's credential.",
    resolve: (fn) => fn.route?.url,
  }),
  tenantUrl: t.string({
    nullable: true,
    description:
      "Its own route on its tenant's own origin, which is the URL to give to browsers. Null as for `HttpTrigger.tenantUrl`.",
    resolve: (fn) => fn.route?.tenantUrl,
  }),
  methods: t.field({
    type: [HttpMethodEnum],
    description: 'The methods that its route allows.',
    resolve: (fn) => fn.route?.methods.filter(isHttpMethod) ?? [],
  }),
  cors: t.field({
    type: CorsType,
    nullable: true,
    description: "Its route's CORS setting, if it has one.",
    resolve: (fn) => fn.route?.cors,
  }),
  public: t.boolean({
    description: 'Whether any of its `httpTriggers` answers on the router port, with no credential.',
    resolve: (fn) => fn.isPublic,
  }),
  timeoutSeconds: t.int({
    description: 'How long one call may take.',
    resolve: ({ settings }) => settings.timeoutSeconds,
  }),
  streamSeconds: t.int({
    description:
      'How long one call may take in all once its answer has begun. 0 if only `timeoutSeconds` applies.',
    resolve: ({ settings }) => settings.streamSeconds ?? 0,
  }),
  memory: t.exposeString('memory', {
    nullable: true,
    description:
      "Each instance's memory limit, such as `512Mi`. Null where its environment's or the server's default applies.",
  }),
  requestsPerInstance: t.int({
    description: 'How many calls one instance takes before another is started.',
    resolve: ({ settings }) => settings.requestsPerInstance,
  }),
  maxInstances: t.int({
    description: 'The most instances at once.',
    resolve: ({ settings }) => settings.maxInstances,
  }),
  idleSeconds: t.int({
    description: 'How long an instance is kept without a call.',
    resolve: ({ settings }) => settings.idleSeconds,
  }),
  expiresAt: t.expose('expiresAt', {
    type: 'DateTime',
    nullable: true,
    description: 'When it will be deleted, if it was given a `ttl`.',
  }),
  executor: t.field({
    type: ExecutorEnum,
    description: 'How its instances come about.',
    resolve: ({ settings }) => settings.executor,
  }),
  minInstances: t.int({
    description: 'Instances that run even with no calls.',
    resolve: ({ settings }) => settings.minInstances,
  }),
  onceOnly: t.boolean({
    description: 'Whether each instance takes one call only.',
    resolve: ({ settings }) => settings.onceOnly,
  }),
  targetCpuPercent: t.exposeInt('targetCpuPercent', {
    nullable: true,
    description: "Its autoscaler's CPU target, if it has one.",
  }),
  jobSettings: t.expose('jobSettings', { type: JobSettingsType, description: 'How its jobs are run.' }),
  image: t.exposeString('image', { nullable: true, description: 'Its container image, if it is one.' }),
  port: t.int({
    nullable: true,
    description: 'The port on which its image listens. Null unless it is a container image.',
    resolve: (fn) => fn.container?.port,
  }),
  command: t.stringList({
    description: "What it runs in its image. Empty for the image's own entrypoint, and for code.",
    resolve: (fn) => fn.container?.command ?? [],
  }),
}));

const FunctionConnection = connectionOf(FunctionType);
listOnTenant('functions', FunctionConnection, functionCatalog);

builder.queryFields((t) => ({
  function: t.field({
    type: FunctionType,
    nullable: true,
    description: 'One function.',
    args: selectorArgs,
    resolve: (_root, selector, context) => findOwned(context, functionCatalog, selector),
  }),
  functions: t.field({
    type: FunctionConnection,
    description: 'Every function that the caller may see, sorted by namespace and name.',
    args: {
      ...pageArgs,
      status: t.arg({ type: FunctionStatusEnum, description: 'Only those with this status.' }),
      search: t.arg.string({
        description: "Text to find in the function's name or its namespace's, in any case.",
      }),
    },
    resolve(_root, { status, search, ...page }, context) {
      const wanted = (fn: FunctionView): boolean =>
        matchesSearch(search, fn.name, fn.tenant.name) && (!status || fn.health.status === status);
      return pageOfOwned(context, functionCatalog, page, undefined, wanted);
    },
  }),
}));
