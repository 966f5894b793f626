import { isDeepStrictEqual } from 'node:util';
import { sleep } from '../../../lib/clock.ts';
import { interruptible } from '../../../lib/interruptible.ts';
import { type Filter, filterFrom } from '../../../tenants/finding/filter.ts';
import { type Summary, summarize } from '../../../tenants/finding/summary.ts';
import { maySee, visibleIndex } from '../../auth/caller.ts';
import type { Context } from '../context.ts';
import { builder } from './builder.ts';
import { PhaseEnum, SourceEnum } from './namespace.ts';
import { filterArgs } from './namespace-list.ts';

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
  description: 'Counts of the records that the caller may see, and that pass the filters.',
  fields: (t) => ({
    total: t.exposeInt('total', { description: 'The records that are not REMOVED.' }),
    suspended: t.exposeInt('suspended', { description: 'How many of `total` are suspended.' }),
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

function summaryFor({ caller, services }: Context, filter: Filter): Summary {
  return summarize(visibleIndex(services().manager.records, caller), filter);
}

async function* summaries(context: Context, filter: Filter, signal: AbortSignal): AsyncGenerator<Summary> {
  const { manager, clock } = context.services();
  let sent: Summary | undefined;
  while (!signal.aborted) {
    const summary = summaryFor(context, filter);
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
    args: filterArgs,
    resolve: (_root, args, context) => summaryFor(context, filterFrom(args)),
  }),
);

builder.subscriptionField('namespaceSummaryChanged', (t) =>
  t.field({
    type: SummaryType,
    description: `The summary now, and again whenever it differs: at most once in ${coalesceMs} ms, always ending on the latest.`,
    args: filterArgs,
    subscribe(_root, args, context) {
      const filter = filterFrom(args);
      return interruptible(context.system.readiness.stopping, (signal) => summaries(context, filter, signal));
    },
    resolve: (summary) => summary,
  }),
);
