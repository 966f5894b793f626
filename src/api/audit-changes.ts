// What the audit log keeps of a mutation's input. Text is left out unless its field is listed here, so a
// field that is added later cannot leak code or a secret.
import type { AuditChange } from '../history/ledgers/audit-log.ts';
import { isRecord } from '../lib/json.ts';

/** They say what the mutation is about, or how to answer it. A batch's tenants have entries of their own. */
const notChanges = new Set(['namespace', 'name', 'id', 'expectedId', 'wait', 'tenants', 'unzipLimits']);

const plainText = new Set([
  ...['displayName', 'removeLabels', 'plan', 'expect', 'expectedTenancy'],
  ...['mode', 'scope', 'role', 'language', 'executor', 'environment', 'entrypoint', 'image', 'cpu', 'memory'],
  ...[
    'route',
    'prefix',
    'host',
    'method',
    'methods',
    'cron',
    'functionName',
    'functionNames',
    'ttl',
    'secrets',
    'configMaps',
    'tokenId',
    'style',
    'buildSecret',
    'types',
    'status',
  ],
]);

interface NamedItems {
  /** The item's fields. */
  readonly name: string;
  readonly value: string;
  readonly isSecret?: true;
  /** What an item with no value asks for. */
  readonly none: string;
}

/** Lists in which each item is a change. */
const namedItems = new Map<string, NamedItems>([
  ['quota', { name: 'resource', value: 'limit', none: 'default' }],
  ['labels', { name: 'key', value: 'value', none: '' }],
  ['functions', { name: 'name', value: 'weight', none: 'default' }],
  ['variables', { name: 'name', value: 'value', isSecret: true, none: 'removed' }],
  ['entries', { name: 'key', value: 'value', isSecret: true, none: 'removed' }],
]);

const maxItems = 25;
const maxLength = 100;

/** The round trip through UTF-8 mends a character that was cut in half, which strict JSON readers refuse. */
export const shortened = <Text extends string | undefined>(text: Text): Text =>
  (text && Buffer.from(text.slice(0, maxLength)).toString()) as Text;

export function changesIn(input: unknown): AuditChange[] {
  const given = Object.entries(isRecord(input) ? input : {});
  return given
    .flatMap(([field, value]) =>
      value === undefined || notChanges.has(field) ? [] : changesOf(field, value),
    )
    .map(({ field, value }) => ({ field: shortened(field), value: shortened(value) }));
}

function changesOf(field: string, value: unknown): AuditChange[] {
  const shape = namedItems.get(field);
  if (shape && Array.isArray(value)) {
    const listed = value.slice(0, maxItems).map((item: Record<string, unknown>) => {
      const given = item[shape.value] ?? undefined;
      const shown = shape.isSecret ? undefined : String(given);
      return { field: `${field}.${item[shape.name]}`, value: given === undefined ? shape.none : shown };
    });
    return value.length > maxItems
      ? [...listed, { field, value: `${value.length - maxItems} more` }]
      : listed;
  }
  if (field === 'canary' && isRecord(value))
    return Object.entries(value).flatMap(([rule, number]) =>
      number === null ? [] : changesOf(`canary.${rule}`, number),
    );
  if (field === 'limits' && isRecord(value))
    return Object.entries(value).map(([name, most]) => ({
      field: `limits.${name}`,
      value: String(most ?? 'default'),
    }));
  if (field === 'manifest' && isRecord(value)) return [{ field, value: String(value.name) }];
  // It can be any JSON, a number too, and a tenant reads the entries about itself.
  if (field === 'metadata') return [{ field }];
  if ((field === 'expiresAt' || field === 'purgeAt') && typeof value === 'number')
    return [{ field, value: new Date(value).toISOString() }];
  // A URL that was pasted in place of a host name may hold a password or a token.
  if (field === 'host' && /[@/?#]/.test(String(value))) return [{ field, value: undefined }];
  const isPlain = typeof value === 'number' || typeof value === 'boolean' || plainText.has(field);
  return [{ field, value: isPlain ? String(value) : undefined }];
}
