import { randomBytes } from 'node:crypto';

/**
 * Each call tells its instance a mark in this header: its depth, and what sets it apart from all other calls. The
 * hosts send it back with each request that the call makes of a sibling, so a chain can cross replicas.
 */
export const markHeader = 'x-fission-call';

const ownPart = randomBytes(4).toString('hex');
let marks = 0;

export const newMark = (depth: number): string => `${depth}-${ownPart}${(marks++).toString(36)}`;

/** Code may also send a bare depth. */
export const isMark = (text: string): boolean => /^\d{1,3}(-\w{1,40})?$/.test(text);

export const depthIn = (mark: string): number => Number.parseInt(mark, 10);

/** Of the calls that may have made a request: the one that was hinted at, or else the one that can cut no chain short. */
export function likeliest(candidates: readonly string[], hint?: string): string | undefined {
  if (hint !== undefined && candidates.includes(hint)) return hint;
  return candidates.toSorted((a, b) => depthIn(a) - depthIn(b))[0];
}
