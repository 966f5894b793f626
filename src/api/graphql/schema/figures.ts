import type { ObjectRef } from '@pothos/core';
import { type Subject, Tally } from '../../../history/ledgers/figures.ts';
import type { KeyedCall } from '../../../history/ledgers/recent-calls.ts';
import { refusal } from '../../../lib/refusal.ts';
import { callsPerBatch } from '../../../telemetry/call-counter.ts';
import type { FigureRange } from '../../../telemetry/figures.ts';
import { builder, searchesTheHistory, type Types } from './builder.ts';
import { FunctionType } from './function.ts';
import { NamespaceRecordType } from './namespace.ts';
import { connectionOf, countArg, countOf, pageArgs, storedPageOf } from './paging.ts';
import { given } from './payload.ts';
import { RevisionType } from './revision.ts';

const minutesShown = { usual: 60, most: 60 };
const longestStepSeconds = 366 * 86_400;
const callsShown = { usual: 20, most: 1000 };

const TallyType = builder.objectRef<Tally>('CallTally').implement({
  description: 'The calls that ended in a stretch of time.',
  fields(t) {
    const latency = (percent: number) =>
      t.float({
        nullable: true,
        description: `The latency that ${percent}% were within, cold starts included, to 2.5%. Null without calls.`,
        resolve: (tally) => tally.latency.quantile(percent / 100),
      });
    return {
      from: t.expose('from', { type: 'DateTime', description: 'When the stretch began.' }),
      calls: t.exposeInt('calls', { description: 'All of them.' }),
      errors: t.exposeInt('errors', {
        description: 'Those that the router refused or failed, or that answered 500 or above.',
      }),
      coldStarts: t.exposeInt('coldStarts', { description: 'Those that waited for a new instance.' }),
      p50Ms: latency(50),
      p95Ms: latency(95),
      p99Ms: latency(99),
    };
  },
});

const FiguresType = builder.objectRef<{ minutes: Tally[] }>('Figures').implement({
  description: 'The calls of the last minutes.',
  fields: (t) => ({
    total: t.field({
      type: TallyType,
      description: 'All of the minutes together.',
      resolve: ({ minutes }) => Tally.sum(minutes),
    }),
    byMinute: t.expose('minutes', {
      type: [TallyType],
      description: 'Oldest first, up to the present minute, with none left out.',
    }),
  }),
});

const FigureRangeType = builder.objectRef<FigureRange>('FigureRange').implement({
  description:
    'The calls between two moments, which are widened to whole minutes, or hours if it began over six hours ago.',
  fields: (t) => ({
    total: t.field({
      type: TallyType,
      description: 'All of the steps together.',
      resolve: ({ steps }) => Tally.sum(steps),
    }),
    stepSeconds: t.int({
      description:
        'A minute if the range began within the last six hours, and otherwise an hour, unless longer steps were asked for.',
      resolve: ({ stepMs }) => stepMs / 1000,
    }),
    steps: t.expose('steps', { type: [TallyType], description: 'Oldest first, with none left out.' }),
    to: t.expose('to', {
      type: 'DateTime',
      description: 'When the last step ends. It may be shorter than the others.',
    }),
  }),
});

const CallType = builder.objectRef<KeyedCall>('InvocationRecord').implement({
  description: 'What became of one call.',
  fields: (t) => ({
    functionName: t.exposeString('functionName', { description: 'The function that was called.' }),
    at: t.expose('endedAt', { type: 'DateTime', description: 'When it ended.' }),
    method: t.exposeString('method', { description: 'Its HTTP method.' }),
    status: t.exposeInt('status', {
      description:
        "The function's, or the router's if the call failed. 499 if the caller left before either.",
    }),
    durationMs: t.exposeFloat('latencyMs', { description: 'How long it took, with any cold start.' }),
    coldStart: t.exposeBoolean('coldStart', { description: 'Whether it waited for a new instance.' }),
    requestId: t.exposeString('requestId', { description: 'Its `X-Request-Id`.' }),
  }),
});

