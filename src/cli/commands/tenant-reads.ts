import { allPages } from '../api/api.ts';
import {
  TenantDetailsDocument,
  TenantHistoryDocument,
  TenantsDocument,
} from '../api/generated/operations.ts';
import { found, unlessUnavailable } from '../api/refusals.ts';
import { callFigures, relativeTime, unavailable } from '../terminal/format.ts';
import { columns, details, section } from '../terminal/layout.ts';
import { bold, yellow } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import type { Group } from './client.ts';
import { partRow, phaseOf, timelineLines } from './tenant-text.ts';
import { commaList, oneOf } from './values.ts';

const phase = oneOf(['DISCOVERED', 'REGISTERING', 'ACTIVE', 'FAILED', 'DEREGISTERING', 'REMOVED']);

export function addTenantReads({ api, out, command }: Group): void {
  command('list', 'List the tenants')
    .option(
      '--phase <phases>',
      'Only these, such as active,failed. Default: all but removed',
      commaList(phase),
    )
    .option('--search <text>', 'Only those with this text in their name or owner')
    .addHelpText(
      'after',
      examples('tenantry tenant list --phase failed', "tenantry tenant list --json | jq -r '.[].name'"),
    )
    .action(async ({ phase: phases, search }) => {
      const tenants = await allPages(
        async (after) => (await api.query(TenantsDocument, { phases, search, after })).namespaces,
      );
      out.list(
        tenants,
        (tenant) => ({
          name: tenant.name,
          phase: phaseOf(tenant),
          functions: String(tenant.functions.totalCount),
          onboarded: relativeTime(tenant.createdAt),
          owner: tenant.owner ?? '',
          problem: tenant.lastError ?? '',
        }),
        phases || search ? 'No tenant matches.' : 'No tenants yet. Add one: tenantry tenant onboard <name>',
      );
    });

  command('get', "Show a tenant's parts, quota and timeline")
    .argument('<name>', 'The tenant')
    .addHelpText('after', examples('tenantry tenant get acme'))
    .action(async (name) => {
      const tenant = found((await api.query(TenantDetailsDocument, { name })).namespace, 'tenant', name);
      const quota = tenant.quota.map(({ resource, used, limit, enforced }) => [
        resource,
        `${used ?? '-'} of ${limit}${enforced ? '' : ' (not enforced)'}`,
      ]);
      const history = await unlessUnavailable(api.query(TenantHistoryDocument, { name }));
      const { figures = null, timeline = null } = history.answer?.namespace ?? {};
      out.result({ ...tenant, figures, timeline }, [
        ...details({
          Name: bold(tenant.name),
          Phase: phaseOf(tenant),
          Problem: tenant.lastError,
          Owner: tenant.owner,
          Routes: `${tenant.routePrefix}/...`,
          Functions: String(tenant.functions.totalCount),
          'Last hour': callFigures(figures?.total),
          Onboarded: relativeTime(tenant.createdAt),
        }),
        ...section('Warnings', tenant.warnings.map(yellow)),
        ...section('Parts', columns(tenant.parts.map(partRow))),
        ...section('Quota', columns(quota)),
        ...section('Timeline', timeline ? timelineLines(timeline) : [unavailable]),
      ]);
      if (history.problem) out.remark(yellow(history.problem));
    });

  command('watch', 'Print changes as they happen')
    .description('It starts with the present state, and goes on across restarts of the server.')
    .argument('[name]', 'Only this tenant, which need not exist yet')
    .addHelpText('after', examples('tenantry tenant watch', 'tenantry tenant watch acme --json'))
    .action(async (name) => (await import('./tenant-watch.ts')).watchTenants(api, out, name));
}
