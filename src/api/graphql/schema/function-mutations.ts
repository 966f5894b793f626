import { type Invocation, invoke } from '../../../calls/invocation.ts';
import { requireMayCall, seesCauses } from '../../auth/caller.ts';
import { roomForInvocation } from '../../sharing/invocation-room.ts';
import { builder } from './builder.ts';
import { CanaryInput } from './canary.ts';
import { withUpload, zipHelp } from './code-input.ts';
import { CorsInput, withCors } from './cors.ts';
import { ExecutorEnum, FunctionType, functionCatalog } from './function.ts';
import { JobSettingsInput } from './function-job-settings.ts';
import { bodyHelp, HeaderType, headerList, requestFields } from './http-message.ts';
import { HttpMethodEnum } from './http-method.ts';
import { LanguageEnum, StyleEnum } from './language.ts';
import { manifestField } from './manifest-mark.ts';
import { deleteMutation, expectedIdField, ownedMutation, selectorFields, tenantOf } from './owned.ts';
import { given, type InputBuilder, mutation } from './payload.ts';

const returns = { field: 'function', type: FunctionType, description: 'The function as it is now.' };

const VariableInput = builder.inputType('VariableInput', {
  description: 'An environment variable.',
  fields: (t) => ({
    name: t.string({ required: true, description: 'Letters, digits and `_`.' }),
    value: t.string({ description: 'Without one, the variable is removed.' }),
  }),
});

const changeFields = (t: InputBuilder) => ({
  code: t.string({ description: 'The source, as one file.' }),
  archiveBase64: t.string({ description: `${zipHelp.archiveBase64} In place of \`code\`.` }),
  upload: t.string({ description: `${zipHelp.upload} In place of \`code\`.` }),
  entrypoint: t.string({ description: "What to call in the code. Empty for the language's default." }),
  style: t.field({ type: StyleEnum, description: 'How the code is called. It goes with the code.' }),
  buildSecret: t.string({
    description: "A secret with a private registry's credentials, for the build alone. Empty for none.",
  }),
  route: t.string({
    description:
      "Its path below the tenant's prefix, with any `{variable}`, or with a final `/*` for all below it too. For any style but FISSION, a path with no variables has that `/*` anyway. At first `/<name>`.",
  }),
  cors: t.field({ type: CorsInput, description: 'Which pages on other origins may call its route.' }),
  methods: t.field({
    type: [HttpMethodEnum],
    description: 'The methods that its route allows. At first GET for the style FISSION, else all.',
  }),
  public: t.boolean({
    description: 'Whether its route answers on the router port, with no credential. At first false.',
  }),
  timeoutSeconds: t.int({ description: 'How long one call may take. At first 60.' }),
  streamSeconds: t.int({
    description:
      'How long one call may take in all if its answer has begun within `timeoutSeconds`. 0 for no longer than that, as at first.',
  }),
  memory: t.string({
    description:
      "Each instance's memory limit, such as `512Mi` or `2Gi`. Empty for the default, which it has at first.",
  }),
  variables: t.field({
    type: [VariableInput],
    description: 'Environment variables to set or remove. Those that are not named stay.',
  }),
  secrets: t.stringList({ description: 'All the secrets that it can read, by name.' }),
  configMaps: t.stringList({ description: 'All the config maps that it can read, by name.' }),
  requestsPerInstance: t.int({
    description:
      'Calls that one instance takes at once. At first 100 for Node.js and Go, 10 for Python and Ruby, 8 for PHP, and 1 in the style `LAMBDA`.',
  }),
  executor: t.field({
    type: ExecutorEnum,
    description: 'At first POOLMGR, or CONTAINER if there is an `image`.',
  }),
  minInstances: t.int({ description: 'Instances that run even with no calls. At first 0.' }),
  onceOnly: t.boolean({ description: 'POOLMGR: use each instance for one call only.' }),
  targetCpuPercent: t.int({
    description: "NEWDEPLOY and CONTAINER, on Kubernetes: the autoscaler's CPU target.",
  }),
  image: t.string({ description: 'A container image that serves HTTP, in place of a language and code.' }),
  port: t.int({ description: 'The port on which the image listens. At first 8888.' }),
  command: t.stringList({ description: "What to run in the image, in place of the image's own entrypoint." }),
  maxInstances: t.int({ description: 'The most instances at once. At first 500 for POOLMGR, else 1.' }),
  idleSeconds: t.int({ description: 'How long an instance is kept without a call. At first 120.' }),
  jobSettings: t.field({ type: JobSettingsInput, description: 'How its jobs are run.' }),
  ...manifestField(t),
});

