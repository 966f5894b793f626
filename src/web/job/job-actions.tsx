import { mutate } from '../data/requests.ts';
import { useViewer } from '../data/viewer.ts';
import { ConfirmButton } from '../forms/form-dialog.tsx';
import {
  CancelJobDocument,
  type JobRowFragment,
  type JobStatus,
  RetryJobDocument,
} from '../generated/operations.ts';
import type { ButtonProps } from '../ui/button.tsx';
import { shortId } from './scope.ts';

/** What cancelling does to a job of each status that allows it. */
export const cancelEffects: Partial<Record<JobStatus, string>> = {
  QUEUED: 'A cancelled job does not run, and its request is deleted, so it cannot be retried.',
  RUNNING:
    'A running job’s call is cut off, though the function may still finish its work. A cancelled job cannot be retried.',
  DEAD: 'A cancelled job’s request is deleted, so it can no longer be retried.',
};

export function JobActions({ job, variant }: { job: JobRowFragment; variant?: ButtonProps['variant'] }) {
  const { id, status, functionName, namespaceName } = job;
  const effect = cancelEffects[status];
  if (!useViewer().mayManage || !effect) return null;
  const subject = `job ${shortId(id)}`;
  return (
    <>
      {status === 'DEAD' && job.function && (
        <ConfirmButton
          verb="Retry"
          subject={subject}
          variant={variant}
          harmless
          action={() => mutate(RetryJobDocument, { id })}
        >
          It calls {functionName} of {namespaceName} again with the same request, and gets all of its attempts
          anew.
        </ConfirmButton>
      )}
      <ConfirmButton
        verb="Cancel"
        subject={subject}
        variant={variant}
        action={() => mutate(CancelJobDocument, { id })}
      >
        This is a {status.toLowerCase()} job for {functionName} of {namespaceName}. {effect}
      </ConfirmButton>
    </>
  );
}
