import { type ReactNode, type SyntheticEvent, useState } from 'react';
import { Button, type ButtonProps } from '../ui/button.tsx';
import { Dialog, DialogButton } from '../ui/dialog.tsx';
import { useLeaveGuard } from '../ui/leave-guard.ts';
import { Notice } from '../ui/notice.tsx';
import { FormError, type FormProps, hasUnsentEdits, type ShowError, Submit, SubmittedForm } from './form.tsx';
import { useForm } from './use-form.ts';
import { type Prepare, useSubmission } from './use-submission.ts';

interface FormDialogProps<Values, Result> extends FormProps<Values, Result> {
  submit: string;
  submitProps?: ButtonProps;
  /** In place of `Cancel`, for a dialog whose action is to cancel something. */
  dismiss?: string;
  showError?: ShowError;
  /** Also called after a success, unless `staysOpen` is set for a dialog that goes on to show the result. */
  onClose(): void;
  staysOpen?: boolean;
}

export function FormDialog<Values, Result>({
  submit,
  submitProps,
  dismiss = 'Cancel',
  showError,
  onClose,
  staysOpen,
  children,
  ...props
}: FormDialogProps<Values, Result>) {
  const submission = useSubmission<Result>({
    title: props.title.replace(/\?$/, ''),
    showLate: props.showLate,
    onDone(result) {
      if (!staysOpen) onClose();
      props.onDone?.(result);
    },
  });
  const sent = submission.stage === 'sent';
  const close = (): void => {
    submission.leave();
    onClose();
  };
  const unsent = hasUnsentEdits(props.form, submission.stage, props.editing);
  useLeaveGuard(unsent);
  // Esc also closes a list of options or of suggestions, so it is easily pressed once too often.
  const [warned, setWarned] = useState(false);
  const warnFirst = (event: SyntheticEvent): void => {
    // A file picker's Cancel is the same event.
    if (!unsent || warned || event.target !== event.currentTarget) return;
    event.preventDefault();
    setWarned(true);
  };
  return (
    <Dialog title={props.title} onClose={close} onCancel={warnFirst} onInput={() => setWarned(false)}>
      <SubmittedForm {...props} submission={submission}>
        {children}
        <FormError show={showError} />
        {warned && unsent && <Notice tone="warning">Press Esc again to discard your changes.</Notice>}
        <footer>
          <span className="muted sent" role="status">
            {sent && 'Sent. Closing this does not stop it.'}
          </span>
          <Button onClick={close}>{sent || props.readOnly ? 'Close' : dismiss}</Button>
          {!props.readOnly && (
            <Submit disabled={props.editing && !props.form.changed && !sent} {...submitProps}>
              {submit}
            </Submit>
          )}
        </footer>
      </SubmittedForm>
    </Dialog>
  );
}

interface ConfirmProps {
  /** Such as `Delete`. */
  verb: string;
  subject: string;
  action(steps: { prepare: Prepare }): Promise<unknown>;
  onDone?(): void;
  variant?: ButtonProps['variant'];
  /** For an action that destroys nothing, whatever its button looks like. */
  harmless?: boolean;
  /** What will come of it. */
  children: ReactNode;
}

/** A button that asks before it acts. Give its row the object's id as a key, so that it cannot act on a namesake. */
export function ConfirmButton({ verb, subject, action, onDone, variant, harmless, children }: ConfirmProps) {
  const form = useForm({});
  const dialog = (close: () => void) => (
    <FormDialog
      title={`${verb} ${subject}?`}
      submit={verb}
      submitProps={{ variant: harmless || variant === 'primary' ? 'primary' : 'danger' }}
      dismiss={verb === 'Cancel' ? 'Go back' : undefined}
      form={form}
      onSubmit={action}
      onDone={onDone}
      onClose={close}
    >
      <p className="muted">{children}</p>
    </FormDialog>
  );
  return (
    <DialogButton variant={variant} aria-label={`${verb} ${subject}`} dialog={dialog}>
      {verb}
    </DialogButton>
  );
}
