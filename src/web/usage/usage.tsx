import { monthAround } from '../../client/month.ts';
import { useAllPages } from '../data/use-query.ts';
import { UsagePageDocument } from '../generated/operations.ts';
import { ActionButton } from '../ui/button.tsx';
import { Filters, SelectFilter } from '../ui/filters.tsx';
import { HistoryUnavailable, isHistoryAway } from '../ui/from-history.tsx';
import { Card } from '../ui/layout.tsx';
import { useSearchParameter } from '../ui/navigation.tsx';
import { Empty, Loaded, Notice } from '../ui/notice.tsx';
import { downloadReport } from './report.ts';
import { UsageTable } from './usage-table.tsx';

/** As many as the server keeps whole by default. The address can name an earlier one. */
const monthsOffered = 13;

/** Such as `2030-01`, in UTC. */
function monthBefore(months: number): string {
  const now = new Date();
  return new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - months)).toISOString().slice(0, 7);
}

const monthName = (month: string): string =>
  new Date(month).toLocaleDateString('en', { month: 'long', year: 'numeric', timeZone: 'UTC' });

/** Every tenant's usage, or that of one. A purged tenant of the same name is another tenancy. */
export function Usage({ tenant }: { tenant?: { name: string; tenancy: string | null } }) {
  const thisMonth = monthBefore(0);
  const month = useSearchParameter('month')[0] || thisMonth;
  const [by] = useSearchParameter('by');
  const valid = /^2\d{3}-(0[1-9]|1[0-2])$/.test(month);
  const byDay = tenant !== undefined && by === 'day';
  const selection = {
    ...monthAround(valid ? month : thisMonth),
    tenant: tenant?.name,
    tenancy: tenant?.tenancy,
    byFunction: tenant ? !byDay : by === 'function',
    period: byDay ? ('DAY' as const) : undefined,
  };
  // Totals and the order by calls need every row. The server has to add them up, so it is asked seldom.
  const report = useAllPages(UsagePageDocument, selection, (result) => result.usageReport, {
    pollMs: 60_000,
    enabled: valid,
  });

  if (isHistoryAway(report.error)) return <HistoryUnavailable title="Usage" error={report.error} />;
  const earlier = Array.from({ length: monthsOffered - 1 }, (_, index) => monthBefore(index + 1));
  const months = {
    '': 'This month',
    ...Object.fromEntries(earlier.map((each) => [each, monthName(each)])),
  };
  const fileName = `${['usage', tenant?.name, month].filter(Boolean).join('-')}.csv`;
  const download = (
    <ActionButton icon="download" action={() => downloadReport(selection, fileName)}>
      Download CSV
    </ActionButton>
  );
  return (
    <Card title="Usage" actions={valid && download}>
      <Filters>
        <SelectFilter label="Month" parameter="month" options={months} />
        <SelectFilter
          label="A row for each"
          parameter="by"
          options={tenant ? { '': 'Function', day: 'Day' } : { '': 'Tenant', function: 'Function' }}
        />
      </Filters>
      {valid ? (
        <Loaded from={report}>
          {(rows) =>
            rows.length === 0 ? (
              <Empty icon="clock" title={`No calls in ${monthName(month)}`}>
                Call a function, or choose another month.
              </Empty>
            ) : (
              <UsageTable
                key={`${month} ${by}`}
                rows={rows}
                withTenant={!tenant}
                byFunction={selection.byFunction}
                byDay={byDay}
              />
            )
          }
        </Loaded>
      ) : (
        <Notice tone="warning">
          “{month}” is not a month such as {thisMonth}.
        </Notice>
      )}
      <footer className="muted">
        Months and days are in UTC. A call counts if it got an instance. The figures refresh once a minute.
      </footer>
    </Card>
  );
}
