import { memo } from 'react';
import type { FleetRowFragment } from '../generated/operations.ts';
import { isRetired } from '../tenant/standing.ts';
import { sentenceCase } from '../ui/format.ts';
import { Name } from '../ui/name.tsx';
import { Link, paths } from '../ui/navigation.tsx';
import { StateIcon, TenantBadges, tones } from '../ui/status.tsx';
import { RelativeTime } from '../ui/time.tsx';

export function FleetTable({ tenants }: { tenants: readonly FleetRowFragment[] }) {
  const withPlans = tenants.some(({ plan }) => plan);
  const withParts = tenants.some(({ phase }) => phase !== 'REMOVED');
  // A tenant whose sorted field changes between two pages is on both.
  const distinct = new Map(tenants.map((tenant) => [tenant.name, tenant]));
  return (
    <table className="fleet-table" aria-label="Tenants">
      <thead>
        <tr>
          <th scope="col">Name</th>
          <th scope="col" className="phase">
            Phase
          </th>
          {withPlans && (
            <th scope="col" className="wide-only plan">
              Plan
            </th>
          )}
          {withParts && (
            <th scope="col" className="wide-only part-chips">
              Parts
            </th>
          )}
          <th scope="col" className="wide-only onboarded">
            Onboarded
          </th>
        </tr>
      </thead>
      <tbody>
        {[...distinct.values()].map((tenant) => (
          <Row key={tenant.name} {...{ tenant, withPlans, withParts }} />
        ))}
      </tbody>
    </table>
  );
}

interface RowProps {
  tenant: FleetRowFragment;
  withPlans: boolean;
  withParts: boolean;
}

const Row = memo(({ tenant, withPlans, withParts }: RowProps) => {
  const note = [tenant.displayName, tenant.lastError ?? tenant.owner].filter(Boolean).join(' · ');
  return (
    <tr>
      <td>
        <Link className="row-link" to={paths.tenant(tenant.name)}>
          <Name>{tenant.name}</Name>
        </Link>
        {note && <small title={note}>{note}</small>}
      </td>
      <td>
        <TenantBadges tenant={tenant} />
        {isRetired(tenant) && !tenant.purged && (
          <small>
            {tenant.purgeAt ? (
              <>
                Purge <RelativeTime at={tenant.purgeAt} />
              </>
            ) : (
              'Data kept'
            )}
          </small>
        )}
      </td>
      {withPlans && <td className="wide-only muted">{tenant.plan ? <Name>{tenant.plan}</Name> : '–'}</td>}
      {withParts && (
        <td className="wide-only">
          {tenant.parts.map(({ name, state }) => (
            <span
              key={name}
              className={`chip chip-${tones[state]}`}
              title={`${name}: ${sentenceCase(state)}`}
            >
              <StateIcon state={state} />
              {name}
            </span>
          ))}
        </td>
      )}
      <td className="wide-only muted">
        <RelativeTime at={tenant.createdAt} />
      </td>
    </tr>
  );
});
