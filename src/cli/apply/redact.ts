import { printable } from '../../client/printable.ts';

/** A piece of a value that is this long is hidden too, since a log may wrap a value and an error may cut it. */
const pieceLength = 8;

/** Hides the values in text that a tenant's code or build wrote, also where they are escaped or in base64. */
export function redact(written: string, values: readonly string[]): string {
  // A colour code in the middle of a value would hide it from the search, and not from the reader.
  const text = printable(written);
  const forms = values.flatMap(formsOf).filter(Boolean);
  const isHidden = new Uint8Array(text.length);
  for (const length of new Set(forms.map((form) => Math.min(form.length, pieceLength)))) {
    const pieces = new Set<string>();
    for (const form of forms.filter((each) => Math.min(each.length, pieceLength) === length))
      for (let at = 0; at + length <= form.length; at++) pieces.add(form.slice(at, at + length));
    for (let at = 0; at + length <= text.length; at++)
      if (pieces.has(text.slice(at, at + length))) isHidden.fill(1, at, at + length);
  }
  return text.replace(/./gs, (character, at: number) =>
    isHidden[at] ? (isHidden[at - 1] ? '' : '***') : character,
  );
}

function formsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  return [
    printable(value).trim(),
    JSON.stringify(value.trim()).slice(1, -1),
    encodeURIComponent(String(bytes).trim()),
    bytes.toString('base64'),
  ];
}
