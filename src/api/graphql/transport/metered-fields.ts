// What no walk of a document can tell is checked as each field resolves.
import {
  defaultFieldResolver,
  type GraphQLField,
  type GraphQLFieldResolver,
  type GraphQLSchema,
  GraphQLString,
  getNamedType,
  getNullableType,
  isLeafType,
  isListType,
  isObjectType,
} from 'graphql';
import { requireShortTexts } from '../../long-texts.ts';
import type { Context } from '../context.ts';

type Resolver = GraphQLFieldResolver<unknown, Context>;

/** Makes fields check their arguments, count their text, and take a costly operation's steps. */
export function withFieldsMetered(schema: GraphQLSchema): GraphQLSchema {
  for (const type of Object.values(schema.getTypeMap())) {
    if (!isObjectType(type) || type.name.startsWith('__')) continue;
    for (const field of Object.values(type.getFields())) meter(field);
  }
  return schema;
}

function meter(field: GraphQLField<unknown, Context>): void {
  const type = getNullableType(field.type);
  let { resolve = defaultFieldResolver } = field;
  if (field.args.length > 0) resolve = checkingArguments(resolve);
  if (field.subscribe) field.subscribe = checkingArguments(field.subscribe);
  if (type === GraphQLString) resolve = followedBy(resolve, (text, { answer }) => answer.spend(text));
  if (isListType(type) && !isLeafType(getNamedType(type)))
    resolve = followedBy(resolve, (list, { steps }) => (steps ? steps.oneByOne(list) : list));
  field.resolve = isLeafType(type) && field.args.length === 0 ? resolve : inSteps(resolve);
}

function checkingArguments(resolve: Resolver): Resolver {
  return (parent, args, context, info) => {
    if (context.share.request.held > 0) requireShortTexts(args, context.maxTextLength);
    return resolve(parent, args, context, info);
  };
}

function followedBy(resolve: Resolver, next: (value: unknown, context: Context) => unknown): Resolver {
  return (parent, args, context, info) => {
    const value = resolve(parent, args, context, info);
    return value instanceof Promise ? value.then((settled) => next(settled, context)) : next(value, context);
  };
}

function inSteps(resolve: Resolver): Resolver {
  return (parent, args, context, info) =>
    context.steps
      ? context.steps.soon(() => resolve(parent, args, context, info))
      : resolve(parent, args, context, info);
}
