import { useState } from 'react';
import { usePages, useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { FleetDocument, SystemDocument } from '../generated/operations.ts';
import { ActionButton, Button } from '../ui/button.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { formatCount } from '../ui/format.ts';
import { PageHeader } from '../ui/layout.tsx';
import { Link, paths, useSearchParameter } from '../ui/navigation.tsx';
import { Empty, Loaded, Notice } from '../ui/notice.tsx';
import { FleetFilters, useFleetView } from './fleet-filters.tsx';
import { FleetTable } from './fleet-table.tsx';
import { OnboardDialog } from './onboard-dialog.tsx';
import { PhaseFilter, phaseGroup, useFleetCounts } from './phase-filter.tsx';
import { SearchBox } from './search-box.tsx';

export function FleetPage() {
  const { mayAdminister } = useViewer();
  const system = useQuery(SystemDocument, {}, { pollMs: 10_000 }).data?.system;
  const [search, setSearch] = useSearchParameter('search');
  const [groupId, setGroupId] = useSearchParameter('phase');
  const { variables, extraChoices } = useFleetView();
  const counts = useFleetCounts(variables);
  const [filtering, setFiltering] = useState(extraChoices > 0);
  // The counts tell at once of a tenant that comes, goes or changes phase. Polling shows the rest.
  const tenants = usePages(FleetDocument, variables, ({ namespaces }) => namespaces, {
    keepPrevious: true,
    refreshOn: counts,
  });
  const error = tenants.error && new Error(tenants.error.message.replace(/^labelSelector/, '“Labels”'));
  const narrowed = Boolean(groupId || variables.search || extraChoices);

  return (
    <>
      <PageHeader
        title="Tenants"
        detail={system ? `Tenantry ${system.version} on the ${system.backend} backend` : 'Tenantry'}
        actions={
          mayAdminister && (
            <DialogButton variant="primary" icon="plus" dialog={(close) => <OnboardDialog onClose={close} />}>
              Onboard tenant
            </DialogButton>
          )
        }
      />
      {system?.problems.map((problem) => (
        <Notice key={problem} tone="bad">
          {problem}
        </Notice>
      ))}
      <PhaseFilter counts={counts} selected={phaseGroup(groupId)} onSelect={setGroupId} />
      <div className="card fleet" aria-busy={tenants.previous}>
        <SearchBox value={search} onChange={setSearch}>
          <Button variant="quiet" aria-expanded={filtering} onClick={() => setFiltering(!filtering)}>
            Filters{extraChoices > 0 && ` (${extraChoices})`}
          </Button>
        </SearchBox>
        {filtering && <FleetFilters />}
        <Loaded from={{ data: tenants.data, error }}>
          {(rows) =>
            rows.length === 0 ? (
              <NoTenants narrowed={narrowed} />
            ) : (
              <>
                <FleetTable tenants={rows} />
                <footer className="row muted fleet-footer">
                  Showing {formatCount(rows.length)} of{' '}
                  {formatCount(tenants.first?.namespaces.totalCount ?? 0)}
                  {tenants.loadMore && <ActionButton action={tenants.loadMore}>Show more</ActionButton>}
                </footer>
              </>
            )
          }
        </Loaded>
      </div>
    </>
  );
}

function NoTenants({ narrowed }: { narrowed: boolean }) {
  const { mayAdminister } = useViewer();
  if (narrowed) {
    const showAll = (
      <Link className="button" to={paths.home}>
        Show all tenants
      </Link>
    );
    return (
      <Empty icon="search" title="No tenant matches" action={showAll}>
        Try another search or filter. Retired tenants are listed only under “Retired”.
      </Empty>
    );
  }
  return (
    <Empty icon="grid" title="No tenants yet">
      A tenant is a namespace with its own functions, quota and tokens.{' '}
      {mayAdminister
        ? 'Choose “Onboard tenant” to add the first.'
        : 'They appear here as they are onboarded.'}
    </Empty>
  );
}
