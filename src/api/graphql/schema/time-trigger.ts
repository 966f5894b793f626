import { isHttpMethod } from '../../../client/http-methods.ts';
import { byTarget } from '../../../cluster/references.ts';

import { refusal } from '../../../lib/refusal.ts';
import { readSchedule, slotsAfter } from '../../../timer/time-trigger.ts';
import type { TimeTriggerView } from '../../../triggers/trigger-views.ts';
import { builder } from './builder.ts';
import { FunctionType } from './function.ts';
import { HttpMethodEnum } from './http-method.ts';
import {
  type CatalogOf,
  deleteMutation,
  ownedMutation,
  ownedQueries,
  ownedType,
  selectorFields,
} from './owned.ts';
import { countArg, countOf } from './paging.ts';
import type { InputBuilder } from './payload.ts';

const catalog: CatalogOf<TimeTriggerView> = (views) => views.timeTriggers;
const runsShown = { usual: 5, most: 100 };
const cronHelp =
  'Five fields, or six with the second first; a descriptor such as `@hourly`; or `@every 90s`. `CRON_TZ=<zone>` may come first.';

type Run = NonNullable<TimeTriggerView['lastRun']>;

const RunType = builder.objectRef<Run>('TimeTriggerRun').implement({
  description: 'One call that a time trigger made.',
  fields: (t) => ({
    at: t.field({ type: 'DateTime', description: 'Its slot.', resolve: ({ slot }) => Date.parse(slot) }),
    status: t.exposeInt('status', { description: "The function's status, or the router's if it gave none." }),
    durationMs: t.exposeFloat('durationMs', { description: 'How long it took, with any cold start.' }),
    error: t.exposeString('error', { nullable: true, description: 'Why the function gave no answer.' }),
  }),
});

const TimeTriggerType = ownedType('TimeTrigger', 'Calls a function on a schedule.', catalog);
ownedQueries('timeTrigger', 'timeTriggers', TimeTriggerType, catalog);

builder.objectFields(TimeTriggerType, (t) => ({
  cron: t.exposeString('cron', { description: 'Its schedule.' }),
  functionName: t.exposeString('functionName', { description: 'The name of the function that it calls.' }),
  function: t.field({
    type: FunctionType,
    nullable: true,
    description: 'Null if it does not exist.',
    resolve: ({ tenant, functionName }, _args, { services }) =>
      services().views.functions.get(tenant, functionName),
  }),
  method: t.field({
    type: HttpMethodEnum,
    nullable: true,
    description: 'The method of its calls. Null if it was written with one that is not valid.',
    resolve: ({ method }) => (isHttpMethod(method) ? method : null),
  }),
  subpath: t.exposeString('subpath', {
    description: 'The path that the function sees, with any query. Empty for `/`.',
  }),
  nextRuns: t.field({
    type: ['DateTime'],
    extensions: { itemCost: 50 },
    description: 'When it will fire. Empty while it has a problem, or its tenant is suspended.',
    args: { first: countArg(t.arg, runsShown) },
    resolve: (trigger, { first }) => trigger.nextRuns(countOf('first', first, runsShown)),
  }),
  lastRun: t.expose('lastRun', {
    type: RunType,
    nullable: true,
    description: 'Its latest call that has ended.',
  }),
  problem: t.exposeString('problem', {
    nullable: true,
    description: 'Why it does not fire, if it does not.',
  }),
}));

builder.objectField(FunctionType, 'timeTriggers', (t) =>
  t.field({
    type: [TimeTriggerType],
    description: 'Every schedule that calls it.',
    resolve: ({ tenant, name }, _args, { services }) =>
      services().views.timeTriggers.find(tenant, byTarget, name),
  }),
);

builder.queryField('schedulePreview', (t) =>
  t.field({
    type: ['DateTime'],
    extensions: { itemCost: 50 },
    description: 'When a trigger made now with this schedule would fire. INVALID says what is wrong with it.',
    args: {
      cron: t.arg.string({ required: true, description: cronHelp }),
      first: countArg(t.arg, runsShown),
    },
    resolve(_root, { cron, first }, { services }) {
      const now = services().clock.now();
      const schedule = readSchedule(cron, now);
      if ('problem' in schedule) throw refusal('INVALID', schedule.problem);
      return slotsAfter(schedule, now, countOf('first', first, runsShown));
    },
  }),
);

const returns = { field: 'timeTrigger', type: TimeTriggerType, description: 'The trigger as it is now.' };

const callFields = (t: InputBuilder) => ({
  method: t.field({ type: HttpMethodEnum, description: 'The method of its calls. At first POST.' }),
  subpath: t.string({ description: 'The path that the function sees, with any query. At first `/`.' }),
});

ownedMutation('createTimeTrigger', catalog, {
  description: 'Calls a function on a schedule, from now on.',
  safeWithoutSandbox: true,
  input: (t) => ({
    ...selectorFields(t),
    functionName: t.string({ required: true, description: 'The function to call.' }),
    cron: t.string({ required: true, description: cronHelp }),
    ...callFields(t),
  }),
  returns,
  change: ({ timeTriggers }, tenant, input) => timeTriggers.create(tenant, input),
});

ownedMutation('updateTimeTrigger', catalog, {
  description: 'Changes a time trigger; what is omitted or null stays as it is.',
  safeWithoutSandbox: true,
  input: (t) => ({
    ...selectorFields(t),
    functionName: t.string({ description: 'The function to call.' }),
    cron: t.string({ description: cronHelp }),
    ...callFields(t),
  }),
  returns,
  change: ({ timeTriggers }, tenant, input) => timeTriggers.update(tenant, input.name, input),
});

deleteMutation(
  'deleteTimeTrigger',
  'Deletes a time trigger. Its function stays.',
  ({ timeTriggers }, tenant, name) => timeTriggers.delete(tenant, name),
);
