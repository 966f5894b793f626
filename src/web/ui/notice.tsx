import type { ReactNode } from 'react';
import type { Loading } from '../data/use-query.ts';
import { Icon, type IconName } from './icon.tsx';

export function Notice({ tone, children }: { tone: 'bad' | 'warning' | 'neutral'; children: ReactNode }) {
  return (
    <div className={`notice tone-${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon name="alert" />
      <div>{children}</div>
    </div>
  );
}

export function ErrorNotice({ error }: { error: Error | undefined }) {
  return error ? <Notice tone="bad">{error.message}</Notice> : null;
}

interface EmptyProps {
  icon: IconName;
  title: string;
  /** What to do next. */
  children: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon, title, children, action }: EmptyProps) {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon name={icon} />
      </span>
      <strong>{title}</strong>
      <p>{children}</p>
      {action}
    </div>
  );
}

/** What stands in for data that has not come: its error, or a skeleton. */
export function Placeholder({ error }: { error?: Error }) {
  if (error) return <ErrorNotice error={error} />;
  return <div className="skeleton" role="status" aria-label="Loading" />;
}

export function Loaded<Data>({ from, children }: { from: Loading<Data>; children(data: Data): ReactNode }) {
  if (from.data === undefined) return <Placeholder error={from.error} />;
  return (
    <>
      <ErrorNotice error={from.error} />
      {children(from.data)}
    </>
  );
}
