import { isHttpMethod } from '../../../client/http-methods.ts';
import { byTarget } from '../../../cluster/references.ts';
import { entriesKept, type SkipReason, type SlotEntry } from '../../../history/ledgers/slots.ts';
import { jobBounds } from '../../../jobs/policy.ts';
import { refusal } from '../../../lib/refusal.ts';
import { mostCatchUp, readSchedule, slotsAfter } from '../../../timer/time-trigger.ts';
import type { TimeTriggerView } from '../../../triggers/trigger-views.ts';
import { builder, described, readsOneRow, searchesTheHistory } from './builder.ts';
import { FunctionType } from './function.ts';
import { HttpMethodEnum } from './http-method.ts';
import { JobType } from './job.ts';
import { manifestField } from './manifest-mark.ts';
import {
  type CatalogOf,
  deleteMutation,
  expectedIdField,
  ownedMutation,
  ownedQueries,
  ownedType,
  selectorFields,
} from './owned.ts';
import { connectionOf, countArg, countOf, notACursor, pageArgs, storedPageOf } from './paging.ts';
import type { InputBuilder } from './payload.ts';

const catalog: CatalogOf<TimeTriggerView> = (views) => views.timeTriggers;
const runsShown = { usual: 5, most: 100 };
const cronHelp =
  'Five fields, or six with the second first; a descriptor such as `@hourly`; or `@every 90s`. `CRON_TZ=<zone>` may come first.';
const optionHelp = {
  maxAttempts:
    'How many attempts each run has. With one, a run that a crash cuts short is not repeated either.',
  catchUp: 'How many of the latest slots still run, one after another, after downtime or behind a slow run.',
};

type Run = NonNullable<Awaited<ReturnType<TimeTriggerView['lastRun']>>>;

const RunType = builder.objectRef<Run>('TimeTriggerRun').implement({
  description: 'One call that a time trigger made.',
  fields: (t) => ({
    at: t.field({ type: 'DateTime', description: 'Its slot.', resolve: ({ slot }) => Date.parse(slot) }),
    status: t.exposeInt('status', { description: "The function's status, or the router's if it gave none." }),
    durationMs: t.exposeFloat('durationMs', { description: 'How long it took, with any cold start.' }),
    error: t.exposeString('error', { nullable: true, description: 'Why the function gave no answer.' }),
  }),
});

const SkipReasonEnum = builder.enumType('SkipReason', {
  description: 'Why a slot of a schedule did not run.',
  values: described<SkipReason>({
    PREVIOUS_RUN_UNFINISHED: "An earlier slot's job was still queued or running.",
    SERVER_DOWN: 'No server was running schedules.',
    STORE_AWAY: 'The history store could not be written.',
    TOO_LATE: 'The server was stalled, or its clock leapt ahead.',
    QUEUE_FULL: "The tenant's queue of jobs was at its limit.",
    TENANT_SUSPENDED: 'The tenant was suspended.',
    TENANT_RETIRED: 'The tenant was retired.',
    FUNCTION_MISSING: 'The function did not exist.',
    SCHEDULE_INVALID: 'The schedule had a `problem` of another kind.',
    SCHEDULE_CHANGED: 'The schedule was given other times before this slot had its job.',
  }),
});

const SlotType = builder.objectRef<SlotEntry>('TimeTriggerSlot').implement({
  description: 'One slot that became a job, or a stretch of slots that were skipped for one reason.',
  fields: (t) => ({
    at: t.expose('first', { type: 'DateTime', description: 'The slot, or the first of the stretch.' }),
    lastAt: t.expose('last', { type: 'DateTime', description: 'The slot, or the last of the stretch.' }),
    count: t.exposeFloat('count', { description: 'How many slots it stands for.' }),
    skipped: t.expose('reason', {
      type: SkipReasonEnum,
      nullable: true,
      description: 'Why they did not run. Null for a slot that became a job.',
    }),
    jobId: t.exposeID('jobId', { nullable: true, description: 'The id of its job. Null if it was skipped.' }),
    job: t.field({
      type: JobType,
      nullable: true,
      description: 'Its job, for as long as that is kept.',
      extensions: readsOneRow,
      resolve: ({ jobId }, _args, { services }) => (jobId === undefined ? null : services().jobs.get(jobId)),
    }),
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
  maxAttempts: t.int({ description: optionHelp.maxAttempts, resolve: ({ options }) => options.maxAttempts }),
  catchUp: t.int({ description: optionHelp.catchUp, resolve: ({ options }) => options.catchUp }),
  lastRun: t.field({
    type: RunType,
    nullable: true,
    description: 'Its latest call that has ended, or that could not be made, which has the status 503.',
    extensions: readsOneRow,
    resolve: (trigger) => trigger.lastRun(),
  }),
  history: t.field({
    type: connectionOf(SlotType),
    description: `What became of each of its slots, newest first. The latest ${entriesKept} entries are kept.`,
    args: pageArgs,
    extensions: searchesTheHistory,
    resolve: (trigger, page) =>
      storedPageOf<SlotEntry>(page, {
        keyOf: ({ number }) => String(number),
        read(before, limit) {
          if (before !== undefined && !/^\d{1,15}$/.test(before)) throw notACursor();
          return trigger.entries(before === undefined ? undefined : Number(before), limit);
        },
        count: () => trigger.countEntries(),
      }),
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
  maxAttempts: t.int({
    description: `${optionHelp.maxAttempts} At first 1, and at most ${jobBounds.maxAttempts}.`,
  }),
  catchUp: t.int({ description: `${optionHelp.catchUp} At first 0, and at most ${mostCatchUp}.` }),
  ...manifestField(t),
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
    ...expectedIdField(t),
    functionName: t.string({ description: 'The function to call.' }),
    cron: t.string({ description: cronHelp }),
    ...callFields(t),
  }),
  returns,
  change: ({ timeTriggers }, tenant, input) => timeTriggers.update(tenant, input.name, input),
});

deleteMutation(
  TimeTriggerType,
  'Deletes a time trigger. Its function stays.',
  ({ timeTriggers }, tenant, name) => timeTriggers.delete(tenant, name),
);
