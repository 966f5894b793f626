import { Option } from '@commander-js/extra-typings';
import { parseDuration } from '../../lib/duration.ts';
import {
  type OnboardingOutcome,
  OnboardTenantDocument,
  ResumeTenantDocument,
  ResyncTenantDocument,
  RetireTenantDocument,
  SuspendTenantDocument,
  type TenantFragment,
  UpdateTenantDocument,
} from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import type { Shell } from '../shell.ts';
import { spanUnits, utcTime } from '../terminal/format.ts';
import { yellow } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import type { Client, Group } from './client.ts';
import type { TenantChange } from './tenant-progress.ts';
import { settingsIn, withSettingOptions } from './tenant-settings.ts';
import { unset } from './terms-options.ts';
import { expected, oneOf, type Parse, pair, repeated, someText, unlessEmpty, wholeNumber } from './values.ts';

const outcomeWords: Record<OnboardingOutcome, string> = {
  CREATED: 'Created its namespace.',
  ADOPTED: 'Adopted its namespace, with whatever that holds.',
  REVIVED: 'Revived it, with the functions, secrets and tokens that it had.',
  UPDATED: 'It was a tenant already, and its settings have changed.',
  UNCHANGED: 'It was a tenant already, and nothing has changed.',
};

const delayInSeconds: Parse<number> = (text) => {
  const seconds = (parseDuration(text, spanUnits) ?? 0) / 1000;
  return seconds >= 1 && seconds < 2 ** 31 ? seconds : expected('a span from 1s to 24855d, such as 30d');
};

/** In seconds. A shorter delay leaves no time to notice that `6m` is not six months. */
const leastUnconfirmedDelay = 3600;

