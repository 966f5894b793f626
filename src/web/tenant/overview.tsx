import { functionStream } from '../data/streams.ts';
import { useLiveList } from '../data/use-live-list.ts';
import { useQuery } from '../data/use-query.ts';
import { type TenantDetailFragment, TenantUsageDocument } from '../generated/operations.ts';
import { CallsChart } from '../ui/figure-charts.tsx';
import { Card } from '../ui/layout.tsx';
import { Loaded } from '../ui/notice.tsx';
import { FunctionList } from './function-list.tsx';
import { PartsProgress } from './parts-progress.tsx';
import { Quota } from './quota.tsx';
import { Timeline } from './timeline.tsx';

export function Overview({ tenant }: { tenant: TenantDetailFragment }) {
  const { name } = tenant;
  const functions = useLiveList(functionStream, { namespace: name });
  const usage = useQuery(TenantUsageDocument, { name }, { pollMs: 5000, refreshOn: functions.data?.length });
  return (
    <div className="columns">
      <div className="stack">
        <Card title="Functions">
          <Loaded from={functions}>{(list) => <FunctionList namespace={name} functions={list} />}</Loaded>
        </Card>
        <Loaded from={usage}>
          {({ namespace }) =>
            namespace && (
              <>
                <CallsChart figures={namespace.figures} />
                <Quota namespace={name} quota={namespace.quota} onChange={usage.refresh} />
              </>
            )
          }
        </Loaded>
      </div>
      <div className="stack">
        <Card title="Parts">
          <PartsProgress tenant={tenant} />
        </Card>
        <Timeline transitions={tenant.transitions} />
      </div>
    </div>
  );
}
