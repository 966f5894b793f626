import { memo, useState } from 'react';
import type { FleetRowFragment } from '../generated/operations.ts';
import { sentenceCase } from '../ui/format.ts';
import { Scrollable } from '../ui/layout.tsx';
import { Link, paths } from '../ui/navigation.tsx';
import { StateIcon, TenantBadges, tones } from '../ui/status.tsx';
import { RelativeTime } from '../ui/time.tsx';

const rowHeight = 48;
/** Rows drawn beyond each edge. Tabbing to one scrolls it in, which draws the next. */
const spareRows = 8;

/** Draws only the rows in view, so that ten thousand cost what thirty do. */
export function FleetTable({ tenants }: { tenants: readonly FleetRowFragment[] }) {
  const [topRow, setTopRow] = useState(0);
  // The box is never taller than the screen.
  const drawn = Math.ceil(Math.max(screen.height, innerHeight) / rowHeight) + 2 * spareRows;
  const start = Math.max(0, Math.min(topRow - spareRows, tenants.length - drawn));
  const rows = tenants.slice(start, start + drawn);

  return (
    <Scrollable
      label="Table of tenants"
      className="fleet-table"
      onScroll={({ currentTarget }) => setTopRow(Math.floor(currentTarget.scrollTop / rowHeight))}
    >
      <table aria-rowcount={tenants.length + 1}>
        <thead>
          <tr aria-rowindex={1}>
            <th scope="col">Name</th>
            <th scope="col">Phase</th>
            <th scope="col" className="wide-only">
              Parts
            </th>
            <th scope="col" className="wide-only">
              Onboarded
            </th>
          </tr>
        </thead>
        <tbody>
          <Gap rows={start} />
          {rows.map((tenant, index) => (
            <Row key={tenant.name} tenant={tenant} position={start + index} />
          ))}
          <Gap rows={tenants.length - start - rows.length} />
        </tbody>
      </table>
    </Scrollable>
  );
}

function Gap({ rows }: { rows: number }) {
  // biome-ignore lint/a11y/noAriaHiddenOnFocusable: an empty row takes no focus
  return rows > 0 && <tr aria-hidden="true" className="gap" style={{ height: rows * rowHeight }} />;
}

const Row = memo(({ tenant, position }: { tenant: FleetRowFragment; position: number }) => {
  const note = tenant.lastError ?? tenant.owner;
  return (
    <tr aria-rowindex={position + 2} style={{ height: rowHeight }}>
      <td>
        <Link className="row-link" to={paths.tenant(tenant.name)}>
          {tenant.name}
        </Link>
        {note && <small title={note}>{note}</small>}
      </td>
      <td>
        <TenantBadges tenant={tenant} />
      </td>
      <td className="wide-only">
        {tenant.parts.map(({ name, state }) => (
          <span key={name} className={`chip chip-${tones[state]}`} title={`${name}: ${sentenceCase(state)}`}>
            <StateIcon state={state} />
            {name}
          </span>
        ))}
      </td>
      <td className="wide-only muted">
        <RelativeTime at={tenant.createdAt} />
      </td>
    </tr>
  );
});
