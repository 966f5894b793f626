import { type DocumentNode, type ExecutionArgs, type ExecutionResult, getOperationAST } from 'graphql';
import { type CompiledQuery, compileQuery, isCompiledQuery } from 'graphql-jit';
import type { Plugin } from 'graphql-yoga';

export type Result = ExecutionResult | Promise<ExecutionResult>;

/** Compiling costs as much as many runs, so it waits until an operation has shown that it is in use. */
const runsBeforeCompiling = 10;

/** Compiles the operations that come again and again. */
export class Compiler {
  /** An entry lasts as long as its document, which the cache of queries and any subscription hold. */
  readonly #known = new WeakMap<DocumentNode, { name: unknown; runs: number; compiled?: CompiledQuery }>();

  run(args: ExecutionArgs, interpret: (args: ExecutionArgs) => Result): Result {
    const { schema, document, operationName: name = null } = args;
    const known = this.#known.get(document) ?? { name, runs: 0 };
    this.#known.set(document, known);
    if (known.name !== name) return interpret(args);
    if (++known.runs === runsBeforeCompiling) {
      const compiled = compileQuery(schema, document, name ?? undefined);
      if (isCompiledQuery(compiled)) known.compiled = compiled;
    }
    const result = known.compiled?.query(args.rootValue, args.contextValue, args.variableValues);
    // With no data the variables were refused and nothing has run. The interpreter words that as usual.
    return result && ('then' in result || 'data' in result) ? result : interpret(args);
  }
}

/** Mutations are left as they are, since their time goes to their writes. */
export function useCompiledQueries(compiler: Compiler): Plugin {
  return {
    onExecute({ args, executeFn, setExecuteFn }) {
      if (getOperationAST(args.document, args.operationName)?.operation === 'query')
        setExecuteFn((given) => compiler.run(given, executeFn));
    },
  };
}
