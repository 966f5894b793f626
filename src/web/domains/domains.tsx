import { mutate } from '../data/requests.ts';
import { useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { ConfirmButton } from '../forms/form-dialog.tsx';
import {
  type DomainEntryFragment,
  RemoveDomainDocument,
  TenantDomainsDocument,
} from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { Card, Table } from '../ui/layout.tsx';
import { Link, paths } from '../ui/navigation.tsx';
import { Empty, Loaded } from '../ui/notice.tsx';
import { Badge } from '../ui/status.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { DomainDialog } from './domain-dialog.tsx';

export function Domains() {
  const { name, exists } = useTenant();
  const editable = useViewer().mayAdminister && exists;
  const query = useQuery(TenantDomainsDocument, { name });
  const domains = query.data?.namespace?.domains ?? [];
  return (
    <Card
      title="Domains"
      actions={
        editable && (
          <DialogButton icon="plus" dialog={(close) => <DomainDialog onClose={close} />}>
            Add domain
          </DialogButton>
        )
      }
    >
      <Loaded from={query}>
        {() =>
          domains.length === 0 ? (
            <Empty icon="globe" title="No domains yet">
              A domain such as shop.example.com serves this tenant’s public routes, or one function, from its
              root. {editable ? 'Choose “Add domain” to add the first.' : 'An admin can add one.'}
            </Empty>
          ) : (
            <>
              <Table label="domains" columns={['Domain', 'Serves', 'State', 'Added', '']}>
                {domains.map((domain) => (
                  <Row key={`${domain.id} ${domain.createdAt}`} domain={domain} editable={editable} />
                ))}
              </Table>
              <footer className="muted">
                Next, point each name’s DNS record at this server’s router, or at a proxy that passes on the
                Host header. Tenantry does not check DNS or certificates, so open the link to see whether the
                name works.
              </footer>
            </>
          )
        }
      </Loaded>
    </Card>
  );
}

function Row({ domain, editable }: { domain: DomainEntryFragment; editable: boolean }) {
  const { name: namespace, suspended } = useTenant();
  const { host, url, functionName, problem } = domain;
  return (
    <tr>
      <td>
        <a className="text-link" href={url} target="_blank" rel="noreferrer">
          <code>{host}</code>
        </a>
      </td>
      <td>
        {functionName ? (
          <Link className="text-link" to={paths.function(namespace, functionName)}>
            {functionName}
          </Link>
        ) : (
          'All public routes'
        )}
      </td>
      <td>
        {problem ? (
          <>
            <Badge tone="bad">Not answering</Badge>
            <p className="cell-problem">{problem}</p>
          </>
        ) : (
          <Badge tone={suspended ? 'warning' : 'good'}>{suspended ? 'Suspended' : 'Routed'}</Badge>
        )}
      </td>
      <td className="muted">
        <RelativeTime at={domain.createdAt} />
      </td>
      <td className="actions">
        {editable && (
          <>
            <DialogButton
              variant="quiet"
              aria-label={`Edit ${host}`}
              dialog={(close) => <DomainDialog domain={domain} onClose={close} />}
            >
              Edit
            </DialogButton>
            <ConfirmButton
              verb="Remove"
              subject={host}
              variant="quiet"
              action={() => mutate(RemoveDomainDocument, { namespace, host })}
            >
              It answers 404 at once, and can be given to another tenant.
            </ConfirmButton>
          </>
        )}
      </td>
    </tr>
  );
}
