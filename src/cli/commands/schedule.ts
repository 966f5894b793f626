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
import { httpMethod, required, single, text } from '../syntax/parameters.ts';
import { httpStatus, relativeTime } from '../terminal/format.ts';
import { clientCommand, commandInTenant, tenantFlag } from './client-command.ts';

const args = { name: required('The schedule') };

export const set = commandInTenant(
  {
    about: 'For one that exists, what is not given stays as it is.',
    args,
    flags: {
      cron: text('SCHEDULE', "Five fields, six with the second first, @hourly and the like, or '@every 90s'"),
      function: text('NAME', "The function to call. At first the one of the schedule's name"),
      method: single('METHOD', 'The method of its calls. At first POST', httpMethod),
      path: text('PATH', 'The path that the function sees. At first /'),
    },
    examples: [
      "tenantry schedule set nightly --function report --cron '0 3 * * *' --tenant acme",
      "tenantry schedule set nightly --cron 'CRON_TZ=Europe/Paris 0 3 * * *' --tenant acme",
    ],
  },
  async ({ api, out, namespace, args: { name }, flags: { cron, method, ...flags } }) => {
    const input = { namespace, name, cron, method, functionName: flags.function, subpath: flags.path };
    const save = async () => {
      const { timeTrigger: existing } = await api.query(FindScheduleDocument, { namespace, name });
      if (existing) return api.change(UpdateScheduleDocument, input);
      if (cron === undefined) throw new Failure('usage', 'A new schedule needs --cron.');
      return api.change(CreateScheduleDocument, { ...input, cron, functionName: flags.function ?? name });
    };
    const { timeTrigger: schedule } = await save();
    const [next] = schedule.nextRuns;
    const outlook = next ? `Next run: ${next} (${relativeTime(next)}).` : (schedule.problem ?? '');
    out.done(schedule, `The schedule ${name} calls ${schedule.functionName}. ${outlook}`.trim());
  },
);

export const list = clientCommand(
  {
    about: "Without a tenant, an admin gets every tenant's.",
    flags: { tenant: tenantFlag("Only this tenant's") },
    examples: ['tenantry schedule list --tenant acme'],
  },
  async ({ api, out, flags: { tenant } }) => {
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
  },
);

export const remove = commandInTenant(
  { about: 'Its function stays.', args, examples: ['tenantry schedule delete nightly --tenant acme'] },
  async ({ api, out, namespace, args: { name } }) =>
    out.done(await api.change(DeleteScheduleDocument, { namespace, name }), `Deleted the schedule ${name}.`),
);
