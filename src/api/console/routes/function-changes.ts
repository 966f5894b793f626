import * as z from 'zod';
import type { FunctionChanges } from '../../../functions/function-input.ts';
import { fields, flag, language, methods, optional, style, text, wholeNumber } from '../fields.ts';
import { type RouteCall, route } from '../route.ts';
import { namedFunction, noSuchFunction } from './function-reads.ts';

const code = text.describe('The source, as one file.');
const timeout = wholeNumber().describe('Seconds that one call may take.');
const entrypoint = optional(text).describe('What to call in the code.');
const newStyle = optional(style).describe('How the code is called. Unless given, as it was.');
const check = optional(flag).describe('False lets the code take over with no proof that it loads.');

const newFunctionFields = {
  name: text.describe('Up to 57 lower-case letters, digits and inner hyphens.'),
  entrypoint,
  style: optional(style).describe('How the code is called. `fission` unless given.'),
  route: optional(text).describe("Its path below the tenant's prefix. `/<name>` unless given."),
  methods: optional(methods).describe('GET unless given.'),
  timeout: optional(timeout),
  ttl: optional(text).describe('Delete it after this long, such as `30m`, `12h` or `7d`.'),
};

const newCode = z.object({ updated: z.literal(true), package: z.string() });
const updating = {
  method: 'PUT',
  scope: 'MANAGE',
  action: 'updateFunction',
  errors: { ...noSuchFunction, 400: 'The request is not valid, or the new code does not load.' },
} as const;

async function update(
  { services, tenant, name, caller }: RouteCall<unknown>,
  changes: FunctionChanges,
): Promise<z.infer<typeof newCode>> {
  const fn = await services.functions.update(tenant, name, changes, caller.name);
  return { updated: true, package: services.views.functions.of(tenant, fn).latestPackageName ?? '' };
}

export const functionChangeRoutes = [
  route({
    method: 'POST',
    path: '/functions',
    scope: 'MANAGE',
    id: 'createFunction',
    action: 'createFunction',
    summary: 'Creates a private function and its route, from inline code or a zip.',
    json: fields({ ...newFunctionFields, language, code }),
    form: fields({
      ...newFunctionFields,
      language: optional(language),
      environment: optional(text).describe("One of the tenant's environments, in place of `language`."),
    }),
    status: 201,
    answer: z.object({
      name: z.string(),
      namespace: z.string(),
      environment: z.string(),
      package: z.string(),
      httptrigger: z.string(),
      route: z.string().describe('Call it at `/fn<route>`.'),
      source_type: z.enum(['code', 'archive']),
      expires_at: z.iso.datetime().nullable(),
    }),
    errors: {
      404: 'The tenant has no such environment.',
      409: 'The name or the route is taken.',
      501: 'This server cannot run the language.',
    },
    async handle({ services, tenant, caller, input: { timeout: timeoutSeconds, ...input } }) {
      const { style = 'fission', entrypoint = '' } = input;
      const wanted = { ...input, style, entrypoint, timeoutSeconds };
      const object = await services.functions.create(tenant, wanted, caller.name);
      const fn = services.views.functions.of(tenant, object);
      return {
        name: input.name,
        namespace: tenant.name,
        environment: fn.environmentName,
        package: fn.latestPackageName ?? '',
        httptrigger: fn.route?.name ?? '',
        route: fn.route?.path ?? '',
        source_type: 'upload' in input ? ('archive' as const) : ('code' as const),
        expires_at: fn.expiresAt === undefined ? null : new Date(fn.expiresAt).toISOString(),
      };
    },
  }),
  route({
    ...updating,
    path: '/functions/{name}/code',
    id: 'updateFunctionCode',
    summary: "Replaces a function's code with one file.",
    json: fields({ code, style: newStyle, timeout: optional(timeout), check }),
    answer: newCode,
    handle: (call) => {
      const { timeout: timeoutSeconds, ...rest } = call.input;
      return update(call, { ...rest, timeoutSeconds });
    },
  }),
  route({
    ...updating,
    path: '/functions/{name}/archive',
    id: 'updateFunctionArchive',
    summary: "Replaces a function's code with a zip.",
    form: fields({ entrypoint, style: newStyle, check }),
    answer: newCode,
    handle: (call) => update(call, call.input),
  }),
  route({
    ...updating,
    path: '/functions/{name}/timeout',
    id: 'updateFunctionTimeout',
    summary: "Changes a function's timeout, and its entrypoint if one is given.",
    json: fields({ timeout, entrypoint }),
    answer: z.object({ updated: z.literal(true), timeout: z.number() }),
    async handle(call) {
      const { timeout, entrypoint } = call.input;
      const { updated } = await update(call, { timeoutSeconds: timeout, entrypoint });
      return { updated, timeout };
    },
  }),
  route({
    method: 'DELETE',
    path: '/functions/{name}',
    scope: 'MANAGE',
    safeWithoutSandbox: true,
    id: 'deleteFunction',
    action: 'deleteFunction',
    summary: 'Deletes a function with its packages and schedules, and takes it out of its routes.',
    answer: z.object({ deleted: z.literal(true), name: z.string(), package: z.string() }),
    errors: noSuchFunction,
    async handle(call) {
      const { latestPackageName = '' } = namedFunction(call);
      await call.services.functions.delete(call.tenant, call.name);
      return { deleted: true as const, name: call.name, package: latestPackageName };
    },
  }),
];
