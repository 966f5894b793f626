import type { LogFilter, LogLine } from '../../../history/ledgers/log-lines.ts';
import { interruptible } from '../../../lib/interruptible.ts';
import { quote, refusal } from '../../../lib/refusal.ts';
import { linesShown } from '../../../telemetry/logs.ts';
import { builder, searchesTheHistory } from './builder.ts';
import { FunctionType, functionCatalog } from './function.ts';
import { findOwned, selectorArgs } from './owned.ts';
import { connectionOf, countArg, countOf, cursorOf, pageArgs, storedPageOf } from './paging.ts';
import { given } from './payload.ts';

export const LogLineType = builder.objectRef<LogLine>('LogLine').implement({
  description: "One line of a function's standard output or error.",
  fields: (t) => ({
    id: t.exposeID('key', {
      description:
        'The same in every query and subscription. Compared as text, ids are in the order of the log.',
    }),
    cursor: t.string({
      description: 'Pass it to `logLines` as `after` to get the lines before this one.',
      resolve: ({ key }) => cursorOf(key),
    }),
    at: t.expose('at', { type: 'DateTime', description: 'When it was written.' }),
    instance: t.exposeString('instance', {
      nullable: true,
      description: 'The instance that it is from or about. Null on a notice of dropped lines.',
    }),
    requestId: t.exposeString('requestId', {
      nullable: true,
      description: 'The `X-Request-Id` of the call that wrote it, where a built-in host could tell.',
    }),
    text: t.exposeString('text', { description: 'Without its line break. A long line comes as several.' }),
    notice: t.exposeBoolean('notice', {
      description: "Whether it is the server's own, such as that an instance crashed or lines were dropped.",
    }),
  }),
});

const filterArgs = builder.args((t) => ({
  since: t.field({ type: 'DateTime', description: 'Only lines from this moment on.' }),
  search: t.string({
    description: 'Only lines with this text. The case of the letters A to Z does not matter.',
  }),
  requestId: t.string({ description: 'Only the lines of the calls with this id.' }),
}));
const untilArg = builder.args((t) => ({
  until: t.field({ type: 'DateTime', description: 'Only lines before this moment.' }),
}));
export const tailArg = builder.args((t) => ({ tail: countArg(t, linesShown) }));

interface FilterArgs {
  readonly since?: number | null;
  readonly until?: number | null;
  readonly search?: string | null;
  readonly requestId?: string | null;
}

function filterOf(args: FilterArgs): LogFilter {
  const { since: from, until: to, search, requestId } = given(args);
  return { from, to, search, requestId };
}

builder.objectFields(FunctionType, (t) => ({
  logs: t.field({
    type: [LogLineType],
    description:
      'The last lines of all its instances, past and present, oldest first. UNAVAILABLE if one cannot be read.',
    args: { ...tailArg, ...filterArgs, ...untilArg },
    extensions: searchesTheHistory,
    resolve: ({ isServed, object }, args, { services }) =>
      isServed ? services().logs.last(object, filterOf(args), countOf('tail', args.tail, linesShown)) : [],
  }),
  logLines: t.field({
    type: connectionOf(LogLineType),
    nullable: true,
    description: 'All of its lines that are kept, in pages, newest first.',
    args: { ...pageArgs, ...filterArgs, ...untilArg },
    extensions: searchesTheHistory,
    resolve({ isServed, object }, args, { services }) {
      const [{ logs }, filter] = [services(), filterOf(args)];
      if (!isServed) return null;
      return storedPageOf<LogLine>(args, {
        keyOf: (line) => line.key,
        read: (before, limit) => logs.page(object, { ...filter, before }, limit),
        count: () => logs.count(object, filter),
      });
    },
  }),
}));

builder.subscriptionField('functionLogs', (t) =>
  t.field({
    type: LogLineType,
    description: 'The lines of `Function.logs`, then each new one. It ends when the function is deleted.',
    args: { ...selectorArgs, ...tailArg, ...filterArgs },
    async subscribe(_root, args, context) {
      const fn = findOwned(context, functionCatalog, args);
      if (!fn) throw refusal('NOT_FOUND', `There is no function named ${quote(args.name)}.`);
      const count = countOf('tail', args.tail, linesShown);
      const lines = await context.services().logs.follow(fn.object, filterOf(args), count);
      return interruptible(context.system.readiness.stopping, lines);
    },
    resolve: (line: LogLine) => line,
  }),
);
