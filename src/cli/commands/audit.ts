import { firstItems } from '../../client/all-pages.ts';
import { type AuditEntryFragment, AuditLogDocument } from '../api/generated/operations.ts';
import { utcTime } from '../terminal/format.ts';
import { dim, green, red, type Text, yellow } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import { acrossTenants, clientCommand } from './client.ts';
import { exactMoment, requireOrder } from './times.ts';
import { positiveNumber, someText } from './values.ts';

export const auditCommand = clientCommand((command, client) => {
  const { api, out } = client;
  acrossTenants(command, client, someText)
    .option('--tenancy <key>', 'Only the tenant with this tenancy, and no other that had its name', someText)
    .option('--action <mutation>', 'Only this mutation, such as retireTenant', someText)
    .option('--caller <caller>', 'Only this caller, such as admin:alice or token:ci', someText)
    .option(
      '--outcome <outcome>',
      'Only this outcome: ok, unknown, or an error code such as forbidden',
      someText,
    )
    .option(
      '--since <when>',
      'The start: a date in UTC, a time with its zone, or a span such as 7d',
      exactMoment,
    )
    .option('--until <when>', 'The end, which is not included', exactMoment)
    .option('-n, --limit <entries>', 'The most entries to list', positiveNumber, 50)
    .addHelpText(
      'after',
      examples(
        'tenantry audit --tenant acme --since 7d',
        'tenantry audit --caller admin:alice --outcome ok --limit 1000 --json',
      ),
    )
    .action(async ({ tenant, tenancy, action, caller, outcome, since: from, until: to, limit }) => {
      requireOrder(['--since', from], ['--until', to]);
      const filter = { tenant, tenancy, action, caller, outcome: outcome?.toUpperCase(), from, to };
      const { items: entries, hasMore } = await firstItems(
        limit,
        async (page) => (await api.query(AuditLogDocument, { ...filter, ...page })).auditLog,
      );
      const isFiltered = Object.values(filter).some(Boolean);
      out.list(entries, tableRow, isFiltered ? 'No entry matches.' : 'No entries yet.');
      if (hasMore) out.remark(dim('There are older entries. To see them, raise --limit.'));
    });
});

function tableRow(entry: AuditEntryFragment): Record<string, Text> {
  const { outcome, omitted, changes } = entry;
  const colour = outcome === 'OK' ? green : outcome === 'UNKNOWN' ? yellow : red;
  return {
    time: dim(utcTime(entry.at)),
    // A login chooses its subject, which may well be `admin`.
    caller: [entry.caller, entry.issuer ? dim(` (${entry.issuer})`) : ''],
    action: entry.action,
    tenant: entry.tenant ?? '',
    target: entry.target ?? '',
    outcome: [colour(outcome), omitted > 0 ? dim(` (+${omitted} refused)`) : ''],
    changes: changes.map(({ field, value }) => (value === null ? field : `${field}=${value}`)).join(' '),
  };
}
