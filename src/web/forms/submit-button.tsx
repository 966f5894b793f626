import { Button, type ButtonProps } from '../ui/button.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { type SubmissionOptions, useSubmission } from './use-submission.ts';

type SubmitButtonProps<Result> = ButtonProps & SubmissionOptions<Result> & { action(): Promise<Result> };

/** Sends a change that needs no form and no question. A user who leaves meanwhile still learns its outcome. */
export function SubmitButton<Result>({
  title,
  onDone,
  showLate,
  action,
  ...props
}: SubmitButtonProps<Result>) {
  const { run, stage, error } = useSubmission({ title, onDone, showLate });
  return (
    <>
      <Button {...props} pending={stage === 'sent'} onClick={() => run(action)} />
      <ErrorNotice error={error} />
    </>
  );
}
