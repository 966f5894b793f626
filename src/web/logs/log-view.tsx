import { memo, type ReactNode } from 'react';
import { Console } from '../function/console.tsx';
import type { LogEntryFragment } from '../generated/operations.ts';
import { ActionButton } from '../ui/button.tsx';
import { formatDayAndClock } from '../ui/format.ts';
import { isHistoryAway } from '../ui/from-history.tsx';
import { Link } from '../ui/navigation.tsx';
import { ErrorNotice, Notice, Placeholder } from '../ui/notice.tsx';
import { logsPath } from './logs-path.ts';
import { Output } from './output.tsx';
import { type LogQuery, useLog } from './use-log.ts';

const charactersShown = 1000;

/** The lines that match, live. `empty` stands in for them while there are none. */
export function LogView({ query, empty }: { query: LogQuery; empty: ReactNode }) {
  const { held, error, following, setFollowing, loadOlder } = useLog(query);
  if (!held) return <Placeholder />;
  const { namespace, name, search, requestId } = query;
  return (
    <>
      {isHistoryAway(error) ? (
        <Notice tone="warning">
          The history is unavailable, so earlier lines may be missing. {error.message}
        </Notice>
      ) : (
        <ErrorNotice error={error} />
      )}
      <Console label="Log lines" behind={held.behind} following={following} onFollow={setFollowing}>
        {held.hasOlder && (
          <div className="row log-older">
            <ActionButton action={loadOlder}>Show older lines</ActionButton>
          </div>
        )}
        {held.lines.map((line) => (
          <Line
            key={line.id}
            line={line}
            search={search ?? undefined}
            call={
              line.requestId && (!requestId || search)
                ? logsPath({ namespace, name }, line.requestId)
                : undefined
            }
          />
        ))}
        {held.lines.length === 0 && !error && <p className="muted">{empty}</p>}
      </Console>
    </>
  );
}

interface LineProps {
  line: LogEntryFragment;
  search: string | undefined;
  /** The address of its call's lines, unless those are on show. */
  call: string | undefined;
}

const Line = memo(({ line, search, call }: LineProps) => (
  <div className="log-line" data-line>
    <time dateTime={line.at} title={line.at}>
      {formatDayAndClock(line.at)}
    </time>
    <span className={line.notice ? 'log-notice' : undefined}>
      <Output text={line.text} search={search} limit={charactersShown} />
    </span>
    {call && (
      <Link
        to={call}
        aria-label={`All lines of call ${line.requestId?.slice(-8)}`}
        title="All lines of this call"
      >
        {line.requestId?.slice(-8)}
      </Link>
    )}
  </div>
));
