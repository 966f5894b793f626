import { isDeepStrictEqual } from 'node:util';
import { sleep } from '../../../lib/clock.ts';
import { interruptible } from '../../../lib/interruptible.ts';
import { type Summary, summarize } from '../../../tenants/record-store.ts';
import { maySee, visibleRecords } from '../../auth/caller.ts';
import type { Context } from '../context.ts';
import { builder } from './builder.ts';
import { PhaseEnum, SourceEnum } from './namespace.ts';

const coalesceMs = 100;

const PhaseCountType = builder.objectRef<Summary['phases'][number]>('PhaseCount').implement({
  description: 'How many records are in one phase.',
  fields: (t) => ({
    phase: t.expose('phase', { type: PhaseEnum, description: 'The phase.' }),
    count: t.exposeInt('count', { description: 'The number of records.' }),
  }),
});

const SourceCountType = builder.objectRef<Summary['sources'][number]>('SourceCount').implement({
  description: 'How many records have one source.',
  fields: (t) => ({
    source: t.expose('source', { type: SourceEnum, description: 'The source.' }),
    count: t.exposeInt('count', { description: 'The number of records that are not REMOVED.' }),
  }),
});

const SummaryType = builder.objectRef<Summary>('NamespaceSummary').implement({
  description: 'Counts of the records that the caller may see.',
  fields: (t) => ({
    total: t.exposeInt('total', { description: 'The records that are not REMOVED.' }),
    phases: t.expose('phases', {
      type: [PhaseCountType],
      description: 'A count for every phase, also if it is 0.',
    }),
    sources: t.expose('sources', { type: [SourceCountType], description: 'A count for every source.' }),
    subscribers: t.stringList({
      description: 'The names of the parts that every tenant has.',
      resolve: (_summary, _args, { services }) => services().manager.subscriberNames,
    }),
  }),
});

function summaryFor({ caller, services }: Context): Summary {
  const { records } = services().manager;
  return caller.admin ? records.summary() : summarize(visibleRecords(records, caller));
}

async function* summaries(context: Context, signal: AbortSignal): AsyncGenerator<Summary> {
  const { manager, clock } = context.services();
  let sent: Summary | undefined;
  while (!signal.aborted) {
    const summary = summaryFor(context);
    if (isDeepStrictEqual(summary, sent)) {
      await manager.records.nextChange(({ record }) => maySee(context.caller, record), signal);
    } else {
      sent = summary;
      yield summary;
    }
    await sleep(clock, coalesceMs, signal);
  }
}

builder.queryField('namespaceSummary', (t) =>
  t.field({
    type: SummaryType,
    description: 'Counts of the tenants.',
    resolve: (_root, _args, context) => summaryFor(context),
  }),
);

builder.subscriptionField('namespaceSummaryChanged', (t) =>
  t.field({
    type: SummaryType,
    description: `The summary now, and again whenever it differs: at most once in ${coalesceMs} ms, always ending on the latest.`,
    subscribe: (_root, _args, context) =>
      interruptible(context.system.readiness.stopping, (signal) => summaries(context, signal)),
    resolve: (summary) => summary,
  }),
);
