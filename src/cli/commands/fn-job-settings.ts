import type { FunctionDetailsQuery, JobSettingsInput } from '../api/generated/operations.ts';
import { count, exactSpan } from '../terminal/format.ts';
import { type Parse, unlessEmpty } from './values.ts';

/** `''` asks for the default. Commander would turn a parser's `null` into that anyway. */
export const orDefault =
  <T>(parse: Parse<T>): Parse<T | ''> =>
  (text) =>
    text === '' ? '' : parse(text);

export interface JobOptions {
  readonly jobAttempts?: number | '';
  readonly jobAge?: number | '';
  readonly jobConcurrency?: number | '';
  readonly publicJobs?: boolean;
  readonly onSuccess?: string;
  readonly onDead?: string;
}

const nullIfEmpty = <T>(value: T | ''): T | null => (value === '' ? null : value);

export function jobSettingsFrom(options: JobOptions): JobSettingsInput | undefined {
  return unlessEmpty({
    maxAttempts: nullIfEmpty(options.jobAttempts),
    maxAgeSeconds: nullIfEmpty(options.jobAge),
    concurrency: nullIfEmpty(options.jobConcurrency),
    allowPublic: options.publicJobs,
    onSuccess: nullIfEmpty(options.onSuccess),
    onDead: nullIfEmpty(options.onDead),
  });
}

export function jobSettingsInWords(
  settings: NonNullable<FunctionDetailsQuery['function']>['jobSettings'],
): string {
  const { maxAttempts, maxAgeSeconds, concurrency, allowPublic, onSuccess, onDead } = settings;
  return [
    `${count(maxAttempts, 'attempt')} within ${exactSpan(maxAgeSeconds * 1000)}`,
    concurrency && `${concurrency} at once`,
    allowPublic && 'also from public routes',
    onSuccess && `successes go to ${onSuccess}`,
    onDead && `dead jobs go to ${onDead}`,
  ]
    .filter(Boolean)
    .join(', ');
}
