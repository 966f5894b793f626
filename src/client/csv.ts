import { printable } from './printable.ts';

export type Cell = string | number | null;

/** A spreadsheet runs a cell that starts so, also after blanks and in the full-width forms. */
const formulaStart = /^(\s*[=+\-@＝＋－＠]|[\t\n])/;

/** Made on first use, since it loads the locale's data, and every command loads this file. */
let plainNumbers: Intl.NumberFormat | undefined;

/** One record of RFC 4180, which neither a spreadsheet nor a terminal takes for an instruction. */
export function csvRecord(cells: readonly Cell[]): string {
  return `${cells.map(field).join(',')}\r\n`;
}

function field(cell: Cell): string {
  if (typeof cell === 'number') {
    // `String` would write the very large and the very small with an exponent.
    plainNumbers ??= new Intl.NumberFormat('en-US', { useGrouping: false, maximumFractionDigits: 3 });
    return plainNumbers.format(cell);
  }
  const text = printable(cell ?? '').replace(formulaStart, "'$&");
  // Some spreadsheets also split at a semicolon or a tab.
  return /[",;\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
