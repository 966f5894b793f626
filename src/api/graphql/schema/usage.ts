import * as z from 'zod';
import type { Period, Usage, UsageKey, UsageRow } from '../../../history/ledgers/usage.ts';
import { parseJson } from '../../../lib/json.ts';
import { uidOf } from '../../../tenants/facts.ts';
import { visibleTenancy } from '../../auth/caller.ts';
import { builder, described } from './builder.ts';
import { NamespaceRecordType } from './namespace.ts';
import { connectionOf, notACursor, pageArgs, storedPageOf } from './paging.ts';
import { given } from './payload.ts';

const wholeNumber = 'A whole number, which may outgrow an Int.';
const executionHelp = 'The time for which they had an instance, without waits and cold starts.';

const UsageType = builder.objectRef<Usage>('Usage').implement({
  description:
    'Running totals of the calls that got an instance. They only grow while `since` stays the same.',
  fields: (t) => ({
    calls: t.exposeFloat('calls', { description: wholeNumber }),
    executionMs: t.exposeFloat('executionMs', { description: executionHelp }),
    since: t.expose('since', { type: 'DateTime', description: 'When the history began.' }),
  }),
});

builder.objectField(NamespaceRecordType, 'usage', (t) =>
  t.field({
    type: UsageType,
    description: 'Its totals so far. To bill for a stretch of time, use `usageReport`.',
    resolve: (tenant, _args, { services }) => services().figures.usageOf(tenant),
  }),
);

const PeriodEnum = builder.enumType('UsagePeriod', {
  description: 'The stretch of time that one row of a usage report covers, in UTC.',
  values: described<Period>({ HOUR: 'An hour.', DAY: 'A day.', MONTH: 'A calendar month.' }),
});

const RowType = builder.objectRef<UsageRow>('UsageRow').implement({
  description:
    "A tenant's calls that got an instance. A long call counts once, and its time and bytes count as it runs.",
  fields: (t) => ({
    tenant: t.exposeString('tenant', {
      description: "The tenant's name, which a purged one may share with others.",
    }),
    uid: t.string({ description: "Its namespace's UID.", resolve: ({ tenancy }) => uidOf(tenancy) }),
    tenancy: t.exposeString('tenancy', {
      description:
        'The UID, with more after it if the namespace outlasted the purge of an earlier tenant. No two tenants share one.',
    }),
    functionName: t.exposeString('functionName', {
      nullable: true,
      description: 'Set if the report goes by function.',
    }),
    from: t.expose('from', { type: 'DateTime', description: 'The start of the time that this row covers.' }),
    to: t.expose('to', { type: 'DateTime', description: 'Its end, which is not included.' }),
    calls: t.exposeFloat('billed_calls', { description: wholeNumber }),
    errors: t.exposeFloat('billed_errors', {
      description: 'Those of them that answered 500 or above, timed out or broke off.',
    }),
    executionMs: t.exposeFloat('execution_ms', { description: executionHelp }),
    bytesSent: t.exposeFloat('bytes_sent', {
      description: "The size of their answers' bodies, and of what they sent on WebSockets.",
    }),
  }),
});

const usageKey = z.tuple([z.string(), z.string(), z.number(), z.string()]);

function keyFrom(text: string): UsageKey {
  const { data } = usageKey.safeParse(parseJson(text));
  if (!data) throw notACursor();
  return data;
}

builder.queryField('usageReport', (t) =>
  t.field({
    type: connectionOf(RowType),
    description:
      "Usage to bill from, sorted by tenant, time and function, with no row where there was no call. An admin's has purged tenants too. " +
      'The range is widened to whole minutes, and to quarter hours where it is over six hours old.',
    args: {
      ...pageArgs,
      from: t.arg({ type: 'DateTime', required: true, description: 'The start.' }),
      to: t.arg({ type: 'DateTime', required: true, description: 'The end, which is not included.' }),
      tenant: t.arg.string({ description: 'Only the tenants of this name, past and present.' }),
      tenancy: t.arg.string({
        description:
          'Only the tenant with this `tenancy`, and no other of its name. A tenant gets its own regardless.',
      }),
      byFunction: t.arg.boolean({ description: 'A row for each function.' }),
      period: t.arg({ type: PeriodEnum, description: 'A row for each such period.' }),
    },
    extensions: { cost: 5000 },
    resolve(_root, args, { caller, services }) {
      const { figures, manager } = services();
      const { from, to, tenant, tenancy, byFunction = false, period } = given(args);
      const query = {
        from,
        to,
        tenant,
        byFunction,
        period,
        tenancy: visibleTenancy(manager.records, caller, tenancy),
      };
      return storedPageOf<UsageRow>(args, {
        keyOf: (row) => JSON.stringify(row.key),
        async read(after, limit) {
          const rows: UsageRow[] = [];
          for await (const row of figures.usageRows(query, after === undefined ? undefined : keyFrom(after)))
            if (rows.push(row) === limit) break;
          return rows;
        },
        async count() {
          let count = 0;
          for await (const _row of figures.usageRows(query)) count++;
          return count;
        },
      });
    },
  }),
);
