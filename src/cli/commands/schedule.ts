import { allPages, firstItems } from '../../client/all-pages.ts';
import {
  CreateScheduleDocument,
  DeleteScheduleDocument,
  FindScheduleDocument,
  ScheduleHistoryDocument,
  SchedulePreviewDocument,
  SchedulesDocument,
  TenantSchedulesDocument,
  UpdateScheduleDocument,
} from '../api/generated/operations.ts';
import { found, unlessUnavailable } from '../api/refusals.ts';
import { Failure } from '../failure.ts';
import { count, httpStatus, relativeTime, state, unavailable, utcTime } from '../terminal/format.ts';
import { dim, yellow } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import { clientGroup } from './client.ts';
import { httpMethod, positiveNumber, wholeNumber } from './values.ts';

const runTime = (run: string): string => `${utcTime(run)} (${relativeTime(run)})`;

export const scheduleCommands = clientGroup(({ api, out, commandAcrossTenants, commandInTenant }) => {
  commandInTenant('set', 'Create or change a schedule')
    .description('For one that exists, what is not given stays as it is.')
    .argument('<name>', 'The schedule')
    .option(
      '--cron <schedule>',
      "Five fields, six with the second first, @hourly and the like, or '@every 90s'",
    )
    .option('--function <name>', "The function to call. At first the one of the schedule's name")
    .option('--method <method>', 'The method of its calls. At first POST', httpMethod)
    .option('--path <path>', 'The path that the function sees. At first /')
    .option('--max-attempts <count>', 'How many attempts each run has. At first 1', positiveNumber)
    .option('--catch-up <runs>', 'How many missed runs are made up for. At first 0', wholeNumber)
    .option('--dry-run', 'Only print when --cron would run')
    .addHelpText(
      'after',
      examples(
        "tenantry schedule set nightly --function report --cron '0 3 * * *' --tenant acme",
        "tenantry schedule set nightly --cron 'CRON_TZ=Europe/Paris 0 3 * * *' --tenant acme",
        'tenantry schedule set nightly --max-attempts 3 --catch-up 1 --tenant acme',
      ),
    )
    .action(
      async (
        name,
        {
          tenant: namespace,
          cron,
          method,
          function: functionName,
          path: subpath,
          maxAttempts,
          catchUp,
          dryRun,
        },
      ) => {
        if (dryRun) {
          if (cron === undefined) throw new Failure('usage', '--dry-run needs --cron.');
          const { schedulePreview: nextRuns } = await api.query(SchedulePreviewDocument, { cron });
          return out.result({ cron, nextRuns }, nextRuns.map(runTime));
        }
        const input = { namespace, name, cron, method, functionName, subpath, maxAttempts, catchUp };
        const save = async () => {
          const { timeTrigger: existing } = await api.query(FindScheduleDocument, { namespace, name });
          if (existing) return api.change(UpdateScheduleDocument, input);
          if (cron === undefined) throw new Failure('usage', 'A new schedule needs --cron.');
          return api.change(CreateScheduleDocument, { ...input, cron, functionName: functionName ?? name });
        };
        const { timeTrigger: schedule } = await save();
        const runs = schedule.nextRuns.map(runTime);
        const outlook = runs.length > 0 ? `Next runs: ${runs.join(', ')}.` : (schedule.problem ?? '');
        out.done(schedule, `The schedule ${name} calls ${schedule.functionName}. ${outlook}`.trim());
      },
    );

  commandAcrossTenants('list', 'List schedules, with their last and next runs')
    .addHelpText('after', examples('tenantry schedule list --tenant acme'))
    .action(async ({ tenant }) => {
      const read = (withRuns: boolean) =>
        allPages(async (after) => {
          if (!tenant) return (await api.query(SchedulesDocument, { after, withRuns })).timeTriggers;
          const { namespace } = await api.query(TenantSchedulesDocument, {
            namespace: tenant,
            after,
            withRuns,
          });
          return found(namespace, 'tenant', tenant).timeTriggers;
        });
      const { answer, problem } = await unlessUnavailable(read(true));
      const schedules = answer ?? (await read(false));
      out.list(
        schedules,
        ({ lastRun, nextRuns: [next], ...schedule }) => ({
          tenant: tenant ? '' : schedule.namespace.name,
          name: schedule.name,
          function: schedule.functionName,
          cron: schedule.cron,
          last: lastRun
            ? [httpStatus(lastRun.status), ' ', relativeTime(lastRun.at)]
            : answer
              ? '-'
              : unavailable,
          next: next ? relativeTime(next) : '-',
          problem: schedule.problem ?? lastRun?.error ?? '',
        }),
        'No schedules yet. Add one: tenantry schedule set <name> --function <name> --cron @hourly',
      );
      if (problem) out.remark(yellow(problem));
    });

  commandInTenant('history', "List a schedule's runs, and the ones that were skipped")
    .argument('<name>', 'The schedule')
    .option('-n, --limit <entries>', 'The most entries to list', positiveNumber, 50)
    .addHelpText('after', examples('tenantry schedule history nightly --tenant acme'))
    .action(async (name, { tenant: namespace, limit }) => {
      const { items: entries, hasMore } = await firstItems(limit, async (page) => {
        const { timeTrigger } = await api.query(ScheduleHistoryDocument, { namespace, name, ...page });
        return found(timeTrigger, 'schedule', name, namespace).history;
      });
      out.list(
        entries,
        ({ at, lastAt, count: slots, skipped, jobId, job }) => ({
          due: utcTime(at),
          outcome: skipped ? yellow('SKIPPED') : job ? state(job.status) : dim('no longer kept'),
          job: jobId ?? '',
          reason: [
            skipped?.toLowerCase().replaceAll('_', ' ') ?? job?.reason ?? job?.waiting?.message ?? '',
            slots > 1 ? ` (${count(slots, 'run')}, until ${utcTime(lastAt)})` : '',
          ],
        }),
        'No run has fallen due yet.',
      );
      if (hasMore) out.remark(dim('There are older entries. To see them, raise --limit.'));
    });

  commandInTenant('delete', 'Delete a schedule')
    .description('Its function stays. Its queued runs are cancelled, and its history is deleted.')
    .argument('<name>', 'The schedule')
    .addHelpText('after', examples('tenantry schedule delete nightly --tenant acme'))
    .action(async (name, { tenant: namespace }) =>
      out.done(
        await api.change(DeleteScheduleDocument, { namespace, name }),
        `Deleted the schedule ${name}.`,
      ),
    );
});
