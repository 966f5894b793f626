import * as z from 'zod';
import type { FunctionView } from '../../../functions/views/function-view.ts';
import { linesShown } from '../../../telemetry/logs.ts';
import { defaultEntrypointOf } from '../../../workloads/language-styles.ts';
import { fields, optional, wholeNumber } from '../fields.ts';
import { rawObject } from '../raw-object.ts';
import { type RouteCall, route } from '../route.ts';

export const noSuchFunction = { 404: 'The tenant has no such function.' };

export function namedFunction({ services, tenant, name }: RouteCall<unknown>): FunctionView {
  return services.views.functions.require(tenant, name);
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

async function detailsOf(fn: FunctionView): Promise<z.infer<typeof functionDetails>> {
  const { latestPackage, route: trigger, object: raw } = fn;
  const code = await latestPackage?.code();
  return {
    name: fn.name,
    namespace: fn.tenant.name,
    environment: fn.environmentName,
    package: fn.latestPackageName ?? '',
    // Consoles expect Python's default to be spelled out, and no other language's.
    entrypoint:
      fn.entrypoint ??
      (fn.environment?.language === 'python' ? defaultEntrypointOf('python', fn.style ?? 'fission') : ''),
    timeout: fn.settings.timeoutSeconds,
    created_at: raw.metadata.creationTimestamp,
    updated_at:
      fn.revisions.findLast(({ state, number }) => state !== 'FAILED' || number === fn.latestRevision)?.at ??
      raw.metadata.creationTimestamp,
    code: code ?? '',
    // By its content, since a package that was written with kubectl has no mark of ours.
    source_type: code === undefined ? 'archive' : 'code',
    archive_filename: latestPackage?.archiveFilename ?? '',
    route: trigger?.path ?? '',
    methods: trigger?.methods ?? [],
    raw,
  };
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
    handle: (call) => detailsOf(namedFunction(call)),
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
      const lines = await call.services.logs.last(namedFunction(call).object, {}, tail);
      return { logs: lines.map(({ text }) => `${text}\n`).join('') };
    },
  }),
];
