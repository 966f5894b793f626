import { usePages } from '../data/use-query.ts';
import { type DueRunFragment, ScheduleHistoryDocument, type SkipReason } from '../generated/operations.ts';
import { logsPath } from '../logs/logs-path.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { ActionButton, Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { formatCount, formatMoment } from '../ui/format.ts';
import { Table } from '../ui/layout.tsx';
import { Link, paths } from '../ui/navigation.tsx';
import { Loaded } from '../ui/notice.tsx';
import { Badge, HttpStatus, StateBadge } from '../ui/status.tsx';

const skipReasons: Record<SkipReason, string> = {
  FUNCTION_MISSING: 'The function did not exist.',
  PREVIOUS_RUN_UNFINISHED: 'The previous run had not ended.',
  QUEUE_FULL: 'The queue of jobs was full.',
  SCHEDULE_CHANGED: 'The schedule was given other times.',
  SCHEDULE_INVALID: 'The schedule was not valid.',
  SERVER_DOWN: 'No server was running schedules.',
  STORE_AWAY: 'The history store could not be written.',
  TENANT_RETIRED: 'The tenant was retired.',
  TENANT_SUSPENDED: 'The tenant was suspended.',
  TOO_LATE: 'The server was stalled, or its clock leapt ahead.',
};

export function ScheduleHistory({ name, onClose }: { name: string; onClose(): void }) {
  const namespace = useTenant().name;
  const history = usePages(
    ScheduleHistoryDocument,
    { namespace, name },
    (page) => page.timeTrigger?.history,
    { pollMs: 3000 },
  );
  return (
    <Dialog title={`History of ${name}`} onClose={onClose}>
      <div className="form runs">
        <Loaded from={history}>
          {(runs) =>
            runs.length === 0 ? (
              <p className="muted">No run has fallen due yet.</p>
            ) : (
              <Table label="runs" columns={['Due', 'Outcome', '']}>
                {runs.map((run) => (
                  <Run key={run.at} {...run} />
                ))}
              </Table>
            )
          }
        </Loaded>
        <footer>
          {history.loadMore && <ActionButton action={history.loadMore}>Show older runs</ActionButton>}
          <Button onClick={onClose}>Close</Button>
        </footer>
      </div>
    </Dialog>
  );
}

function Run({ at, lastAt, count, skipped, job }: DueRunFragment) {
  const namespace = useTenant().name;
  const attempt = job?.attempts.at(-1);
  const why = skipped ? skipReasons[skipped] : (job?.reason ?? job?.waiting?.message ?? attempt?.error);
  return (
    <tr>
      <td>
        <time dateTime={at}>{formatMoment(at)}</time>
        {count > 1 && <p className="muted">to {formatMoment(lastAt)}</p>}
      </td>
      <td>
        {skipped ? (
          <Badge tone="warning">{count > 1 ? `${formatCount(count)} skipped` : 'Skipped'}</Badge>
        ) : job ? (
          <StateBadge state={job.status} />
        ) : (
          <Badge>No longer kept</Badge>
        )}{' '}
        {attempt?.status && <HttpStatus status={attempt.status} />}
        {why && <p className="muted path">{why}</p>}
      </td>
      <td className="actions">
        {job && attempt && (
          <Link
            className="button button-quiet"
            to={logsPath({ namespace, name: job.functionName }, attempt.requestId)}
          >
            Log lines
          </Link>
        )}
        {job && (
          <Link
            className="button button-quiet"
            to={`${paths.tenant(namespace)}/jobs?${new URLSearchParams({ job: job.id })}`}
          >
            Job
          </Link>
        )}
      </td>
    </tr>
  );
}
