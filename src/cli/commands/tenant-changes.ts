import { Option } from '@commander-js/extra-typings';
import {
  OnboardTenantDocument,
  ResumeTenantDocument,
  RetireTenantDocument,
  SuspendTenantDocument,
  type TenantFragment,
} from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import type { Shell } from '../shell.ts';
import { yellow } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import type { Client, Group } from './client.ts';
import type { TenantChange } from './tenant-progress.ts';
import { pair, repeated, wholeNumber } from './values.ts';

const pairs = repeated(pair('='));
const noWait = new Option('--no-wait', 'Return as soon as the server has accepted it');
const timeout = new Option('--timeout <seconds>', 'How long to wait').argParser(wholeNumber).default(300);

async function carryOut(
  client: Client,
  options: { wait: boolean; timeout: number },
  change: Omit<TenantChange, 'timeoutSeconds'>,
): Promise<TenantFragment> {
  if (!options.wait) return change.start();
  const { withProgress } = await import('./tenant-progress.ts');
  return withProgress(client, { ...change, timeoutSeconds: options.timeout });
}

export function addTenantChanges({ command, ...client }: Group): void {
  const { api, out, shell } = client;

  command('onboard', 'Onboard a tenant, and follow its progress')
    .description('Repeating it is harmless.')
    .argument('<name>', 'The tenant')
    .option('--quota <resource=limit>', 'A limit that differs from the default. Repeatable', pairs)
    .option('--label <key=value>', 'A label for its namespace. Repeatable', pairs)
    .option('--owner <issuer=subject>', 'The login whose tenant this is to be', pair('='))
    .addOption(noWait)
    .addOption(timeout)
    .addHelpText(
      'after',
      examples(
        'tenantry tenant onboard acme',
        'tenantry tenant onboard acme --quota count/functions.fission.io=50 --label team=payments',
      ),
    )
    .action(async (name, options) => {
      const labels = (options.label ?? []).map(([key, value]) => ({ key, value }));
      const owner = options.owner && { issuer: options.owner[0], subject: options.owner[1] };
      const quota = options.quota?.map(([resource, limit]) => ({ resource, limit }));
      const tenant = await carryOut(client, options, {
        name,
        start: async () =>
          (await api.change(OnboardTenantDocument, { name, labels, quota, owner })).namespace,
        endsIn: ['ACTIVE', 'FAILED', 'REMOVED'],
      });
      for (const warning of tenant.warnings) out.remark(yellow('Warning: '), warning);
      if (tenant.phase === 'ACTIVE') return out.done(tenant, `${name} is active.`);
      if (!options.wait) return out.done(tenant, `${name} is being onboarded.`);
      out.result(tenant, []);
      throw new Failure(
        'failed',
        tenant.phase === 'REMOVED'
          ? `${name} was retired meanwhile.`
          : `${name} has failed: ${tenant.lastError}\nThe server keeps trying. See: tenantry tenant watch ${name}`,
      );
    });

  command('retire', 'Stop serving a tenant')
    .description('Its functions are kept for a later onboarding, unless --purge is given.')
    .argument('<name>', 'The tenant')
    .option('--purge', 'Also delete its functions and data, for good')
    .option('-y, --yes', 'Purge without asking')
    .addOption(noWait)
    .addOption(timeout)
    .addHelpText(
      'after',
      examples('tenantry tenant retire acme', 'tenantry tenant retire acme --purge --yes'),
    )
    .action(async (name, options) => {
      if (options.purge && !options.yes) await confirmPurge(shell, name);
      const mode = options.purge ? 'PURGE' : 'DETACH';
      const tenant = await carryOut(client, options, {
        name,
        start: async () => (await api.change(RetireTenantDocument, { name, mode })).namespace,
        endsIn: ['REMOVED'],
      });
      const outcome = options.purge
        ? 'is purged.'
        : 'is retired. Onboarding it again brings its functions back.';
      out.done(tenant, `${name} ${tenant.phase === 'REMOVED' ? outcome : 'is being retired.'}`);
    });

  command('suspend', "Stop a tenant's functions for now")
    .description('Its calls get 503, and its data stays.')
    .argument('<name>', 'The tenant')
    .addHelpText('after', examples('tenantry tenant suspend acme'))
    .action(async (name) =>
      out.done((await api.change(SuspendTenantDocument, { name })).namespace, `${name} is suspended.`),
    );

  command('resume', 'End a suspension')
    .argument('<name>', 'The tenant')
    .addHelpText('after', examples('tenantry tenant resume acme'))
    .action(async (name) =>
      out.done((await api.change(ResumeTenantDocument, { name })).namespace, `${name} is resumed.`),
    );
}

async function confirmPurge(shell: Shell, name: string): Promise<void> {
  if (!shell.stdin.isTTY) throw new Failure('usage', 'A purge cannot be undone. Confirm it with --yes.');
  const { ask } = await import('../terminal/input.ts');
  const answer = await ask(shell, `This deletes all that ${name} has, for good. Type its name to go on: `);
  if (answer.trim() !== name) throw new Failure('failed', 'That is not its name. Nothing has changed.');
}
