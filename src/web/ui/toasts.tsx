import type { ReactNode } from 'react';
import { credential } from '../data/credential.ts';
import { Store, useStore } from '../data/store.ts';
import { Button } from './button.tsx';
import type { Tone } from './status.tsx';

interface Toast {
  readonly id: number;
  /** The action that it tells of. */
  readonly title: string | undefined;
  readonly tone: Tone;
  readonly content: ReactNode;
  /** Of the identity that it is for. It may hold a new secret, which the next user must not see. */
  readonly mark: string | undefined;
}

const toasts = new Store<readonly Toast[]>([]);
let lastId = 0;

const dismiss = (id: number): void => toasts.set(toasts.get().filter((toast) => toast.id !== id));

/** Returns how to show one message on any page, and to replace it. It stays until it is dismissed. */
export function reserveToast(title?: string): (tone: Tone, content: ReactNode) => void {
  // That an earlier try was cancelled would be read as the outcome of this one.
  for (const toast of toasts.get()) if (toast.title === title && toast.tone === 'neutral') dismiss(toast.id);
  const id = ++lastId;
  const { mark } = credential.get();
  return (tone, content) => {
    dismiss(id);
    toasts.set([...toasts.get(), { id, title, tone, content, mark }]);
  };
}

export function Toasts() {
  const { mark } = useStore(credential);
  const shown = useStore(toasts).filter((toast) => toast.mark === mark);
  return (
    <section className="toasts" aria-label="Messages" aria-live="polite">
      {shown.map(({ id, tone, content }) => (
        <div key={id} className={`notice tone-${tone}`}>
          <div>{content}</div>
          <Button variant="quiet" icon="close" aria-label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </section>
  );
}
