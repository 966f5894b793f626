import type { ReactNode } from 'react';
import { Refusal } from '../../data/errors.ts';
import type { FunctionDetailFragment } from '../../generated/operations.ts';
import { ErrorNotice, Notice } from '../../ui/notice.tsx';

interface DeployErrorProps {
  error: Error | undefined;
  /** Absent for a first deploy. */
  fn?: Pick<FunctionDetailFragment, 'servingRevision'>;
  /** What is on offer after a failed check. */
  children?: ReactNode;
}

/** Why a deploy or a rollback was refused. If its code failed to load, also what callers get meanwhile. */
export function DeployError({ error, fn, children }: DeployErrorProps) {
  if (!isFailedCheck(error)) return <ErrorNotice error={error} />;
  return (
    <Notice tone="bad">
      <div className="load-error">
        <pre>{error.message}</pre>
        <strong>{outcomeFor(fn)}</strong>
        {children}
      </div>
    </Notice>
  );
}

function isFailedCheck(error: Error | undefined): error is Refusal {
  return error instanceof Refusal && error.problems.some(({ code }) => code === 'LOAD_FAILED');
}

function outcomeFor(fn: DeployErrorProps['fn']): string {
  if (!fn) return 'The function was not created.';
  if (fn.servingRevision == null) return 'No revision is serving.';
  return `Revision ${fn.servingRevision} is still serving.`;
}
