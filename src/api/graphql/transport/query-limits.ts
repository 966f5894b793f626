import {
  type DocumentNode,
  type ExecutionArgs,
  type ExecutionResult,
  GraphQLError,
  locatedError,
  visit,
} from 'graphql';
import type { Plugin } from 'graphql-yoga';
import type { Allowances, ApiLimits } from '../../limits.ts';
import { textLimit } from '../../long-texts.ts';
import type { Context } from '../context.ts';
import { ExecutionSteps } from './execution-steps.ts';
import { type Size, sizeOf } from './operation-size.ts';
import { variableErrors } from './variable-errors.ts';

interface Hook {
  readonly args: ExecutionArgs;
  setResultAndStopExecution(result: ExecutionResult): void;
}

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

function documentTooLong(maxLength: number): GraphQLError {
  const message = `The document is over ${textLimit(maxLength)}. Pass long values as variables.`;
  return new GraphQLError(message, { extensions: { code: 'TOO_LARGE', http: { status: 400, spec: true } } });
}

/** Placing an error means going through the document, and one operation can have thousands. */
const longestPlacedDocument = 16 * 1024;
/** Masking and copying errors cannot pause. */
const mostErrors = 1000;
/** An operation with no more fields than this is over in a few milliseconds. */
const mostWorkAtOnce = 5000;

/** Waits until the tenant may begin a costly operation, or one such event of a subscription. */
export async function admitWork({ share }: Context, { work }: Size): Promise<void> {
  if (work > mostWorkAtOnce) await share.work.take(work);
}

export function withFewerErrors(result: ExecutionResult): ExecutionResult {
  const { errors = [] } = result;
  if (errors.length <= mostErrors) return result;
  const rest = new GraphQLError(`There were ${errors.length - mostErrors} more errors.`);
  return { ...result, errors: [...errors.slice(0, mostErrors), rest] };
}

/** Each limit is checked before the first step that would be slow without it. */
export function useQueryLimits(limits: ApiLimits, allowances: Allowances): Plugin<Context> {
  const { maxQueryTokens, maxQueryAliases, maxQueryDepth, maxQueryCost, maxTextLength } = limits;

  function errorsOf(args: ExecutionArgs, { depth, cost }: Size): readonly GraphQLError[] | undefined {
    if (depth > maxQueryDepth) return [overLimit('levels', maxQueryDepth, 'DEPTH')];
    if (cost > maxQueryCost) return [overLimit('fields, with every page full', maxQueryCost, 'COST')];
    return (args.contextValue as Context).share.request.held > 0 ? variableErrors(args) : undefined;
  }

  /** Undefined if the operation has been refused. */
  function measure({ args, setResultAndStopExecution }: Hook): Size | undefined {
    const [context, size] = [args.contextValue as Context, sizeOf(args)];
    const errors = errorsOf(args, size);
    if (errors) return void setResultAndStopExecution({ errors });
    allowances.chargeFor(context.caller, size);
    if (size.work > mostWorkAtOnce || context.share.request.held > 0)
      context.steps = new ExecutionSteps(context.share.pacer);
    return size;
  }

  return {
    onParse({ parseFn, setParseFn }) {
      setParseFn((source, options) => {
        const { length } = typeof source === 'string' ? source : source.body;
        if (length > maxTextLength) throw documentTooLong(maxTextLength);
        try {
          const noLocation = length > longestPlacedDocument;
          const document: DocumentNode = parseFn(source, {
            ...options,
            noLocation,
            maxTokens: maxQueryTokens,
          });
          if (mostAliasesIn(document) <= maxQueryAliases) return document;
        } catch (error) {
          const tooLong = error instanceof GraphQLError && error.message.includes('Parsing aborted');
          throw tooLong ? overLimit('tokens', maxQueryTokens, 'TOKENS') : error;
        }
        throw overLimit('aliases or repeats of one field', maxQueryAliases, 'ALIASES');
      });
    },
    onExecute(hook) {
      const [size, { executeFn }] = [measure(hook), hook];
      const context = hook.args.contextValue;
      if (!size || !context.steps) return;
      hook.setExecuteFn(async (args) => {
        try {
          await admitWork(context, size);
        } catch (error) {
          return { errors: [locatedError(error, undefined)] };
        }
        await context.share.pacer.pause();
        return withFewerErrors(await executeFn(args));
      });
    },
    onSubscribe: (hook) => void measure(hook),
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
