import { type ComponentProps, type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import { Button, type ButtonProps } from './button.tsx';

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
    const card = document.activeElement?.closest('section');
    dialog?.showModal();
    return () => {
      dialog?.close();
      // Its button may have gone with what it did, and Tab would then start again at the top of the page.
      if (!card || card.contains(document.activeElement)) return;
      card.tabIndex = -1;
      card.focus({ preventScroll: true });
    };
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

export function DialogButton({ dialog, ...props }: ButtonProps & { dialog(close: () => void): ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button {...props} aria-haspopup="dialog" onClick={() => setOpen(true)} />
      {open && dialog(() => setOpen(false))}
    </>
  );
}
