import { HistoryAwayNotice, useHistoryAway } from '../admin/history-away.tsx';
import { mutate } from '../data/requests.ts';
import { usePages } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { ConfirmButton } from '../forms/form-dialog.tsx';
import { DeletePlanDocument, type ListedPlanFragment, PlanListDocument } from '../generated/operations.ts';
import { termLabel, termValues } from '../limits/terms.ts';
import { DialogButton } from '../ui/dialog.tsx';
import { formatCount, formatCountOf } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { Card, Table } from '../ui/layout.tsx';
import { LoadMore } from '../ui/load-more.tsx';
import { Name } from '../ui/name.tsx';
import { Link, paths } from '../ui/navigation.tsx';
import { Empty, Loaded } from '../ui/notice.tsx';
import { Badge } from '../ui/status.tsx';
import { PlanDialog } from './plan-dialog.tsx';

export function Plans() {
  const { mayAdminister } = useViewer();
  const away = useHistoryAway();
  const plans = usePages(PlanListDocument, {}, (result) => result.plans);
  const newPlan = (
    <DialogButton icon="plus" disabled={away} dialog={(close) => <PlanDialog onClose={close} />}>
      New plan
    </DialogButton>
  );
  return (
    <Card title="Plans" actions={mayAdminister && newPlan}>
      <HistoryAwayNotice>plans cannot be changed.</HistoryAwayNotice>
      <Loaded from={plans}>
        {(all) =>
          all.length === 0 ? (
            <Empty icon="grid" title="No plans yet">
              A plan is a quota and limits that many tenants share. Create one, then choose it in a tenant's
              settings.
            </Empty>
          ) : (
            <>
              <Table label="plans" columns={['Plan', 'Tenants', 'What it sets', '']}>
                {all.map((plan) => (
                  <PlanRow key={plan.name} plan={plan} away={away} />
                ))}
              </Table>
              <LoadMore of={plans} />
              {mayAdminister && (
                <footer className="muted">
                  A plan can be deleted once no tenant is on it, live or retired, unless it is the default.
                </footer>
              )}
            </>
          )
        }
      </Loaded>
    </Card>
  );
}

function PlanRow({ plan, away }: { plan: ListedPlanFragment; away: boolean }) {
  const { mayAdminister } = useViewer();
  const { name, isDefault, applying, tenantCount, retiredTenantCount } = plan;
  const terms = Object.entries(termValues(plan)).filter(([, value]) => value);
  const unused = !isDefault && tenantCount + retiredTenantCount === 0;
  const verb = mayAdminister && !away ? 'Edit' : 'View';
  return (
    <tr>
      <td>
        <div className="row">
          <strong>
            <Name>{name}</Name>
          </strong>
          {isDefault && <Badge>Default</Badge>}
          {applying && (
            <Badge tone="busy">
              <Icon name="spinner" /> Reaching its tenants
            </Badge>
          )}
        </div>
      </td>
      <td>
        <Link className="text-link" to={`${paths.home}?plan=${name}`}>
          {formatCountOf(tenantCount, 'tenant')}
        </Link>
        {retiredTenantCount > 0 && <small>and {formatCount(retiredTenantCount)} retired</small>}
      </td>
      <td>
        {terms.length === 0 && <span className="muted">Nothing, so the server's defaults apply</span>}
        <ul className="plan-terms">
          {terms.map(([term, value]) => (
            <li key={term}>
              <span className="muted">{termLabel(term)}</span>{' '}
              {/^\d+$/.test(value) ? formatCount(Number(value)) : value}
            </li>
          ))}
        </ul>
      </td>
      <td className="actions">
        <DialogButton
          variant="quiet"
          aria-label={`${verb} ${name}`}
          dialog={(close) => <PlanDialog plan={plan} readOnly={verb === 'View'} onClose={close} />}
        >
          {verb}
        </DialogButton>
        {verb === 'Edit' && unused && (
          <ConfirmButton
            variant="quiet"
            verb="Delete"
            subject={name}
            action={() => mutate(DeletePlanDocument, { name })}
          >
            No tenant is on this plan.
          </ConfirmButton>
        )}
      </td>
    </tr>
  );
}
