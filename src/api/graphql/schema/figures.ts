import type { ObjectRef } from '@pothos/core';
import type { CallRecord } from '../../../calls/call.ts';
import type { Usage } from '../../../telemetry/figures/figures.ts';
import { callsKept, minutesKept, Tally } from '../../../telemetry/figures/recent-calls.ts';
import { builder, type Types } from './builder.ts';
import { FunctionType } from './function.ts';
import { NamespaceRecordType } from './namespace.ts';
import { countArg, countOf } from './paging.ts';

const minutesShown = { usual: minutesKept, most: minutesKept };
const callsShown = { usual: 20, most: callsKept };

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
  description: 'Recent calls, counted in memory since the server started.',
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

const CallType = builder.objectRef<CallRecord>('InvocationRecord').implement({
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

const UsageType = builder.objectRef<Usage>('Usage').implement({
  description:
    'Running totals of the calls that got an instance. They only grow while `since` stays the same.',
  fields: (t) => ({
    calls: t.exposeFloat('calls', { description: 'A whole number, which may outgrow an Int.' }),
    executionMs: t.exposeFloat('executionMs', {
      description: 'The time for which they had an instance, without waits and cold starts.',
    }),
    since: t.expose('since', {
      type: 'DateTime',
      description: 'When the server started, or this replica began to lead.',
    }),
  }),
});

function addFigures<T>(type: ObjectRef<Types, T>, uidOf: (parent: T) => string): void {
  builder.objectFields(type as ObjectRef<Types, unknown>, (t) => ({
    figures: t.field({
      type: FiguresType,
      description: 'Its calls, errors, cold starts and latency over the last minutes.',
      args: { minutes: countArg(t.arg, minutesShown) },
      resolve(parent, { minutes }, { services }) {
        const { figures, clock } = services();
        const count = countOf('minutes', minutes, minutesShown);
        return { minutes: figures.recentCallsOf(uidOf(parent as T)).minutes(clock.now(), count) };
      },
    }),
    invocations: t.field({
      type: [CallType],
      description: 'Its latest calls, newest first. They are forgotten after an hour without any.',
      args: { first: countArg(t.arg, callsShown) },
      resolve: (parent, { first }, { services }) =>
        services()
          .figures.recentCallsOf(uidOf(parent as T))
          .latest(countOf('first', first, callsShown)),
    }),
  }));
}

addFigures(FunctionType, ({ uid }) => uid);
addFigures(NamespaceRecordType, ({ uid }) => uid);

builder.objectField(NamespaceRecordType, 'usage', (t) =>
  t.field({
    type: UsageType,
    description: 'Totals for a billing system to collect. They last as long as the record.',
    resolve: (tenant, _args, { services }) => services().figures.usageOf(tenant),
  }),
);
