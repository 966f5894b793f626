import { allPages } from '../../client/all-pages.ts';
import { Api } from '../api/api.ts';
import { chooseServer } from '../api/connection.ts';
import {
  FunctionNamesDocument,
  PlanNamesDocument,
  TenantNamesDocument,
} from '../api/generated/operations.ts';
import { defaultTenant, tenantOfToken } from '../commands/client.ts';
import { readContexts } from '../contexts.ts';
import { Failure } from '../failure.ts';
import type { Shell } from '../shell.ts';

export const nouns = ['context', 'tenant', 'plan', 'function'] as const;

/** The options that are on the line so far. */
export type Typed = Record<string, string | undefined>;

const patienceMs = 2000;
const mostNames = 1000;

/** Asks the server that the command would use, with its token. A failure means only that nothing is offered. */
export async function namesOf(noun: (typeof nouns)[number], start: string, typed: Typed, shell: Shell) {
  try {
    if (noun === 'context') return readContexts(shell).contexts.map(({ name }) => name);
    const server = chooseServer(shell, typed);
    const api = new Api(server.connection, AbortSignal.timeout(patienceMs));
    if (noun === 'plan')
      return await firstNames(async (after) => (await api.query(PlanNamesDocument, { after })).plans);
    if (noun === 'tenant') {
      const search = start || undefined;
      return await firstNames(
        async (after) => (await api.query(TenantNamesDocument, { search, after })).namespaces,
      );
    }
    const name = typed.tenant || defaultTenant({ shell, server: () => server }) || (await tenantOfToken(api));
    return await firstNames(
      async (after) => (await api.query(FunctionNamesDocument, { name, after })).namespace?.functions,
    );
  } catch (error) {
    if (error instanceof Failure) return [];
    throw error;
  }
}

async function firstNames(read: Parameters<typeof allPages<{ name: string }>>[0]): Promise<string[]> {
  return (await allPages(read, mostNames)).map(({ name }) => name);
}
