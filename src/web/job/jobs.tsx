import { functionStream } from '../data/streams.ts';
import { useLiveList } from '../data/use-live-list.ts';
import { usePages, useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { JobCountsDocument, JobListDocument, type JobStatus } from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { formatCount, sentenceCase } from '../ui/format.ts';
import { FromHistory } from '../ui/from-history.tsx';
import { Card } from '../ui/layout.tsx';
import { LoadMore } from '../ui/load-more.tsx';
import { useSearchParameter } from '../ui/navigation.tsx';
import { Empty } from '../ui/notice.tsx';
import { BulkActions } from './bulk-actions.tsx';
import { JobDetail } from './job-detail.tsx';
import { JobTable } from './job-table.tsx';
import { QueueDialog } from './queue-dialog.tsx';
import { type JobScope, useJobChanges } from './scope.ts';

const statuses: readonly JobStatus[] = ['QUEUED', 'RUNNING', 'DEAD', 'SUCCEEDED', 'CANCELLED'];

/** The jobs of a function, a tenant or all tenants, or the one of them that `?job=` names. */
export function Jobs(scope: JobScope) {
  const [id] = useSearchParameter('job');
  return id ? <JobDetail key={id} id={id} scope={scope} /> : <JobList scope={scope} />;
}

function JobList({ scope }: { scope: JobScope }) {
  const { namespace } = scope;
  const [statusName, setStatus] = useSearchParameter('status');
  const [chosenFunction, setFunction] = useSearchParameter('function');
  const status = statuses.find((one) => one === statusName.toUpperCase());
  const functionName = scope.functionName ?? ((namespace && chosenFunction) || undefined);
  const filter = { namespace, functionName };

  const options = { refreshOn: useJobChanges(filter) };
  const jobs = usePages(
    JobListDocument,
    { ...filter, status: status && [status] },
    (page) => page.jobs,
    options,
  );
  const { data: counted, error } = useQuery(JobCountsDocument, filter, options);
  // Finished jobs are not counted, since there may be millions of them.
  const countOf = (one: JobStatus | undefined) =>
    !error && (one === 'QUEUED' || one === 'RUNNING' || one === 'DEAD')
      ? counted?.[one].totalCount
      : undefined;

  return (
    <>
      <div className="row job-filters">
        <fieldset className="job-statuses" aria-label="Filter by status">
          {[undefined, ...statuses].map((one) => {
            const count = countOf(one);
            return (
              <button
                key={one ?? ''}
                type="button"
                aria-pressed={one === status}
                onClick={() => setStatus(one?.toLowerCase() ?? '')}
              >
                {one ? sentenceCase(one) : 'All'}{' '}
                {count !== undefined && <strong>{formatCount(count)}</strong>}
              </button>
            );
          })}
        </fieldset>
        {namespace && !scope.functionName && (
          <FunctionFilter namespace={namespace} value={chosenFunction} onChange={setFunction} />
        )}
      </div>
      <FromHistory title="Jobs" from={jobs}>
        {(list) => (
          <Card
            title="Jobs"
            actions={
              namespace && (
                <>
                  {status && (
                    <BulkActions
                      key={`${status} ${functionName}`}
                      {...{ namespace, functionName, status }}
                      count={countOf(status)}
                    />
                  )}
                  <QueueButton
                    namespace={namespace}
                    functionName={functionName}
                    fixed={scope.functionName !== undefined}
                  />
                </>
              )
            }
          >
            {list.length > 0 ? (
              <JobTable jobs={list} scope={scope} />
            ) : status ? (
              <Empty icon="search" title={`No ${status.toLowerCase()} jobs`}>
                Choose All to see the others.
              </Empty>
            ) : (
              <Empty icon="clock" title="No jobs">
                A job is a call that is stored, and tried until it succeeds or runs out of attempts. Queue one
                {!namespace && ' on a tenant’s Jobs tab'}, or add a schedule.
              </Empty>
            )}
            <LoadMore of={jobs} label="Show older jobs" />
          </Card>
        )}
      </FromHistory>
    </>
  );
}

function useFunctionNames(namespace: string): string[] {
  return useLiveList(functionStream, { namespace }).data?.map(({ name }) => name) ?? [];
}

function FunctionFilter({
  namespace,
  value,
  onChange,
}: {
  namespace: string;
  value: string;
  onChange(name: string): void;
}) {
  // A function that has been deleted may still have jobs.
  const names = new Set([...useFunctionNames(namespace), value].filter(Boolean));
  return (
    <div className="field">
      <select aria-label="Filter by function" value={value} onChange={({ target }) => onChange(target.value)}>
        <option value="">All functions</option>
        {[...names].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </div>
  );
}

function QueueButton({
  namespace,
  functionName,
  fixed,
}: {
  namespace: string;
  functionName: string | undefined;
  fixed: boolean;
}) {
  const { mayInvoke } = useViewer();
  const { callable } = useTenant();
  const names = useFunctionNames(namespace);
  const first = names.find((name) => name === (functionName ?? name));
  if (!mayInvoke || !callable || !first) return null;
  return (
    <DialogButton
      icon="plus"
      dialog={(close) => (
        <QueueDialog
          namespace={namespace}
          functionName={first}
          choices={fixed ? undefined : names}
          onClose={close}
        />
      )}
    >
      Queue a job
    </DialogButton>
  );
}