ownedMutation('createFunction', functionCatalog, {
  description:
    'Creates a function and its route. It can be called as soon as this returns, unless it is BUILDING.',
  input: (t) => ({
    ...selectorFields(t),
    language: t.field({ type: LanguageEnum, description: 'Its language, unless `environment` is given.' }),
    environment: t.string({
      description: "The name of one of the tenant's environments, in place of `language`.",
    }),
    ...changeFields(t),
    ttl: t.string({
      description: 'Delete it after this long: a whole number and `m`, `h` or `d`, such as `12h`.',
    }),
    check: t.boolean({
      description:
        'Load its code on one instance now. If that fails, no function is left; after a build, it is FAILED. False unless given.',
    }),
  }),
  returns,
  change: ({ functions }, tenant, input, context) =>
    withUpload(context, input, 'consume', (fields) =>
      functions.create(tenant, withCors(fields), context.caller.name),
    ),
});

ownedMutation('updateFunction', functionCatalog, {
  description:
    'Changes a function; what is omitted or null stays as it is. The next call sees the change. New code takes over, with any change of route, only once it has loaded on one instance, and so does a change of `memory`. If it needs a build, this returns first.',
  input: (t) => ({
    ...selectorFields(t),
    ...expectedIdField(t),
    ...changeFields(t),
    replace: t.boolean({
      description:
        'True returns all that is omitted to what a new function has, on its own route too. Only its code and its environment stay. With new code, a style or entrypoint that is omitted is told from that code again.',
    }),
    environment: t.string({ description: 'Moves it at once to another environment of the same language.' }),
    language: t.field({
      type: LanguageEnum,
      description: 'Moves it at once to the automatic environment of the language that it has.',
    }),
    ttl: t.string({ description: 'Delete it this long from now, such as `12h`. Empty to keep it for good.' }),
    expectedRevision: t.int({
      description: 'Gives CONFLICT, and changes nothing, unless its `revision` is this.',
    }),
    check: t.boolean({
      description: 'False lets new code or `memory` take over with no proof that the code loads.',
    }),
    canary: t.field({ type: CanaryInput, description: 'Gives new code only a share of the calls at first.' }),
  }),
  returns,
  change: ({ functions }, tenant, input, context) =>
    withUpload(context, input, 'consume', (changes) =>
      functions.update(
        tenant,
        input.name,
        { ...withCors(changes), canary: input.canary && given(input.canary) },
        context.caller.name,
      ),
    ),
});

deleteMutation(
  FunctionType,
  'Deletes a function with its packages and schedules. It leaves its routes, which go if they have no other function. Calls in flight may finish.',
  ({ functions }, tenant, name) => functions.delete(tenant, name),
);

const InvocationType = builder.objectRef<Invocation>('Invocation').implement({
  description: "A function's answer to one call.",
  fields: (t) => ({
    status: t.exposeInt('status', {
      description: "The function's own; 504 if it timed out, 502 if it broke off.",
    }),
    headers: t.field({
      type: [HeaderType],
      description: 'The headers of the answer.',
      resolve: ({ headers }) => headerList(headers),
    }),
    body: t.string({
      description: bodyHelp.body,
      resolve: ({ body }) => body('utf8'),
    }),
    bodyBase64: t.string({
      description: bodyHelp.bodyBase64,
      resolve: ({ body }) => body('base64'),
    }),
    latencyMs: t.exposeFloat('latencyMs', { description: 'How long the call took, with any cold start.' }),
    coldStart: t.exposeBoolean('coldStart', { description: 'Whether it had to wait for a new instance.' }),
    requestId: t.exposeString('requestId', { description: 'The `X-Request-Id` that the function got.' }),
  }),
});

mutation('invokeFunction', {
  description: 'Calls a function directly, whatever its route allows.',
  scope: 'CALL',
  input: (t) => ({ ...selectorFields(t), ...requestFields(t) }),
  returns: {
    field: 'invocation',
    type: InvocationType,
    description: 'The answer. Null if the call never reached it.',
  },
  async resolve(input, context) {
    const { caller } = context;
    requireMayCall(caller, input.name);
    const { views, invoker } = context.services();
    const fn = views.functions.require(await tenantOf(context, input), input.name);
    return invoke(
      invoker,
      fn,
      { ...input, parentHeaders: context.headers, seesCauses: seesCauses(caller) },
      roomForInvocation(context.share),
    );
  },
});
