import { interruptible } from '../../../lib/interruptible.ts';
import { quote, refusal } from '../../../lib/refusal.ts';
import { type LogLine, type LogSelection, linesShown } from '../../../telemetry/logs/function-log.ts';
import { builder } from './builder.ts';
import { FunctionType, functionCatalog } from './function.ts';
import { findOwned, selectorArgs } from './owned.ts';
import { countArg, countOf } from './paging.ts';

const LogLineType = builder.objectRef<LogLine>('LogLine').implement({
  description: "One line of a function's standard output or error.",
  fields: (t) => ({
    at: t.expose('at', { type: 'DateTime', description: 'When it was written.' }),
    instance: t.exposeString('instance', {
      nullable: true,
      description: 'The instance that it is from or about. Null on a notice of dropped lines.',
    }),
    text: t.exposeString('text', { description: 'Without its line break. A long line comes as several.' }),
    notice: t.exposeBoolean('notice', {
      description: "Whether it is the server's own, such as that an instance crashed or lines were dropped.",
    }),
  }),
});

const selectionArgs = builder.args((t) => ({
  tail: countArg(t, linesShown),
  since: t.field({ type: 'DateTime', description: 'Only lines from this moment on.' }),
}));

function selectionOf({ tail, since }: { tail?: number | null; since?: number | null }): LogSelection {
  return { tail: countOf('tail', tail, linesShown), since: since ?? undefined };
}

builder.objectField(FunctionType, 'logs', (t) =>
  t.field({
    type: [LogLineType],
    description:
      'The last lines of all its instances, past and present, oldest first. UNAVAILABLE if one cannot be read.',
    args: selectionArgs,
    extensions: { cost: 500 },
    resolve: ({ isServed, object }, args, { services }) =>
      isServed ? services().logs.read(object, selectionOf(args)) : [],
  }),
);

builder.subscriptionField('functionLogs', (t) =>
  t.field({
    type: LogLineType,
    description: 'The lines of `Function.logs`, then each new one. It ends when the function is deleted.',
    args: { ...selectorArgs, ...selectionArgs },
    async subscribe(_root, args, context) {
      const fn = findOwned(context, functionCatalog, args);
      if (!fn) throw refusal('NOT_FOUND', `There is no function named ${quote(args.name)}.`);
      const lines = await context.services().logs.follow(fn.object, selectionOf(args));
      return interruptible(context.system.readiness.stopping, lines);
    },
    resolve: (line: LogLine) => line,
  }),
);
