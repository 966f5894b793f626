// The parts of a newer Fission's `spec.invocation` that jobs have too. No CRD of ours checks them, so each
// reader takes any value, and gives nothing for one that Tenantry cannot follow.
import { parseGoDuration } from '../lib/duration.ts';
import { isRecord } from '../lib/json.ts';

export function attemptsIn(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isInteger(value) && value > 0 ? value : undefined;
}

export function ageSecondsIn(value: unknown): number | undefined {
  const ms = typeof value === 'string' ? parseGoDuration(value) : undefined;
  return ms ? Math.ceil(ms / 1000) : undefined;
}

/** The function that it names, unless it says more: a topic, weights, or one version of that function. */
export function destinationIn(value: unknown): string | undefined {
  if (!isRecord(value) || !isRecord(value.function)) return undefined;
  const { function: _, ...besideFunction } = value;
  const { type = 'name', name, ...besideName } = value.function;
  const saysMore = [besideFunction, besideName].flatMap(Object.values).some(isSet);
  return type === 'name' && typeof name === 'string' && name !== '' && !saysMore ? name : undefined;
}

/** Go writes the others for "not set". `false` and `{}` may well mean something. */
export const isSet = (value: unknown): boolean => value !== null && value !== undefined && value !== '';
