import { useQuery } from '../data/use-query.ts';
import {
  FunctionActivityDocument,
  type FunctionActivityQuery,
  FunctionInstancesDocument,
  type FunctionInstancesQuery,
} from '../generated/operations.ts';
import { CallsChart, LatencyChart } from '../ui/figure-charts.tsx';
import { formatDuration } from '../ui/format.ts';
import { FromHistory } from '../ui/from-history.tsx';
import { Card, Table } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/notice.tsx';
import { Badge, HttpStatus } from '../ui/status.tsx';
import { RelativeTime } from '../ui/time.tsx';
import type { FunctionSelector } from './function-props.ts';

type Recent = NonNullable<FunctionActivityQuery['function']>;

export function Activity({ selector }: { selector: FunctionSelector }) {
  const recent = useQuery(FunctionActivityDocument, selector, { pollMs: 3000 });
  const running = useQuery(FunctionInstancesDocument, selector, { pollMs: 3000 });
  return (
    <div className="halves">
      <FromHistory title="Traffic and recent calls" from={recent}>
        {({ function: fn }) =>
          fn && (
            <>
              <CallsChart figures={fn.figures} />
              <LatencyChart figures={fn.figures} />
              <Card title="Recent calls">
                <Calls invocations={fn.invocations} />
              </Card>
            </>
          )
        }
      </FromHistory>
      <Card title="Instances">
        <Loaded from={running}>{({ function: fn }) => fn && <Instances instances={fn.instances} />}</Loaded>
      </Card>
    </div>
  );
}

function Calls({ invocations }: Pick<Recent, 'invocations'>) {
  if (invocations.length === 0)
    return (
      <Empty icon="play" title="No recent calls">
        Call its URL, or invoke it from the Code tab.
      </Empty>
    );
  return (
    <Table label="calls" columns={['Status', 'Method', 'Duration', 'When']}>
      {invocations.map(({ requestId, at, status, method, durationMs, coldStart }) => (
        <tr key={`${at} ${requestId}`}>
          <td>
            <HttpStatus status={status} />
          </td>
          <td>
            <code>{method}</code>
          </td>
          <td>
            {formatDuration(durationMs)} {coldStart && <Badge>Cold start</Badge>}
          </td>
          <td className="muted">
            <RelativeTime at={at} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

function Instances({ instances }: NonNullable<FunctionInstancesQuery['function']>) {
  if (instances.length === 0)
    return (
      <Empty icon="grid" title="Nothing is running">
        The next call starts an instance.
      </Empty>
    );
  return (
    <Table label="instances" columns={['Name', 'Calls in flight', 'Started']}>
      {instances.map(({ name, inFlight, startedAt }) => (
        <tr key={name}>
          <td>
            <code>{name}</code>
          </td>
          <td>{inFlight}</td>
          <td className="muted">
            <RelativeTime at={startedAt} />
          </td>
        </tr>
      ))}
    </Table>
  );
}
