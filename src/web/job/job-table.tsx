import type { JobRowFragment } from '../generated/operations.ts';
import { Table } from '../ui/layout.tsx';
import { Name } from '../ui/name.tsx';
import { Link } from '../ui/navigation.tsx';
import { StateBadge } from '../ui/status.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { JobActions } from './job-actions.tsx';
import { type JobScope, shortId, useJobAddress } from './scope.ts';

export function JobTable({ jobs, scope }: { jobs: readonly JobRowFragment[]; scope: JobScope }) {
  const addressOf = useJobAddress();
  const owners = [...(scope.namespace ? [] : ['Tenant']), ...(scope.functionName ? [] : ['Function'])];
  return (
    <Table label="jobs" columns={['Job', ...owners, 'Status', 'Attempts', 'Created', '']}>
      {jobs.map((job) => (
        <tr key={job.id}>
          <td>
            <Link className="row-link mono" to={addressOf(job.id)}>
              {shortId(job.id)}
            </Link>
          </td>
          {!scope.namespace && (
            <td>
              <Name>{job.namespaceName}</Name>
            </td>
          )}
          {!scope.functionName && (
            <td>
              <Name>{job.functionName}</Name>
            </td>
          )}
          <td>
            <StateBadge state={job.status} />
            <small className="job-reason">
              <Reason job={job} />
            </small>
          </td>
          <td>{job.attempts.at(-1)?.number ?? 0}</td>
          <td className="muted">
            <RelativeTime at={job.createdAt} />
          </td>
          <td className="actions">
            <JobActions job={job} variant="quiet" />
          </td>
        </tr>
      ))}
    </Table>
  );
}

/** Why a job waits, or ended as it did. */
export function Reason({ job: { waiting, dueAt, reason } }: { job: JobRowFragment }) {
  if (waiting?.reason !== 'NOT_DUE' || !dueAt) return waiting?.message ?? reason;
  return (
    <>
      Due <RelativeTime at={dueAt} />
    </>
  );
}
