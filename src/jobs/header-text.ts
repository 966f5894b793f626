import { isUtf8 } from 'node:buffer';

/** A header's value has one character for each byte. This is the text that its sender meant. */
export function textOfHeader(value: string): string {
  const bytes = Buffer.from(value, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : value;
}
