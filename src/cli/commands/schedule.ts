import { allPages } from '../api/api.ts';
import {
  CreateScheduleDocument,
  DeleteScheduleDocument,
  FindScheduleDocument,
  SchedulesDocument,
  TenantSchedulesDocument,
  UpdateScheduleDocument,
} from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { Failure } from '../failure.ts';
import { httpStatus, relativeTime } from '../terminal/format.ts';
import { examples } from '../usage.ts';
import { clientGroup } from './client.ts';
import { httpMethod } from './values.ts';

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
    .addHelpText(
      'after',
      examples(
        "tenantry schedule set nightly --function report --cron '0 3 * * *' --tenant acme",
        "tenantry schedule set nightly --cron 'CRON_TZ=Europe/Paris 0 3 * * *' --tenant acme",
      ),
    )
    .action(async (name, { tenant: namespace, cron, method, function: functionName, path: subpath }) => {
      const input = { namespace, name, cron, method, functionName, subpath };
      const save = async () => {
        const { timeTrigger: existing } = await api.query(FindScheduleDocument, { namespace, name });
        if (existing) return api.change(UpdateScheduleDocument, input);
        if (cron === undefined) throw new Failure('usage', 'A new schedule needs --cron.');
        return api.change(CreateScheduleDocument, { ...input, cron, functionName: functionName ?? name });
      };
      const { timeTrigger: schedule } = await save();
      const [next] = schedule.nextRuns;
      const outlook = next ? `Next run: ${next} (${relativeTime(next)}).` : (schedule.problem ?? '');
      out.done(schedule, `The schedule ${name} calls ${schedule.functionName}. ${outlook}`.trim());
    });

  commandAcrossTenants('list', 'List schedules, with their last and next runs')
    .addHelpText('after', examples('tenantry schedule list --tenant acme'))
    .action(async ({ tenant }) => {
      const schedules = await allPages(async (after) => {
        if (!tenant) return (await api.query(SchedulesDocument, { after })).timeTriggers;
        const { namespace } = await api.query(TenantSchedulesDocument, { namespace: tenant, after });
        return found(namespace, 'tenant', tenant).timeTriggers;
      });
      out.list(
        schedules,
        ({ lastRun, nextRuns: [next], ...schedule }) => ({
          tenant: tenant ? '' : schedule.namespace.name,
          name: schedule.name,
          function: schedule.functionName,
          cron: schedule.cron,
          last: lastRun ? [httpStatus(lastRun.status), ' ', relativeTime(lastRun.at)] : '-',
          next: next ? relativeTime(next) : '-',
          problem: schedule.problem ?? lastRun?.error ?? '',
        }),
        'No schedules yet. Add one: tenantry schedule set <name> --function <name> --cron @hourly',
      );
    });

  commandInTenant('delete', 'Delete a schedule')
    .description('Its function stays.')
    .argument('<name>', 'The schedule')
    .addHelpText('after', examples('tenantry schedule delete nightly --tenant acme'))
    .action(async (name, { tenant: namespace }) =>
      out.done(
        await api.change(DeleteScheduleDocument, { namespace, name }),
        `Deleted the schedule ${name}.`,
      ),
    );
});
