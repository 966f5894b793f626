import * as z from 'zod';
import { methodsOf } from '../../../cluster/fission.ts';
import { annotationOf } from '../../../cluster/markers.ts';
import type { FunctionReader, FunctionView } from '../../../functions/function-reader.ts';
import { wantedPackageName } from '../../../functions/revisions/revisions.ts';
import { pathOfTrigger } from '../../../functions/routes/function-route.ts';
import { linesShown } from '../../../telemetry/logs/function-log.ts';
import { existing } from '../../../tenants/tenant-changes.ts';
import { settingsOf } from '../../../workloads/function-settings.ts';
import { defaultEntrypoints, languageOf } from '../../../workloads/languages.ts';
import { fields, optional, wholeNumber } from '../fields.ts';
import { rawObject } from '../raw-object.ts';
import { type RouteCall, route } from '../route.ts';

export const noSuchFunction = { 404: 'The tenant has no such function.' };

export function namedFunction({ services, tenant, name }: RouteCall<unknown>): FunctionView {
  return { tenant, object: existing(services.caches.functions, tenant, name) };
}

const functionDetails = z.object({
  name: z.string(),
  namespace: z.string(),
  environment: z.string(),
  package: z.string(),
  entrypoint: z.string(),
  timeout: z.number(),
  created_at: z.iso.datetime(),
  updated_at: z.iso.datetime().describe('When its newest code was deployed.'),
  code: z.string().describe('Empty unless the source is one text file.'),
  source_type: z.enum(['code', 'archive']),
  archive_filename: z.string(),
  route: z.string(),
  methods: z.array(z.string()),
  raw: rawObject,
});

async function detailsOf(reader: FunctionReader, fn: FunctionView): Promise<z.infer<typeof functionDetails>> {
  const { metadata, spec } = fn.object;
  const pkg = reader.wantedPackageOf(fn);
  const trigger = reader.triggerOf(fn);
  const code = await reader.codeOf(pkg);
  return {
    name: metadata.name,
    namespace: fn.tenant.name,
    environment: spec.environment.name,
    package: wantedPackageName(fn.object) ?? '',
    entrypoint: entrypointOf(reader, fn),
    timeout: settingsOf(fn.object).timeoutSeconds,
    created_at: metadata.creationTimestamp,
    updated_at: reader.revisionsOf(fn).at(-1)?.at ?? metadata.creationTimestamp,
    code: code ?? '',
    // By its content, since a package that was written with kubectl has no mark of ours.
    source_type: code === undefined ? 'archive' : 'code',
    archive_filename: (pkg && annotationOf(pkg.object, 'archiveFilename')) ?? '',
    route: trigger ? pathOfTrigger(trigger) : '',
    methods: trigger ? methodsOf(trigger) : [],
    raw: fn.object,
  };
}

/** Consoles expect Python's default to be spelled out, and no other language's. */
function entrypointOf(reader: FunctionReader, fn: FunctionView): string {
  const environment = reader.environmentOf(fn);
  const isPython = environment && languageOf(environment.object) === 'python';
  return fn.object.spec.package.functionName || (isPython ? defaultEntrypoints.python : '');
}

const tailRange = `a whole number from 0 to ${linesShown.most}`;

export const functionReadRoutes = [
  route({
    method: 'GET',
    path: '/functions/{name}',
    scope: 'READ',
    id: 'getFunction',
    summary: 'One function, with its code and route.',
    answer: functionDetails,
    errors: noSuchFunction,
    handle: (call) => detailsOf(call.services.reader, namedFunction(call)),
  }),
  route({
    method: 'GET',
    path: '/functions/{name}/logs',
    scope: 'READ',
    id: 'getFunctionLogs',
    summary: "The last lines of a function's output, oldest first.",
    query: fields({
      tail: optional(
        wholeNumber(z.int(tailRange).min(0, tailRange).max(linesShown.most, tailRange)),
      ).describe(`How many lines. ${linesShown.usual} unless given.`),
    }),
    answer: z.object({ logs: z.string() }),
    errors: { 400: '`tail` is not valid.', ...noSuchFunction },
    async handle(call) {
      const { tail = linesShown.usual } = call.input;
      const lines = await call.services.logs.read(namedFunction(call).object, { tail });
      return { logs: lines.map(({ text }) => `${text}\n`).join('') };
    },
  }),
];
