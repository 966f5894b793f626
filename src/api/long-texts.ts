// A request may be as large as a zip in base64. Only code that is ready for so much text may get to see it.
import { isRecord } from '../lib/json.ts';
import { refusal } from '../lib/refusal.ts';

/** These have limits of their own, or are worked on in slices. */
const bulkFields = new Set(['archiveBase64', 'body', 'bodyBase64', 'code']);

export function requireShortTexts(value: unknown, maxLength: number, field = ''): void {
  if (typeof value === 'string' && value.length > maxLength && !bulkFields.has(field))
    throw refusal('TOO_LARGE', `The text of ${field} is over ${textLimit(maxLength)}.`, field);
  if (Array.isArray(value)) for (const item of value) requireShortTexts(item, maxLength, field);
  else if (isRecord(value))
    for (const [key, item] of Object.entries(value)) requireShortTexts(item, maxLength, key);
}

export function textLimit(maxLength: number): string {
  return `the limit of ${maxLength} characters, which follows from TENANTRY_MAX_CODE_BYTES`;
}
