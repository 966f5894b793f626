import { useState } from 'react';
import { usePages, useQuery } from '../data/use-query.ts';
import { TenantCallsDocument, TenantFiguresDocument } from '../generated/operations.ts';
import { FromHistory } from '../ui/from-history.tsx';
import { Card } from '../ui/layout.tsx';
import { Calls } from './calls.tsx';
import { CallsChart } from './figure-charts.tsx';
import { RangePicker } from './range-picker.tsx';
import { useChartRange } from './use-chart-range.ts';

/** The calls of all of a tenant's functions. */
export function Traffic({ namespace }: { namespace: string }) {
  const { bounds, options } = useChartRange();
  const [listed, setListed] = useState(false);
  const traffic = useQuery(TenantFiguresDocument, { namespace, ...bounds }, options);
  const calls = usePages(
    TenantCallsDocument,
    { namespace, to: bounds.to },
    (page) => page.namespace?.invocationRecords,
    { enabled: listed },
  );
  return (
    <FromHistory title="Traffic" from={traffic}>
      {({ namespace: tenant }) =>
        tenant?.figuresBetween && (
          <Card title="Traffic" actions={<RangePicker usual="hour" />}>
            <CallsChart figures={tenant.figuresBetween} asked={traffic.previous ? undefined : bounds} />
            <details
              className="traffic-calls"
              onToggle={({ currentTarget }) => setListed(currentTarget.open)}
            >
              <summary>List the calls</summary>
              {listed && <Calls namespace={namespace} pages={calls} from={bounds.from} withFunction />}
            </details>
          </Card>
        )
      }
    </FromHistory>
  );
}
