// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const colourCodes = /\x1b\[[\d;]*m/g;
/** Control characters but for tab and line feed, and the marks that reorder text. */
const unsafe = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

const spelledOut = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Drops colours, which build tools and loggers often write, and spells out any other control character. */
export function printable(text: string): string {
  return text.replace(colourCodes, '').replaceAll('\r\n', '\n').replace(unsafe, spelledOut);
}

/** JSON that parses to the same value. `JSON.stringify` alone lets the C1 controls through. */
export function printableJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(unsafe, spelledOut);
}
