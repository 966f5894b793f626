import { parseDuration } from '../../lib/duration.ts';
import {
  CreateWebhookDocument,
  DeleteWebhookDocument,
  RotateWebhookSecretDocument,
  UpdateWebhookDocument,
  WebhooksDocument,
} from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import { relativeTime } from '../terminal/format.ts';
import type { Output } from '../terminal/output.ts';
import { green, red } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import { clientGroup, type Group } from './client.ts';
import { commaList, expected, type Parse } from './values.ts';
import { addDeliveries } from './webhook-deliveries.ts';

const shownOnce = 'Admin only. The secret is all that goes to standard output. It cannot be shown again.';
const typesHelp = 'Only these event types, such as tenant.active,job.dead';

const seconds: Parse<number> = (text) => {
  const ms = text === '0' ? 0 : parseDuration(text, ['s', 'm', 'h', 'd']);
  return ms !== undefined && ms < 2 ** 40
    ? Math.round(ms / 1000)
    : expected('a span such as 30m, 12h or 7d, or 0');
};

export const webhookCommands = clientGroup((group) => {
  addWebhooks(group);
  addDeliveries(group);
});

function addWebhooks({ api, out, command }: Group): void {
  command('create', 'Have an endpoint told of events')
    .description(shownOnce)
    .argument('<name>', 'What it is for, such as billing')
    .argument('<endpoint>', 'The http or https URL that gets the events')
    .option('--types <types>', `${typesHelp}. Default: all`, commaList(String))
    .addHelpText(
      'after',
      examples(
        'tenantry webhook create billing https://example.com/hooks',
        'tenantry webhook create alerts https://example.com/alerts --types tenant.failed,job.dead',
      ),
    )
    .action(async (name, url, { types }) =>
      showSecret(
        out,
        await api.change(CreateWebhookDocument, { name, url, types }),
        `Created the webhook ${name}.`,
      ),
    );

  command('list', 'List the webhooks')
    .description('Admin only.')
    .addHelpText('after', examples('tenantry webhook list'))
    .action(async () =>
      out.list(
        (await api.query(WebhooksDocument, {})).webhooks,
        (webhook) => ({
          name: webhook.name,
          endpoint: webhook.url,
          types: webhook.types?.join(', ') ?? 'all',
          state: webhook.enabled ? green('enabled') : red('disabled'),
          created: relativeTime(webhook.createdAt),
          note: webhook.disabledReason ?? '',
        }),
        'No webhooks yet. Add one: tenantry webhook create <name> <endpoint>',
      ),
    );

  command('update', "Change a webhook's endpoint or types")
    .description('Admin only.')
    .argument('<name>', 'The webhook')
    .option('--endpoint <url>', 'Where to send its events, also those that wait')
    .option('--types <types>', `${typesHelp}, or all`, commaList(String))
    .addHelpText('after', examples('tenantry webhook update billing --types all'))
    .action(async (name, { endpoint: url, types }) => {
      if (url === undefined && !types) throw new Failure('usage', 'Give --endpoint or --types.');
      const input = { name, url, ...(types?.join() === 'all' ? { allTypes: true } : { types }) };
      out.done((await api.change(UpdateWebhookDocument, input)).webhook, `Updated the webhook ${name}.`);
    });

  for (const [verb, summary, done] of [
    ['enable', 'Send events to a disabled webhook again', 'Enabled'],
    ['disable', 'Stop sending to a webhook, and keep its new events as dead', 'Disabled'],
  ] as const)
    command(verb, summary)
      .description('Admin only.')
      .argument('<name>', 'The webhook')
      .addHelpText('after', examples(`tenantry webhook ${verb} billing`))
      .action(async (name) => {
        const { webhook } = await api.change(UpdateWebhookDocument, { name, enabled: verb === 'enable' });
        out.done(webhook, `${done} the webhook ${name}.`);
        if (webhook.enabled && !out.json)
          out.remark(`To send the events that it has missed: tenantry webhook recover ${name}`);
      });

  command('rotate', 'Give a webhook a new secret')
    .description(shownOnce)
    .argument('<name>', 'The webhook')
    .option('--overlap <span>', 'How long the old secret signs too, or 0. Default: 24h', seconds)
    .addHelpText('after', examples('tenantry webhook rotate billing --overlap 7d'))
    .action(async (name, { overlap: overlapSeconds }) => {
      const rotated = await api.change(RotateWebhookSecretDocument, { name, overlapSeconds });
      const { overlapEndsAt } = rotated.webhook;
      showSecret(
        out,
        rotated,
        `The old secret ${overlapEndsAt ? `ends ${relativeTime(overlapEndsAt)}` : 'has ended'}.`,
      );
    });

  command('delete', 'Delete a webhook and its deliveries')
    .description('Admin only.')
    .argument('<name>', 'The webhook')
    .addHelpText('after', examples('tenantry webhook delete billing'))
    .action(async (name) =>
      out.done(await api.change(DeleteWebhookDocument, { name }), `Deleted the webhook ${name}.`),
    );
}

function showSecret(out: Output, result: { secret: string }, news: string): void {
  if (!out.json) out.remark(`${news} Keep this secret now: it cannot be shown again.`);
  out.result(result, [result.secret]);
}
