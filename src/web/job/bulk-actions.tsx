import type { ReactNode } from 'react';
import { mutate } from '../data/requests.ts';
import { useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { FormDialog } from '../forms/form-dialog.tsx';
import { useForm } from '../forms/use-form.ts';
import {
  CancelJobsDocument,
  type JobStatus,
  RetryableJobsDocument,
  RetryJobsDocument,
} from '../generated/operations.ts';
import { DialogButton } from '../ui/dialog.tsx';
import { formatCount } from '../ui/format.ts';
import { reserveToast } from '../ui/toasts.tsx';
import { cancelEffects } from './job-actions.tsx';

interface BulkProps {
  namespace: string;
  functionName: string | undefined;
  status: JobStatus;
  /** Of all pages. */
  count: number | undefined;
}

const jobsIn = (count: number, kind = ''): string =>
  `${formatCount(count)} ${kind && `${kind} `}job${count === 1 ? '' : 's'}`;

/** Acts on exactly what the list's filters select. */
export function BulkActions({ status, count = 0, ...filter }: BulkProps) {
  const kind = status.toLowerCase();
  const { data: retryable } = useQuery(RetryableJobsDocument, filter, {
    enabled: status === 'DEAD',
    refreshOn: count,
  });
  if (!useViewer().mayManage || count === 0) return null;
  const retryCount = (status === 'DEAD' && retryable?.namespace?.retryableJobCount) || 0;
  const stranded = (retryable?.dead.totalCount ?? 0) - retryCount;
  const which = `every ${kind} job of ${filter.functionName ?? 'all functions'} in ${filter.namespace} at the moment that you confirm, also those that are not on show`;

  async function retry(): Promise<string> {
    const { retried } = (await mutate(RetryJobsDocument, filter)).retryJobs;
    const outcome = `Queued ${jobsIn(retried?.count ?? 0)} again.`;
    if (retried?.stoppedBy)
      throw new Error(`${outcome} The rest are still dead. ${retried.stoppedBy.message}`);
    return outcome;
  }

  async function cancel(): Promise<string> {
    const { cancelJobs } = await mutate(CancelJobsDocument, { ...filter, status: [status] });
    return `Cancelled ${jobsIn(cancelJobs.cancelledCount ?? 0)}.`;
  }

  return (
    <>
      {retryCount > 0 && (
        <BulkButton verb="Retry" subject={jobsIn(retryCount, kind)} variant="primary" action={retry}>
          This takes {which}. Each gets all of its attempts anew.
          {stranded > 0 && ` It leaves out ${jobsIn(stranded)} whose function has been deleted.`}
        </BulkButton>
      )}
      <BulkButton verb="Cancel" subject={jobsIn(count, kind)} variant="danger" action={cancel}>
        This takes {which}. {cancelEffects[status]}
      </BulkButton>
    </>
  );
}

interface BulkButtonProps {
  verb: string;
  subject: string;
  variant: 'primary' | 'danger';
  /** Resolves to what the server did, which may differ from what was counted. */
  action(): Promise<string>;
  children: ReactNode;
}

function BulkButton({ verb, subject, variant, action, children }: BulkButtonProps) {
  const form = useForm({});
  const dialog = (close: () => void) => (
    <FormDialog
      title={`${verb} ${subject}?`}
      submit={`${verb} ${subject}`}
      submitProps={{ variant }}
      dismiss="Go back"
      form={form}
      onSubmit={action}
      onDone={(outcome) => reserveToast()('good', outcome)}
      showLate={(outcome) => outcome}
      onClose={close}
    >
      <p className="muted">{children}</p>
    </FormDialog>
  );
  return <DialogButton dialog={dialog}>{verb} all</DialogButton>;
}
