// Keeps a person at a terminal from reviving a retired tenant's data unawares.
import {
  BeforeOnboardingDocument,
  OnboardTenantDocument,
  type OnboardTenantInput,
} from '../api/generated/operations.ts';
import { NameTaken } from '../api/refusals.ts';
import { Failure } from '../failure.ts';
import { agrees } from '../terminal/input.ts';
import type { Client } from './client.ts';

/**
 * Asks if the name is a retired tenant's, and returns what sends the onboarding. That states what was seen
 * here, so the server refuses it if a tenant has been retired or replaced in the meantime.
 */
export async function askBeforeReviving({ api, shell }: Client, input: OnboardTenantInput) {
  const { name } = input;
  const send = (guard: Partial<OnboardTenantInput>) =>
    api.change(OnboardTenantDocument, { ...input, ...guard });
  const { namespace: seen } = await api.query(BeforeOnboardingDocument, { name });

  if (!seen || seen.purged) {
    // Only an attempt tells whether there is a namespace to adopt.
    const adopt = () => send({ expect: 'NAMESPACE' });
    if (input.expect === 'EXISTING') return adopt;
    return () =>
      send({ expect: 'NEW' }).catch((error: unknown) => {
        if (error instanceof NameTaken) return adopt();
        throw error;
      });
  }
  if (seen.phase !== 'REMOVED' && seen.phase !== 'DEREGISTERING') return () => send({ expect: 'LIVE' });

  const known = seen.displayName ? `${name} (${seen.displayName})` : name;
  const question = `${known} is a retired tenant. Revive it, with the functions, secrets and tokens that it had?`;
  if (!(await agrees(shell, question)))
    throw new Failure(
      'failed',
      `Nothing has changed. To start afresh under that name, first run: tenantry tenant retire ${name} --purge`,
    );
  return () => send({ expect: 'RETIRED', expectedTenancy: input.expectedTenancy ?? seen.tenancy });
}
