import { useQuery } from '../data/use-query.ts';
import { useSubscription } from '../data/use-subscription.ts';
import { useViewer } from '../data/viewer.ts';
import {
  FleetCountsDocument,
  type FleetCountsSubscription,
  type FleetRowFragment,
  RetiredTenantsDocument,
  SystemDocument,
} from '../generated/operations.ts';
import { DialogButton } from '../ui/dialog.tsx';
import { formatCount } from '../ui/format.ts';
import { PageHeader } from '../ui/layout.tsx';
import { useSearchParameter } from '../ui/navigation.tsx';
import { Empty, Loaded, Notice } from '../ui/notice.tsx';
import { useDebounced } from '../ui/use-debounced.ts';
import { useFleet } from './fleet-provider.tsx';
import { FleetTable } from './fleet-table.tsx';
import { OnboardDialog } from './onboard-dialog.tsx';
import { type Counts, PhaseFilter, type PhaseGroup, phaseGroup } from './phase-filter.tsx';
import { SearchBox } from './search-box.tsx';

const latestCounts = (_before: unknown, event: FleetCountsSubscription): Counts =>
  event.namespaceSummaryChanged;

export function FleetPage() {
  const { mayAdminister } = useViewer();
  const system = useQuery(SystemDocument, {}, { pollMs: 10_000 }).data?.system;
  const counts = useSubscription(FleetCountsDocument, {}, latestCounts).data;
  const [search, setSearch] = useSearchParameter('search');
  const [groupId, setGroupId] = useSearchParameter('phase');
  const group = phaseGroup(groupId);
  const wanted = search.trim().toLowerCase();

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
      <PhaseFilter counts={counts} selected={group} onSelect={setGroupId} />
      <div className="card">
        <SearchBox value={search} onChange={setSearch} />
        {group.phases.includes('REMOVED') ? (
          <RetiredTenants search={wanted} counts={counts} />
        ) : (
          <ServedTenants search={wanted} group={group} />
        )}
      </div>
    </>
  );
}

function ServedTenants({ search, group }: { search: string; group: PhaseGroup }) {
  const { mayAdminister } = useViewer();
  const matches = ({ name, owner, phase }: FleetRowFragment) =>
    group.phases.includes(phase) && (name.includes(search) || owner?.toLowerCase().includes(search));
  return (
    <Loaded from={useFleet()}>
      {(tenants) =>
        tenants.length > 0 ? (
          <Matches key={`${group.id}/${search}`} tenants={tenants.filter(matches)} total={tenants.length} />
        ) : (
          <Empty icon="grid" title="No tenants yet">
            A tenant is a namespace with its own functions, quota and tokens.{' '}
            {mayAdminister
              ? 'Choose “Onboard tenant” to add the first.'
              : 'They appear here as they are onboarded.'}
          </Empty>
        )
      }
    </Loaded>
  );
}

/** The stream leaves retired tenants out, so they are asked for. */
function RetiredTenants({ search, counts }: { search: string; counts: Counts | undefined }) {
  const retired = useQuery(
    RetiredTenantsDocument,
    { search: useDebounced(search) },
    { refreshOn: useDebounced(counts) },
  );
  return (
    <Loaded from={retired}>
      {({ namespaces }) => <Matches tenants={namespaces.nodes} total={namespaces.totalCount} />}
    </Loaded>
  );
}

function Matches({ tenants, total }: { tenants: readonly FleetRowFragment[]; total: number }) {
  if (tenants.length === 0)
    return (
      <Empty icon="search" title="No tenant matches">
        Try another search or phase.
      </Empty>
    );
  return (
    <>
      <FleetTable tenants={tenants} />
      <footer className="muted">
        Showing {formatCount(tenants.length)} of {formatCount(total)}
      </footer>
    </>
  );
}
