import { useQuery } from '../data/use-query.ts';
import { type JobStatus, ScheduleHistoryDocument } from '../generated/operations.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { formatMoment, sentenceCase } from '../ui/format.ts';
import { Table } from '../ui/layout.tsx';
import { Loaded } from '../ui/notice.tsx';
import { Badge, type Tone } from '../ui/status.tsx';

const tones: Record<JobStatus, Tone> = {
  QUEUED: 'neutral',
  RUNNING: 'busy',
  SUCCEEDED: 'good',
  DEAD: 'bad',
  CANCELLED: 'neutral',
};

interface ScheduleHistoryProps {
  namespace: string;
  name: string;
  onClose(): void;
}

export function ScheduleHistory({ namespace, name, onClose }: ScheduleHistoryProps) {
  const query = useQuery(ScheduleHistoryDocument, { namespace, name }, { pollMs: 3000 });
  return (
    <Dialog title={`History of ${name}`} onClose={onClose}>
      <div className="form">
        <Loaded from={query}>
          {({ timeTrigger }) => {
            const { nodes = [], totalCount = 0 } = timeTrigger?.history ?? {};
            if (nodes.length === 0) return <p className="muted">No run has fallen due yet.</p>;
            return (
              <>
                <Table label="runs" columns={['Due', 'Outcome']}>
                  {nodes.map(({ at, count, skipped, job }) => (
                    <tr key={at}>
                      <td>{formatMoment(at)}</td>
                      <td title={job?.reason ?? job?.waiting?.message}>
                        {skipped ? (
                          <>
                            <Badge tone="warning">{count > 1 ? `${count} skipped` : 'Skipped'}</Badge>{' '}
                            {sentenceCase(skipped.replaceAll('_', ' '))}
                          </>
                        ) : (
                          <Badge tone={job ? tones[job.status] : 'neutral'}>
                            {job ? sentenceCase(job.status) : 'No longer kept'}
                          </Badge>
                        )}
                      </td>
                    </tr>
                  ))}
                </Table>
                {totalCount > nodes.length && (
                  <p className="muted">
                    Showing {nodes.length} of {totalCount}
                  </p>
                )}
              </>
            );
          }}
        </Loaded>
        <footer>
          <Button onClick={onClose}>Close</Button>
        </footer>
      </div>
    </Dialog>
  );
}
