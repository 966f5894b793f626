import { attemptsKept } from '../../../history/queue/attempts.ts';
import type { Attempt } from '../../../history/queue/job.ts';
import type { Delivery } from '../../../webhooks/delivery.ts';
import { keptAnswerBytes } from '../../../webhooks/send.ts';
import { formerSecretsAt, shownUrl, type Webhook } from '../../../webhooks/webhook.ts';
import { hasScope } from '../../auth/caller.ts';
import { builder, described, readsOneRow, searchesTheHistory } from './builder.ts';
import { connectionOf, pageArgs, storedPageOf } from './paging.ts';
import { given } from './payload.ts';

type DeliveryStatus = Exclude<Delivery['status'], 'CANCELLED'>;

const StatusEnum = builder.enumType('WebhookDeliveryStatus', {
  description: 'Where a delivery stands.',
  values: described<DeliveryStatus>({
    QUEUED: 'It waits for its turn or its next attempt, or for its webhook to be enabled.',
    RUNNING: 'An attempt is under way.',
    SUCCEEDED: 'The endpoint has answered with a 2xx status.',
    DEAD: 'It failed, and is sent again only if somebody asks for that.',
  }),
});

const AttemptType = builder.objectRef<Attempt>('WebhookAttempt').implement({
  description: 'One request that was made for a delivery.',
  fields: (t) => ({
    number: t.exposeInt('number', { description: 'From 1. It counts on after `redeliverWebhook`.' }),
    status: t.exposeInt('status', {
      nullable: true,
      description: "The endpoint's HTTP status, if it gave one.",
    }),
    startedAt: t.expose('startedAt', { type: 'DateTime', description: 'When it began.' }),
    endedAt: t.expose('endedAt', { type: 'DateTime', nullable: true, description: 'When it ended.' }),
    error: t.exposeString('error', { nullable: true, description: 'Why it failed or was cut short.' }),
  }),
});

export const WebhookType = builder.objectRef<Webhook>('Webhook');

export const DeliveryType = builder.objectRef<Delivery>('WebhookDelivery').implement({
  description: 'One event on its way to one webhook.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'What the endpoint gets as `webhook-id`, in every attempt.' }),
    webhook: t.field({
      type: WebhookType,
      nullable: true,
      description: 'Its webhook. Null once that has been deleted.',
      resolve: (delivery, _args, { services }) => services().deliveries.webhookOf(delivery),
    }),
    type: t.exposeString('functionName', { description: "The event's type, such as `tenant.active`." }),
    namespaceName: t.string({
      nullable: true,
      description: 'The tenant that the event is about. Null for a test.',
      resolve: ({ tenant }) => tenant || null,
    }),
    status: t.field({
      type: StatusEnum,
      description: 'Where it stands.',
      resolve: ({ status }) => status as DeliveryStatus,
    }),
    reason: t.exposeString('reason', { nullable: true, description: 'Why it is dead.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was queued.' }),
    dueAt: t.field({
      type: 'DateTime',
      nullable: true,
      description: 'From when on its next attempt may begin. Null unless it is QUEUED.',
      resolve: ({ status, dueAt }) => (status === 'QUEUED' ? dueAt : null),
    }),
    endedAt: t.expose('endedAt', {
      type: 'DateTime',
      nullable: true,
      description: 'When it succeeded or died.',
    }),
    attempts: t.expose('attempts', {
      type: [AttemptType],
      description: `Its attempts, oldest first. Of those that have ended, the last ${attemptsKept} are kept.`,
    }),
    body: t.string({
      nullable: true,
      description: 'The JSON that it sends, exactly as it is signed. Null if it has just been pruned.',
      extensions: readsOneRow,
      async resolve(delivery, _args, { answer, services }) {
        await answer.reserve(delivery.requestBytes);
        return (await services().deliveries.bodyOf(delivery, 'request'))?.toString();
      },
    }),
    answerBody: t.string({
      nullable: true,
      description: `The first ${keptAnswerBytes} bytes of the answer to its last attempt. Null if there was none, and for a read-only admin.`,
      extensions: readsOneRow,
      // An error page may repeat the URL that was asked for.
      resolve: async (delivery, _args, { caller, services }) =>
        hasScope(caller, 'MANAGE')
          ? (await services().deliveries.bodyOf(delivery, 'answer'))?.toString()
          : null,
    }),
  }),
});

const DeliveryConnection = connectionOf(DeliveryType);

builder.node(WebhookType, {
  description: 'An endpoint that is told of events. Only admins see it.',
  extensions: { isNode: true },
  id: { resolve: ({ id }) => id },
  loadWithoutCache: (id, { caller, services }) => (caller.admin ? services().webhooks.withId(id) : null),
  fields: (t) => ({
    name: t.exposeString('name', { description: 'No two have the same.' }),
    url: t.string({
      description:
        'Where events are sent. A user and password show as `***`, and for a read-only admin so do the path and query.',
      resolve: (webhook, _args, { caller }) => shownUrl(webhook, { originOnly: !hasScope(caller, 'MANAGE') }),
    }),
    types: t.exposeStringList('types', {
      nullable: true,
      description: 'The event types that it gets. Null for all, those of later versions included.',
    }),
    enabled: t.boolean({
      description: 'Whether it gets events.',
      resolve: ({ disabled }) => disabled === undefined,
    }),
    disabledReason: t.exposeString('disabled', { nullable: true, description: 'Why it is disabled.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was created.' }),
    overlapEndsAt: t.field({
      type: 'DateTime',
      nullable: true,
      description: 'Until when the secret before the last rotation signs too. Null if it no longer does.',
      resolve: (webhook, _args, { services }) => formerSecretsAt(webhook, services().clock.now())[0]?.until,
    }),
    deliveries: t.field({
      type: DeliveryConnection,
      description: 'The deliveries that are kept, newest event first.',
      args: {
        ...pageArgs,
        status: t.arg({ type: [StatusEnum], description: 'Only those with one of these statuses.' }),
        type: t.arg.string({ description: 'Only those of this event type.' }),
      },
      extensions: searchesTheHistory,
      resolve(webhook, args, { services }) {
        const { status: statuses, type, ...page } = given(args);
        const { deliveries } = services();
        return storedPageOf<Delivery>(page, {
          keyOf: ({ id }) => id,
          read: (before, limit) => deliveries.page(webhook, { statuses, type }, before, limit),
          count: () => deliveries.count(webhook, { statuses, type }),
        });
      },
    }),
  }),
});

builder.queryFields((t) => ({
  webhooks: t.field({
    type: [WebhookType],
    description: 'Every webhook, sorted by name. Admin only.',
    authScopes: { admin: true },
    resolve: (_root, _args, { services }) => services().webhooks.list(),
  }),
  webhook: t.field({
    type: WebhookType,
    nullable: true,
    description: 'One webhook. Admin only.',
    args: { name: t.arg.string({ required: true, description: "The webhook's name." }) },
    authScopes: { admin: true },
    resolve: (_root, { name }, { services }) => services().webhooks.get(name),
  }),
  webhookDelivery: t.field({
    type: DeliveryType,
    nullable: true,
    description: 'One delivery, by its `webhook-id`. Null if it is no longer kept. Admin only.',
    args: { id: t.arg.id({ required: true }) },
    authScopes: { admin: true },
    extensions: readsOneRow,
    resolve: (_root, { id }, { services }) => services().deliveries.get(id),
  }),
}));
