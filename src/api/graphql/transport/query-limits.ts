import { type DocumentNode, type ExecutionArgs, type ExecutionResult, GraphQLError, visit } from 'graphql';
import type { Plugin } from 'graphql-yoga';
import { type Allowances, type ApiLimits, requestTooLarge } from '../../limits.ts';
import { authFailure, type Context } from '../context.ts';
import { sizeOf } from './operation-size.ts';

function overLimit(what: string, most: number, setting: string): GraphQLError {
  return new GraphQLError(
    `The operation is over the limit of ${most} ${what} (TENANTRY_MAX_QUERY_${setting}).`,
    {
      extensions: { code: 'TOO_LARGE', http: { status: 400, spec: true } },
    },
  );
}

const maxNameLength = 256;

/** An error would repeat the name, and look for others that are like it. */
function nameTooLong(): GraphQLError {
  const extensions = { code: 'TOO_LARGE', http: { status: 400, spec: true } };
  return new GraphQLError(`A name is over ${maxNameLength} characters.`, { extensions });
}

/** It stops counting soon after `most`. */
function valuesIn(variables: unknown, most: number): number {
  const values = [variables];
  for (const value of values) {
    if (typeof value !== 'object' || value === null) continue;
    for (const part of Array.isArray(value) ? value : Object.values(value))
      if (values.push(part) > most) return values.length;
  }
  return values.length;
}

/** Each limit is checked before the first step that would be slow without it. */
export function useQueryLimits(limits: ApiLimits, allowances: Allowances): Plugin<Context> {
  const { maxQueryTokens, maxQueryAliases, maxQueryDepth, maxQueryCost } = limits;
  const maxValues = 10 * maxQueryTokens;

  function checkSize(hook: {
    args: ExecutionArgs;
    setResultAndStopExecution(result: ExecutionResult): void;
  }): void {
    const { depth, cost } = sizeOf(hook.args);
    const error =
      (valuesIn(hook.args.variableValues, maxValues) > maxValues &&
        overLimit('values in variables', maxValues, 'TOKENS')) ||
      (depth > maxQueryDepth && overLimit('levels', maxQueryDepth, 'DEPTH')) ||
      (cost > maxQueryCost && overLimit('fields, with every page full', maxQueryCost, 'COST'));
    if (error) hook.setResultAndStopExecution({ errors: [error] });
    else allowances.chargeFor((hook.args.contextValue as Context).caller, { cost });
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
    // Yoga has its own words for a body that passes the limit without having announced its length.
    onResultProcess({ result, setResult }) {
      const [error] = ('errors' in result && result.errors) || [];
      if (error?.extensions?.code === 'REQUEST_ENTITY_TOO_LARGE')
        setResult({ errors: [authFailure(requestTooLarge(limits))] });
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
    Name({ value }) {
      if (value.length > maxNameLength) throw nameTooLong();
    },
    Field({ alias, name }) {
      const key = alias ? '' : name.value;
      const count = (counts.get(key) ?? 0) + (key === '__typename' ? 0.25 : 1);
      counts.set(key, count);
      most = Math.max(most, count);
    },
  });
  return most;
}
