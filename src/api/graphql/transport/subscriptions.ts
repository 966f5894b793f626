import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  createSourceEventStream,
  type ExecutionArgs,
  type ExecutionResult,
  execute,
  type GraphQLError,
  Kind,
  locatedError,
} from 'graphql';
import { isAsyncIterable, type Plugin } from 'graphql-yoga';
import type { Logger } from 'pino';
import { type Cancel, sleep } from '../../../lib/clock.ts';
import { AuthError } from '../../auth/auth-error.ts';
import type { ApiDeps } from '../../services.ts';
import { smallAmount } from '../../sharing/budget.ts';
import type { Share } from '../../sharing/share.ts';
import { authFailure, type Context } from '../context.ts';
import type { Compiler, Result } from './compiler.ts';
import { logIfFault, maskError } from './mask-error.ts';
import { sizeOf } from './operation-size.ts';
import { admitWork, withFewerErrors } from './query-limits.ts';
import { likenessOf, SharedResults } from './shared-results.ts';
import { markBadVariable } from './variable-errors.ts';

type Results = AsyncIterableIterator<ExecutionResult>;

interface StreamDeps {
  readonly events: AsyncIterator<unknown>;
  resultOf(event: unknown): Result;
  /** Gives a promise if the next event has to wait. */
  pace(): Promise<unknown> | undefined;
  /** Tells when the subscriber's credential lapses. */
  watch(end: (lapse: AuthError) => void): Cancel;
  failure(error: unknown): ExecutionResult;
  readonly release: Cancel;
}

/** A stream with a backlog, and a socket that takes it all, would otherwise never let other work run. */
const eventsAtAStretch = 64;

/**
 * Runs subscriptions for every transport: counts them against their limits, paces them, and ends each when
 * its credential lapses. It takes the place of Yoga's later steps, which would wrap each event for each
 * subscriber once more, and so it masks errors itself.
 */
export function useSubscriptions(log: Logger, deps: ApiDeps, compiler: Compiler): Plugin<Context> {
  const { services, allowances, lapses } = deps;
  const shared = new SharedResults(services.clock);
  /** With the bytes of their long texts. */
  const largeResults = new WeakMap<ExecutionResult, number>();

  function masked(whole: ExecutionResult): ExecutionResult {
    const result = withFewerErrors(whole);
    for (const error of result.errors ?? []) logIfFault(log, error);
    const errors = result.errors?.map((error) => maskError(error, 'Unexpected error.') as GraphQLError);
    return errors ? { ...result, errors } : result;
  }

  function streamOf(args: ExecutionArgs, events: AsyncIterable<unknown>, release: Cancel): Results {
    const context = args.contextValue as Context;
    const { caller, share, answer, response } = context;
    const [likeness, size] = [likenessOf(args), sizeOf(args)];
    const finish = (executed: ExecutionResult): ExecutionResult => {
      const result = masked(executed);
      if (answer.spentBytes > smallAmount) largeResults.set(result, answer.spentBytes);
      return result;
    };
    const run = (rootValue: unknown): Result => {
      const result = compiler.run({ ...args, rootValue }, execute);
      return result instanceof Promise ? result.then(finish) : finish(result);
    };
    /** Each subscriber is sent a copy of its own, whoever executed it. */
    const held = (result: ExecutionResult): Result => {
      const bytes = largeResults.get(result);
      if (bytes === undefined && !share.mayHaveLargeAnswer) return result;
      const room = share.answer.take(Math.max(0, (bytes ?? 0) - answer.spentBytes));
      return room.then(() => share.turn()).then(() => result);
    };
    const resultOf = (event: unknown): Result => {
      const result = shared.resultOf(event, likeness, run);
      return result instanceof Promise ? result.then(held) : held(result);
    };
    let sent = 0;
    function pace(): Promise<unknown> | undefined {
      answer.startAgain();
      share.work.release();
      const delayMs = allowances.delayOfEvent(caller, size.cost);
      if (delayMs > 0) return sleep(services.clock, delayMs);
      return ++sent % eventsAtAStretch === 0 ? nextTurn() : undefined;
    }
    return stream({
      events: events[Symbol.asyncIterator](),
      resultOf: context.steps ? (event) => admitWork(context, size).then(() => resultOf(event)) : resultOf,
      pace: () => (response && share.mayHaveLargeAnswer ? untilSent(response, share).then(pace) : pace()),
      watch: (end) => lapses.watch(caller, end),
      failure: (error) => masked({ errors: [locatedError(error, undefined)] }),
      release,
    });
  }

  return {
    async onSubscribe({ args, setResultAndStopExecution: answer }) {
      const release = allowances.holdSubscription(args.contextValue.caller, args.contextValue.connection);
      if (release instanceof AuthError) return answer({ errors: [authFailure(release)] });
      const events = await createSourceEventStream(args).catch((error: unknown) => ({
        errors: [locatedError(error, undefined)],
      }));
      if (isAsyncIterable(events))
        return answer(endingWith(args.contextValue.response, streamOf(args, events, release)));
      release();
      const refused = events as ExecutionResult;
      for (const error of refused.errors ?? [])
        if (error.nodes?.[0]?.kind === Kind.VARIABLE_DEFINITION) markBadVariable(error);
      answer(masked(refused));
    },
  };
}

/** Yoga stops only a stream that it has begun to send, which it never does to a caller that has left. */
function endingWith(response: ServerResponse | undefined, results: Results): Results {
  const stop = (): void => void results.return?.();
  if (response?.destroyed) stop();
  else response?.once('close', stop);
  return results;
}

/** Yoga asks for the next event before it has written the last. */
async function untilSent(response: ServerResponse, { gone }: Share): Promise<void> {
  for (await nextTurn(); response.writableNeedDrain && !gone.aborted; await nextTurn())
    await once(response, 'drain', { signal: gone }).catch(() => {});
}

/** No generator, whose `return` would wait for a next result that may never come. */
function stream({ events, resultOf, pace, watch, failure, release }: StreamDeps): Results {
  const done = { done: true, value: undefined } as const;
  let open = true;
  let lastWord: ExecutionResult | undefined;
  const close = async (): Promise<typeof done> => {
    if (!open) return done;
    open = false;
    release();
    stopWatching();
    await events.return?.();
    return done;
  };
  const endWith = (result: ExecutionResult): void => {
    lastWord = result;
    void close();
  };
  const stopWatching = watch((lapse) => endWith({ errors: [authFailure(lapse)] }));
  return {
    async next() {
      try {
        const turn = pace();
        if (turn) await turn;
        const step = open ? await events.next() : done;
        if (open && !step.done) {
          const result = resultOf(step.value);
          return { done: false, value: result instanceof Promise ? await result : result };
        }
      } catch (error) {
        endWith(failure(error));
      }
      const value = lastWord;
      lastWord = undefined;
      return value ? { done: false, value } : close();
    },
    return: close,
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
