import { Traffic } from '../activity/traffic.tsx';
import { functionStream } from '../data/streams.ts';
import { useLiveList } from '../data/use-live-list.ts';
import { Quota } from '../limits/quota.tsx';
import { Card } from '../ui/layout.tsx';
import { Loaded } from '../ui/notice.tsx';
import { About } from './about.tsx';
import { FunctionList } from './function-list.tsx';
import { PartsProgress } from './parts-progress.tsx';
import { useTenant } from './tenant-scope.tsx';
import { Timeline } from './timeline.tsx';

export function Overview() {
  const tenant = useTenant();
  const { name } = tenant;
  const functions = useLiveList(functionStream, { namespace: name });
  return (
    <div className="columns">
      <div className="stack">
        <Card title="Functions">
          <Loaded from={functions}>{(list) => <FunctionList functions={list} />}</Loaded>
        </Card>
        <Traffic namespace={name} />
        <Quota refreshOn={functions.data?.length} />
      </div>
      <div className="stack">
        <About />
        <Card title="Parts">
          <PartsProgress tenant={tenant} />
        </Card>
        <Timeline />
      </div>
    </div>
  );
}
