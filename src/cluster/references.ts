// How Fission's objects refer to each other, as keys for `Cache.find`.
import {
  type FissionFunction,
  type HttpTrigger,
  type Package,
  type TimeTrigger,
  weightsOf,
} from './fission.ts';
import { makerOf } from './markers.ts';
import { activePackageName, storedRevisionsOf } from './revisions.ts';

/** The packages that a function runs, or keeps as revisions. */
export function byPackage(fn: FissionFunction): string[] {
  const names = [activePackageName(fn), ...storedRevisionsOf(fn).map((revision) => revision.package)];
  return [...new Set(names)].flatMap((name) => name || []);
}

export const byEnvironment = ({ spec }: FissionFunction | Package): string[] => [spec.environment.name];

/** The functions that a trigger leads to, even with a weight of 0. */
export const byTarget = ({ spec }: HttpTrigger | TimeTrigger): string[] =>
  weightsOf(spec.functionref).map(([name]) => name);

export const byMaker = (pkg: Package): string[] => [makerOf(pkg) ?? []].flat();
