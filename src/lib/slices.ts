// Long texts and buffers, in slices that each take a moment to work on.
import { type Pacer, paced } from './pacer.ts';
import { refusal } from './refusal.ts';

export const sliceLength = 64 * 1024;

/** No slice ends in the middle of a character. */
export function* slicesOf(text: string, length = sliceLength): Generator<string> {
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + length + ((text.codePointAt(start + length - 1) ?? 0) > 0xffff ? 1 : 0);
    yield text.slice(start, end);
  }
}

export function* slicesOfBytes(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length; start += sliceLength)
    yield bytes.subarray(start, start + sliceLength);
}

/** `field` is blamed if the text is not base64. The `base64` command breaks its output into lines. */
export function* base64Slices(text: string, field: string): Generator<Buffer> {
  let digits = '';
  for (const slice of slicesOf(text)) {
    if (/[^\w\s+/=-]/.test(slice))
      throw refusal('INVALID', 'This is not base64. Give the bytes alone, with no `data:` in front.', field);
    digits += slice.replace(/\s+/g, '');
    const whole = digits.length - (digits.length % 4);
    yield Buffer.from(digits.slice(0, whole), 'base64');
    digits = digits.slice(whole);
  }
  yield Buffer.from(digits, 'base64');
}

/** `Buffer.concat`, with pauses. */
export async function joinPaced(slices: Iterable<Buffer>, pacer: Pacer): Promise<Buffer> {
  const all: Buffer[] = [];
  for await (const slice of paced(slices, pacer)) all.push(slice);
  const joined = Buffer.allocUnsafe(all.reduce((sum, { length }) => sum + length, 0));
  let filled = 0;
  for await (const slice of paced(all, pacer)) filled += slice.copy(joined, filled);
  return joined;
}
