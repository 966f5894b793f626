import {
  type DocumentNode,
  type ExecutionArgs,
  type ExecutionResult,
  GraphQLError,
  getOperationAST,
  type Token,
} from 'graphql';
import { type CompiledQuery, compileQuery, isCompiledQuery } from 'graphql-jit';
import type { Plugin } from 'graphql-yoga';
import { sizeOf } from './operation-size.ts';

export type Result = ExecutionResult | Promise<ExecutionResult>;

/** Compiling costs as much as many runs, so it waits until an operation has shown that it is in use. */
const runsBeforeCompiling = 10;
/** Compiling cannot pause, and takes longer the more fields there are. */
const mostSelections = 300;

/** Compiles the operations that come again and again. */
export class Compiler {
  /** An entry lasts as long as its document, which the cache of queries and any subscription hold. */
  readonly #known = new WeakMap<DocumentNode, { name: unknown; runs: number; compiled?: CompiledQuery }>();

  run(args: ExecutionArgs, interpret: (args: ExecutionArgs) => Result): Result {
    const { schema, document, operationName: name = null } = args;
    const known = this.#known.get(document) ?? { name, runs: 0 };
    this.#known.set(document, known);
    if (known.name !== name) return interpret(args);
    if (++known.runs === runsBeforeCompiling && sizeOf(args).selections <= mostSelections) {
      const compiled = compileQuery(schema, document, name ?? undefined);
      if (isCompiledQuery(compiled)) known.compiled = compiled;
    }
    const result = known.compiled?.query(args.rootValue, args.contextValue, args.variableValues);
    if (result && 'then' in result) return result.then((settled) => withPositions(settled, document));
    // With no data the variables were refused and nothing has run. The interpreter words that as usual.
    return result && 'data' in result ? withPositions(result, document) : interpret(args);
  }
}

/** A compiled operation's errors have only lines and columns, which are lost whenever an error is copied. */
function withPositions(result: ExecutionResult, { loc }: DocumentNode): ExecutionResult {
  if (!result.errors || !loc) return result;
  const offsets = new Map<string, number>();
  for (let token: Token | null = loc.startToken; token; token = token.next)
    offsets.set(`${token.line}:${token.column}`, token.start);
  const errors = result.errors.map(({ message, locations, path, originalError }) => {
    const positions = locations?.flatMap(({ line, column }) => offsets.get(`${line}:${column}`) ?? []);
    return new GraphQLError(message, { source: loc.source, positions, path, originalError });
  });
  return { ...result, errors };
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
