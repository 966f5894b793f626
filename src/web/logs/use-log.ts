import { useEffect, useState } from 'react';
import { asError } from '../data/errors.ts';
import { request } from '../data/requests.ts';
import { useStable } from '../data/use-stable.ts';
import { useSubscription } from '../data/use-subscription.ts';
import {
  FunctionLogsDocument,
  type FunctionLogsSubscription,
  type LogEntryFragment,
  LogPageDocument,
  type LogPageQueryVariables,
} from '../generated/operations.ts';
import { advanced, type Held, joined, linesKept } from './held-lines.ts';

export type LogQuery = Omit<LogPageQueryVariables, 'after'>;

const retryMs = 5000;
/** One more than is kept, which tells that there are older ones. */
const tail = linesKept.following + 1;

const append = (lines: LogEntryFragment[] = [], { functionLogs }: FunctionLogsSubscription) => [
  ...lines.slice(1 - tail),
  functionLogs,
];

async function readPage(query: LogQuery, after?: string): Promise<Held<LogEntryFragment>> {
  const page = (await request(LogPageDocument, { ...query, after })).function?.logLines;
  return { lines: page?.nodes.toReversed() ?? [], hasOlder: page?.pageInfo.hasNextPage ?? false };
}

/** A log's last page, then each new line, and older pages on request. Give its component a new key for another query. */
export function useLog(given: LogQuery) {
  const query = useStable(given);
  const [held, setHeld] = useState<Held<LogEntryFragment>>();
  const [error, setError] = useState<Error>();
  const [following, setFollowing] = useState(true);
  const [stream, setStream] = useState<{ since: LogQuery['since'] }>();

  useEffect(() => {
    let current = true;
    let timer: number | undefined;
    async function start(): Promise<void> {
      const page = await readPage(query).catch(asError);
      if (!current) return;
      const failed = page instanceof Error;
      const { lines, hasOlder } = failed ? { lines: [], hasOlder: false } : page;
      setError(failed ? page : undefined);
      setHeld((now) => ({ ...now, lines: joined(now?.lines ?? [], lines), hasOlder }));
      // New lines can be followed even while the earlier ones cannot be read.
      if (!query.until || Date.parse(query.until) > Date.now())
        setStream((now) => now ?? { since: lines.at(-1)?.at ?? query.since });
      if (failed) timer = setTimeout(start, retryMs);
    }
    void start();
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [query]);

  const { until, ...filter } = query;
  const live = useSubscription(FunctionLogsDocument, { ...filter, ...stream, tail }, append, {
    enabled: stream !== undefined,
  });
  useEffect(() => {
    const latest = live.data?.filter(({ at }) => !until || Date.parse(at) < Date.parse(until));
    if (latest) setHeld((now) => now && advanced(now, latest, following));
  }, [live.data, until, following]);

  async function loadOlder(): Promise<void> {
    const oldest = held?.lines[0];
    setFollowing(false);
    const { lines, hasOlder } = await readPage(query, oldest?.cursor);
    // If the lines have moved on meanwhile, this page no longer joins them.
    setHeld((now) =>
      now && now.lines[0] === oldest ? { ...now, lines: joined(now.lines, lines), hasOlder } : now,
    );
  }

  return { held, error: error ?? live.error, following, setFollowing, loadOlder };
}
