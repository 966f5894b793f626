// What one function, or all of a tenant's, have been doing.
import type { Command } from '@commander-js/extra-typings';
import { firstItems } from '../../client/all-pages.ts';
import {
  FunctionCallsDocument,
  FunctionInstancesDocument,
  FunctionStatsDocument,
  type TallyFragment,
  TenantCallsDocument,
  TenantInstancesDocument,
  TenantStatsDocument,
} from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { duration, httpStatus, localTime, relativeTime } from '../terminal/format.ts';
import { table } from '../terminal/layout.ts';
import { bold, dim, type Text } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import type { Group } from './client.ts';
import { seconds } from './fn-canary.ts';
import { moment, requireOrder } from './times.ts';
import { positiveNumber, someText } from './values.ts';

const ofOneOrAll = (command: Command<[], { tenant: string }>) =>
  command.argument('[name]', "The function. Default: all of the tenant's", someText);

export function addActivity({ api, out, commandInTenant }: Group): void {
  ofOneOrAll(commandInTenant('calls', 'List recent calls, newest first'))
    .description('To read the output of one, give its id to "tenantry fn logs --request-id".')
    .option('--since <when>', 'Only calls since a time, or within a span such as 30s or 2h', moment('ago'))
    .option('--until <when>', 'Only calls before a time, or older than a span', moment('ago'))
    .option('-n, --limit <calls>', 'The most calls to list', positiveNumber, 50)
    .addHelpText(
      'after',
      examples('tenantry fn calls hello --tenant acme', 'tenantry fn calls --tenant acme --since 10m'),
    )
    .action(async (name, { tenant: namespace, since: from, until: to, limit }) => {
      requireOrder(['--since', from], ['--until', to]);
      const range = { namespace, from, to };
      const { items: calls, hasMore } = await firstItems(limit, async (page) => {
        const owner = name
          ? found(
              (await api.query(FunctionCallsDocument, { ...range, name, ...page })).function,
              'function',
              name,
              namespace,
            )
          : found(
              (await api.query(TenantCallsDocument, { ...range, ...page })).namespace,
              'tenant',
              namespace,
            );
        return owner.invocationRecords ?? undefined;
      });
      out.list(
        calls,
        (call) => ({
          time: localTime(call.at),
          function: name ? '' : call.functionName,
          method: call.method,
          status: httpStatus(call.status),
          took: [duration(call.durationMs), call.coldStart ? dim(' (cold)') : ''],
          'request id': call.requestId,
        }),
        'No calls.',
      );
      if (hasMore) out.remark(dim('There are older calls. To see them, raise --limit.'));
    });

  ofOneOrAll(commandInTenant('stats', 'Show calls, errors, cold starts and latency over time'))
    .description('Steps with no calls are left out, except with --json.')
    .option('--since <when>', 'The start: a time, or a span such as 7d. Default: 1h', moment('ago'))
    .option('--until <when>', 'The end. Default: now', moment('ago'))
    .option('--step <span>', 'The time that a row covers at least, such as 1h', seconds)
    .addHelpText(
      'after',
      examples(
        'tenantry fn stats hello --tenant acme',
        'tenantry fn stats --tenant acme --since 7d --step 1d',
      ),
    )
    .action(async (name, { tenant: namespace, since: from = moment('ago')('1h'), until: to, step }) => {
      requireOrder(['--since', from], ['--until', to]);
      const range = { namespace, from, to, stepSeconds: step };
      const { figuresBetween: figures } = name
        ? found(
            (await api.query(FunctionStatsDocument, { ...range, name })).function,
            'function',
            name,
            namespace,
          )
        : found((await api.query(TenantStatsDocument, range)).namespace, 'tenant', namespace);
      const steps = figures?.steps.filter(({ calls }) => calls > 0) ?? [];
      const rows = steps.map((tally) => tallyRow(localTime(tally.from), tally));
      if (figures && rows.length > 0) rows.push(tallyRow(bold('Total'), figures.total));
      out.result(figures, table(rows));
      if (rows.length === 0 && !out.json) out.remark('No calls.');
    });

  ofOneOrAll(commandInTenant('instances', 'List the processes or pods that are running'))
    .addHelpText(
      'after',
      examples('tenantry fn instances --tenant acme', 'tenantry fn instances hello --tenant acme'),
    )
    .action(async (name, { tenant: namespace }) => {
      const ofTenant = async () => {
        const answer = await api.query(TenantInstancesDocument, { namespace });
        found(answer.namespace, 'tenant', namespace);
        return answer;
      };
      const { instances } = name
        ? found(
            (await api.query(FunctionInstancesDocument, { namespace, name })).function,
            'function',
            name,
            namespace,
          )
        : await ofTenant();
      out.list(
        instances,
        (instance) => ({
          name: instance.name,
          function: instance.function.name,
          'calls now': String(instance.inFlight),
          started: relativeTime(instance.startedAt),
        }),
        'No instance is running. One starts with the next call.',
      );
    });
}

function tallyRow(
  from: Text,
  { calls, errors, coldStarts, p50Ms, p95Ms, p99Ms }: TallyFragment,
): Record<string, Text> {
  const latency = (ms: number | null) => (ms === null ? '-' : duration(ms));
  return {
    from,
    calls: String(calls),
    errors: String(errors),
    'cold starts': String(coldStarts),
    p50: latency(p50Ms),
    p95: latency(p95Ms),
    p99: latency(p99Ms),
  };
}
