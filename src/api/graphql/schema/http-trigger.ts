import { isHttpMethod } from '../../../client/http-methods.ts';
import { byTarget } from '../../../cluster/references.ts';
import type { NamespaceRecord } from '../../../tenants/record.ts';
import type { HttpTriggerView } from '../../../triggers/trigger-views.ts';
import { builder } from './builder.ts';
import { CorsInput, CorsType, withCors } from './cors.ts';
import { FunctionType } from './function.ts';
import { HttpMethodEnum } from './http-method.ts';
import { manifestField } from './manifest-mark.ts';
import {
  type CatalogOf,
  deleteMutation,
  expectedIdField,
  ownedMutation,
  ownedQueries,
  ownedType,
  selectorFields,
} from './owned.ts';
import type { InputBuilder } from './payload.ts';

const catalog: CatalogOf<HttpTriggerView> = (views) => views.httpTriggers;

const TargetType = builder
  .objectRef<{ tenant: NamespaceRecord; name: string; weight: number }>('RouteTarget')
  .implement({
    description: 'A function that a trigger calls.',
    fields: (t) => ({
      name: t.exposeString('name', { description: "The function's name." }),
      weight: t.exposeInt('weight', {
        description: 'Its share of the calls, as a part of the sum of all weights.',
      }),
      function: t.field({
        type: FunctionType,
        nullable: true,
        description: 'Null if it does not exist, and its share then goes to the others.',
        resolve: ({ tenant, name }, _args, { services }) => services().views.functions.get(tenant, name),
      }),
    }),
  });

const HttpTriggerType = ownedType(
  'HttpTrigger',
  'A route to one function, or to several by weight.',
  catalog,
);
ownedQueries('httpTrigger', 'httpTriggers', HttpTriggerType, catalog);

builder.objectFields(HttpTriggerType, (t) => ({
  route: t.exposeString('route', {
    nullable: true,
    description: 'The whole path that it matches, with any variables. Null if it has a `prefix`.',
  }),
  prefix: t.exposeString('prefix', {
    nullable: true,
    description: 'The path at and below which it matches.',
  }),
  keepPrefix: t.exposeBoolean('keepPrefix', { description: 'Whether the function sees the prefix too.' }),
  host: t.exposeString('host', {
    nullable: true,
    description: 'The one host that it answers for. Null for any.',
  }),
  methods: t.field({
    type: [HttpMethodEnum],
    description: 'The methods that it allows.',
    resolve: ({ methods }) => methods.filter(isHttpMethod),
  }),
  public: t.exposeBoolean('public', {
    description: 'Whether it answers on the router port, with no credential.',
  }),
  cors: t.expose('cors', { type: CorsType, nullable: true, description: 'Its CORS setting, if it has one.' }),
  url: t.exposeString('url', { description: 'Where to call it.' }),
  tenantUrl: t.exposeString('tenantUrl', {
    nullable: true,
    description:
      "Where to call it on its tenant's own origin. Null if it is private, if it names another host, or if the tenant has no origin.",
  }),
  domainUrls: t.stringList({
    description: "Where to call it on each of its tenant's domains that serves it.",
    resolve: ({ object }, _args, { services }) => services().domainRoutes.urlsOf(object),
  }),
  functions: t.field({
    type: [TargetType],
    description: 'The functions that it calls.',
    resolve: ({ tenant, targets }) => targets.map((target) => ({ ...target, tenant })),
  }),
  problem: t.exposeString('problem', {
    nullable: true,
    description: 'Why it does not get the requests that it asks for, if it does not.',
  }),
}));

builder.objectField(FunctionType, 'httpTriggers', (t) =>
  t.field({
    type: [HttpTriggerType],
    description: 'Every route that leads to it.',
    resolve: ({ tenant, name }, _args, { services }) =>
      services().views.httpTriggers.find(tenant, byTarget, name),
  }),
);

const TargetInput = builder.inputType('RouteTargetInput', {
  description: 'A function for a trigger to call.',
  fields: (t) => ({
    name: t.string({ required: true, description: "The function's name." }),
    weight: t.int({ description: 'Its share of the calls, out of 100. Not needed for a single function.' }),
  }),
});

const returns = { field: 'httpTrigger', type: HttpTriggerType, description: 'The trigger as it is now.' };

const changeFields = (t: InputBuilder) => ({
  ...selectorFields(t),
  route: t.string({
    description:
      "A path below the tenant's prefix, with any `{variable}`. A final `/*` makes it a `prefix`. At first `/<name>`.",
  }),
  prefix: t.string({ description: 'In place of `route`: match this path and all below it.' }),
  keepPrefix: t.boolean({
    description: 'Show the function the whole path, and not only what follows the prefix.',
  }),
  host: t.string({ description: 'Answer only for this host. Empty for any.' }),
  methods: t.field({ type: [HttpMethodEnum], description: 'The methods to allow. At first GET.' }),
  public: t.boolean({ description: 'Answer on the router port, with no credential. At first false.' }),
  cors: t.field({ type: CorsInput, description: 'Which pages on other origins may call it.' }),
  ...manifestField(t),
});

ownedMutation('createHttpTrigger', catalog, {
  description: 'Creates a route, beside the one that each function comes with.',
  safeWithoutSandbox: true,
  input: (t) => ({
    ...changeFields(t),
    functions: t.field({ type: [TargetInput], required: true, description: 'What it calls.' }),
  }),
  returns,
  change: ({ httpTriggers }, tenant, input) => httpTriggers.create(tenant, input.name, withCors(input)),
});

ownedMutation('updateHttpTrigger', catalog, {
  description: 'Changes a route; what is omitted or null stays as it is.',
  safeWithoutSandbox: true,
  input: (t) => ({
    ...changeFields(t),
    ...expectedIdField(t),
    functions: t.field({ type: [TargetInput], description: 'What it calls from now on.' }),
    replace: t.boolean({
      description: 'True returns all that is omitted to what a new trigger has. It needs `functions`.',
    }),
  }),
  returns,
  change: ({ httpTriggers }, tenant, input) => httpTriggers.update(tenant, input.name, withCors(input)),
});

deleteMutation(HttpTriggerType, 'Deletes a route. Its functions stay.', ({ httpTriggers }, tenant, name) =>
  httpTriggers.delete(tenant, name),
);
