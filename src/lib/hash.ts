import { createHash } from 'node:crypto';
import { isRecord } from './json.ts';

export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}

/** A short hash of a JSON value, whatever the order of its keys. */
export function fingerprint(value: unknown): string {
  const sortKeys = (_key: string, part: unknown): unknown =>
    isRecord(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part;
  return sha256(JSON.stringify(value, sortKeys)).slice(0, 16);
}
