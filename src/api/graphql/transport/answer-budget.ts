// A query's cost counts fields, and cannot know that one holds a megabyte. This bounds what those add up to.
import {
  defaultFieldResolver,
  type GraphQLSchema,
  GraphQLString,
  getNullableType,
  isObjectType,
} from 'graphql';
import { refusal } from '../../../lib/refusal.ts';
import { TokenBucket } from '../../../lib/token-bucket.ts';
import type { Context } from '../context.ts';

/** Shorter texts are bounded well enough by the cost. */
const longText = 128;
/** A subscription has one budget for all its events, so it fills again. */
const refillSeconds = 10;

/** For one operation: takes a text's length, and throws once there has been too much. */
export function answerBudget(maxBytes: number): (bytes: number) => void {
  let bucket: TokenBucket | undefined;
  return (bytes) => {
    bucket ??= new TokenBucket(maxBytes / refillSeconds, maxBytes);
    if (bucket.take(performance.now(), bytes) === bytes) return;
    throw refusal(
      'TOO_LARGE',
      `The answer is over the limit of ${maxBytes} bytes (TENANTRY_MAX_ANSWER_BYTES).`,
    );
  };
}

/** Makes every text field charge its operation's budget. */
export function withTextCharged(schema: GraphQLSchema): GraphQLSchema {
  const charged = (value: unknown, { spend }: Context): unknown => {
    if (typeof value === 'string' && value.length > longText) spend(value.length);
    return value;
  };
  for (const type of Object.values(schema.getTypeMap())) {
    if (!isObjectType(type) || type.name.startsWith('__')) continue;
    for (const field of Object.values(type.getFields())) {
      if (getNullableType(field.type) !== GraphQLString) continue;
      const { resolve = defaultFieldResolver } = field;
      field.resolve = (parent, args, context: Context, info) => {
        const value = resolve(parent, args, context, info);
        return value instanceof Promise
          ? value.then((text) => charged(text, context))
          : charged(value, context);
      };
    }
  }
  return schema;
}
