import * as z from 'zod';
import type { TimeTriggerView } from '../../../triggers/trigger-views.ts';
import { fields, method, optional, text, wholeNumber } from '../fields.ts';
import { rawObject } from '../raw-object.ts';
import { route } from '../route.ts';

const functionName = text.describe('The function to call.');
const cron = text.describe('Five or six fields, a descriptor such as `@hourly`, or `@every 90s`.');
const callFields = {
  method: optional(method).describe('The method of its calls. At first POST.'),
  // An empty one is a value here: it takes the subpath away.
  subpath: text
    .nullish()
    .transform((path) => path ?? undefined)
    .describe('The path that the function sees. At first empty.'),
  maxAttempts: optional(wholeNumber()).describe('How many attempts each run has. At first 1.'),
  catchUp: optional(wholeNumber()).describe('How many missed runs are made up for. At first 0.'),
};

const runsShown = 5;

const triggerDetails = z.object({
  name: z.string(),
  namespace: z.string(),
  cron: z.string(),
  method: z.string(),
  subpath: z.string(),
  function: z.string(),
  max_attempts: z.int(),
  catch_up: z.int(),
  next_runs: z.array(z.string()).describe('The next times at which it runs. Empty while it cannot run.'),
  raw: rawObject,
});

function detailsOf(trigger: TimeTriggerView): z.infer<typeof triggerDetails> {
  const { name, tenant, cron, method, subpath, functionName, object: raw } = trigger;
  return {
    name,
    namespace: tenant.name,
    cron,
    method,
    subpath,
    function: functionName,
    max_attempts: trigger.options.maxAttempts,
    catch_up: trigger.options.catchUp,
    next_runs: trigger.nextRuns(runsShown).map((slot) => new Date(slot).toISOString()),
    raw,
  };
}

const noSuchTrigger = { 404: 'The tenant has no such time trigger.' };

export const timeTriggerRoutes = [
  route({
    method: 'POST',
    path: '/timetriggers',
    scope: 'MANAGE',
    safeWithoutSandbox: true,
    id: 'createTimeTrigger',
    action: 'createTimeTrigger',
    summary: 'Calls a function on a schedule.',
    json: fields({ name: text, functionName, cron, ...callFields }),
    status: 201,
    answer: triggerDetails,
    errors: { 404: 'The tenant has no such function.', 409: 'The name is taken.' },
    handle: async ({ services, tenant, input }) =>
      detailsOf(services.views.timeTriggers.of(tenant, await services.timeTriggers.create(tenant, input))),
  }),
  route({
    method: 'GET',
    path: '/timetriggers/{name}',
    scope: 'READ',
    id: 'getTimeTrigger',
    summary: 'One time trigger.',
    answer: triggerDetails,
    errors: noSuchTrigger,
    handle: ({ services, tenant, name }) => detailsOf(services.views.timeTriggers.require(tenant, name)),
  }),
  route({
    method: 'PUT',
    path: '/timetriggers/{name}',
    scope: 'MANAGE',
    safeWithoutSandbox: true,
    id: 'updateTimeTrigger',
    action: 'updateTimeTrigger',
    summary: 'Changes the fields of a time trigger that are given.',
    json: fields({ functionName: optional(functionName), cron: optional(cron), ...callFields }).refine(
      (changes) => Object.values(changes).some((value) => value !== undefined),
      'an object with at least one of functionName, cron, method, subpath, maxAttempts and catchUp',
    ),
    answer: z.object({ updated: z.literal(true), trigger: triggerDetails }),
    errors: { 404: 'The tenant has no such time trigger, or no such function.' },
    async handle({ services, tenant, name, input }) {
      const trigger = await services.timeTriggers.update(tenant, name, input);
      return { updated: true as const, trigger: detailsOf(services.views.timeTriggers.of(tenant, trigger)) };
    },
  }),
  route({
    method: 'DELETE',
    path: '/timetriggers/{name}',
    scope: 'MANAGE',
    safeWithoutSandbox: true,
    id: 'deleteTimeTrigger',
    action: 'deleteTimeTrigger',
    summary: 'Deletes a time trigger. Its function stays.',
    answer: z.object({ deleted: z.literal(true), name: z.string() }),
    errors: noSuchTrigger,
    async handle({ services, tenant, name }) {
      await services.timeTriggers.delete(tenant, name);
      return { deleted: true as const, name };
    },
  }),
];
