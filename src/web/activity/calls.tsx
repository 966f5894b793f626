import { memo } from 'react';
import type { Pages } from '../data/use-query.ts';
import type { CallPageFragment } from '../generated/operations.ts';
import { logsPath } from '../logs/logs-path.ts';
import { ActionButton } from '../ui/button.tsx';
import { formatDayAndClock, formatDuration, formatMoment } from '../ui/format.ts';
import { Table } from '../ui/layout.tsx';
import { Name } from '../ui/name.tsx';
import { Link } from '../ui/navigation.tsx';
import { Empty, Loaded } from '../ui/notice.tsx';
import { Badge, HttpStatus } from '../ui/status.tsx';

type Call = CallPageFragment['nodes'][number];

interface CallsProps {
  namespace: string;
  pages: Pages<Call>;
  /** Where the list ends. It is no variable of the query, which would lose its pages whenever the range moved on. */
  from: string;
  withFunction?: boolean;
}

const whyFewer =
  'Single calls are kept for a shorter time than the totals, and in heavy traffic only a sample is.';

export function Calls({ pages, from, ...rowProps }: CallsProps) {
  const columns = [
    'When',
    ...(rowProps.withFunction ? ['Function'] : []),
    'Status',
    'Method',
    'Duration',
    '',
  ];
  return (
    <Loaded from={pages}>
      {(loaded) => {
        const calls = loaded.filter(({ at }) => Date.parse(at) >= Date.parse(from));
        if (calls.length === 0)
          return (
            <Empty icon="play" title="No calls to list">
              Choose another range, or make a call. {whyFewer}
            </Empty>
          );
        return (
          <>
            <Table label="calls" columns={columns}>
              {calls.map((call) => (
                <CallRow key={`${call.at} ${call.requestId} ${call.durationMs}`} call={call} {...rowProps} />
              ))}
            </Table>
            <div className="row calls-foot">
              {pages.loadMore && calls.length === loaded.length ? (
                <ActionButton action={pages.loadMore}>Show older calls</ActionButton>
              ) : (
                <small>{whyFewer}</small>
              )}
            </div>
          </>
        );
      }}
    </Loaded>
  );
}

const CallRow = memo(
  ({ call, namespace, withFunction }: { call: Call } & Omit<CallsProps, 'pages' | 'from'>) => (
    <tr>
      <td>
        <time dateTime={call.at} title={formatMoment(call.at)}>
          {formatDayAndClock(call.at)}
        </time>
      </td>
      {withFunction && (
        <td>
          <Name>{call.functionName}</Name>
        </td>
      )}
      <td>
        <HttpStatus status={call.status} />
      </td>
      <td className="mono">{call.method}</td>
      <td>
        {formatDuration(call.durationMs)} {call.coldStart && <Badge>Cold start</Badge>}
      </td>
      <td className="actions">
        <Link
          className="button button-quiet"
          to={logsPath({ namespace, name: call.functionName }, call.requestId)}
        >
          Log lines
        </Link>
      </td>
    </tr>
  ),
);
