import { Activity } from '../activity/activity.tsx';
import { functionStream } from '../data/streams.ts';
import { useLiveList } from '../data/use-live-list.ts';
import { useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { FunctionDetailDocument } from '../generated/operations.ts';
import { Jobs } from '../job/jobs.tsx';
import { LogSearch } from '../logs/log-search.tsx';
import { Logs } from '../logs/recent-log.tsx';
import { CopyButton } from '../ui/button.tsx';
import { languageNames, styleNames } from '../ui/format.ts';
import { NotFound, PageHeader } from '../ui/layout.tsx';
import { paths } from '../ui/navigation.tsx';
import { Notice, Placeholder } from '../ui/notice.tsx';
import { AccessBadge, Badge, StateBadge } from '../ui/status.tsx';
import { type Section, Tabs } from '../ui/tabs.tsx';
import { BuildLog } from './build-log.tsx';
import { Canary } from './canary.tsx';
import type { FunctionProps, FunctionSelector } from './function-props.ts';
import { FunctionSettings } from './function-settings.tsx';
import { InvokePanel } from './invoke-panel.tsx';
import { isOwnRoutePublic } from './own-route.ts';
import { Revisions } from './revisions.tsx';
import { Routes } from './routes.tsx';
import { Source } from './source.tsx';

export function FunctionPage({ section, ...selector }: FunctionSelector & { section: string }) {
  const { mayManage } = useViewer();
  // Events say when to look again. The source is too large to send with each of them.
  const changes = useLiveList(functionStream, selector).data;
  const { data, error, refresh } = useQuery(FunctionDetailDocument, selector, { refreshOn: changes });
  if (!data) return <Placeholder error={error} />;
  const fn = data.function;
  if (!fn) return <NotFound what={`function named ${selector.name}`} />;

  const props = { selector, fn, refresh };
  const sections: Section[] = [
    { id: '', label: 'Code', content: <Workbench key={fn.id} {...props} /> },
    { id: 'activity', label: 'Activity', content: <Activity selector={selector} /> },
    { id: 'logs', label: 'Logs', content: <LogSearch key={fn.id} selector={selector} /> },
    { id: 'revisions', label: 'Revisions', content: <Revisions {...props} /> },
    { id: 'routes', label: 'Routes', content: <Routes {...props} /> },
    { id: 'settings', label: 'Settings', content: <FunctionSettings {...props} />, hidden: !mayManage },
    {
      id: 'jobs',
      label: 'Jobs',
      content: <Jobs key={fn.id} namespace={selector.namespace} functionName={fn.name} />,
      more: true,
    },
  ];

  return (
    <>
      <PageHeader
        title={fn.name}
        badges={<StateBadge state={fn.status} />}
        detail={
          fn.url && (
            <>
              {isOwnRoutePublic(fn) ? (
                <a className="mono" href={fn.url} target="_blank" rel="noreferrer">
                  {fn.url}
                </a>
              ) : (
                <span>
                  <code>{fn.url}</code> needs a token
                </span>
              )}
              <CopyButton text={fn.url} label="Copy the URL" />
              {fn.tenantUrl && (
                <>
                  <a className="mono" href={fn.tenantUrl} target="_blank" rel="noreferrer">
                    {fn.tenantUrl}
                  </a>
                  <CopyButton text={fn.tenantUrl} label="Copy the tenant URL" />
                </>
              )}
            </>
          )
        }
        actions={
          <>
            {fn.language && <Badge>{languageNames[fn.language]}</Badge>}
            {fn.style && <Badge>{styleNames[fn.style]}</Badge>}
            <AccessBadge isPublic={fn.public} />
            {fn.servingRevision != null && <Badge>Serving revision {fn.servingRevision}</Badge>}
          </>
        }
      />
      {fn.statusMessage && (
        <Notice tone={fn.status === 'FAILED' ? 'bad' : 'warning'}>{fn.statusMessage}</Notice>
      )}
      {fn.canary && <Canary key={fn.canary.revision} {...props} canary={fn.canary} />}
      <Tabs base={paths.function(selector.namespace, fn.name)} current={section} sections={sections} />
    </>
  );
}

function Workbench(props: FunctionProps) {
  const { selector, fn, refresh } = props;
  const packageName = fn.latestPackage?.name;
  return (
    <div className="columns">
      <div className="stack">
        <Source {...props} />
        {packageName && (
          <BuildLog key={packageName} namespace={selector.namespace} name={packageName} onEnd={refresh} />
        )}
        <Logs selector={selector} />
      </div>
      <InvokePanel selector={selector} />
    </div>
  );
}
