import { type Phase, phases, type Source, sources } from '../record.ts';
import { everyRecord, type Filter, narrowed, notRemoved } from './filter.ts';
import type { RecordIndex } from './record-index.ts';
import { facetKeys } from './traits.ts';

/** All but `phases` count only the records that are not REMOVED. */
export interface Summary {
  readonly total: number;
  readonly suspended: number;
  readonly phases: ReadonlyArray<{ phase: Phase; count: number }>;
  readonly sources: ReadonlyArray<{ source: Source; count: number }>;
}

export function summarize(index: Pick<RecordIndex, 'select'>, filter: Filter = everyRecord): Summary {
  const all = index.select(filter);
  const byPhase = phases.map((phase) => ({
    phase,
    count: all.count({ key: facetKeys.phase, values: new Set([phase]) }),
  }));
  const present = index.select(narrowed(filter, notRemoved));
  return {
    total: present.count(),
    suspended: present.count({ key: facetKeys.suspended }),
    phases: byPhase,
    sources: sources.map((source) => ({
      source,
      count: present.count({ key: facetKeys.source, values: new Set([source]) }),
    })),
  };
}
