import { Refusal } from '../data/errors.ts';
import type { HeaderInput } from '../generated/operations.ts';

export function parseHeaders(text: string): HeaderInput[] {
  return text
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => {
      const colon = line.indexOf(':');
      const message = `Write each header as "Name: value", not ${JSON.stringify(line)}.`;
      if (colon < 1) throw new Refusal([{ code: 'INVALID', field: ['headers'], message }]);
      return { name: line.slice(0, colon).trim(), value: line.slice(colon + 1).trim() };
    });
}

const credentialName = /auth|cookie|credential|jwt|key|pass|secret|session|signature|token/i;
const credentialValue = /\b(?:bearer|basic)\s/i;

/** The headers as they may be stored: without the values that look like credentials, or lines that have no name. */
export function withoutCredentials(text: string): string {
  return text
    .split('\n')
    .flatMap((line) => {
      const name = line.slice(0, line.indexOf(':') + 1);
      if (!name) return [];
      return credentialName.test(name) || credentialValue.test(line) ? `${name} ` : line;
    })
    .join('\n');
}
