// Adding rows up, here and in SQL.
import { type RawBuilder, sql as raw } from 'kysely';
import type { Tables } from '../tables.ts';

export function grouped<Row, Key>(
  rows: readonly Row[],
  keyOf: (row: Row) => Key,
): Array<{ key: Key; rows: Row[] }> {
  const groups = new Map<string, { key: Key; rows: Row[] }>();
  for (const row of rows) {
    const key = keyOf(row);
    const id = JSON.stringify(key);
    const group = groups.get(id) ?? { key, rows: [] };
    groups.set(id, group);
    group.rows.push(row);
  }
  return [...groups.values()];
}

export function sumsOf<Column extends string>(
  rows: ReadonlyArray<Record<NoInfer<Column>, number>>,
  columns: readonly Column[],
): Record<Column, number> {
  const sums = columns.map((column) => [column, rows.reduce((sum, row) => sum + row[column], 0)]);
  return Object.fromEntries(sums);
}

/** For a row that is there already: its own values plus the new ones. */
export function adding<Column extends string>(
  table: keyof Tables,
  columns: readonly Column[],
): Record<Column, RawBuilder<number>> {
  const sum = (column: string): RawBuilder<number> =>
    raw`${raw.ref(`${table}.${column}`)} + ${raw.ref(`excluded.${column}`)}`;
  return Object.fromEntries(columns.map((column) => [column, sum(column)])) as ReturnType<
    typeof adding<Column>
  >;
}
