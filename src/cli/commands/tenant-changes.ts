import {
  OnboardTenantDocument,
  ResumeTenantDocument,
  RetireTenantDocument,
  SuspendTenantDocument,
  type TenantFragment,
} from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import type { FlagValues } from '../syntax/command.ts';
import { pair, repeated, required, short, single, toggle, wholeNumber } from '../syntax/parameters.ts';
import { ask } from '../terminal/input.ts';
import { yellow } from '../terminal/text.ts';
import { type Client, clientCommand } from './client-command.ts';
import type { TenantChange } from './tenant-progress.ts';

const args = { name: required('The tenant') };
const defaultTimeoutSeconds = 300;
const waitFlags = {
  'no-wait': toggle('Return as soon as the server has accepted it'),
  timeout: single('SECONDS', `How long to wait. Default: ${defaultTimeoutSeconds}`, wholeNumber),
};

async function carryOut(
  client: Client,
  flags: FlagValues<typeof waitFlags>,
  change: Omit<TenantChange, 'timeoutSeconds'>,
): Promise<TenantFragment> {
  if (flags['no-wait']) return change.start();
  const { withProgress } = await import('./tenant-progress.ts');
  return withProgress(client, { ...change, timeoutSeconds: flags.timeout ?? defaultTimeoutSeconds });
}

export const onboard = clientCommand(
  {
    about: 'Repeating it is harmless.',
    args,
    flags: {
      quota: repeated('RESOURCE=LIMIT', 'A limit that differs from the default', pair('=')),
      label: repeated('KEY=VALUE', 'A label for its namespace', pair('=')),
      owner: single('ISSUER=SUBJECT', 'The login whose tenant this is to be', pair('=')),
      ...waitFlags,
    },
    examples: [
      'tenantry tenant onboard acme',
      'tenantry tenant onboard acme --quota count/functions.fission.io=50 --label team=payments',
    ],
  },
  async ({ api, out, args: { name }, flags }) => {
    const labels = flags.label.map(([key, value]) => ({ key, value }));
    const owner = flags.owner && { issuer: flags.owner[0], subject: flags.owner[1] };
    // Even an empty list would give an existing namespace a quota.
    const quota = flags.quota[0] && flags.quota.map(([resource, limit]) => ({ resource, limit }));
    const tenant = await carryOut({ api, out }, flags, {
      name,
      start: async () => (await api.change(OnboardTenantDocument, { name, labels, quota, owner })).namespace,
      endsIn: ['ACTIVE', 'FAILED', 'REMOVED'],
    });
    for (const warning of tenant.warnings) out.remark(yellow('Warning: '), warning);
    if (tenant.phase === 'ACTIVE') return out.done(tenant, `${name} is active.`);
    if (flags['no-wait']) return out.done(tenant, `${name} is being onboarded.`);
    out.result(tenant, []);
    throw new Failure(
      'failed',
      tenant.phase === 'REMOVED'
        ? `${name} was retired meanwhile.`
        : `${name} has failed: ${tenant.lastError}\nThe server keeps trying. See: tenantry tenant watch ${name}`,
    );
  },
);

export const retire = clientCommand(
  {
    about: 'Its functions are kept for a later onboarding, unless --purge is given.',
    args,
    flags: {
      purge: toggle('Also delete its functions and data, for good'),
      yes: short('y', toggle('Purge without asking')),
      ...waitFlags,
    },
    examples: ['tenantry tenant retire acme', 'tenantry tenant retire acme --purge --yes'],
  },
  async ({ api, out, args: { name }, flags }) => {
    if (flags.purge && !flags.yes) await confirmPurge(name);
    const mode = flags.purge ? 'PURGE' : 'DETACH';
    const tenant = await carryOut({ api, out }, flags, {
      name,
      start: async () => (await api.change(RetireTenantDocument, { name, mode })).namespace,
      endsIn: ['REMOVED'],
    });
    const outcome = flags.purge ? 'is purged.' : 'is retired. Onboarding it again brings its functions back.';
    out.done(tenant, `${name} ${tenant.phase === 'REMOVED' ? outcome : 'is being retired.'}`);
  },
);

async function confirmPurge(name: string): Promise<void> {
  if (!process.stdin.isTTY) throw new Failure('usage', 'A purge cannot be undone. Confirm it with --yes.');
  const answer = await ask(`This deletes all that ${name} has, for good. Type its name to go on: `);
  if (answer.trim() !== name) throw new Failure('failed', 'That is not its name. Nothing has changed.');
}

export const suspend = clientCommand(
  { about: 'Its calls get 503, and its data stays.', args, examples: ['tenantry tenant suspend acme'] },
  async ({ api, out, args: { name } }) =>
    out.done((await api.change(SuspendTenantDocument, { name })).namespace, `${name} is suspended.`),
);

export const resume = clientCommand(
  { args, examples: ['tenantry tenant resume acme'] },
  async ({ api, out, args: { name } }) =>
    out.done((await api.change(ResumeTenantDocument, { name })).namespace, `${name} is resumed.`),
);
