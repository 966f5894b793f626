// What the subscriptions with snapshots and cursors have in common.
import type { Step } from '../../../history/events/event-log.ts';

export const streamKinds = {
  SNAPSHOT: 'One item as it stands. A snapshot, up to its SYNCED, replaces all that the client held.',
  SYNCED: 'The client is up to date, and what follows is live.',
  RESET: 'The history does not have the changes since the cursor. A snapshot follows.',
};

const stepKinds = { snapshot: 'SNAPSHOT', synced: 'SYNCED', reset: 'RESET' } as const;

export function kindOf<Kind>(step: Step<unknown, { kind: Kind }>): Kind | keyof typeof streamKinds {
  return step.step === 'change' ? step.change.kind : stepKinds[step.step];
}

export const cursorField = {
  nullable: true,
  description:
    'Pass it as `after` to resume from here. Null on SNAPSHOT and RESET, which cannot be resumed from.',
  resolve: (step: Step<unknown, unknown>): string | null => ('cursor' in step ? step.cursor : null),
} as const;

export const afterHelp = 'The cursor of the last event that the client has seen.';
