import { Option } from '@commander-js/extra-typings';
import { allPages } from '../../client/all-pages.ts';
import {
  CountTenantsDocument,
  FindTenantsDocument,
  type NamespaceOrderField,
  ShowTenantDocument,
  TenantHistoryDocument,
} from '../api/generated/operations.ts';
import { found, unlessUnavailable } from '../api/refusals.ts';
import { callFigures, relativeTime, state, unavailable } from '../terminal/format.ts';
import { columns, details, section } from '../terminal/layout.ts';
import { bold, yellow } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import type { Group } from './client.ts';
import { filterIn, withFilterOptions } from './tenant-filter.ts';
import { labelTexts, limitRows, metadataLines, partRow, phaseOf, timelineLines } from './tenant-text.ts';
import { expected, type Parse } from './values.ts';

const orderFields = new Map<string, NamespaceOrderField>([
  ['name', 'NAME'],
  ['display-name', 'DISPLAY_NAME'],
  ['created', 'CREATED_AT'],
  ['updated', 'UPDATED_AT'],
  ['phase', 'PHASE'],
  ['plan', 'PLAN'],
]);
const orderNames = [...orderFields.keys()].join(', ');
const orderField: Parse<NamespaceOrderField> = (text) =>
  orderFields.get(text.toLowerCase()) ?? expected(`one of ${orderNames}`);

export function addTenantReads({ api, out, command }: Group): void {
  withFilterOptions(command('list', 'List the tenants'))
    .option('--sort <field>', `One of ${orderNames}. Default: name`, orderField)
    .option('--reverse', 'Sort from the highest to the lowest')
    .addOption(new Option('--summary', 'Only count them, by phase').conflicts(['sort', 'reverse']))
    .addHelpText(
      'after',
      examples(
        'tenantry tenant list --phase failed',
        'tenantry tenant list --summary',
        'tenantry tenant list --plan pro -l region=eu --sort created --reverse',
        "tenantry tenant list --json | jq -r '.[].name'",
      ),
    )
    .action(async (options) => {
      const filter = filterIn(options);
      if (options.summary) {
        const { namespaceSummary: summary } = await api.query(CountTenantsDocument, filter);
        return out.result(
          summary,
          columns([
            ['Tenants', String(summary.total)],
            ['Suspended', String(summary.suspended)],
            ...summary.phases.map(({ phase, count }) => [state(phase), String(count)]),
          ]),
        );
      }
      const orderBy = { field: options.sort ?? 'NAME', direction: options.reverse ? 'DESC' : 'ASC' } as const;
      const listed = await allPages(
        async (after) => (await api.query(FindTenantsDocument, { ...filter, orderBy, after })).namespaces,
      );
      // One whose place changed between two pages may be on both.
      const tenants = [...new Map(listed.map((tenant) => [tenant.name, tenant])).values()];
      out.list(
        tenants,
        (tenant) => ({
          name: tenant.name,
          'display name': tenant.displayName ?? '',
          phase: phaseOf(tenant),
          plan: tenant.plan ?? '',
          functions: String(tenant.functions.totalCount),
          onboarded: relativeTime(tenant.createdAt),
          owner: tenant.owner ?? '',
          labels: labelTexts(tenant).join(','),
          problem: tenant.lastError ?? '',
        }),
        Object.values(filter).some((value) => value !== undefined)
          ? 'No tenant matches.'
          : 'No tenants yet. Add one: tenantry tenant onboard <name>',
      );
    });

  command('get', "Show a tenant's data, parts, limits and timeline")
    .argument('<name>', 'The tenant')
    .addHelpText('after', examples('tenantry tenant get acme'))
    .action(async (name) => {
      const tenant = found((await api.query(ShowTenantDocument, { name })).namespace, 'tenant', name);
      const quota = tenant.quota.map(({ name, used, limit, enforced }) => [
        name,
        `${used ?? '-'} of ${limit}${enforced ? '' : ' (not enforced)'}`,
      ]);
      const history = await unlessUnavailable(api.query(TenantHistoryDocument, { name }));
      const { figures = null, timeline = null } = history.answer?.namespace ?? {};
      out.result({ ...tenant, figures, timeline }, [
        ...details({
          Name: bold(tenant.name),
          'Display name': tenant.displayName,
          Phase: phaseOf(tenant),
          Problem: tenant.lastError,
          Plan: tenant.plan,
          Owner: tenant.owner,
          Tenancy: tenant.tenancy,
          Routes: `${tenant.routePrefix}/...`,
          Functions: String(tenant.functions.totalCount),
          'Last hour': callFigures(figures?.total),
          Onboarded: relativeTime(tenant.createdAt),
        }),
        ...section('Warnings', tenant.warnings.map(yellow)),
        ...section('Labels', labelTexts(tenant)),
        ...section('Metadata', metadataLines(tenant)),
        ...section('Parts', columns(tenant.parts.map(partRow))),
        ...section('Quota', columns(quota)),
        ...section('Limits', columns(limitRows(tenant.limits))),
        ...section('Timeline', timeline ? timelineLines(timeline) : [unavailable]),
      ]);
      if (history.problem) out.remark(yellow(history.problem));
    });

  withFilterOptions(command('watch', 'Print changes as they happen'))
    .description('It starts with the present state, and goes on across restarts of the server.')
    .argument('[name]', 'Only this tenant, which need not exist yet')
    .addHelpText(
      'after',
      examples(
        'tenantry tenant watch',
        'tenantry tenant watch --phase failed',
        'tenantry tenant watch acme --json',
      ),
    )
    .action(async (name, options) =>
      (await import('./tenant-watch.ts')).watchTenants(api, out, name, filterIn(options)),
    );
}
