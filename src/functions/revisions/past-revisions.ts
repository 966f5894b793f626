// The past of a function that was made on another server, and is made again on this one.

import { functionMarks, type Revision } from '../../cluster/annotations.ts';
import type { FissionFunction, Package } from '../../cluster/fission.ts';
import type { CodeInput } from '../../code/code-input.ts';
import { combinedPatch, type MergePatch } from '../../lib/merge-patch.ts';
import { Problems } from '../../lib/refusal.ts';
import { parseTtl } from '../ttl.ts';
import { activatingPatch, revisionsKept } from './revisions.ts';

export interface PastRevision extends Omit<Revision, 'package'> {
  /** Lends its code, so that only one revision's is at hand at a time. */
  withCode<T>(use: (code: CodeInput) => Promise<T>): Promise<T>;
}

export interface FunctionPast {
  /** Oldest first. A container image has none. */
  readonly revisions: readonly PastRevision[];
  readonly activeRevision?: number | undefined;
  readonly nextRevision?: number | undefined;
  readonly expiresAt?: string | undefined;
}

/** Code that came by kubectl is one more than those that are kept. */
const maxRevisions = revisionsKept + 1;

export function checkPast(past: FunctionPast, ofImage: boolean, now: number): void {
  const { revisions, activeRevision, nextRevision, expiresAt } = past;
  const numbers = revisions.map(({ number }) => number);
  const problems = new Problems();
  problems.requireWithin('revisions', numbers.length, ofImage ? 0 : 1, ofImage ? 0 : maxRevisions);
  if (numbers.some((number, index) => number <= (numbers[index - 1] ?? 0)))
    problems.add('revisions', 'The numbers of its revisions must rise.');
  if (!ofImage && !numbers.includes(activeRevision ?? 0))
    problems.add('activeRevision', 'activeRevision must be one of its revisions.');
  if (nextRevision !== undefined && (nextRevision === activeRevision || !numbers.includes(nextRevision)))
    problems.add('nextRevision', 'nextRevision must be another of its revisions.');
  const minutesLeft = expiresAt ? Math.ceil((Date.parse(expiresAt) - now) / 60_000) : 0;
  if (minutesLeft > 0 && parseTtl(`${minutesLeft}m`) === undefined)
    problems.add('expiresAt', 'expiresAt is further off than any ttl.');
  problems.throwIfAny();
}

/** The patch that gives a function this past. `packages` has one for each revision, by its number. */
export function pastPatch(
  { revisions, activeRevision = 0, nextRevision = 0, expiresAt }: FunctionPast,
  packages: ReadonlyMap<number, Package>,
): MergePatch<FissionFunction> {
  const nameOf = (number: number): string | undefined => packages.get(number)?.metadata.name;
  const all = revisions.map(({ number, entrypoint, at, author }) => ({
    number,
    package: nameOf(number) ?? '',
    entrypoint: entrypoint.trim(),
    at,
    author,
  }));
  const [active, pkg] = [all.find(({ number }) => number === activeRevision), packages.get(activeRevision)];
  const marks = functionMarks.write({
    nextPackage: nameOf(nextRevision),
    expiresAt: expiresAt ? Date.parse(expiresAt) : undefined,
  });
  return combinedPatch(active && pkg ? activatingPatch(all, active, pkg) : {}, {
    metadata: { annotations: marks },
  });
}
