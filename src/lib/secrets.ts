import { createHash, timingSafeEqual } from 'node:crypto';

/** Compares in a time that tells nothing about either text, not even its length. */
export function sameSecret(a: string, b: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(a), digest(b));
}
