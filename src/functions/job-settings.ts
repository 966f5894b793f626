// Changes to how a function's jobs are run. They are one annotation, which no instance and no revision depends on.
import { functionMarks, type JobSettings } from '../cluster/annotations.ts';
import type { Caches } from '../cluster/caches.ts';
import type { FissionFunction } from '../cluster/fission.ts';
import type { Draft } from '../cluster/objects.ts';
import { jobBounds } from '../jobs/policy.ts';
import { applyMergePatch, type MergePatch } from '../lib/merge-patch.ts';
import { Problems, quote } from '../lib/refusal.ts';

/** A field that is left out stays as it is, and `null` returns it to its default. */
export type JobSettingsChanges = MergePatch<JobSettings>;

export const destinations = ['onSuccess', 'onDead'] as const;

export function collectJobProblems(problems: Problems, changes: JobSettingsChanges = {}): void {
  for (const field of ['maxAttempts', 'maxAgeSeconds', 'concurrency'] as const)
    problems.requireWithin(field, changes[field] ?? undefined, 1, jobBounds[field]);
}

/** Tells whether the namespace has a function that is not being deleted. */
export function functionsIn({ functions }: Caches, namespace: string): (name: string) => boolean {
  return (name) => {
    const fn = functions.get(namespace, name);
    return fn !== undefined && !functionMarks.has(fn, 'deleting');
  };
}

/** Only those that are given are looked at, so one that was deleted since holds up no other change. */
export function requireDestinations(
  exists: (name: string) => boolean,
  ownName: string,
  changes: JobSettingsChanges = {},
): void {
  const problems = new Problems();
  for (const field of destinations) {
    const name = changes[field];
    if (typeof name !== 'string') continue;
    if (name === ownName)
      problems.add(field, `${field} must name another function, not ${quote(name)} itself.`);
    else if (!exists(name))
      problems.add(field, `${field} names ${quote(name)}, and there is no such function.`, 'NOT_FOUND');
  }
  problems.throwIfAny();
}

/** What to write to the annotation: `null` once nothing is set, and `undefined` to leave it. */
export function jobSettingsAfter(
  fn: Draft<FissionFunction>,
  changes: JobSettingsChanges | undefined,
): JobSettings | null | undefined {
  if (!changes) return undefined;
  const settings = applyMergePatch(functionMarks.read(fn, 'jobs'), changes) as JobSettings;
  return Object.keys(settings).length > 0 ? settings : null;
}
