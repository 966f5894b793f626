import { sha256 } from '../lib/hash.ts';
import { quote } from '../lib/refusal.ts';
import type { StringMap } from './objects.ts';

const maxLabelLength = 63;
const dnsLabel = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
const dnsSubdomain = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const labelWord = /^[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$/;

/**
 * Joins parts into a name that is legal for any object and as a label value. One that would be too
 * long, or has dots, is cut and given a hash of the whole, so that different inputs stay different.
 */
export function deriveName(...parts: string[]): string {
  const whole = parts.join('-');
  if (whole.length <= maxLabelLength && dnsLabel.test(whole)) return whole;
  const hash = sha256(whole).slice(0, 8);
  const stem = whole.replace(/[^a-z0-9]+/g, '-').slice(0, maxLabelLength - hash.length - 1);
  return `${stem}-${hash}`.replace(/-+/g, '-').replace(/^-/, '');
}

/** Why this cannot be the name of a namespace or a Fission object, if it cannot. */
export function nameProblem(name: string, maxLength = maxLabelLength): string | undefined {
  if (name === '') return 'The name is empty.';
  if (name.length > maxLength) return `The name has ${name.length} characters; the most is ${maxLength}.`;
  if (dnsLabel.test(name)) return undefined;
  return `${quote(name)} is not a valid name: use lower-case letters, digits and hyphens, with no hyphen at either end.`;
}

export function isDnsSubdomain(text: string): boolean {
  return text.length <= 253 && dnsSubdomain.test(text);
}

export function labelsProblem(labels: StringMap): string | undefined {
  const rule = "at most 63 letters, digits, '-', '_' or '.', with a letter or digit at each end";
  for (const [key, value] of Object.entries(labels)) {
    const slash = key.indexOf('/');
    if (!labelWord.test(key.slice(slash + 1)) || (slash >= 0 && !isDnsSubdomain(key.slice(0, slash)))) {
      return `${quote(key)} is not a valid label key: use an optional 'domain/' and ${rule}.`;
    }
    if (value !== '' && !labelWord.test(value))
      return `${quote(value)} is not a valid label value: use ${rule}.`;
  }
  return undefined;
}
