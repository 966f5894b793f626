import type { FissionFunction } from '../cluster/fission.ts';
import { annotationOf } from '../cluster/markers.ts';
import type { Draft, StringMap } from '../cluster/objects.ts';
import { isRecord, parseJson } from '../lib/json.ts';

export const isVariableName = (name: string): boolean => /^(?!TENANTRY_)[A-Za-z_]\w{0,127}$/.test(name);

/** Anyone with kubectl can write the annotation, so what no process could be given is left out. */
export function variablesOf(fn: Draft<FissionFunction>): StringMap {
  const stored = parseJson(annotationOf(fn, 'variables') ?? '{}');
  const usable = (entry: [string, unknown]): entry is [string, string] =>
    isVariableName(entry[0]) && typeof entry[1] === 'string' && !entry[1].includes('\0');
  return Object.fromEntries(Object.entries(isRecord(stored) ? stored : {}).filter(usable));
}
