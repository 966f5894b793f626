import type { Cell } from './csv.ts';

/** The same whatever the options, so that a program can rely on their places. */
const columns = [
  'tenant',
  'uid',
  'tenancy',
  'functionName',
  'from',
  'to',
  'calls',
  'errors',
  'executionMs',
  'bytesSent',
] as const;

/** A usage report's header and rows, as the command line and the dashboard write them. */
export function usageRecords(
  rows: ReadonlyArray<Record<(typeof columns)[number], Cell>>,
): Array<readonly Cell[]> {
  return [columns, ...rows.map((row) => columns.map((column) => row[column]))];
}
