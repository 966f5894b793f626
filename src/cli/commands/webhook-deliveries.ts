import { setTimeout as sleep } from 'node:timers/promises';
import { firstItems } from '../../client/all-pages.ts';
import { quote } from '../../lib/refusal.ts';
import type { Api } from '../api/api.ts';
import {
  type DeliveryRowFragment,
  RedeliverDeadDeliveriesDocument,
  RedeliverWebhookDocument,
  TestWebhookDocument,
  WebhookDeliveriesDocument,
  WebhookDeliveryDocument,
} from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { Failure } from '../failure.ts';
import { httpStatus, relativeTime, state, utcTime } from '../terminal/format.ts';
import { columns, details, section } from '../terminal/layout.ts';
import { bold, dim } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import type { Group } from './client.ts';
import { exactMoment } from './times.ts';
import { positiveNumber, someOf, someText } from './values.ts';

const largestPage = 200;
const pollMs = 200;
const statuses = someOf(['QUEUED', 'RUNNING', 'SUCCEEDED', 'DEAD']);

async function deliveryWithId(api: Api, id: string) {
  const { webhookDelivery } = await api.query(WebhookDeliveryDocument, { id });
  if (!webhookDelivery) throw new Failure('notFound', `There is no delivery ${quote(id)}.`);
  return webhookDelivery;
}

function noteOn({ reason, dueAt, attempts }: DeliveryRowFragment): string {
  const due = dueAt && relativeTime(dueAt);
  return (
    reason ??
    [attempts.at(-1)?.error, due?.startsWith('in ') && `It is due ${due}.`].filter(Boolean).join(' ')
  );
}

export function addDeliveries({ api, out, shell, command }: Group): void {
  command('test', 'Send a webhook a test event, and wait for the answer')
    .description('Admin only. It fails if the first attempt does.')
    .argument('<name>', 'The webhook')
    .addHelpText('after', examples('tenantry webhook test billing'))
    .action(async (name) => {
      let { delivery } = await api.change(TestWebhookDocument, { name });
      while (!delivery.attempts[0]?.endedAt && !delivery.endedAt) {
        await sleep(pollMs, undefined, { signal: shell.signal });
        delivery = await deliveryWithId(api, delivery.id);
      }
      if (delivery.status !== 'SUCCEEDED')
        throw new Failure('failed', `The delivery ${delivery.id} failed. ${noteOn(delivery)}`);
      out.done(delivery, `The endpoint answered ${delivery.attempts.at(-1)?.status}.`);
    });

  command('deliveries', "List a webhook's deliveries, newest first")
    .description('Admin only.')
    .argument('<name>', 'The webhook')
    .option('--status <statuses>', 'Only these: queued, running, succeeded, dead', statuses)
    .option('--type <type>', 'Only those of this event type', someText)
    .option('-n, --limit <deliveries>', 'The most deliveries to list', positiveNumber, 50)
    .addHelpText('after', examples('tenantry webhook deliveries billing --status dead'))
    .action(async (name, { status, type, limit }) => {
      const selection = { name, status, type };
      const { items: deliveries, hasMore } = await firstItems(
        limit,
        async (page) => {
          const { webhook } = await api.query(WebhookDeliveriesDocument, { ...selection, ...page });
          return found(webhook, 'webhook', name).deliveries;
        },
        largestPage,
      );
      out.list(
        deliveries,
        (delivery) => ({
          id: delivery.id,
          type: delivery.type,
          tenant: delivery.namespaceName ?? '',
          status: state(delivery.status),
          attempts: String(delivery.attempts.at(-1)?.number ?? 0),
          created: relativeTime(delivery.createdAt),
          note: noteOn(delivery),
        }),
        status || type
          ? 'No delivery matches.'
          : `No deliveries yet. Send one: tenantry webhook test ${name}`,
      );
      if (hasMore) out.remark(dim('There are older deliveries. To see them, raise --limit.'));
    });

  command('delivery', "Show a delivery's attempts, body and answer")
    .description('Admin only.')
    .argument('<id>', 'Its webhook-id')
    .addHelpText('after', examples('tenantry webhook delivery "$ID"'))
    .action(async (id) => {
      const delivery = await deliveryWithId(api, id);
      const attempts = delivery.attempts.map(({ number, startedAt, status, error }) => [
        String(number),
        utcTime(startedAt),
        status === null ? '-' : httpStatus(status),
        error ?? '',
      ]);
      out.result(delivery, [
        ...details({
          Delivery: bold(delivery.id),
          Webhook: delivery.webhook?.name,
          Type: delivery.type,
          Tenant: delivery.namespaceName,
          Status: state(delivery.status),
          Reason: delivery.reason,
          Created: utcTime(delivery.createdAt),
          Due: delivery.dueAt && utcTime(delivery.dueAt),
        }),
        ...section('Attempts', columns(attempts)),
        ...section('Body', delivery.body ? [delivery.body] : []),
        ...section('Answer', delivery.answerBody ? delivery.answerBody.trimEnd().split(/\r?\n/) : []),
      ]);
    });

  command('redeliver', 'Send deliveries again')
    .description('Admin only. Each keeps its id and its body, and has all of its retries again.')
    .argument('<ids...>', 'As "tenantry webhook deliveries" shows them')
    .addHelpText('after', examples('tenantry webhook redeliver "$ID"'))
    .action(async (ids) => {
      for (const id of ids)
        out.event(
          (await api.change(RedeliverWebhookDocument, { id })).delivery,
          `Queued the delivery ${id} again.`,
        );
    });

  command('recover', "Send all of a webhook's dead deliveries again")
    .description('Admin only. They include the events that happened while it was disabled.')
    .argument('<name>', 'The webhook')
    .option('--type <type>', 'Only those of this event type', someText)
    .option(
      '--since <when>',
      'Only events from a date in UTC, a time with its zone, or a span such as 7d',
      exactMoment,
    )
    .addHelpText('after', examples('tenantry webhook recover billing --since 7d'))
    .action(async (name, { type, since }) => {
      const { count } = await api.change(RedeliverDeadDeliveriesDocument, { name, type, since });
      out.done({ count }, `Queued ${count} dead ${count === 1 ? 'delivery' : 'deliveries'} again.`);
    });
}
