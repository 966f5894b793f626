import { useState } from 'react';
import { usePages, useQuery } from '../data/use-query.ts';
import {
  AuditEntriesDocument,
  type LoggedChangeFragment,
  MutationNamesDocument,
} from '../generated/operations.ts';
import { Button } from '../ui/button.tsx';
import { Filters, InputFilter, SelectFilter } from '../ui/filters.tsx';
import { formatDayAndClock, formatMoment } from '../ui/format.ts';
import { HistoryUnavailable, isHistoryAway } from '../ui/from-history.tsx';
import { Card, Table } from '../ui/layout.tsx';
import { LoadMore } from '../ui/load-more.tsx';
import { Name } from '../ui/name.tsx';
import { Link, useAddress } from '../ui/navigation.tsx';
import { Empty, Loaded, Notice } from '../ui/notice.tsx';
import { useDebounced } from '../ui/use-debounced.ts';
import { dayRange } from './day-range.ts';
import { EntryDialog, OutcomeBadge } from './entry-dialog.tsx';
import { actionInWords, loggedActions, outcomeNames } from './words.ts';

/** Every tenant's entries, or those of one. A purged tenant of the same name is another tenancy. */
export function AuditLog({ tenant }: { tenant?: { tenancy: string | null } }) {
  const tenancy = tenant?.tenancy;
  const { pathname, search } = useAddress();
  const parameters = new URLSearchParams(useDebounced(search));
  const given = (name: string) => parameters.get(name)?.trim() || undefined;
  const { problem, ...range } = dayRange(given('from') ?? '', given('until') ?? '');
  const filter = {
    ...range,
    tenant: tenancy ? undefined : given('tenant'),
    caller: given('caller'),
    action: given('action'),
    outcome: given('outcome'),
  };
  const entries = usePages(AuditEntriesDocument, { ...filter, tenancy }, (result) => result.auditLog, {
    enabled: !problem,
  });
  // Not a row's own dialog, which would close when newer entries push that row off the page.
  const [opened, setOpened] = useState<LoggedChangeFragment>();
  const filtered = Object.values(filter).some(Boolean);

  if (isHistoryAway(entries.error)) return <HistoryUnavailable title="Audit log" error={entries.error} />;
  const clear = (
    <Link className="button" to={pathname}>
      Clear filters
    </Link>
  );
  return (
    <Card title="Audit log" actions={search && clear}>
      <AuditFilters withTenant={!tenancy} />
      {problem ? (
        <Notice tone="warning">{problem}</Notice>
      ) : (
        <>
          <Loaded from={entries}>
            {(all) =>
              all.length === 0 ? (
                <Empty icon="search" title={filtered ? 'No entries match' : 'Nothing has been changed yet'}>
                  {filtered
                    ? 'Try fewer filters. A name must be given in full.'
                    : 'Each change appears here, with who asked for it and what came of it.'}
                </Empty>
              ) : (
                <Table
                  label="entries"
                  columns={['Action', ...(tenancy ? [] : ['Tenant']), 'By', 'Outcome', 'When', '']}
                >
                  {all.map((entry) => (
                    <EntryRow
                      key={entry.id}
                      entry={entry}
                      withTenant={!tenancy}
                      onOpen={() => setOpened(entry)}
                    />
                  ))}
                </Table>
              )
            }
          </Loaded>
          <LoadMore of={entries} label="Show older entries" />
        </>
      )}
      {opened && (
        <EntryDialog
          entry={entries.data?.find(({ id }) => id === opened.id) ?? opened}
          onClose={() => setOpened(undefined)}
        />
      )}
    </Card>
  );
}

function AuditFilters({ withTenant }: { withTenant: boolean }) {
  const mutations = useQuery(MutationNamesDocument, {}, { constant: true }).data?.__type?.fields ?? [];
  const actions = loggedActions(mutations.map(({ name }) => name))
    .map((action) => [action, actionInWords(action)] as const)
    .sort(([, a], [, b]) => a.localeCompare(b));
  return (
    <Filters>
      {withTenant && <InputFilter label="Tenant" parameter="tenant" placeholder="Any" />}
      <InputFilter label="By" parameter="caller" placeholder="admin:alice" />
      <SelectFilter
        label="Action"
        parameter="action"
        options={{ '': 'Any', ...Object.fromEntries(actions) }}
      />
      <SelectFilter label="Outcome" parameter="outcome" options={{ '': 'Any', ...outcomeNames }} />
      <InputFilter label="From" parameter="from" type="date" />
      <InputFilter label="Until" parameter="until" type="date" />
    </Filters>
  );
}

function EntryRow({
  entry,
  withTenant,
  onOpen,
}: {
  entry: LoggedChangeFragment;
  withTenant: boolean;
  onOpen(): void;
}) {
  const { at, tenant, target, caller, outcome } = entry;
  const action = actionInWords(entry.action);
  return (
    <tr>
      <td>
        <strong>{action}</strong>
        {target && (
          <small>
            <Name>{target}</Name>
          </small>
        )}
      </td>
      {withTenant && <td>{tenant && <Name>{tenant}</Name>}</td>}
      <td>
        <Name>{caller}</Name>
      </td>
      <td>
        <OutcomeBadge outcome={outcome} />
      </td>
      <td className="muted">
        <time dateTime={at} title={formatMoment(at)}>
          {formatDayAndClock(at)}
        </time>
      </td>
      <td className="actions">
        <Button variant="quiet" aria-haspopup="dialog" aria-label={`Details of ${action}`} onClick={onOpen}>
          Details
        </Button>
      </td>
    </tr>
  );
}
