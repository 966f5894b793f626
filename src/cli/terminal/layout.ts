import { bold, dim, oneLine, type Text, widthOf } from './text.ts';

type Row = readonly Text[];

export function columns(rows: readonly Row[]): Text[] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [index, cell] of row.entries())
      widths[index] = Math.max(widths[index] ?? 0, widthOf(oneLine(cell)));
  return rows.map((row) => {
    const cells = row.slice(0, row.findLastIndex((cell) => widthOf(cell) > 0) + 1).map(oneLine);
    return cells.map((cell, index) =>
      index === cells.length - 1 ? cell : [cell, ' '.repeat((widths[index] ?? 0) - widthOf(cell) + 2)],
    );
  });
}

/** A column for each key. One that is empty in every row is left out. */
export function table(rows: ReadonlyArray<Record<string, Text>>): Text[] {
  const titles = Object.keys(rows[0] ?? {}).filter((title) =>
    rows.some((row) => widthOf(row[title] ?? '') > 0),
  );
  const header = titles.map((title) => dim(title.toUpperCase()));
  return rows.length > 0 ? columns([header, ...rows.map((row) => titles.map((key) => row[key] ?? ''))]) : [];
}

/** A label and a value on each line. Those without a value are left out. */
export function details(values: Record<string, Text | null | undefined | false>): Text[] {
  return columns(Object.entries(values).flatMap(([label, value]) => (value ? [[dim(label), value]] : [])));
}

/** Indented lines below a title, or nothing if there are none. */
export function section(title: string, lines: readonly Text[]): Text[] {
  return lines.length > 0 ? ['', bold(`${title}:`), ...lines.map((line) => line && ['  ', line])] : [];
}
