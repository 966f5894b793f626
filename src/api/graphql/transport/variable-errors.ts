import { type ExecutionArgs, type GraphQLError, getOperationAST, getVariableValues } from 'graphql';
import { isRecord } from '../../../lib/json.ts';

const shownLength = 200;

/** An error repeats its variable's value, so this finds the errors in a copy whose texts are cut short. */
export function variableErrors(args: ExecutionArgs): readonly GraphQLError[] | undefined {
  const definitions = getOperationAST(args.document, args.operationName)?.variableDefinitions ?? [];
  const variables = abridged(args.variableValues ?? {}) as Record<string, unknown>;
  const { errors } = getVariableValues(args.schema, definitions, variables, { maxErrors: 10 });
  for (const error of errors ?? []) markBadVariable(error);
  return errors;
}

/** As Yoga's executor does. */
export function markBadVariable({ extensions }: GraphQLError): void {
  Object.assign(extensions, { code: 'BAD_USER_INPUT', http: { status: 400 } });
}

function abridged(value: unknown): unknown {
  if (typeof value === 'string') return value.length > shownLength ? `(${value.length} characters)` : value;
  if (Array.isArray(value)) return value.map(abridged);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, abridged(item)]));
}
