// Checks the shape and the size of what a caller sent, before any of it is compared.
import { nameProblem } from '../cluster/names.ts';
import { isRecord } from '../lib/json.ts';
import { quote, type Refusal, refusal } from '../lib/refusal.ts';
import type { Place } from './findings.ts';
import type { Options } from './request.ts';
import { maxTenantsAtOnce, type Wanted, wantedShape } from './wanted.ts';

/** The entries of one mapping or list may be compared without a pause. */
const maxEntries = 5000;
const mostProblems = 1000;
const maxDepth = 32;
/** Zod passes over a key named `__proto__`, so it is shown this in its place. */
const standIn = '__proto__\u200b';

/** The manifest, unless a problem has been noted. */
export function manifestIn(sent: unknown, { dropped, prune }: Options, root: Place): Wanted | undefined {
  const listed = isRecord(sent) && isRecord(sent.tenants) ? Object.keys(sent.tenants).length : 0;
  if (Math.max(listed, dropped.length) > maxTenantsAtOnce)
    throw refusal('TOO_LARGE', `Send at most ${maxTenantsAtOnce} tenants at once, and drop at most as many.`);
  if (dropped.length > 0 && !prune) throw refusal('INVALID', 'Only a prune can drop tenants.');

  const { error } = wantedShape.safeParse(forZod(sent, []));
  for (const { path, message } of error?.issues.slice(0, mostProblems) ?? [])
    root.at(...path.map((key) => (key === standIn ? '__proto__' : String(key)))).problem('INVALID', message);
  if (error) return undefined;

  const manifest = sent as Wanted;
  const unnamed = prune ? 'A prune needs the manifest to have a name.' : undefined;
  const problem = manifest.name === undefined ? unnamed : nameProblem(manifest.name);
  if (problem) root.at('name').problem('INVALID', problem);
  return problem ? undefined : manifest;
}

/** It also refuses what is too large to look at. */
function forZod(value: unknown, path: readonly string[]): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (path.length >= maxDepth) throw tooLarge(path, `is nested more than ${maxDepth} levels deep`);
  const { length } = Object.keys(value);
  if (length > maxEntries) throw tooLarge(path, `has ${length} entries; the most is ${maxEntries}`);
  if (Array.isArray(value)) return value.map((item) => forZod(item, [...path, '[]']));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key === '__proto__' ? standIn : key,
      forZod(item, [...path, key]),
    ]),
  );
}

function tooLarge(path: readonly string[], how: string): Refusal {
  return refusal('TOO_LARGE', `At ${quote(path.join('.'))}, the manifest ${how}.`);
}
