import type { ReactNode } from 'react';
import { useQuery } from '../data/use-query.ts';
import { JobByIdDocument, type JobDetailFragment } from '../generated/operations.ts';
import { logsPath } from '../logs/logs-path.ts';
import { CopyButton } from '../ui/button.tsx';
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

function Fact({ term, children }: { term: string; children: ReactNode }) {
  if (!children) return null;
  return (
    <div>
      <dt>{term}</dt>
      <dd>{children}</dd>
    </div>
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
      <dl className="job-facts">
        <Fact term="Function">
          {job.function ? (
            <Link to={paths.function(namespaceName, functionName)}>
              <Name>{functionName}</Name>
            </Link>
          ) : (
            `${functionName}, which is deleted or no longer served`
          )}
        </Fact>
        <Fact term="Tenant">
          <Link to={tenantJobs}>
            <Name>{namespaceName}</Name>
          </Link>
        </Fact>
        <Fact term="Created">{formatMoment(job.createdAt)}</Fact>
        <Fact term="Due">{job.dueAt && formatMoment(job.dueAt)}</Fact>
        {job.endedAt ? (
          <Fact term="Ended">{formatMoment(job.endedAt)}</Fact>
        ) : (
          <Fact term="No attempt begins after">{formatMoment(job.expiresAt)}</Fact>
        )}
        <Fact term="Attempts allowed">{job.maxAttempts}</Fact>
        <Fact term="Schedule">{schedule && `${schedule.name}, for ${formatMoment(schedule.slot)}`}</Fact>
        <Fact term="Reports on">
          {parent && (
            <Link to={`${tenantJobs}?${new URLSearchParams({ job: parent.id })}`}>
              Job {shortId(parent.id)} of {parent.functionName}
            </Link>
          )}
        </Fact>
        <Fact term="Idempotency key">{job.idempotencyKey && <code>{job.idempotencyKey}</code>}</Fact>
        <Fact term="Id">
          <span className="job-id">
            <code>{id}</code>
            <CopyButton text={id} label="Copy the job’s id" />
          </span>
        </Fact>
      </dl>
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
