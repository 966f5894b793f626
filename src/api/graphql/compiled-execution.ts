import {
  createSourceEventStream,
  type DocumentNode,
  type ExecutionArgs,
  type ExecutionResult,
  execute,
  getOperationAST,
  OperationTypeNode,
  print,
} from 'graphql';
import { type CompiledQuery, compileQuery, isCompiledQuery } from 'graphql-jit';
import { isAsyncIterable, type Plugin } from 'graphql-yoga';
import type { Clock } from '../../lib/clock.ts';
import { sha256 } from '../../lib/json.ts';
import type { Context } from './context.ts';

type Result = ExecutionResult | Promise<ExecutionResult>;
type Execute = (args: ExecutionArgs) => Result;

/** Compiling costs as much as many runs, so it waits until an operation has shown that it is in use. */
const runsBeforeCompiling = 10;
/** An event's result has live fields too, and is handed to others only while those are as good as fresh. */
const sharedForMs = 200;

/** Compiles operations that come again and again, and executes an event once for subscribers that are alike. */
export function useCompiledExecution(clock: Clock): Plugin<Context> {
  const compiler = new Compiler();
  const shared = new SharedResults(clock);

  return {
    onExecute({ args, executeFn, setExecuteFn }) {
      // A mutation's time goes to its writes.
      if (getOperationAST(args.document, args.operationName)?.operation === OperationTypeNode.QUERY)
        setExecuteFn((given) => compiler.run(given, executeFn));
    },
    onSubscribe({ setSubscribeFn }) {
      setSubscribeFn(async (args) => {
        const events = await createSourceEventStream(args);
        if (!isAsyncIterable(events)) return events;
        const key = likenessOf(args);
        const run = (rootValue: unknown): Result => compiler.run({ ...args, rootValue }, execute);
        return mapped(events[Symbol.asyncIterator](), (event) => shared.resultOf(event, key, run));
      });
    },
  };
}

/** Subscribers share a result only if they asked for the same, and may see exactly the same. */
function likenessOf({ document, operationName, variableValues, contextValue }: ExecutionArgs): string {
  const { admin, scope, namespace } = (contextValue as Context).caller;
  const text = document.loc?.source.body ?? print(document);
  return sha256(JSON.stringify([admin, scope, namespace?.uid, text, operationName, variableValues]));
}

class Compiler {
  /** It lasts as long as the document, which the cache of queries and any subscription hold. */
  readonly #known = new WeakMap<DocumentNode, { name: unknown; runs: number; compiled?: CompiledQuery }>();

  run(args: ExecutionArgs, interpret: Execute): Result {
    const { schema, document, operationName: name = null } = args;
    const known = this.#known.get(document) ?? { name, runs: 0 };
    this.#known.set(document, known);
    if (known.name !== name) return interpret(args);
    if (++known.runs === runsBeforeCompiling) {
      const compiled = compileQuery(schema, document, name ?? undefined);
      if (isCompiledQuery(compiled)) known.compiled = compiled;
    }
    return known.compiled?.query(args.rootValue, args.contextValue, args.variableValues) ?? interpret(args);
  }
}

class SharedResults {
  readonly #clock: Clock;
  readonly #results = new Map<unknown, Map<string, Result>>();
  #since = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  resultOf(event: unknown, likeness: string, execute: (event: unknown) => Result): Result {
    const now = this.#clock.now();
    if (Math.abs(now - this.#since) >= sharedForMs || this.#results.size > 10_000) {
      this.#results.clear();
      this.#since = now;
    }
    const results = this.#results.get(event) ?? new Map<string, Result>();
    const result = results.get(likeness) ?? execute(event);
    this.#results.set(event, results.set(likeness, result));
    return result;
  }
}

function mapped(
  source: AsyncIterator<unknown>,
  map: (event: unknown) => Result,
): AsyncIterableIterator<ExecutionResult> {
  const done = { done: true, value: undefined } as const;
  return {
    async next() {
      const step = await source.next();
      return step.done ? done : { done: false, value: await map(step.value) };
    },
    async return() {
      await source.return?.();
      return done;
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
