// What the audit log keeps of a mutation's input. Text is left out unless its field is listed here, so a
// field that is added later cannot leak code or a secret.
import type { AuditChange } from '../history/ledgers/audit-log.ts';
import { isRecord } from '../lib/json.ts';

/** They say what the mutation is about, or how to answer it. A batch's tenants have entries of their own. */
const notChanges = new Set(['namespace', 'name', 'id', 'wait', 'tenants', 'unzipLimits']);

const plainText = new Set([
  ...['mode', 'scope', 'role', 'language', 'executor', 'environment', 'entrypoint', 'image', 'cpu', 'memory'],
  ...['route', 'prefix', 'host', 'method', 'methods', 'cron', 'functionName', 'ttl', 'secrets', 'configMaps'],
]);

/** Lists in which each item is a change: the item's field that names it, and that of its value if it may be shown. */
const namedItems = new Map<string, readonly [name: string, value?: string]>([
  ['quota', ['resource', 'limit']],
  ['labels', ['key', 'value']],
  ['functions', ['name', 'weight']],
  ['variables', ['name']],
  ['entries', ['key']],
]);

const maxChanges = 50;
const maxLength = 100;

export const shortened = <Text extends string | undefined>(text: Text): Text =>
  text?.slice(0, maxLength) as Text;

export function changesIn(input: unknown): AuditChange[] {
  const given = Object.entries(isRecord(input) ? input : {});
  return given
    .flatMap(([field, value]) =>
      value === undefined || notChanges.has(field) ? [] : changesOf(field, value),
    )
    .slice(0, maxChanges)
    .map(({ field, value }) => ({ field: shortened(field), value: shortened(value) }));
}

function changesOf(field: string, value: unknown): AuditChange[] {
  const [name, shown] = namedItems.get(field) ?? [];
  if (name && Array.isArray(value))
    return value.slice(0, maxChanges).map((item: Record<string, unknown>) => ({
      field: `${field}.${item?.[name]}`,
      value: shown && String(item?.[shown] ?? 'default'),
    }));
  if (field === 'expiresAt' && typeof value === 'number')
    return [{ field, value: new Date(value).toISOString() }];
  const isPlain = typeof value === 'number' || typeof value === 'boolean' || plainText.has(field);
  return [{ field, value: isPlain ? String(value) : undefined }];
}
