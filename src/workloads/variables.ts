import { functionMarks } from '../cluster/annotations.ts';
import type { FissionFunction } from '../cluster/fission.ts';
import type { Draft, StringMap } from '../cluster/objects.ts';

export const isVariableName = (name: string): boolean => /^(?!TENANTRY_)[A-Za-z_]\w{0,127}$/.test(name);

/** Anyone with kubectl can write the annotation, so what no process could be given is left out. */
export function variablesOf(fn: Draft<FissionFunction>): StringMap {
  const stored = functionMarks.read(fn, 'variables') ?? {};
  const usable = (entry: [string, unknown]): entry is [string, string] =>
    isVariableName(entry[0]) && typeof entry[1] === 'string' && !entry[1].includes('\0');
  return Object.fromEntries(Object.entries(stored).filter(usable));
}
