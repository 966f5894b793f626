import { type ComponentProps, useEffect, useState } from 'react';
import { Icon, type IconName } from './icon.tsx';
import { ErrorNotice } from './notice.tsx';
import { useAction } from './use-action.ts';

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'plain' | 'primary' | 'danger' | 'quiet';
  icon?: IconName;
  /** Unlike `disabled`, this keeps the keyboard's focus on the button. */
  pending?: boolean;
}

export function Button({ variant = 'plain', icon, pending, children, ...props }: ButtonProps) {
  const shown = pending ? 'spinner' : icon;
  return (
    <button
      type="button"
      className={`button button-${variant}`}
      aria-disabled={pending}
      title={props['aria-label']}
      {...props}
    >
      {shown && <Icon name={shown} />}
      {children}
    </button>
  );
}

/** Does something at once, and says so if that fails. */
export function ActionButton({ action, ...props }: ButtonProps & { action(): Promise<unknown> }) {
  const { run, pending, error } = useAction(action);
  return (
    <>
      <Button {...props} pending={pending} onClick={() => run()} />
      <ErrorNotice error={error} />
    </>
  );
}

const copiedShownMs = 1500;

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), copiedShownMs);
    return () => clearTimeout(timer);
  }, [copied]);

  // Browsers offer the clipboard only over HTTPS and on localhost.
  if (!isSecureContext) return null;
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => setCopied(true),
      () => setCopied(false),
    );
  return (
    <Button
      variant="quiet"
      icon={copied ? 'check' : 'copy'}
      aria-label={copied ? 'Copied' : label}
      onClick={copy}
    />
  );
}
