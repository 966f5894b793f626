import { useQuery } from '../data/use-query.ts';
import { JobByIdDocument, type JobDetailFragment } from '../generated/operations.ts';
import { logsPath } from '../logs/logs-path.ts';
import { CopyButton } from '../ui/button.tsx';
import { Facts } from '../ui/facts.tsx';
import { formatDayAndClock, formatDuration, formatMoment } from '../ui/format.ts';
import { FromHistory } from '../ui/from-history.tsx';
import { Card, Table } from '../ui/layout.tsx';
import { Name } from '../ui/name.tsx';
import { Link, paths } from '../ui/navigation.tsx';
import { Empty } from '../ui/notice.tsx';
import { Badge, HttpStatus, StateBadge } from '../ui/status.tsx';
import { JobActions } from './job-actions.tsx';
import { JobAnswer, JobRequest } from './job-messages.tsx';
import { Reason } from './job-table.tsx';
import { type JobScope, shortId, useJobAddress, useJobChanges } from './scope.ts';

export function JobDetail({ id, scope }: { id: string; scope: JobScope }) {
  const addressOf = useJobAddress();
  const found = useQuery(JobByIdDocument, { id }, { refreshOn: useJobChanges({ ...scope, id }) });
  const isInScope = ({ namespaceName, functionName }: JobDetailFragment) =>
    namespaceName === (scope.namespace ?? namespaceName) &&
    functionName === (scope.functionName ?? functionName);
  return (
    <>
      <p>
        <Link className="muted" to={addressOf()}>
          <span aria-hidden="true">← </span>Back to the jobs
        </Link>
      </p>
      <FromHistory title="Job" from={found}>
        {({ job }) =>
          job && isInScope(job) ? (
            <>
              <Summary job={job} />
              <Card title="Attempts">
                <Attempts job={job} />
              </Card>
              <div className="halves">
                <JobRequest job={job} />
                <JobAnswer job={job} />
              </div>
            </>
          ) : (
            <Card title="Job">
              <Empty icon="search" title="There is no such job here">
                A finished job is kept only for a while. Go back to the jobs to see those that are.
              </Empty>
            </Card>
          )
        }
      </FromHistory>
    </>
  );
}

function Summary({ job }: { job: JobDetailFragment }) {
  const { id, namespaceName, functionName, schedule, parent } = job;
  const tenantJobs = `${paths.tenant(namespaceName)}/jobs`;
  return (
    <Card title={`Job ${shortId(id)}`} actions={<JobActions job={job} />}>
      <div className="row job-state" role="status">
        <StateBadge state={job.status} />
        <span className="muted" aria-live="off">
          <Reason job={job} />
        </span>
      </div>
      <Facts
        className="job-facts"
        of={{
          Function: job.function ? (
            <Link to={paths.function(namespaceName, functionName)}>
              <Name>{functionName}</Name>
            </Link>
          ) : (
            `${functionName}, which is deleted or no longer served`
          ),
          Tenant: (
            <Link to={tenantJobs}>
              <Name>{namespaceName}</Name>
            </Link>
          ),
          Created: formatMoment(job.createdAt),
          Due: job.dueAt && formatMoment(job.dueAt),
          Ended: job.endedAt && formatMoment(job.endedAt),
          'No attempt begins after': !job.endedAt && formatMoment(job.expiresAt),
          'Attempts allowed': job.maxAttempts,
          Schedule: schedule && `${schedule.name}, for ${formatMoment(schedule.slot)}`,
          'Reports on': parent && (
            <Link to={`${tenantJobs}?${new URLSearchParams({ job: parent.id })}`}>
              Job {shortId(parent.id)} of {parent.functionName}
            </Link>
          ),
          'Idempotency key': job.idempotencyKey && <code>{job.idempotencyKey}</code>,
          Id: (
            <span className="job-id">
              <code>{id}</code>
              <CopyButton text={id} label="Copy the job’s id" />
            </span>
          ),
        }}
      />
    </Card>
  );
}

function Attempts({ job }: { job: JobDetailFragment }) {
  const [oldest] = job.attempts;
  if (!oldest) return <p className="padded muted">{job.endedAt ? 'It never ran.' : 'None has begun yet.'}</p>;
  const selector = { namespace: job.namespaceName, name: job.functionName };
  return (
    <>
      <Table label="attempts" columns={['Attempt', 'Outcome', 'Began', 'Duration', '']}>
        {job.attempts.toReversed().map(({ number, startedAt, endedAt, status, error, requestId }) => (
          <tr key={number}>
            <td>Attempt {number}</td>
            <td>
              {status ? (
                <HttpStatus status={status} />
              ) : (
                <Badge tone={endedAt ? 'neutral' : 'busy'}>{endedAt ? 'Cut short' : 'Running'}</Badge>
              )}
              {error && <small className="cell-problem">{error}</small>}
            </td>
            <td>
              <time dateTime={startedAt}>{formatDayAndClock(startedAt)}</time>
            </td>
            <td>{formatDuration(endedAt ? Date.parse(endedAt) - Date.parse(startedAt) : null)}</td>
            <td className="actions">
              {job.function && (
                <Link className="button button-quiet" to={logsPath(selector, requestId)}>
                  Log lines
                </Link>
              )}
            </td>
          </tr>
        ))}
      </Table>
      {oldest.number > 1 && <footer className="muted">Earlier attempts are no longer kept.</footer>}
    </>
  );
}
