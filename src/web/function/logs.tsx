import { memo } from 'react';
import { useSubscription } from '../data/use-subscription.ts';
import {
  FunctionLogsDocument,
  type FunctionLogsSubscription,
  type LogEntryFragment,
} from '../generated/operations.ts';
import { formatClock } from '../ui/format.ts';
import { Card } from '../ui/layout.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Console } from './console.tsx';
import type { FunctionSelector } from './function-props.ts';

type NumberedLine = LogEntryFragment & { readonly number: number };

const linesKept = 1000;

function append(lines: NumberedLine[] = [], { functionLogs }: FunctionLogsSubscription): NumberedLine[] {
  return [...lines.slice(1 - linesKept), { ...functionLogs, number: (lines.at(-1)?.number ?? 0) + 1 }];
}

export function Logs({ selector }: { selector: FunctionSelector }) {
  const { data: lines, error } = useSubscription(FunctionLogsDocument, selector, append);
  return (
    <Card title="Logs">
      <ErrorNotice error={error} />
      <Console label="Log lines">
        {lines?.map((line) => <Line key={line.number} line={line} />) ?? (
          <p className="muted">Nothing yet. Invoke the function, and what it prints appears here.</p>
        )}
      </Console>
    </Card>
  );
}

const Line = memo(({ line }: { line: NumberedLine }) => (
  <div className="log-line">
    <time dateTime={line.at}>{formatClock(line.at)}</time>
    <span className={line.notice ? 'log-notice' : undefined}>{line.text}</span>
  </div>
));
