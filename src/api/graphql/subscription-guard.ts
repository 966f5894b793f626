import type { ExecutionResult } from 'graphql';
import { isAsyncIterable, type Plugin } from 'graphql-yoga';
import { type Cancel, sleep } from '../../lib/clock.ts';
import { Pacer } from '../../lib/pacer.ts';
import { AuthError } from '../auth/auth-error.ts';
import type { Caller } from '../auth/caller.ts';
import type { ApiParts } from '../services.ts';
import { authFailure, type Context } from './context.ts';
import { sizeOf } from './operation-size.ts';

type Results = AsyncIterableIterator<ExecutionResult>;

/** A stream with a backlog, and a socket that takes it all, would otherwise never let other work run. */
const eventsAtAStretch = 32;

/** Counts subscriptions against their limits, paces them, and ends each when its credential lapses. */
export function useSubscriptionGuard({ services, allowances, lapses }: ApiParts): Plugin<Context> {
  function paceOf(caller: Caller, cost: number): () => Promise<void> {
    const pacer = new Pacer(eventsAtAStretch);
    return () => {
      const delayMs = allowances.delayOfEvent(caller, cost);
      return delayMs > 0 ? sleep(services.clock, delayMs) : pacer.did();
    };
  }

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
          return guarded(
            result[Symbol.asyncIterator](),
            paceOf(caller, sizeOf(given).cost),
            (end) => lapses.watch(caller, end),
            release,
          );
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
  pace: () => Promise<void>,
  watch: (end: (lapse: AuthError) => void) => Cancel,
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
  const stopWatching = watch((lapse) => {
    reason = lapse;
    void close();
  });
  return {
    async next() {
      await pace();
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
