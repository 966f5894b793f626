import { expect } from 'vitest';
import { call } from '../../support/api.ts';
import type { BuiltServer } from '../../support/built-server.ts';
import { storedOf } from './remains.ts';

const query = `query ($name: String!) {
  namespace(name: $name) {
    phase
    functions {
      nodes { status statusMessage route url public revision revisions { number state } timeTriggers { name } }
    }
    httpTriggers { nodes { name route public } }
  }
}`;

/** A tenant as the API shows it, as its functions answer and as it is stored, with nothing of its name. */
export async function stateOf(server: BuiltServer, tenant: string) {
  const { admin } = server;
  const shown = await admin.send(query, { name: tenant });
  const functions = await Promise.all(
    (shown?.functions.nodes ?? []).map(async ({ url, ...fn }) => ({
      ...fn,
      answer: fn.status === 'READY' && url && (await call(url, { headers: admin.headers })),
    })),
  );
  const state = {
    // The record of a purged tenant does not outlast a restart.
    phase: shown?.phase ?? 'REMOVED',
    functions,
    triggers: shown?.httpTriggers.nodes ?? [],
    stored: await storedOf(server, tenant),
  };
  return JSON.parse(JSON.stringify(state).replaceAll(tenant, 'tenant')) as typeof state;
}

export type TenantState = Awaited<ReturnType<typeof stateOf>>;

/** Resolves once nothing is left for the server to do about a tenant that no fault has touched. */
export async function restingStateOf(server: BuiltServer, tenant: string): Promise<TenantState> {
  let state: TenantState;
  const isAtRest = ({ phase, functions, stored }: TenantState) =>
    functions.every(({ status }) => status === 'READY') &&
    (stored.length === 0 || stored.some((line) => line.includes('tenantry.io/phase'))) &&
    (phase === 'ACTIVE' || !stored.some((line) => line.includes('tenantry.io/onboarded')));
  await expect
    .poll(async () => {
      state = await stateOf(server, tenant);
      return isAtRest(state) || state;
    })
    .toBe(true);
  return state;
}
