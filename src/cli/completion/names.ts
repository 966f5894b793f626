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
const mostPages = 5;

interface Page {
  readonly nodes: ReadonlyArray<{ name: string }>;
  readonly pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

/** Asks the server that the command would use, with its token. A failure means only that nothing is offered. */
export async function namesOf(noun: (typeof nouns)[number], start: string, typed: Typed, shell: Shell) {
  try {
    if (noun === 'context') return readContexts(shell).contexts.map(({ name }) => name);
    const server = chooseServer(shell, typed);
    const api = new Api(server.connection, AbortSignal.timeout(patienceMs));
    if (noun === 'plan')
      return await firstPages(async (after) => (await api.query(PlanNamesDocument, { after })).plans);
    if (noun === 'tenant') {
      const search = start || undefined;
      return await firstPages(
        async (after) => (await api.query(TenantNamesDocument, { search, after })).namespaces,
      );
    }
    const name = typed.tenant || defaultTenant({ shell, server: () => server }) || (await tenantOfToken(api));
    return await firstPages(
      async (after) => (await api.query(FunctionNamesDocument, { name, after })).namespace?.functions,
    );
  } catch (error) {
    if (error instanceof Failure) return [];
    throw error;
  }
}

async function firstPages(read: (after: string | null) => Promise<Page | undefined>): Promise<string[]> {
  const pages = [await read(null)];
  for (let last = pages[0]; last?.pageInfo.hasNextPage && pages.length < mostPages; pages.push(last))
    last = await read(last.pageInfo.endCursor);
  return pages.flatMap((page) => page?.nodes.map(({ name }) => name) ?? []);
}
