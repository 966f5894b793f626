import { isDeepStrictEqual } from 'node:util';
import { parseQuantity } from '../cluster/quantity.ts';
import { isRecord } from '../lib/json.ts';
import type { FieldChange } from './steps.ts';

const longestShown = 200;

/**
 * The fields in which two descriptions differ, with those of nested objects as `limits.instances`. Both must have
 * one spelling for each meaning. A field that is undefined counts as left out.
 */
export function changesBetween(
  now: object | undefined,
  wanted: object | undefined,
  prefix = '',
): FieldChange[] {
  const [before, after] = [new Map(Object.entries(now ?? {})), new Map(Object.entries(wanted ?? {}))];
  return [...new Set([...after.keys(), ...before.keys()])].flatMap((key) => {
    const [field, from, to] = [prefix + key, before.get(key), after.get(key)];
    if (isRecord(from ?? {}) && isRecord(to ?? {})) return changesBetween(from, to, `${field}.`);
    return isDeepStrictEqual(from, to) ? [] : { field, from: shown(from), to: shown(to) };
  });
}

export function shown(value: unknown): string | undefined {
  if (value === undefined) return undefined;
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  // The round trip through UTF-8 mends a character that was cut in half.
  return text.length > longestShown ? `${Buffer.from(text.slice(0, longestShown))}…` : text;
}

/** The stored spelling of an amount if it means the wanted one, so that nothing is replaced for a spelling. */
export function spelledAs(stored: string | undefined, wanted: string | undefined): string | undefined {
  const amount = parseQuantity(wanted ?? '');
  return amount !== undefined && amount === parseQuantity(stored ?? '') ? stored : wanted || undefined;
}

/** A list whose order and repeats mean nothing. */
export const asSet = (items: readonly string[] = []): string | undefined =>
  [...new Set(items)].sort().join(', ') || undefined;
