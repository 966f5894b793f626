// The past of a function that was made on another server, and is made again on this one.

import { functionMarks, type Revision } from '../../cluster/annotations.ts';
import type { FissionFunction } from '../../cluster/fission.ts';
import type { CodeInput } from '../../code/code-input.ts';
import { applyMergePatch, type MergePatch } from '../../lib/merge-patch.ts';
import { Problems } from '../../lib/refusal.ts';
import { parseTtl } from '../ttl.ts';
import { type Fn, type Packages, revisionsKept } from './revisions.ts';
import { foundingPatch, startingPatch } from './rollouts.ts';

export interface PastRevision extends Omit<Revision, 'package' | 'image'> {
  /** Lends its code, so that only one revision's is at hand at a time. */
  withCode<T>(use: (code: CodeInput) => Promise<T>): Promise<T>;
}

export interface FunctionPast {
  /** Oldest first. A container image has none. */
  readonly revisions: readonly PastRevision[];
  readonly activeRevision?: number | undefined;
  readonly nextRevision?: number | undefined;
  readonly expiresAt?: string | undefined;
  /** Whether its `requestsPerInstance` was given through the API, and so holds for a service too. */
  readonly holdsRequests?: boolean | undefined;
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

/** The function with this past. `packageNames` has one for each revision, by its number. */
export function withPast(
  caches: Packages,
  bare: Fn,
  { revisions, activeRevision, nextRevision, expiresAt, holdsRequests }: FunctionPast,
  packageNames: ReadonlyMap<number, string>,
): Fn {
  const patched = (fn: Fn, patch: MergePatch<FissionFunction> | undefined): Fn =>
    applyMergePatch(fn, patch ?? {}) as Fn;
  const all = revisions.map(({ withCode: _, ...revision }) => ({
    ...revision,
    package: packageNames.get(revision.number) ?? '',
    entrypoint: revision.entrypoint.trim(),
  }));
  const [active, next] = [activeRevision, nextRevision].map((wanted) =>
    all.find(({ number }) => number === wanted),
  );
  const marks = functionMarks.write({
    expiresAt: expiresAt ? Date.parse(expiresAt) : undefined,
    heldRequests: holdsRequests ? undefined : null,
  });
  const fn = patched(
    patched(bare, { metadata: { annotations: marks } }),
    active && foundingPatch(caches, bare, all, active),
  );
  return patched(fn, next && startingPatch(caches, fn, next, {}));
}
