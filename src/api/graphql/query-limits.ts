import { type DocumentNode, type ExecutionArgs, type ExecutionResult, GraphQLError, visit } from 'graphql';
import type { Plugin } from 'graphql-yoga';
import type { Allowances, ApiLimits } from '../limits.ts';
import type { Context } from './context.ts';
import { sizeOf } from './operation-size.ts';

function overLimit(what: string, most: number, setting: string): GraphQLError {
  return new GraphQLError(
    `The operation is over the limit of ${most} ${what} (TENANTRY_MAX_QUERY_${setting}).`,
    {
      extensions: { code: 'TOO_LARGE', http: { status: 400, spec: true } },
    },
  );
}

/** Each limit is checked before the first step that would be slow without it. */
export function useQueryLimits(limits: ApiLimits, allowances: Allowances): Plugin<Context> {
  const { maxQueryTokens, maxQueryAliases, maxQueryDepth, maxQueryCost } = limits;

  function checkSize(hook: {
    args: ExecutionArgs;
    setResultAndStopExecution(result: ExecutionResult): void;
  }): void {
    const { depth, cost } = sizeOf(hook.args);
    const error =
      (depth > maxQueryDepth && overLimit('levels', maxQueryDepth, 'DEPTH')) ||
      (cost > maxQueryCost && overLimit('fields, with every page full', maxQueryCost, 'COST'));
    if (error) hook.setResultAndStopExecution({ errors: [error] });
    else allowances.chargeFor((hook.args.contextValue as Context).caller, cost);
  }

  return {
    onParse({ parseFn, setParseFn }) {
      setParseFn((source, options) => {
        try {
          const document: DocumentNode = parseFn(source, { ...options, maxTokens: maxQueryTokens });
          if (mostAliasesIn(document) <= maxQueryAliases) return document;
        } catch (error) {
          const tooLong = error instanceof GraphQLError && error.message.includes('Parsing aborted');
          throw tooLong ? overLimit('tokens', maxQueryTokens, 'TOKENS') : error;
        }
        throw overLimit('aliases or repeats of one field', maxQueryAliases, 'ALIASES');
      });
    },
    onExecute: checkSize,
    onSubscribe: checkSize,
  };
}

/** Repeats count too, since validation compares each with every other. Clients add `__typename` everywhere. */
function mostAliasesIn(document: DocumentNode): number {
  const counts = new Map<string, number>();
  let most = 0;
  visit(document, {
    Field({ alias, name }) {
      const key = alias ? '' : name.value;
      const count = (counts.get(key) ?? 0) + (key === '__typename' ? 0.25 : 1);
      counts.set(key, count);
      most = Math.max(most, count);
    },
  });
  return most;
}
