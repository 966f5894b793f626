import { splitZone } from '../../client/cron-zone.ts';
import { mutate } from '../data/requests.ts';
import { usePages } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { ConfirmButton } from '../forms/form-dialog.tsx';
import { DeleteScheduleDocument, LastRunsDocument, SchedulesDocument } from '../generated/operations.ts';
import { FunctionLink } from '../tenant/function-links.tsx';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { EditButton, ListCard } from '../ui/list-card.tsx';
import { Name } from '../ui/name.tsx';
import { HttpStatus } from '../ui/status.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { ScheduleDialog } from './schedule-dialog.tsx';
import { ScheduleHistory } from './schedule-history.tsx';

export function Schedules() {
  const { mayManage } = useViewer();
  const { name: namespace, exists, changeable } = useTenant();
  const readOnly = !(mayManage && changeable);
  const schedules = usePages(SchedulesDocument, { namespace }, (page) => page.namespace?.timeTriggers);
  // Apart from the rest, which can be shown while the history store is away.
  const runs = usePages(LastRunsDocument, { namespace }, (page) => page.namespace?.timeTriggers);
  const lastRuns = new Map(runs.data?.map(({ id, lastRun }) => [id, lastRun]));
  const loadMore = schedules.loadMore && (() => Promise.all([schedules.loadMore?.(), runs.loadMore?.()]));

  return (
    <ListCard
      noun="schedule"
      icon="clock"
      list={{ ...schedules, loadMore }}
      newDialog={!readOnly && ((close) => <ScheduleDialog onClose={close} />)}
      whenEmpty="Add one to call a function every few seconds, or on a cron expression."
      columns={['Name', 'Schedule', 'Function', 'Last run', 'Next run', '']}
    >
      {(schedule) => {
        const {
          name,
          problem,
          nextRuns: [next],
        } = schedule;
        const { times, zone } = splitZone(schedule.cron);
        const run = lastRuns.get(schedule.id);
        return (
          <>
            <td>
              <strong>
                <Name>{name}</Name>
              </strong>
              {problem && <p className="cell-problem">{problem}</p>}
            </td>
            <td>
              <code>{times}</code>
              {zone && <p className="muted">{zone}</p>}
            </td>
            <td>
              <FunctionLink name={schedule.functionName} />
            </td>
            <td className="muted" title={run?.error ?? undefined}>
              {run && (
                <>
                  <HttpStatus status={run.status} /> <RelativeTime at={run.at} />
                </>
              )}
              {!run && (runs.error ? 'Unavailable' : run === null && 'Not yet')}
            </td>
            <td className="muted">{next ? <RelativeTime at={next} /> : 'Paused'}</td>
            <td className="actions">
              <DialogButton
                variant="quiet"
                aria-label={`History of ${name}`}
                dialog={(close) => <ScheduleHistory name={name} onClose={close} />}
              >
                History
              </DialogButton>
              <EditButton
                subject={name}
                readOnly={readOnly}
                dialog={(close) => <ScheduleDialog existing={schedule} readOnly={readOnly} onClose={close} />}
              />
              {mayManage && exists && (
                <ConfirmButton
                  variant="quiet"
                  verb="Delete"
                  subject={name}
                  action={() => mutate(DeleteScheduleDocument, { namespace, name, expectedId: schedule.id })}
                >
                  The function stays, and is no longer called on this schedule. Its queued runs are cancelled,
                  and its history is deleted.
                </ConfirmButton>
              )}
            </td>
          </>
        );
      }}
    </ListCard>
  );
}
