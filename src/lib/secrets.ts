import { createHash, timingSafeEqual } from 'node:crypto';

/** Begins every token that Tenantry makes, so that a revoked or mistyped one is never taken for a demo login. */
export const ownTokenPrefix = 'tnt_';

/** Compares in a time that tells nothing about either text, not even its length. */
export function sameSecret(a: string, b: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(a), digest(b));
}
