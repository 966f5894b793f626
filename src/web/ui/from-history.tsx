import type { ReactNode } from 'react';
import { RequestError } from '../data/errors.ts';
import type { Loading } from '../data/use-query.ts';
import { Card } from './layout.tsx';
import { Empty, Loaded } from './notice.tsx';

interface FromHistoryProps<Data> {
  /** Of the card that stands in for the content. */
  title: string;
  /** A query of the history alone, since an error there blanks all that was asked for with it. */
  from: Loading<Data>;
  children(data: Data): ReactNode;
}

export function isHistoryAway(error: Error | undefined): error is RequestError {
  return error instanceof RequestError && error.code === 'UNAVAILABLE';
}

/** Like `Loaded`, for a part that a page does without while the history store is away. */
export function FromHistory<Data>({ title, from, children }: FromHistoryProps<Data>) {
  const { error } = from;
  if (!isHistoryAway(error)) return <Loaded from={from}>{children}</Loaded>;
  return <HistoryUnavailable title={title} error={error} />;
}

export function HistoryUnavailable({ title, error }: { title: string; error: Error }) {
  return (
    <Card title={title}>
      <Empty icon="alert" title="The history is unavailable">
        {error.message}
      </Empty>
    </Card>
  );
}
