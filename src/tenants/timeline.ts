import { sameFields } from '../lib/json.ts';
import type { NamespaceRecord, Phase } from './record.ts';
import type { RecordChange } from './record-store.ts';

export interface QuotaChange {
  readonly resource: string;
  readonly from: string | undefined;
  readonly to: string | undefined;
}

/** Something that happened to a tenant. It is stored as it is, so its fields keep their names. */
export interface TimelineEntry {
  readonly kind: 'PHASE_CHANGED' | 'SUSPENDED' | 'RESUMED' | 'QUOTA_CHANGED' | 'PURGED';
  /** The caller who asked for it. Missing where the server did it, or someone wrote to the cluster. */
  readonly by?: string | undefined;
  readonly from?: Phase | undefined;
  readonly to?: Phase;
  readonly reason?: string | undefined;
  readonly quota?: readonly QuotaChange[];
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
    if (!sameFields(before.quota, record.quota))
      entries.push({ kind: 'QUOTA_CHANGED', by, quota: quotaChanges(before.quota, record.quota) });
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
  if (record.purged && !(before?.tenancy === record.tenancy && before.purged))
    entries.push({ kind: 'PURGED', by });
  return entries;
}

function quotaChanges(
  before: NamespaceRecord['quota'] = {},
  after: NamespaceRecord['quota'] = {},
): QuotaChange[] {
  return Object.keys({ ...before, ...after })
    .map((resource) => ({ resource, from: before[resource], to: after[resource] }))
    .filter(({ from, to }) => from !== to);
}
