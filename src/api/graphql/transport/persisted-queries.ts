// Automatic persisted queries, as Apollo and urql send them: first a query's hash alone, and its text only
// if the server asks. Yoga's plugin for them cannot be installed beside our version of @graphql-tools/utils.
import { GraphQLError } from 'graphql';
import type { Plugin } from 'graphql-yoga';
import * as z from 'zod';
import { fingerprint, sha256 } from '../../../lib/hash.ts';
import { RecentMap } from '../../../lib/recent-map.ts';
import { AuthError } from '../../auth/auth-error.ts';
import type { Caller } from '../../auth/caller.ts';
import { partyOf } from '../../sharing/share.ts';
import type { Admission } from './over-http.ts';

/** In characters. */
export const queryRoom = { one: 32 * 1024, party: 512 * 1024, all: 16 * 1024 * 1024 };
/** What an entry takes besides its text. */
const overhead = 256;

/**
 * Texts by their hash. A text can have a secret written into it, so only the credential that sent it finds
 * it again. A tenant that sends too many, with however many credentials, displaces its own.
 */
export class QueryStore {
  readonly #byParty = new RecentMap<string, RecentMap<string, string>>(queryRoom.all);

  get(caller: Caller, hash: string): string | undefined {
    return this.#byParty.get(partyOf(caller).key)?.get(keyOf(caller, hash));
  }

  keep(caller: Caller, hash: string, query: string): void {
    if (query.length > queryRoom.one) return;
    const party = partyOf(caller).key;
    const queries = this.#byParty.get(party) ?? new RecentMap<string, string>(queryRoom.party);
    // A copy, since a piece of a string can keep the whole request in memory.
    queries.set(keyOf(caller, hash), structuredClone(query), query.length + overhead);
    this.#byParty.set(party, queries, queries.weight);
  }
}

function keyOf({ issuer, subject, tokenId, scope }: Caller, hash: string): string {
  return fingerprint([issuer, subject, tokenId, scope]) + hash;
}

const extension = z.object({ version: z.literal(1), sha256Hash: z.hash('sha256').toLowerCase() });

function failure(message: string, code = 'BAD_REQUEST', status = 400): GraphQLError {
  return new GraphQLError(message, { extensions: { code, http: { status } } });
}

/** It only supplies the text, so every limit and every check of rights follows as for any other operation. */
export function usePersistedQueries(): Plugin<object, Admission> {
  const store = new QueryStore();
  return {
    onParams({ params, setParams, context: { authentication: caller } }) {
      // Yoga has yet to check the shape of the request.
      const given: unknown = params?.extensions?.persistedQuery;
      if (given === undefined || given === null || caller instanceof AuthError) return;
      const hash = extension.safeParse(given).data?.sha256Hash;
      if (!hash)
        throw failure('extensions.persistedQuery needs the version 1, and a sha256Hash in hexadecimal.');
      if (typeof params.query === 'string') {
        if (sha256(params.query) !== hash) throw failure('The sha256Hash is not that of the query.');
        return store.keep(caller, hash, params.query);
      }
      const query = params.query ?? store.get(caller, hash);
      // Clients go by this very message. It is a usual step, so monitors should not count it as a failure.
      if (query === undefined) throw failure('PersistedQueryNotFound', 'PERSISTED_QUERY_NOT_FOUND', 200);
      setParams({ ...params, query });
    },
  };
}
