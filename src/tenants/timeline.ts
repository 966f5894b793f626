import { isDeepStrictEqual } from 'node:util';
import { sameFields } from '../lib/json.ts';
import type { NamespaceRecord, Phase } from './record.ts';
import type { RecordChange } from './record-store.ts';

export interface QuotaChange {
  readonly resource: string;
  readonly from: string | undefined;
  readonly to: string | undefined;
}

export interface SettingChange {
  readonly field: string;
  readonly from?: string | undefined;
  readonly to?: string | undefined;
}

/** Something that happened to a tenant. It is stored as it is, so its fields keep their names. */
export interface TimelineEntry {
  readonly kind:
    | 'PHASE_CHANGED'
    | 'SUSPENDED'
    | 'RESUMED'
    | 'QUOTA_CHANGED'
    | 'PLAN_CHANGED'
    | 'LIMITS_CHANGED'
    | 'PROFILE_CHANGED'
    | 'DOMAINS_CHANGED'
    | 'PURGE_SCHEDULED'
    | 'PURGE_CANCELLED'
    | 'PURGED';
  /** The caller who asked for it. Missing where the server did it, or someone wrote to the cluster. */
  readonly by?: string | undefined;
  readonly from?: Phase | undefined;
  readonly to?: Phase;
  readonly reason?: string | undefined;
  readonly quota?: readonly QuotaChange[];
  readonly changes?: readonly SettingChange[];
}

/** What a change adds to its tenant's timeline. `by` is whoever is writing to its namespace just now. */
export function entriesFor(
  { kind, record, previousPhase }: RecordChange,
  before: NamespaceRecord | undefined,
  by: string | undefined,
): TimelineEntry[] {
  const entries: TimelineEntry[] = [];
  if (before?.tenancy === record.tenancy) {
    if (before.suspended !== record.suspended)
      entries.push({ kind: record.suspended ? 'SUSPENDED' : 'RESUMED', by });
    const note = (kind: TimelineEntry['kind'], changes: SettingChange[]): void => {
      if (changes.length > 0) entries.push({ kind, by, changes });
    };
    if (before.plan !== record.plan)
      note('PLAN_CHANGED', [{ field: 'plan', from: before.plan, to: record.plan }]);
    if (!sameFields(before.quota, record.quota)) {
      const quota = differences(before.quota, record.quota).map(({ field, from, to }) => ({
        resource: field,
        from,
        to,
      }));
      entries.push({ kind: 'QUOTA_CHANGED', by, quota });
    }
    note('LIMITS_CHANGED', differences(before.limits, record.limits));
    note('PROFILE_CHANGED', profileChanges(before, record));
    if (before.domains !== record.domains)
      note('DOMAINS_CHANGED', differences(targetsOf(before), targetsOf(record)));
  }
  if (kind === 'PHASE_CHANGED') {
    const { phase: to, transitions } = record;
    const wasAskedFor = to === 'DISCOVERED' || to === 'DEREGISTERING';
    entries.push({
      kind,
      from: previousPhase,
      to,
      reason: transitions.at(-1)?.reason,
      by: wasAskedFor ? by : undefined,
    });
  }
  const purgeWasAt = before?.tenancy === record.tenancy ? before.purgeAt : undefined;
  if (purgeWasAt !== record.purgeAt && !record.purged) {
    const [from, to] = [purgeWasAt, record.purgeAt].map((at) =>
      at === undefined ? at : new Date(at).toISOString(),
    );
    entries.push({
      kind: to ? 'PURGE_SCHEDULED' : 'PURGE_CANCELLED',
      by,
      changes: [{ field: 'purgeAt', from, to }],
    });
  }
  if (record.purged && !(before?.tenancy === record.tenancy && before.purged))
    entries.push({ kind: 'PURGED', by });
  return entries;
}

/** A tenant reads its own timeline, so this tells that the metadata changed, and never how. */
function profileChanges(before: NamespaceRecord, after: NamespaceRecord): SettingChange[] {
  const changes = differences(before.labels, after.labels, 'labels.');
  if (before.displayName !== after.displayName)
    changes.unshift({ field: 'displayName', from: before.displayName, to: after.displayName });
  if (before.metadata !== after.metadata && !isDeepStrictEqual(before.metadata, after.metadata))
    changes.push({ field: 'metadata' });
  return changes;
}

function targetsOf({ domains }: NamespaceRecord): Values {
  return Object.fromEntries(
    domains.map(({ host, function: name }) => [host, name ? `function ${name}` : 'routes']),
  );
}

type Values = Readonly<Record<string, string | number | undefined>>;

function differences(before: Values = {}, after: Values = {}, prefix = ''): SettingChange[] {
  if (before === after) return [];
  // A label may be named `constructor`.
  const textIn = (values: Values, key: string) =>
    Object.hasOwn(values, key) ? values[key]?.toString() : undefined;
  return Object.keys({ ...before, ...after })
    .map((key) => ({ field: prefix + key, from: textIn(before, key), to: textIn(after, key) }))
    .filter(({ from, to }) => from !== to);
}
