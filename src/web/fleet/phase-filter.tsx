import type { FleetCountsSubscription, NamespacePhase } from '../generated/operations.ts';
import { formatCount } from '../ui/format.ts';
import type { Tone } from '../ui/status.tsx';

export type Counts = FleetCountsSubscription['namespaceSummaryChanged'];

export interface PhaseGroup {
  /** Its name in the address. */
  readonly id: string;
  readonly label: string;
  readonly tone?: Tone;
  readonly phases: readonly NamespacePhase[];
}

const all: PhaseGroup = {
  id: '',
  label: 'All',
  phases: ['DISCOVERED', 'REGISTERING', 'ACTIVE', 'FAILED', 'DEREGISTERING'],
};

const groups: readonly PhaseGroup[] = [
  all,
  { id: 'active', label: 'Active', tone: 'good', phases: ['ACTIVE'] },
  { id: 'registering', label: 'Registering', tone: 'busy', phases: ['DISCOVERED', 'REGISTERING'] },
  { id: 'failed', label: 'Failed', tone: 'bad', phases: ['FAILED'] },
  { id: 'deregistering', label: 'Deregistering', tone: 'warning', phases: ['DEREGISTERING'] },
  { id: 'retired', label: 'Retired', tone: 'neutral', phases: ['REMOVED'] },
];

export const phaseGroup = (id: string): PhaseGroup => groups.find((group) => group.id === id) ?? all;

interface PhaseFilterProps {
  counts: Counts | undefined;
  selected: PhaseGroup;
  onSelect(id: string): void;
}

export function PhaseFilter({ counts, selected, onSelect }: PhaseFilterProps) {
  return (
    <fieldset className="phase-filter" aria-label="Filter by phase">
      {groups.map((group) => (
        <button
          key={group.id}
          type="button"
          aria-pressed={group === selected}
          onClick={() => onSelect(group.id)}
        >
          <span>
            {group.tone && <span className={`dot tone-${group.tone}`} />}
            {group.label}
          </span>
          <strong>{counts ? formatCount(countOf(group, counts)) : '–'}</strong>
        </button>
      ))}
    </fieldset>
  );
}

function countOf({ phases }: PhaseGroup, counts: Counts): number {
  return counts.phases.reduce((sum, { phase, count }) => sum + (phases.includes(phase) ? count : 0), 0);
}
