import { useCallback, useEffect, useRef, useState } from 'react';
import { asError } from './errors.ts';
import { type Operation, request } from './requests.ts';
import { useSocket } from './socket.tsx';
import { useStable } from './use-stable.ts';

export interface Loading<Data> {
  readonly data?: Data;
  readonly error?: Error;
}

interface QueryOptions {
  /** For what no subscription reports. A hidden tab does not ask. */
  readonly pollMs?: number;
  /** Asks again whenever this changes. */
  readonly refreshOn?: unknown;
}

/** A query's latest answer, which stays while the next is on its way. It asks again after a reconnection. */
export function useQuery<Result, Variables>(
  operation: Operation<Result, Variables>,
  given: NoInfer<Variables>,
  { pollMs, refreshOn }: QueryOptions = {},
): Loading<Result> & { refresh(): Promise<void> } {
  const variables = useStable(given);
  const offline = useSocket().status === 'reconnecting';
  const [state, setState] = useState<Loading<Result>>({});
  const turns = useRef({ asked: 0, shown: 0 });

  const refresh = useCallback(async () => {
    const turn = ++turns.current.asked;
    const outcome = await request(operation, variables).then(
      (data) => ({ data, error: undefined }),
      (thrown: unknown) => ({ error: asError(thrown) }),
    );
    // Answers can overtake each other.
    if (turn < turns.current.shown) return;
    turns.current.shown = turn;
    setState((before) => ({ ...before, ...outcome }));
  }, [operation, variables]);

  useEffect(() => {
    if (offline) return;
    void refresh();
    if (pollMs === undefined) return;
    const timer = setInterval(() => document.hidden || refresh(), pollMs);
    return () => clearInterval(timer);
  }, [refresh, offline, pollMs, refreshOn]);

  return { ...state, refresh };
}
