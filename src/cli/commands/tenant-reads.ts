import { allPages } from '../api/api.ts';
import { TenantDetailsDocument, TenantsDocument } from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { commaList, oneOf, required, text } from '../syntax/parameters.ts';
import { callFigures, relativeTime, state } from '../terminal/format.ts';
import { columns, details, section } from '../terminal/layout.ts';
import { bold, dim, yellow } from '../terminal/text.ts';
import { clientCommand } from './client-command.ts';
import { partRow, phaseOf } from './tenant-text.ts';

const phase = oneOf(['DISCOVERED', 'REGISTERING', 'ACTIVE', 'FAILED', 'DEREGISTERING', 'REMOVED']);

export const list = clientCommand(
  {
    flags: {
      phase: commaList('PHASE', 'Only these phases. Default: all but removed', phase),
      search: text('TEXT', 'Only those with this text in their name or owner'),
    },
    examples: ['tenantry tenant list --phase failed', "tenantry tenant list --json | jq -r '.[].name'"],
  },
  async ({ api, out, flags: { phase: phases, search } }) => {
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
  },
);

export const get = clientCommand(
  { args: { name: required('The tenant') }, examples: ['tenantry tenant get acme'] },
  async ({ api, out, args: { name } }) => {
    const tenant = found((await api.query(TenantDetailsDocument, { name })).namespace, 'tenant', name);
    const quota = tenant.quota.map(({ resource, used, limit }) => [resource, `${used ?? '-'} of ${limit}`]);
    const history = tenant.transitions.map(({ at, to, reason }) => [
      dim(relativeTime(at)),
      state(to),
      reason,
    ]);
    out.result(tenant, [
      ...details({
        Name: bold(tenant.name),
        Phase: phaseOf(tenant),
        Problem: tenant.lastError,
        Owner: tenant.owner,
        Routes: `${tenant.routePrefix}/...`,
        Functions: String(tenant.functions.totalCount),
        'Last hour': callFigures(tenant.figures.total),
        Onboarded: relativeTime(tenant.createdAt),
      }),
      ...section('Warnings', tenant.warnings.map(yellow)),
      ...section('Parts', columns(tenant.parts.map(partRow))),
      ...section('Quota', columns(quota)),
      ...section('History', columns(history)),
    ]);
  },
);
