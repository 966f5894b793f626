import { encodeGlobalID } from '@pothos/plugin-relay';
import { eventTypes, testType } from '../../../client/webhook-events.ts';
import { overlapSeconds } from '../../../webhooks/webhook-service.ts';
import { builder } from './builder.ts';
import { deletion, type InputBuilder, mutation } from './payload.ts';
import { DeliveryType, WebhookType } from './webhook.ts';

const forAdmins = { about: 'object', adminOnly: true } as const;
const returnsWebhook = { field: 'webhook', type: WebhookType, description: 'The webhook.' } as const;
const returnsDelivery = {
  field: 'delivery',
  type: DeliveryType,
  description: 'The delivery, as it was queued.',
} as const;

const nameField = (t: InputBuilder) => t.string({ required: true, description: "The webhook's name." });
const urlHelp = 'An http or https address. A user and password in it are sent as Basic authentication.';
const typesHelp = `The event types to send, of ${eventTypes.map((type) => `\`${type}\``).join(', ')}.`;

const CreatePayload = mutation('createWebhook', {
  description: 'Has an endpoint told of each event that happens once this has returned.',
  ...forAdmins,
  input: (t) => ({
    name: t.string({
      required: true,
      description: 'Lower-case letters, digits and hyphens, such as `billing`.',
    }),
    url: t.string({ required: true, description: urlHelp }),
    types: t.stringList({ description: `${typesHelp} All unless given.` }),
  }),
  returns: returnsWebhook,
  resolve: (input, { services }) => services().webhooks.create(input),
});

mutation('updateWebhook', {
  description: 'Changes a webhook. What is left out stays as it is.',
  ...forAdmins,
  input: (t) => ({
    name: nameField(t),
    url: t.string({ description: `${urlHelp} Deliveries that wait go there too.` }),
    types: t.stringList({ description: typesHelp }),
    allTypes: t.boolean({ description: 'True returns it to every type.' }),
    enabled: t.boolean({
      description: 'While it is disabled, the deliveries that it has wait, and new ones are kept as dead.',
    }),
  }),
  returns: returnsWebhook,
  resolve: ({ name, ...changes }, { services }) => services().webhooks.update(name, changes),
});

const RotatePayload = mutation('rotateWebhookSecret', {
  description: 'Gives a webhook a new secret. For a while, requests are signed with the old one too.',
  ...forAdmins,
  input: (t) => ({
    name: nameField(t),
    overlapSeconds: t.int({
      description: `For how long: ${overlapSeconds.usual} unless given, and at most ${overlapSeconds.most}. 0 ends every earlier secret now.`,
    }),
  }),
  defaults: { overlapSeconds: overlapSeconds.usual },
  returns: returnsWebhook,
  resolve: (input, { services }) => services().webhooks.rotateSecret(input.name, input.overlapSeconds),
});

for (const payload of [CreatePayload, RotatePayload])
  builder.objectField(payload, 'secret', (t) =>
    t.string({
      nullable: true,
      description: 'What verifies its signatures. It begins with `whsec_`, and is never shown again.',
      resolve: ({ value }) => value?.secret,
    }),
  );

deletion('deleteWebhook', {
  description: 'Deletes a webhook with its deliveries, also those that wait.',
  ...forAdmins,
  input: (t) => ({ name: nameField(t) }),
  async resolve({ name }, { services }) {
    const { id } = await services().webhooks.delete(name);
    return { id: encodeGlobalID(WebhookType.name, id), name };
  },
});

mutation('testWebhook', {
  description: `Sends a webhook an event of the type \`${testType}\`, whatever its types.`,
  ...forAdmins,
  input: (t) => ({ name: nameField(t) }),
  returns: returnsDelivery,
  resolve: ({ name }, { services }) => services().deliveries.sendTest(name),
});

mutation('redeliverWebhook', {
  description: 'Sends a delivery again now, with the same id and body, and with all of its retries.',
  ...forAdmins,
  input: (t) => ({ id: t.id({ required: true, description: "The delivery's id." }) }),
  returns: returnsDelivery,
  resolve: ({ id }, { services }) => services().deliveries.redeliver(id),
});

mutation('redeliverDeadDeliveries', {
  description: "Sends all of a webhook's dead deliveries again, as `redeliverWebhook` does one.",
  ...forAdmins,
  input: (t) => ({
    name: nameField(t),
    type: t.string({ description: 'Only those of this event type.' }),
    since: t.field({
      type: 'DateTime',
      description: 'Only those whose events happened at or after this time.',
    }),
  }),
  returns: { field: 'count', type: 'Int', description: 'How many were queued again.' },
  made: (count) => ({ count }),
  resolve: ({ name, ...filter }, { services }) => services().deliveries.redeliverDead(name, filter),
});
