import { Traffic } from '../activity/traffic.tsx';
import { functionStream } from '../data/streams.ts';
import { useLiveList } from '../data/use-live-list.ts';
import { useQuery } from '../data/use-query.ts';
import { type TenantDetailFragment, TenantQuotaDocument } from '../generated/operations.ts';
import { Card } from '../ui/layout.tsx';
import { Loaded } from '../ui/notice.tsx';
import { FunctionList } from './function-list.tsx';
import { PartsProgress } from './parts-progress.tsx';
import { Quota } from './quota.tsx';
import { Timeline } from './timeline.tsx';

export function Overview({ tenant }: { tenant: TenantDetailFragment }) {
  const { name } = tenant;
  const functions = useLiveList(functionStream, { namespace: name });
  const quota = useQuery(TenantQuotaDocument, { name }, { pollMs: 5000, refreshOn: functions.data?.length });
  return (
    <div className="columns">
      <div className="stack">
        <Card title="Functions">
          <Loaded from={functions}>{(list) => <FunctionList namespace={name} functions={list} />}</Loaded>
        </Card>
        <Traffic namespace={name} />
        <Loaded from={quota}>
          {({ namespace }) =>
            namespace && <Quota namespace={name} quota={namespace.quota} onChange={quota.refresh} />
          }
        </Loaded>
      </div>
      <div className="stack">
        <Card title="Parts">
          <PartsProgress tenant={tenant} />
        </Card>
        <Timeline key={tenant.id} tenant={tenant} />
      </div>
    </div>
  );
}
