import type { Traits } from './traits.ts';

/** What people type for the letters that Unicode does not take apart. */
const plainer: Readonly<Record<string, string>> = {
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ς: 'σ',
  '’': "'",
};

/** The form in which texts are compared: without case, accents, or the choice between equivalent characters. */
export function folded(text: string): string {
  if (/^[!-~]*$/.test(text)) return text.toLowerCase();
  return (
    text
      .normalize('NFKD')
      // Only the way through upper case makes "ß" and "ss" alike.
      .toLowerCase()
      .toUpperCase()
      .toLowerCase()
      // Accents only. The marks of other scripts are vowels, or make another letter.
      .replace(/[\u0300-\u036f]/g, '')
      .replace(/[æœøłđς’]/g, (letter) => plainer[letter] ?? letter)
      .replace(/\s+/g, ' ')
      .normalize('NFC')
  );
}

/** All that a search looks through. A folded text has no line feed, so no match can span two of its parts. */
export function searchTextOf({ name, displayName, owner }: Traits): string {
  return displayName || owner ? [name, folded(displayName ?? ''), folded(owner ?? '')].join('\n') : name;
}
