import { usePages, useQuery } from '../data/use-query.ts';
import type { FunctionSelector } from '../function/function-props.ts';
import {
  FunctionCallsDocument,
  FunctionFiguresDocument,
  FunctionInstancesDocument,
  type FunctionInstancesQuery,
} from '../generated/operations.ts';
import { FromHistory } from '../ui/from-history.tsx';
import { Card, Table } from '../ui/layout.tsx';
import { Name } from '../ui/name.tsx';
import { Empty, Loaded } from '../ui/notice.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { Calls } from './calls.tsx';
import { CallsChart, LatencyChart } from './figure-charts.tsx';
import { RangePicker } from './range-picker.tsx';
import { useChartRange } from './use-chart-range.ts';

export function Activity({ selector }: { selector: FunctionSelector }) {
  const { bounds, options } = useChartRange();
  const traffic = useQuery(FunctionFiguresDocument, { ...selector, ...bounds }, options);
  const calls = usePages(
    FunctionCallsDocument,
    { ...selector, to: bounds.to },
    (page) => page.function?.invocationRecords,
  );
  const running = useQuery(FunctionInstancesDocument, selector, { pollMs: 3000 });
  return (
    <>
      <div className="row">
        <RangePicker usual="hour" />
      </div>
      <FromHistory title="Traffic and calls" from={traffic}>
        {({ function: fn }) =>
          fn?.figuresBetween && (
            <>
              <div className="halves chart-pair">
                <Card title="Traffic">
                  <CallsChart figures={fn.figuresBetween} asked={traffic.previous ? undefined : bounds} />
                </Card>
                <Card title="Latency">
                  <LatencyChart figures={fn.figuresBetween} />
                </Card>
              </div>
              <Card title="Calls">
                <Calls namespace={selector.namespace} pages={calls} from={bounds.from} />
              </Card>
            </>
          )
        }
      </FromHistory>
      <Card title="Instances">
        <Loaded from={running}>{({ function: fn }) => fn && <Instances instances={fn.instances} />}</Loaded>
      </Card>
    </>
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
            <code>
              <Name>{name}</Name>
            </code>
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