const expectTenancy = new Option(
  '--expect-tenancy <key>',
  'Fail unless it is the tenant with this tenancy, and no later one of its name',
).argParser(someText);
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

  withSettingOptions(command('onboard', 'Onboard a tenant, and follow its progress'))
    .description(
      'Without --expect, repeating it is harmless. It revives a retired tenant of that name with its data, and on a terminal asks first.',
    )
    .argument('<name>', 'The tenant')
    .option(
      '--expect <what>',
      'Fail unless the name is new, live, retired, a namespace to adopt, or existing (any but new)',
      oneOf(['NEW', 'LIVE', 'RETIRED', 'NAMESPACE', 'EXISTING']),
    )
    .addOption(expectTenancy)
    .option('-y, --yes', 'Revive a retired tenant without asking')
    .option('--owner <issuer=subject>', 'The login whose tenant this is to be', pair('='))
    .addOption(noWait)
    .addOption(timeout)
    .addHelpText(
      'after',
      examples(
        'tenantry tenant onboard acme',
        'tenantry tenant onboard acme --expect new --display-name "Acme Ltd" --plan pro',
        'tenantry tenant onboard acme --quota functions=50 --label team=payments',
      ),
    )
    .action(async (name, options) => {
      const { expect, expectTenancy: expectedTenancy } = options;
      const owner = options.owner && { issuer: options.owner[0], subject: options.owner[1] };
      const input = { name, owner, expect, expectedTenancy, ...settingsIn(options) };
      const mayReviveUnawares = !options.yes && (!expect || expect === 'EXISTING');
      const send =
        mayReviveUnawares && shell.stdin.isTTY
          ? await (await import('./tenant-revival.ts')).askBeforeReviving(client, input)
          : () => api.change(OnboardTenantDocument, input);
      let outcome: OnboardingOutcome | null = null;
      const record = await carryOut(client, options, {
        name,
        async start() {
          const answer = await send();
          outcome = answer.outcome;
          return answer.namespace;
        },
        endsIn: ['ACTIVE', 'FAILED', 'REMOVED'],
      });
      const tenant = { ...record, outcome };
      if (outcome && !out.json) out.stdout.line(outcomeWords[outcome]);
      for (const warning of tenant.warnings) out.remark(yellow('Warning: '), warning);
      if (tenant.phase === 'ACTIVE')
        return out.done(tenant, `${name} is active${tenant.suspended ? ', but suspended' : ''}.`);
      if (!options.wait) return out.done(tenant, `${name} is being onboarded.`);
      out.result(tenant, []);
      throw new Failure(
        'failed',
        tenant.phase === 'REMOVED'
          ? `${name} was retired meanwhile.`
          : `${name} has failed: ${tenant.lastError}\nThe server keeps trying. See: tenantry tenant watch ${name}`,
      );
    });

  withSettingOptions(command('update', "Change a tenant's display name, labels, metadata, plan or limits"))
    .description(`What is not named stays as it is. The value "${unset}" unsets a limit.`)
    .argument('<name>', 'The tenant')
    .option('--no-plan', 'Take it off its plan')
    .option('--remove-label <key>', 'A label to take off. Repeatable', repeated(someText))
    .addOption(expectTenancy)
    .addHelpText(
      'after',
      examples(
        'tenantry tenant update acme --plan pro --limit requestsPerSecond=50',
        `tenantry tenant update acme --metadata '{"customerId":"cus_42"}' --remove-label trial`,
      ),
    )
    .action(async (name, options) => {
      const changes = unlessEmpty({ ...settingsIn(options), removeLabels: options.removeLabel });
      if (!changes) throw new Failure('usage', 'Name something to change.');
      const { namespace: tenant } = await api.change(UpdateTenantDocument, {
        name,
        expectedTenancy: options.expectTenancy,
        ...changes,
      });
      for (const warning of tenant.warnings) out.remark(yellow('Warning: '), warning);
      out.done(tenant, `${name} is updated.`);
    });

  command('retire', 'Stop serving a tenant')
    .description('Its functions are kept for a later onboarding, until it is purged.')
    .argument('<name>', 'The tenant')
    .option('--purge', 'Also delete its functions and data, for good')
    .option('--purge-after <span>', 'Purge it after this long, unless it is onboarded again', delayInSeconds)
    .option('-y, --yes', 'Purge without asking')
    .option('--expect-retired', 'Fail if it is live, as one that was revived is')
    .addOption(expectTenancy)
    .addOption(noWait)
    .addOption(timeout)
    .addHelpText(
      'after',
      examples(
        'tenantry tenant retire acme',
        'tenantry tenant retire acme --purge-after 30d',
        'tenantry tenant retire acme --purge --yes',
      ),
    )
    .action(async (name, options) => {
      const { purge, purgeAfter: purgeAfterSeconds, expectRetired, expectTenancy: expectedTenancy } = options;
      // So that any remark about the server comes before the question.
      client.server();
      const isHasty = purgeAfterSeconds === undefined ? purge : purgeAfterSeconds < leastUnconfirmedDelay;
      if (isHasty && !options.yes) await confirmPurge(shell, name, purgeAfterSeconds);
      const mode = purge || purgeAfterSeconds ? 'PURGE' : 'DETACH';
      const tenant = await carryOut(client, options, {
        name,
        start: async () =>
          (
            await api.change(RetireTenantDocument, {
              name,
              mode,
              purgeAfterSeconds,
              expectRetired,
              expectedTenancy,
            })
          ).namespace,
        endsIn: ['REMOVED'],
      });
      out.done(tenant, `${name} ${retirementWords(tenant)}`);
    });

  command('suspend', "Stop a tenant's functions for now")
    .description('Its calls get 503, and its data stays.')
    .argument('<name>', 'The tenant')
    .addOption(expectTenancy)
    .addHelpText('after', examples('tenantry tenant suspend acme'))
    .action(async (name, { expectTenancy: expectedTenancy }) =>
      out.done(
        (await api.change(SuspendTenantDocument, { name, expectedTenancy })).namespace,
        `${name} is suspended.`,
      ),
    );

  command('resume', 'End a suspension')
    .argument('<name>', 'The tenant')
    .addOption(expectTenancy)
    .addHelpText('after', examples('tenantry tenant resume acme'))
    .action(async (name, { expectTenancy: expectedTenancy }) =>
      out.done(
        (await api.change(ResumeTenantDocument, { name, expectedTenancy })).namespace,
        `${name} is resumed.`,
      ),
    );

  command('resync', "Run each part of a tenant's onboarding again now")
    .description('Active parts check their work, and failed ones retry without waiting.')
    .argument('<name>', 'The tenant')
    .addHelpText('after', examples('tenantry tenant resync acme'))
    .action(async (name) =>
      out.done(
        (await api.change(ResyncTenantDocument, { name })).namespace,
        `${name} is being resynced. See: tenantry tenant watch ${name}`,
      ),
    );
}

function retirementWords({ phase, purged, purgeAt }: TenantFragment): string {
  if (phase !== 'REMOVED') return 'is being retired.';
  if (purged) return 'is purged.';
  return purgeAt
    ? `is retired, and will be purged at ${utcTime(purgeAt)} unless it is onboarded again first.`
    : 'is retired. Onboarding it again brings its functions back.';
}

async function confirmPurge(shell: Shell, name: string, delaySeconds: number | undefined): Promise<void> {
  const when = delaySeconds === undefined ? '' : ` in ${delaySeconds} seconds`;
  if (!shell.stdin.isTTY)
    throw new Failure('usage', `A purge${when} cannot be undone. Confirm it with --yes.`);
  const { ask } = await import('../terminal/input.ts');
  const answer = await ask(
    shell,
    `This deletes all that ${name} has${when}, for good. Type its name to go on: `,
  );
  if (answer.trim() !== name) throw new Failure('failed', 'That is not its name. Nothing has changed.');
}