function addFigures<T>(type: ObjectRef<Types, T>, subjectOf: (parent: T) => Subject): void {
  builder.objectFields(type as ObjectRef<Types, unknown>, (t) => ({
    figures: t.field({
      type: FiguresType,
      description: 'Its calls, errors, cold starts and latency over the last minutes.',
      args: { minutes: countArg(t.arg, minutesShown) },
      async resolve(parent, { minutes }, { services }) {
        const count = countOf('minutes', minutes, minutesShown);
        return { minutes: await services().figures.lastMinutes(subjectOf(parent as T), count) };
      },
    }),
    figuresBetween: t.field({
      type: FigureRangeType,
      nullable: true,
      description: 'The same figures for any time that is still kept, which by default is the last 30 days.',
      args: {
        from: t.arg({ type: 'DateTime', required: true, description: 'The start.' }),
        to: t.arg({ type: 'DateTime', description: 'The end. Now, unless given.' }),
        stepSeconds: t.arg.int({
          description: 'For longer steps. It is rounded up to whole minutes or hours, as the range is.',
        }),
      },
      // It may have hundreds of steps.
      extensions: { cost: 5000 },
      resolve(parent, { from, to, stepSeconds }, { services }) {
        const seconds = stepSeconds ?? 1;
        if (seconds < 1 || seconds > longestStepSeconds)
          throw refusal('INVALID', `stepSeconds must be from 1 to ${longestStepSeconds}.`);
        return services().figures.between(subjectOf(parent as T), from, to ?? undefined, seconds * 1000);
      },
    }),
  }));
}

const CallConnection = connectionOf(CallType);
const stretchArgs = builder.args((t) => ({
  from: t.field({ type: 'DateTime', description: 'Only calls that ended from this moment on.' }),
  to: t.field({ type: 'DateTime', description: 'Only calls that ended before this moment.' }),
}));

function addInvocations<T>(
  type: ObjectRef<Types, T>,
  subjectOf: (parent: T) => Subject & { tenant: string },
): void {
  builder.objectFields(type as ObjectRef<Types, unknown>, (t) => ({
    invocations: t.field({
      type: [CallType],
      description: `Its latest calls, newest first. Of a function's calls in half a second, the last ${callsPerBatch} are kept.`,
      args: { first: countArg(t.arg, callsShown), ...stretchArgs },
      resolve: (parent, { first, ...stretch }, { services }) => {
        const [{ figures, retention }, subject] = [services(), subjectOf(parent as T)];
        const visible = retention.visible(subject.tenant, given(stretch));
        return figures.latestCalls(subject, visible, countOf('first', first, callsShown));
      },
    }),
    invocationRecords: t.field({
      type: CallConnection,
      nullable: true,
      description: 'All of its `invocations` that are kept, in pages, newest first.',
      args: { ...pageArgs, ...stretchArgs },
      extensions: searchesTheHistory,
      resolve(parent, { from, to, ...page }, { services }) {
        const [{ figures, retention }, subject] = [services(), subjectOf(parent as T)];
        const visible = retention.visible(subject.tenant, given({ from, to }));
        return storedPageOf<KeyedCall>(page, {
          keyOf: (call) => call.key,
          read: (before, limit) => figures.latestCalls(subject, { ...visible, before }, limit),
          count: () => figures.countLatestCalls(subject, visible),
        });
      },
    }),
  }));
}

for (const add of [addFigures, addInvocations]) {
  add(FunctionType, (fn) => ({ tenant: fn.tenant.name, tenancy: fn.tenant.tenancy, fn }));
  add(NamespaceRecordType, ({ name, tenancy }) => ({ tenant: name, tenancy }));
}
addFigures(RevisionType, ({ fn, number }) => ({ tenancy: fn.tenant.tenancy, fn, revision: number }));
