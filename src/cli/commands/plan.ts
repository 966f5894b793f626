import { allPages } from '../../client/all-pages.ts';
import {
  DeletePlanDocument,
  PlanDocument,
  PlansDocument,
  type PlanTermsFragment,
  SetPlanDocument,
} from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { columns, details, section } from '../terminal/layout.ts';
import { bold, dim, type Text } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import { clientGroup } from './client.ts';
import { limitRows } from './tenant-text.ts';
import { limitOption, quotaOption, unset } from './terms-options.ts';

export const planCommands = clientGroup(({ api, out, command }) => {
  command('set', 'Create a plan, or change some of its limits')
    .description(
      `Admin only. Limits that are not named stay as they are, and the value "${unset}" unsets one.`,
    )
    .argument('<name>', 'The plan')
    .addOption(quotaOption)
    .addOption(limitOption)
    .addHelpText(
      'after',
      examples(
        'tenantry plan set pro --quota functions=100 --limit requestsPerSecond=500',
        'tenantry plan set pro --limit requestsPerSecond=default',
      ),
    )
    .action(async (name, { quota, limit }) => {
      const { plan } = await api.change(SetPlanDocument, {
        name,
        quota,
        limits: limit,
      });
      const progress = plan.applying ? ' The change is still on its way to some of its tenants.' : '';
      out.done(plan, `The plan ${name} is set.${progress}`);
    });

  command('list', 'List the plans')
    .description('Admin only.')
    .addHelpText('after', examples('tenantry plan list'))
    .action(async () =>
      out.list(
        await allPages(async (after) => (await api.query(PlansDocument, { after })).plans),
        (plan) => ({
          name: titleOf(plan),
          tenants: tenantsOf(plan),
          quota: plan.quota.map(({ name, limit }) => `${name}=${limit}`).join(' '),
          limits: limitRows(plan.limits)
            .map((row) => row.join('='))
            .join(' '),
        }),
        'No plans yet. Add one: tenantry plan set <name>',
      ),
    );

  command('get', "Show a plan's quota and limits")
    .description('Admin only.')
    .argument('<name>', 'The plan')
    .addHelpText('after', examples('tenantry plan get pro'))
    .action(async (name) => {
      const plan = found((await api.query(PlanDocument, { name })).plan, 'plan', name);
      const quota = plan.effectiveQuota.map(({ resource, name, limit }) => [
        name,
        limit,
        plan.quota.some((own) => own.resource === resource) ? '' : dim('(not set by the plan)'),
      ]);
      out.result(plan, [
        ...details({
          Name: bold(titleOf(plan)),
          Tenants: tenantsOf(plan),
          Change: plan.applying && 'still on its way to some tenants',
        }),
        ...section('Quota', columns(quota)),
        ...section('Limits', columns(limitRows(plan.limits))),
      ]);
    });

  command('delete', 'Delete a plan that no tenant is on')
    .description('Admin only.')
    .argument('<name>', 'The plan')
    .addHelpText('after', examples('tenantry plan delete trial'))
    .action(async (name) =>
      out.done(await api.change(DeletePlanDocument, { name }), `Deleted the plan ${name}.`),
    );
});

const titleOf = ({ name, isDefault }: PlanTermsFragment): string => (isDefault ? `${name} (default)` : name);

function tenantsOf({ tenantCount, retiredTenantCount }: PlanTermsFragment): Text {
  return `${tenantCount}${retiredTenantCount > 0 ? ` and ${retiredTenantCount} retired` : ''}`;
}
