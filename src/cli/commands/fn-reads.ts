import { allPages } from '../api/api.ts';
import {
  FunctionDetailsDocument,
  FunctionsDocument,
  TenantFunctionsDocument,
} from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { required } from '../syntax/parameters.ts';
import { callFigures, count, relativeTime, state } from '../terminal/format.ts';
import { columns, details, section } from '../terminal/layout.ts';
import { bold, dim, green, red } from '../terminal/text.ts';
import { clientCommand, commandInTenant, tenantFlag } from './client-command.ts';

export const list = clientCommand(
  {
    about: "Without a tenant, an admin gets every tenant's.",
    flags: { tenant: tenantFlag("Only this tenant's") },
    examples: ['tenantry fn list', 'tenantry fn list --tenant acme --json'],
  },
  async ({ api, out, flags: { tenant } }) => {
    const functions = await allPages(async (after) => {
      if (!tenant) return (await api.query(FunctionsDocument, { after })).functions;
      const { namespace } = await api.query(TenantFunctionsDocument, { namespace: tenant, after });
      return found(namespace, 'tenant', tenant).functions;
    });
    out.list(
      functions,
      (fn) => ({
        tenant: tenant ? '' : fn.namespace.name,
        name: fn.name,
        language: fn.language?.toLowerCase() ?? '-',
        status: state(fn.status),
        revision: String(fn.revision ?? '-'),
        access: fn.public ? 'public' : 'private',
        url: fn.url ?? '-',
      }),
      'No functions yet. Add one: tenantry fn deploy <path>',
    );
  },
);

export const get = commandInTenant(
  { args: { name: required('The function') }, examples: ['tenantry fn get hello --tenant acme'] },
  async ({ api, out, namespace, args: { name } }) => {
    const answer = await api.query(FunctionDetailsDocument, { namespace, name });
    const fn = found(answer.function, 'function', name, namespace);
    const revisions = fn.revisions.map((revision) => [
      String(revision.number),
      dim(relativeTime(revision.createdAt)),
      revision.author ?? '',
      revision.active
        ? green('active')
        : revision.package?.buildStatus === 'FAILED'
          ? red('build failed')
          : '',
    ]);
    out.result(fn, [
      ...details({
        Name: bold(fn.name),
        Status: state(fn.status),
        Note: fn.statusMessage,
        URL: fn.url,
        Access: `${fn.public ? 'public' : 'private'}, ${fn.methods.join(' ')}`,
        Language: fn.language?.toLowerCase(),
        Image: fn.image,
        Entrypoint: fn.entrypoint,
        Executor: `${fn.executor.toLowerCase()}, ${count(fn.instances.length, 'instance')}`,
        Timeout: `${fn.timeoutSeconds} s`,
        Expires: fn.expiresAt && relativeTime(fn.expiresAt),
        Secrets: fn.secrets.join(', '),
        'Config maps': fn.configMaps.join(', '),
        'Last hour': callFigures(fn.figures.total),
      }),
      ...section('Variables', columns(fn.variables.map(({ name, value }) => [name, value]))),
      ...section('Schedules', columns(fn.timeTriggers.map(({ name, cron }) => [name, cron]))),
      ...section('Revisions', columns(revisions)),
    ]);
  },
);
