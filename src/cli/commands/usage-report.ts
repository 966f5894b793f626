import { Option } from '@commander-js/extra-typings';
import { allPages } from '../../client/all-pages.ts';
import { monthAround, type Range } from '../../client/month.ts';
import { usageRecords } from '../../client/usage-csv.ts';
import { type UsagePeriod, UsageReportDocument, type UsageRowFragment } from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import { duration, utcTime } from '../terminal/format.ts';
import { dim, type Text } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import { acrossTenants, clientCommand } from './client.ts';
import { calendarMonth, exactMoment, requireOrder } from './times.ts';
import { commaList, oneOf, someText } from './values.ts';

const grouping = oneOf(['FUNCTION', 'HOUR', 'DAY', 'MONTH']);

const periodNames: Record<UsagePeriod, (start: string) => string> = {
  HOUR: (start) => `${start.slice(0, 13)}:00Z`,
  DAY: (start) => start.slice(0, 10),
  MONTH: (start) => start.slice(0, 7),
};

export const usageCommand = clientCommand((command, client) => {
  const { api, out } = client;
  acrossTenants(command, client, someText)
    .option('--tenancy <key>', 'Only the tenant with this tenancy, and no other that had its name', someText)
    .addOption(
      new Option('--month <month>', 'A calendar month in UTC, such as 2030-01. Default: this month so far')
        .argParser(calendarMonth)
        .conflicts(['from', 'to']),
    )
    .option(
      '--from <when>',
      'The start: a date in UTC, a time with its zone, or a span such as 7d',
      exactMoment,
    )
    .option('--to <when>', 'The end, which is not included. Default: now', exactMoment)
    .option(
      '--by <groupings>',
      'A row for each function, or hour, day or month, or both, such as function,day',
      commaList(grouping),
    )
    .addOption(new Option('--csv', 'Print the result as CSV').conflicts('json'))
    .addHelpText(
      'after',
      examples(
        'tenantry usage',
        'tenantry usage --month 2030-01 --csv > january.csv',
        'tenantry usage --tenant acme --from 2030-01-01 --to 2030-01-08 --by function,day',
      ),
    )
    .action(async ({ tenant, tenancy, month, from, to, by = [], csv }) => {
      const range = month ?? rangeOf(from, to);
      const [period, another] = new Set(by.filter((each) => each !== 'FUNCTION'));
      if (another) throw new Failure('usage', '--by takes only one of hour, day and month.');
      const selection = { ...range, tenant, tenancy, period, byFunction: by.includes('FUNCTION') };
      // Nothing is printed until every page has come, so that half a report cannot pass for a whole one.
      const rows = await allPages(
        async (after) => (await api.query(UsageReportDocument, { ...selection, after })).usageReport,
      );
      if (csv) return out.stdout.csv(usageRecords(rows));
      const covered = `${tenant ? `of ${tenant} ` : ''}from ${utcTime(range.from)} to ${utcTime(range.to)}`;
      if (rows.length > 0 && !out.json) out.remark(dim(`Usage ${covered}`));
      out.list(rows, (row) => tableRow(row, period), `No usage ${covered}.`);
    });
});

function rangeOf(from: string | undefined, to: string | undefined): Range {
  const now = new Date().toISOString();
  const range = { from: from ?? monthAround(now).from, to: to ?? now };
  requireOrder([from ? '--from' : 'the start of this month', range.from], [to ? '--to' : 'now', range.to]);
  return range;
}

function tableRow(row: UsageRowFragment, period: UsagePeriod | undefined): Record<string, Text> {
  return {
    tenant: row.tenant,
    // It is the UID, and tells tenants apart even where one namespace has had two.
    uid: dim(row.tenancy),
    ...(period && { [period]: periodNames[period](row.from) }),
    function: row.functionName ?? '',
    calls: String(row.calls),
    errors: String(row.errors),
    execution: duration(row.executionMs),
    'bytes sent': String(row.bytesSent),
  };
}
