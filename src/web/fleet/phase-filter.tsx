import { useMemo } from 'react';
import { useSubscription } from '../data/use-subscription.ts';
import {
  FleetCountsDocument,
  type FleetCountsSubscription,
  type FleetQueryVariables,
  type NamespacePhase,
} from '../generated/operations.ts';
import { formatCount } from '../ui/format.ts';
import type { Tone } from '../ui/status.tsx';

export interface PhaseGroup {
  /** Its name in the address. */
  readonly id: string;
  readonly label: string;
  readonly tone?: Tone;
  readonly phases: readonly NamespacePhase[];
  /** Either kind, unless given. */
  readonly suspended?: boolean;
}

const all: PhaseGroup = {
  id: '',
  label: 'All',
  phases: ['DISCOVERED', 'REGISTERING', 'ACTIVE', 'FAILED', 'DEREGISTERING'],
};

const tiles: readonly PhaseGroup[] = [
  all,
  { id: 'active', label: 'Active', tone: 'good', phases: ['ACTIVE'], suspended: false },
  { id: 'registering', label: 'Registering', tone: 'busy', phases: ['DISCOVERED', 'REGISTERING'] },
  { id: 'failed', label: 'Failed', tone: 'bad', phases: ['FAILED'] },
  { id: 'suspended', label: 'Suspended', tone: 'warning', phases: all.phases, suspended: true },
  { id: 'retired', label: 'Retired', tone: 'neutral', phases: ['REMOVED'] },
];

/** The last is over too soon to be worth a tile. */
export const phaseGroups: readonly PhaseGroup[] = [
  ...tiles,
  { id: 'deregistering', label: 'Deregistering', phases: ['DEREGISTERING'] },
];

export const phaseGroup = (id: string): PhaseGroup => phaseGroups.find((group) => group.id === id) ?? all;
export const hasTile = (group: PhaseGroup): boolean => tiles.includes(group);

/** How many tenants each group has, by its id. */
type Counts = ReadonlyMap<string, number>;

const latest = (_before: unknown, event: FleetCountsSubscription) => event.namespaceSummaryChanged.phases;

/** What the list would hold after a click on each tile. They keep their identity until the server tells of a change. */
export function useFleetCounts({ search, plans, labelSelector }: FleetQueryVariables): Counts | undefined {
  const filters = { search, plans, labelSelector };
  const running = useSubscription(FleetCountsDocument, { ...filters, suspended: false }, latest).data;
  const stopped = useSubscription(FleetCountsDocument, { ...filters, suspended: true }, latest).data;
  return useMemo(() => {
    if (!running || !stopped) return undefined;
    const countOf = ({ phases, suspended }: PhaseGroup): number =>
      [...(suspended === true ? [] : running), ...(suspended === false ? [] : stopped)]
        .filter(({ phase }) => phases.includes(phase))
        .reduce((sum, { count }) => sum + count, 0);
    return new Map(tiles.map((group) => [group.id, countOf(group)]));
  }, [running, stopped]);
}

interface PhaseFilterProps {
  counts: Counts | undefined;
  selected: PhaseGroup;
  onSelect(id: string): void;
}

export function PhaseFilter({ counts, selected, onSelect }: PhaseFilterProps) {
  return (
    <fieldset className="phase-filter" aria-label="Filter by phase">
      {tiles.map((group) => (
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
          <strong>{counts ? formatCount(counts.get(group.id) ?? 0) : '–'}</strong>
        </button>
      ))}
    </fieldset>
  );
}
