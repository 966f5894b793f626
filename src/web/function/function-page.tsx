import { Fragment, useState } from 'react';
import { Activity } from '../activity/activity.tsx';
import { functionStream } from '../data/streams.ts';
import { useLiveList } from '../data/use-live-list.ts';
import { useQuery } from '../data/use-query.ts';
import { FunctionSettings } from '../function-settings/function-settings.tsx';
import { FunctionDetailDocument } from '../generated/operations.ts';
import { Jobs } from '../job/jobs.tsx';
import { LogSearch } from '../logs/log-search.tsx';
import { Logs } from '../logs/recent-log.tsx';
import { FunctionRoutes } from '../routes/routes.tsx';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { paths } from '../ui/navigation.tsx';
import { Notice, Placeholder } from '../ui/notice.tsx';
import { type Section, Tabs } from '../ui/tabs.tsx';
import { BuildLog } from './build-log.tsx';
import { FunctionHeader } from './function-header.tsx';
import type { FunctionProps, FunctionSelector } from './function-props.ts';
import { InvokePanel } from './invoke-panel.tsx';
import { MissingFunction } from './missing-function.tsx';
import { CanaryStatus } from './revisions/canary.tsx';
import { Revisions } from './revisions/revisions.tsx';
import { Source } from './source.tsx';

export function FunctionPage({ section, ...selector }: FunctionSelector & { section: string }) {
  const { suspended } = useTenant();
  // Events say when to look again.
  const changes = useLiveList(functionStream, selector).data;
  const { data, error } = useQuery(FunctionDetailDocument, selector, { refreshOn: changes });
  const fn = data?.function;
  const [wasSeen, setWasSeen] = useState(false);
  if (fn && !wasSeen) setWasSeen(true);
  // An answer from an earlier visit may say that there is none, though it has been created since.
  if (!data || (!fn && changes?.length !== 0)) return <Placeholder error={error} />;
  if (!fn) return <MissingFunction selector={selector} wasSeen={wasSeen} />;

  const props = { selector, fn };
  const sections: Section[] = [
    { id: '', label: 'Code', content: <Workbench {...props} /> },
    { id: 'activity', label: 'Activity', content: <Activity selector={selector} /> },
    { id: 'logs', label: 'Logs', content: <LogSearch selector={selector} /> },
    { id: 'revisions', label: 'Revisions', content: <Revisions {...props} /> },
    { id: 'routes', label: 'Routes', content: <FunctionRoutes {...props} /> },
    { id: 'jobs', label: 'Jobs', content: <Jobs namespace={selector.namespace} functionName={fn.name} /> },
    { id: 'settings', label: 'Settings', content: <FunctionSettings selector={selector} /> },
  ];

  // The key closes any dialog that was opened for a namesake.
  return (
    <Fragment key={fn.id}>
      <FunctionHeader fn={fn} />
      {suspended && (
        <Notice tone="warning">
          Its tenant is suspended. Calls get 503, and nothing can be deployed, until an admin resumes it.
        </Notice>
      )}
      {fn.statusMessage && (
        <Notice tone={fn.status === 'FAILED' ? 'bad' : 'warning'}>{fn.statusMessage}</Notice>
      )}
      <CanaryStatus {...props} withOutcome={section === 'revisions'} />
      <Tabs base={paths.function(selector.namespace, fn.name)} current={section} sections={sections} />
    </Fragment>
  );
}

function Workbench(props: FunctionProps) {
  const { selector, fn } = props;
  const { name: packageName, buildStatus } = fn.latestPackage ?? {};
  // The log's stream ends with its build, so a build that is repeated needs another.
  const buildKey = `${packageName} ${buildStatus === 'FAILED'}`;
  return (
    <div className="columns">
      <div className="stack">
        <Source {...props} />
        {packageName && (
          <BuildLog
            key={buildKey}
            namespace={selector.namespace}
            name={packageName}
            rebuildable={fn.revisions.some(({ number, asCanary }) => number === fn.revision && !asCanary)}
          />
        )}
        <Logs selector={selector} />
      </div>
      <InvokePanel {...props} />
    </div>
  );
}
