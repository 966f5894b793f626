import SchemaBuilder from '@pothos/core';
import RelayPlugin from '@pothos/plugin-relay';
import ScopeAuthPlugin from '@pothos/plugin-scope-auth';
import { GraphQLError } from 'graphql';
import * as z from 'zod';
import { refusal } from '../../../lib/refusal.ts';
import { letIn } from '../../auth/caller.ts';
import type { Context } from '../context.ts';

export interface SchemaTypes {
  Context: Context;
  DefaultFieldNullability: false;
  AuthScopes: { admin: boolean };
  Scalars: { DateTime: { Input: number; Output: number }; JSON: { Input: unknown; Output: unknown } };
}

export type Types = PothosSchemaTypes.ExtendDefaultTypes<SchemaTypes>;

export const builder = new SchemaBuilder<SchemaTypes>({
  plugins: [ScopeAuthPlugin, RelayPlugin],
  defaultFieldNullability: false,
  scopeAuth: {
    authScopes: ({ caller }) => ({ admin: caller.admin }),
    authorizeOnSubscribe: true,
    unauthorizedError: () =>
      new GraphQLError('Only an admin may do this.', { extensions: { code: 'FORBIDDEN' } }),
  },
  relay: {
    cursorType: 'String',
    decodeGlobalID: decodeId,
    pageInfoTypeOptions: { description: 'Where a page lies in its list.' },
    hasNextPageFieldOptions: { description: 'Whether items follow this page.' },
    hasPreviousPageFieldOptions: {
      description:
        'Whether items come before this page. A list with no `before` only tells whether `after` was given.',
    },
    startCursorFieldOptions: {
      description: "The first item's cursor: where a list takes `before`, that gives the previous page.",
    },
    endCursorFieldOptions: {
      description: "The last item's cursor: pass it as `after` to get the next page.",
    },
    nodeTypeOptions: { description: 'Something that `node(id)` can find again.' },
    idFieldOptions: { description: 'Opaque, and never reused by a successor of the same name.' },
    nodeQueryOptions: {
      description: 'Finds something by its `id`. Null if it is gone, or not yours to see.',
    },
    nodesQueryOptions: false,
  },
});

/** Guards every root field that reads, unless the field opts out with `skipTypeScopes`. */
function mayRead(_root: unknown, { caller }: Context): true {
  letIn(caller, 'READ');
  return true;
}

builder.queryType({ description: 'Reads. A tenant sees only what is its own.', authScopes: mayRead });
builder.mutationType({ description: 'Changes. What a caller can put right comes back in `userErrors`.' });
builder.subscriptionType({
  description: 'Streams, over WebSocket (graphql-ws) or server-sent events.',
  authScopes: mayRead,
});

/** `Date.parse` alone would take 30 February for March, and a time with no zone for the server's own. */
const moment = z
  .string()
  .transform((text) => text.toUpperCase().replace(' ', 'T'))
  .pipe(z.union([z.iso.datetime({ offset: true }), z.iso.date()]));

builder.scalarType('DateTime', {
  description: 'A moment in RFC 3339 form, such as `2030-01-31T12:00:00.000Z`.',
  serialize: (time) => new Date(time).toISOString(),
  parseValue(value) {
    const { data } = moment.safeParse(value);
    if (data !== undefined) return Date.parse(data);
    throw new GraphQLError(
      'A DateTime is a date that exists, with its time zone if it has a time: 2030-01-31T12:00:00Z.',
    );
  },
});

builder.scalarType('JSON', {
  description: 'Any JSON value, given as it is and not as text: `{"customerId": 42}`.',
  serialize: (value) => value,
  parseValue: (value) => value,
});

/** For a field that no cache can answer, so that a query cannot ask for very many. */
export const readsTheCluster = { cost: 200 };

/** For a field that finds one row of the history by its key. */
export const readsOneRow = { cost: 50 };

/** For a field that may go through many rows of the history. */
export const searchesTheHistory = { cost: 500 };

/** An enum's values, each with its description. */
export function described<Name extends string>(
  descriptions: Record<Name, string>,
): Record<Name, { value: Name; description: string }> {
  const entries = Object.entries<string>(descriptions).map(([value, description]) => [
    value,
    { value, description },
  ]);
  return Object.fromEntries(entries);
}

function decodeId(globalId: string): { typename: string; id: string } {
  const [, typename, id] = /^(\w+):(.+)$/.exec(Buffer.from(globalId, 'base64').toString()) ?? [];
  const type = builder.configStore.typeConfigs.get(typename ?? '');
  if (!typename || !id || !type?.extensions?.isNode)
    throw refusal('INVALID', 'That is not the id of a node.');
  return { typename, id };
}
