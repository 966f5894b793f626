import { allPages } from '../../client/all-pages.ts';
import {
  FunctionCodeDocument,
  FunctionDetailsDocument,
  type FunctionDetailsQuery,
  FunctionFiguresDocument,
  FunctionsDocument,
  type LastHourFragment,
  TenantFunctionsDocument,
} from '../api/generated/operations.ts';
import { found, unlessUnavailable } from '../api/refusals.ts';
import { Failure } from '../failure.ts';
import { callFigures, canaryPlan, count, relativeTime, state } from '../terminal/format.ts';
import { columns, details, section } from '../terminal/layout.ts';
import { bold, dim, red, type Text, yellow } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import type { Client, Group } from './client.ts';
import { jobSettingsInWords } from './fn-job-settings.ts';
import { printBody } from './http-message.ts';

export function addFunctionReads({ commandAcrossTenants, commandInTenant, ...client }: Group): void {
  const { api, out } = client;
  commandAcrossTenants('list', 'List functions')
    .addHelpText('after', examples('tenantry fn list', 'tenantry fn list --tenant acme --json'))
    .action(async ({ tenant }) => {
      const functions = await allPages(async (after) => {
        if (!tenant) return (await api.query(FunctionsDocument, { after })).functions;
        const { namespace } = await api.query(TenantFunctionsDocument, { namespace: tenant, after });
        return found(namespace, 'tenant', tenant).functions;
      });
      const hasStyles = functions.some(({ style }) => style && style !== 'FISSION');
      out.list(
        functions,
        (fn) => ({
          tenant: tenant ? '' : fn.namespace.name,
          name: fn.name,
          language: fn.language?.toLowerCase() ?? '-',
          style: hasStyles ? (fn.style?.toLowerCase() ?? '-') : '',
          status: state(fn.status),
          revision: String(fn.revision ?? '-'),
          access: fn.public ? 'public' : 'private',
          url: fn.url ?? '-',
        }),
        'No functions yet. Add one: tenantry fn deploy <path>',
      );
    });

  commandInTenant('get', "Show a function's settings, routes, figures and revisions")
    .argument('<name>', 'The function')
    .option('--code', 'Print its source instead, if that is one file')
    .addHelpText(
      'after',
      examples(
        'tenantry fn get hello --tenant acme',
        'tenantry fn get hello --tenant acme --code > hello.js',
      ),
    )
    .action(async (name, { tenant: namespace, code }) => {
      if (code) return printCode(client, namespace, name);
      const answer = await api.query(FunctionDetailsDocument, { namespace, name });
      const fn = found(answer.function, 'function', name, namespace);
      const history = await unlessUnavailable(api.query(FunctionFiguresDocument, { namespace, name }));
      const figures = history.answer?.function?.figures ?? null;
      const revisions = fn.revisions.map((revision) => ({
        ...revision,
        figures:
          history.answer?.function?.revisions.find(({ number }) => number === revision.number)?.figures ??
          null,
      }));
      out.result({ ...fn, figures, revisions }, [
        ...details({
          Name: bold(fn.name),
          Status: state(fn.status),
          Note: fn.statusMessage,
          Canary: fn.canary && `revision ${fn.canary.revision}, ${canaryPlan(fn.canary)}`,
          URL: fn.url,
          'Tenant URL': fn.tenantUrl,
          'Domain URLs': fn.domainUrls.join(' '),
          Route: fn.route,
          Access: `${fn.public ? 'public' : 'private'}, ${fn.methods.join(' ')}`,
          Language: fn.language?.toLowerCase(),
          Style: fn.style?.toLowerCase(),
          Environment: fn.environment?.name,
          Image: fn.image,
          Port: fn.port?.toString(),
          Command: fn.command.join(' '),
          Entrypoint: fn.entrypoint,
          Executor: `${fn.executor.toLowerCase()}, ${count(fn.instances.length, 'instance')}`,
          Scaling: scalingInWords(fn),
          Timeout: `${fn.timeoutSeconds} s`,
          'Stream timeout': fn.streamSeconds > 0 ? `${fn.streamSeconds} s` : undefined,
          Memory: fn.memory,
          Jobs: jobSettingsInWords(fn.jobSettings),
          Expires: fn.expiresAt && relativeTime(fn.expiresAt),
          Secrets: fn.secrets.join(', '),
          'Build secret': fn.buildSecret,
          'Config maps': fn.configMaps.join(', '),
          'Ignored fields': fn.unsupportedFields.join(', '),
          'Last hour': callFigures(figures?.total),
        }),
        ...section('Routes', columns(fn.httpTriggers.map((route) => routeRow(route, name)))),
        ...section('Variables', columns(fn.variables.map(({ name, value }) => [name, value]))),
        ...section('Schedules', columns(fn.timeTriggers.map(({ name, cron }) => [name, cron]))),
        ...section('Revisions', columns(revisions.map(revisionRow))),
      ]);
      if (history.problem) out.remark(yellow(history.problem));
    });
}

async function printCode(client: Client, namespace: string, name: string): Promise<void> {
  const answer = await client.api.query(FunctionCodeDocument, { namespace, name });
  const { code } = found(answer.function, 'function', name, namespace);
  if (code === null)
    throw new Failure('failed', `${name} is not one file. "tenantry export" saves all of a tenant's code.`);
  if (client.out.json) client.out.result({ code }, []);
  else printBody(client, Buffer.from(code));
}

type Details = NonNullable<FunctionDetailsQuery['function']>;

function scalingInWords(fn: Details): string {
  return [
    `${fn.minInstances} to ${count(fn.maxInstances, 'instance')}`,
    fn.onceOnly ? 'each for one call only' : `${count(fn.requestsPerInstance, 'call')} at once on each`,
    `kept idle for ${fn.idleSeconds} s`,
    fn.targetCpuPercent && `aiming at ${fn.targetCpuPercent}% CPU`,
  ]
    .filter(Boolean)
    .join(', ');
}

function routeRow(route: Details['httpTriggers'][number], functionName: string): Text[] {
  const total = route.functions.reduce((sum, { weight }) => sum + weight, 0);
  const own = route.functions.find(({ name }) => name === functionName)?.weight ?? 0;
  const notes = [
    route.prefix && 'and below',
    route.host && `for ${route.host}`,
    route.cors &&
      `CORS for ${route.cors.allowOrigins.join(' ')}${route.cors.allowCredentials ? ' with credentials' : ''}`,
    route.functions.length > 1 && `${Math.round((100 * own) / (total || 1))}% of its calls`,
  ];
  const access = route.public ? 'public' : 'private';
  return [
    route.name,
    access,
    route.methods.join(' '),
    route.url,
    notes.filter(Boolean).join(', '),
    red(route.problem ?? ''),
  ];
}

function revisionRow(revision: Details['revisions'][number] & { figures: LastHourFragment | null }): Text[] {
  const { number, createdAt, author, error, figures } = revision;
  const calls = figures?.total.calls ? callFigures(figures.total) : '';
  return [
    String(number),
    dim(relativeTime(createdAt)),
    author ?? '',
    state(revision.state),
    calls,
    error?.split('\n')[0] ?? '',
  ];
}
