import { mutate } from '../data/requests.ts';
import { type Pages, usePages, useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { ConfirmButton } from '../forms/form-dialog.tsx';
import type { FunctionProps } from '../function/function-props.ts';
import {
  DeleteRouteDocument,
  FunctionRoutesDocument,
  type RouteRowFragment,
  TenantRoutesDocument,
} from '../generated/operations.ts';
import { FunctionLink } from '../tenant/function-links.tsx';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { CopyButton } from '../ui/button.tsx';
import { EditButton, ListCard } from '../ui/list-card.tsx';
import { Name } from '../ui/name.tsx';
import { AccessBadge, Badge } from '../ui/status.tsx';
import { pathOf, RouteDialog } from './route-dialog.tsx';

export function TenantRoutes() {
  const namespace = useTenant().name;
  return (
    <RouteList list={usePages(TenantRoutesDocument, { namespace }, (page) => page.namespace?.httpTriggers)} />
  );
}

export function FunctionRoutes({ selector, fn }: FunctionProps) {
  // The function's events report its own route and whether it is public, but not the other routes.
  const { data, error } = useQuery(FunctionRoutesDocument, selector, { refreshOn: fn });
  return <RouteList list={{ data: data?.function?.httpTriggers, error }} functionName={fn.name} />;
}

function RouteList({ list, functionName }: { list: Pages<RouteRowFragment>; functionName?: string }) {
  const { mayManage } = useViewer();
  const { name: namespace, exists, changeable } = useTenant();
  const readOnly = !(mayManage && changeable);
  return (
    <ListCard
      noun="route"
      icon="play"
      list={list}
      newDialog={!readOnly && ((close) => <RouteDialog functionName={functionName} onClose={close} />)}
      whenEmpty={
        functionName
          ? 'Add one to give it an address. Until then, schedules and other functions can still call it.'
          : 'Each function that you deploy gets one. Add more for other paths, or to share calls between functions.'
      }
      columns={['Route', 'Access', 'Methods', 'Leads to', 'Name', '']}
    >
      {(route) => (
        <>
          <td>
            <code>
              {route.host}
              {pathOf(route)}
            </code>
            {route.tenantUrl && (
              <p className="muted">
                <code>{route.tenantUrl}</code>
              </p>
            )}
            {route.problem && <p className="cell-problem">{route.problem}</p>}
          </td>
          <td>
            <div className="wrapping">
              <AccessBadge isPublic={route.public} /> {route.cors && <Badge>CORS</Badge>}
            </div>
          </td>
          <td>
            <code>{route.methods.join(' ')}</code>
          </td>
          <td>
            <Targets targets={route.functions} />
          </td>
          <td className="muted">
            <Name>{route.name}</Name>
          </td>
          <td className="actions">
            <CopyButton text={route.url} label={`Copy the URL of ${route.name}`} />
            <EditButton
              subject={route.name}
              readOnly={readOnly}
              dialog={(close) => <RouteDialog existing={route} readOnly={readOnly} onClose={close} />}
            />
            {mayManage && exists && (
              <ConfirmButton
                variant="quiet"
                verb="Delete"
                subject={route.name}
                action={() =>
                  mutate(DeleteRouteDocument, { namespace, name: route.name, expectedId: route.id })
                }
              >
                Calls to <code className="path">{pathOf(route)}</code> no longer reach{' '}
                {route.functions.map(({ name }) => name).join(' or ')}. No function is deleted.
              </ConfirmButton>
            )}
          </td>
        </>
      )}
    </ListCard>
  );
}

function Targets({ targets }: { targets: RouteRowFragment['functions'] }) {
  // Weights that were written with kubectl need not add up to 100.
  const total = targets.reduce((sum, { weight }) => sum + weight, 0) || 1;
  return targets.map(({ name, weight }) => (
    <div key={name} className="share">
      <FunctionLink name={name} />{' '}
      {targets.length > 1 && <span className="muted">{Math.round((100 * weight) / total)}%</span>}
    </div>
  ));
}
