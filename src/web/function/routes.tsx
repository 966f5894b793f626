import { useQuery } from '../data/use-query.ts';
import { FunctionRoutesDocument, type RouteRowFragment } from '../generated/operations.ts';
import { CopyButton } from '../ui/button.tsx';
import { Card, Table } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/notice.tsx';
import { AccessBadge } from '../ui/status.tsx';
import type { FunctionProps } from './function-props.ts';

export function Routes({ selector, fn }: FunctionProps) {
  // The function's events report its own route and whether it is public, but not the other routes.
  const routes = useQuery(FunctionRoutesDocument, selector, { pollMs: 5000, refreshOn: fn });
  return (
    <Card title="Routes">
      <Loaded from={routes}>
        {({ function: found }) => found && <RouteTable name={fn.name} routes={found.httpTriggers} />}
      </Loaded>
    </Card>
  );
}

function RouteTable({ name, routes }: { name: string; routes: readonly RouteRowFragment[] }) {
  if (routes.length === 0)
    return (
      <Empty icon="lock" title="No routes">
        It can still be invoked from the Code tab, or by a schedule.
      </Empty>
    );
  return (
    <Table label="routes" columns={['Route', 'Access', 'Weight', 'Methods', 'Name', '']}>
      {routes.map((route) => (
        <tr key={route.name}>
          <td>
            <code>
              {route.host}
              {route.route ?? route.prefix}
            </code>
            {route.prefix && <span className="muted"> and below</span>}
            {route.tenantUrl && <p className="muted mono">{route.tenantUrl}</p>}
            {route.problem && <p className="cell-problem">{route.problem}</p>}
          </td>
          <td>
            <AccessBadge isPublic={route.public} />
          </td>
          <td>
            <Weight name={name} targets={route.functions} />
          </td>
          <td>
            <code>{route.methods.join(' ')}</code>
          </td>
          <td className="muted">{route.name}</td>
          <td className="actions">
            <CopyButton text={route.url} label={`Copy the URL of ${route.name}`} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

function Weight({ name, targets }: { name: string; targets: RouteRowFragment['functions'] }) {
  const others = targets.filter((target) => target.name !== name);
  if (others.length === 0) return 'All calls';
  const own = targets.find((target) => target.name === name)?.weight;
  const total = targets.reduce((sum, { weight }) => sum + weight, 0);
  return (
    <>
      {own} of {total}
      <span className="muted">, shared with {others.map((other) => other.name).join(', ')}</span>
    </>
  );
}
