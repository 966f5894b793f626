// What a record's change means to other systems. It is told as the change is published, and stored with its
// event, since the event before may be pruned by the time that this one is read.
import { isDeepStrictEqual } from 'node:util';
import type { NamespaceRecord, Phase } from './record.ts';
import { blankSettings, type TenantSettings } from './tenant-settings.ts';

export type TenantMilestone =
  | { readonly is: 'active' | 'failed' | 'removed'; readonly previousPhase: Phase }
  | { readonly is: 'suspended' | 'resumed' | 'purged' }
  | { readonly is: 'updated'; readonly changed: ReadonlyArray<keyof TenantSettings> };

const restingPhases: Partial<Record<Phase, 'active' | 'failed' | 'removed'>> = {
  ACTIVE: 'active',
  FAILED: 'failed',
  REMOVED: 'removed',
};
const updatable = (Object.keys(blankSettings) as Array<keyof TenantSettings>).filter(
  (name) => name !== 'suspended',
);

const isGone = ({ phase, purged }: NamespaceRecord): boolean => phase === 'REMOVED' && purged;

/** Nothing for most changes. */
export function milestonesOf(
  before: NamespaceRecord | undefined,
  record: NamespaceRecord,
  historyBeganAt: number,
): TenantMilestone[] | undefined {
  // Only a record that a start presumes begins at rest. It is news if a crash took the history's very first events.
  if (!before) {
    const isNews = record.phase === 'ACTIVE' && record.updatedAt > historyBeganAt;
    return isNews ? [{ is: 'active', previousPhase: 'REGISTERING' }] : undefined;
  }
  // A static namespace has no tenancy until it exists.
  if (![record.tenancy, ''].includes(before.tenancy)) return undefined;
  const milestones: TenantMilestone[] = [];
  const changed = updatable.filter(
    (name) => before[name] !== record[name] && !isDeepStrictEqual(before[name], record[name]),
  );
  if (changed.length > 0) milestones.push({ is: 'updated', changed });
  if (before.suspended !== record.suspended)
    milestones.push({ is: record.suspended ? 'suspended' : 'resumed' });
  const resting = before.phase !== record.phase && restingPhases[record.phase];
  if (resting) milestones.push({ is: resting, previousPhase: before.phase });
  if (isGone(record) && !isGone(before)) milestones.push({ is: 'purged' });
  return milestones.length > 0 ? milestones : undefined;
}
