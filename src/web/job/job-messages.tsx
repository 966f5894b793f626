import { useState } from 'react';
import { useQuery } from '../data/use-query.ts';
import { type HeaderInput, type JobDetailFragment, JobRequestByIdDocument } from '../generated/operations.ts';
import { Button } from '../ui/button.tsx';
import { formatCount } from '../ui/format.ts';
import { Card, Scrollable } from '../ui/layout.tsx';
import { Loaded } from '../ui/notice.tsx';
import { HttpStatus } from '../ui/status.tsx';

export function JobRequest({ job: { id, status } }: { job: JobDetailFragment }) {
  const kept = status !== 'SUCCEEDED' && status !== 'CANCELLED';
  const found = useQuery(JobRequestByIdDocument, { id }, { constant: true, enabled: kept });
  const deleted = (
    <p className="padded muted">A request is deleted once its job has succeeded or was cancelled.</p>
  );
  return (
    <Card title="Request">
      {kept ? (
        <Loaded from={found}>
          {({ job }) =>
            job?.request ? (
              <div className="job-message">
                <code>
                  {job.request.method} {job.request.path}
                </code>
                <Message of="request" {...job.request} />
                {job.request.droppedHeaders.length > 0 && (
                  <small>
                    Left out, since they held credentials: {job.request.droppedHeaders.join(', ')}.
                  </small>
                )}
              </div>
            ) : (
              deleted
            )
          }
        </Loaded>
      ) : (
        deleted
      )}
    </Card>
  );
}

export function JobAnswer({ job: { answer, endedAt } }: { job: JobDetailFragment }) {
  return (
    <Card title="Latest answer" actions={answer && <HttpStatus status={answer.status} />}>
      {answer ? (
        <div className="job-message">
          <Message of="answer" {...answer} />
          {answer.truncated && (
            <small>Only the beginning of its {formatCount(answer.size)} bytes was kept.</small>
          )}
        </div>
      ) : (
        <p className="padded muted">{endedAt ? 'The function gave none.' : 'There is none yet.'}</p>
      )}
    </Card>
  );
}

const charactersShown = 20_000;

/** The body is data, so unlike a log it is shown with nothing interpreted. */
function Message({ of, headers, body }: { of: string; headers: readonly HeaderInput[]; body: string }) {
  const [whole, setWhole] = useState(body.length <= charactersShown);
  return (
    <>
      {body ? (
        <Scrollable label={`Body of the ${of}`} className="console">
          {whole ? body : `${body.slice(0, charactersShown)}…`}
        </Scrollable>
      ) : (
        <p className="muted">It has no body.</p>
      )}
      {!whole && (
        <Button onClick={() => setWhole(true)}>Show all {formatCount(body.length)} characters</Button>
      )}
      {body.includes('\ufffd') && <small>Bytes that are not text are shown as {'\ufffd'}.</small>}
      {headers.length > 0 && (
        <details>
          <summary>Headers</summary>
          <pre>{headers.map(({ name, value }) => `${name}: ${value}`).join('\n')}</pre>
        </details>
      )}
    </>
  );
}
