import type { ExecutionResult } from 'graphql';
import { isAsyncIterable, type Plugin } from 'graphql-yoga';
import type { Cancel } from '../../lib/clock.ts';
import { AuthError } from '../auth/auth-error.ts';
import type { Caller } from '../auth/caller.ts';
import type { Lapses } from '../auth/lapses.ts';
import type { Allowances } from '../limits.ts';
import { authFailure, type Context } from './context.ts';

type Results = AsyncIterableIterator<ExecutionResult>;

/** Counts subscriptions against their limits, and ends each when its credential lapses. */
export function useSubscriptionGuard(allowances: Allowances, lapses: Lapses): Plugin<Context> {
  return {
    onSubscribe({ subscribeFn, setSubscribeFn, args }) {
      const { caller, connection } = args.contextValue;
      setSubscribeFn(async (given) => {
        const release = allowances.holdSubscription(caller, connection);
        if (release instanceof AuthError) return { errors: [authFailure(release)] };
        let isStream = false;
        try {
          const result: Results | ExecutionResult = await subscribeFn(given);
          if (!isAsyncIterable(result)) return result;
          isStream = true;
          return guarded(result[Symbol.asyncIterator](), caller, lapses, release);
        } finally {
          if (!isStream) release();
        }
      });
    },
  };
}

/** No generator, whose `return` would wait for a next result that may never come. */
function guarded(
  source: AsyncIterator<ExecutionResult>,
  caller: Caller,
  lapses: Lapses,
  release: Cancel,
): Results {
  const done = { done: true, value: undefined } as const;
  let open = true;
  let reason: AuthError | undefined;
  const close = async (): Promise<typeof done> => {
    if (!open) return done;
    open = false;
    release();
    stopWatching();
    await source.return?.();
    return done;
  };
  const stopWatching = lapses.watch(caller, (lapse) => {
    reason = lapse;
    void close();
  });
  return {
    async next() {
      const step = open
        ? await source.next().catch((error) => close().then(() => Promise.reject(error)))
        : done;
      if (!reason) return step.done ? close() : step;
      const value = { errors: [authFailure(reason)] };
      reason = undefined;
      return { done: false, value };
    },
    return: close,
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
