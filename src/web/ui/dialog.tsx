import { type ComponentProps, type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import { Button, type ButtonProps } from './button.tsx';
import { Form, FormError, type FormValues, type ShowError, Submit } from './form.tsx';

interface DialogProps extends Pick<ComponentProps<'dialog'>, 'onCancel' | 'onInput'> {
  title: string;
  onClose(): void;
  children: ReactNode;
}

/** Modal for as long as it is mounted. The browser keeps the focus inside it, and gives it back afterwards. */
export function Dialog({ title, onClose, children, ...events }: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  // Its button may be in a form, and a browser lets no submission out of a form within a form.
  return createPortal(
    <dialog
      ref={ref}
      aria-labelledby={titleId}
      {...events}
      onClose={({ currentTarget }) => currentTarget.open || onClose()}
    >
      <h2 id={titleId}>{title}</h2>
      {children}
    </dialog>,
    document.body,
  );
}

interface FormDialogProps extends DialogProps {
  submit: string;
  submitProps?: ButtonProps;
  onSubmit(values: FormValues): Promise<unknown>;
  showError?: ShowError;
}

export function FormDialog({
  submit,
  submitProps,
  onSubmit,
  showError,
  children,
  ...dialog
}: FormDialogProps) {
  return (
    <Dialog {...dialog}>
      <Form onSubmit={onSubmit}>
        {children}
        <FormError show={showError} />
        <footer>
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Submit {...submitProps}>{submit}</Submit>
        </footer>
      </Form>
    </Dialog>
  );
}

export function DialogButton({ dialog, ...props }: ButtonProps & { dialog(close: () => void): ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button {...props} aria-haspopup="dialog" onClick={() => setOpen(true)} />
      {open && dialog(() => setOpen(false))}
    </>
  );
}

interface ConfirmProps {
  /** Such as `Delete`. */
  verb: string;
  subject: string;
  action(): Promise<unknown>;
  variant?: ButtonProps['variant'];
  /** What will come of it. */
  children: ReactNode;
}

/** A button that asks before it acts. */
export function ConfirmButton({ verb, subject, action, variant, children }: ConfirmProps) {
  const dialog = (close: () => void) => (
    <FormDialog
      title={`${verb} ${subject}?`}
      submit={verb}
      submitProps={{ variant: variant === 'primary' ? variant : 'danger' }}
      onSubmit={() => action().then(close)}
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
