import { useState } from 'react';
import type { UsagePageQuery } from '../generated/operations.ts';
import { formatBytes, formatCount, formatDuration } from '../ui/format.ts';
import { Table } from '../ui/layout.tsx';
import { LoadMore } from '../ui/load-more.tsx';
import { Name } from '../ui/name.tsx';

type Row = UsagePageQuery['usageReport']['nodes'][number];

const measures = [
  { key: 'calls', label: 'Calls', format: formatCount },
  { key: 'errors', label: 'Errors', format: formatCount },
  { key: 'executionMs', label: 'Running time', format: formatDuration },
  { key: 'bytesSent', label: 'Data sent', format: formatBytes },
] as const;

const rowsAtOnce = 100;

interface UsageTableProps {
  rows: readonly Row[];
  withTenant: boolean;
  byFunction: boolean;
  byDay: boolean;
}

/** The totals, then the days in order, or else the rows with the most calls first. */
export function UsageTable({ rows, withTenant, byFunction, byDay }: UsageTableProps) {
  const [shown, setShown] = useState(rowsAtOnce);
  const ordered = byDay ? rows : rows.toSorted((a, b) => b.calls - a.calls);
  const lastTenancy = new Map(rows.map(({ tenant, tenancy }) => [tenant, tenancy]));
  const reusedNames = new Set(
    rows.filter(({ tenant, tenancy }) => lastTenancy.get(tenant) !== tenancy).map(({ tenant }) => tenant),
  );
  const headings = [withTenant && 'Tenant', byFunction && 'Function', byDay && 'Day'].filter(
    (each) => each !== false,
  );
  return (
    <div className="usage">
      <dl className="usage-totals">
        {measures.map(({ key, label, format }) => (
          <div key={key}>
            <dt>{label}</dt>
            <dd>{format(rows.reduce((sum, row) => sum + row[key], 0))}</dd>
          </div>
        ))}
      </dl>
      <Table label="usage" columns={[...headings, ...measures.map(({ label }) => label)]}>
        {ordered.slice(0, shown).map((row) => (
          <tr key={`${row.tenancy} ${row.functionName} ${row.from}`}>
            {withTenant && (
              <td>
                <Name>{row.tenant}</Name>
                {reusedNames.has(row.tenant) && <small>{row.tenancy}</small>}
              </td>
            )}
            {byFunction && (
              <td>
                <Name>{row.functionName ?? ''}</Name>
              </td>
            )}
            {byDay && <td>{row.from.slice(0, 10)}</td>}
            {measures.map(({ key, format }) => (
              <td key={key}>{format(row[key])}</td>
            ))}
          </tr>
        ))}
      </Table>
      {shown < rows.length && <LoadMore of={{ loadMore: async () => setShown(shown + rowsAtOnce) }} />}
    </div>
  );
}
