import { mutate } from '../data/requests.ts';
import { useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { DeleteScheduleDocument, LastRunsDocument, SchedulesDocument } from '../generated/operations.ts';
import { ConfirmButton, DialogButton } from '../ui/dialog.tsx';
import { Card, Table } from '../ui/layout.tsx';
import { Link, paths } from '../ui/navigation.tsx';
import { Empty, Loaded } from '../ui/notice.tsx';
import { HttpStatus } from '../ui/status.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { ScheduleDialog } from './schedule-dialog.tsx';
import { ScheduleHistory } from './schedule-history.tsx';

export function Schedules({ namespace }: { namespace: string }) {
  const { mayManage } = useViewer();
  const query = useQuery(SchedulesDocument, { namespace }, { pollMs: 5000 });
  // Apart from the rest, which can be shown while the history store is away.
  const runs = useQuery(LastRunsDocument, { namespace }, { pollMs: 5000 });
  const lastRuns = new Map(
    runs.data?.namespace?.timeTriggers.nodes.map(({ name, lastRun }) => [name, lastRun]),
  );
  const remove = (name: string) => mutate(DeleteScheduleDocument, { namespace, name }).then(query.refresh);
  const dialog = (close: () => void) => (
    <ScheduleDialog namespace={namespace} onCreated={query.refresh} onClose={close} />
  );

  return (
    <Card
      title="Schedules"
      actions={
        mayManage && (
          <DialogButton icon="plus" dialog={dialog}>
            New schedule
          </DialogButton>
        )
      }
    >
      <Loaded from={query}>
        {(data) => {
          const { nodes = [], totalCount = 0 } = data.namespace?.timeTriggers ?? {};
          if (nodes.length === 0)
            return (
              <Empty icon="clock" title="No schedules yet">
                Add one to call a function every few seconds, or on a cron expression.
              </Empty>
            );
          return (
            <>
              <Table label="schedules" columns={['Name', 'Schedule', 'Function', 'Last run', 'Next run', '']}>
                {nodes.map(({ name, cron, functionName, problem, nextRuns: [next] }) => (
                  <tr key={name}>
                    <td>
                      <strong>{name}</strong>
                    </td>
                    <td>
                      <code>{cron}</code>
                    </td>
                    <td>
                      <Link to={paths.function(namespace, functionName)}>{functionName}</Link>
                    </td>
                    <LastRun
                      run={lastRuns.get(name)}
                      otherwise={runs.data ? 'Not yet' : runs.error && 'Unavailable'}
                    />
                    <td className="muted">{problem ?? (next ? <RelativeTime at={next} /> : 'Paused')}</td>
                    <td className="actions">
                      <DialogButton
                        variant="quiet"
                        aria-label={`History of ${name}`}
                        dialog={(close) => (
                          <ScheduleHistory namespace={namespace} name={name} onClose={close} />
                        )}
                      >
                        History
                      </DialogButton>
                      {mayManage && (
                        <ConfirmButton
                          variant="quiet"
                          verb="Delete"
                          subject={name}
                          action={() => remove(name)}
                        >
                          The function stays, and is no longer called on this schedule. Its queued runs are
                          cancelled.
                        </ConfirmButton>
                      )}
                    </td>
                  </tr>
                ))}
              </Table>
              {totalCount > nodes.length && (
                <footer className="muted">
                  Showing {nodes.length} of {totalCount}
                </footer>
              )}
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}

interface LastRunProps {
  run: { at: string; status: number; error: string | null } | null | undefined;
  otherwise: string | undefined;
}

function LastRun({ run, otherwise }: LastRunProps) {
  return (
    <td className="muted" title={run?.error ?? undefined}>
      {run ? (
        <>
          <HttpStatus status={run.status} /> <RelativeTime at={run.at} />
        </>
      ) : (
        otherwise
      )}
    </td>
  );
}
