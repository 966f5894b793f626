// The options with which a plan or a tenant gets its quota and limits.
import { Option } from '@commander-js/extra-typings';
import type { QuotaLimitInput, TenantLimitsInput } from '../api/generated/operations.ts';
import { expected, type Parse, pair, repeated } from './values.ts';

const limitNames: ReadonlyArray<keyof TenantLimitsInput> = [
  'requestsPerSecond',
  'concurrentCalls',
  'instances',
  'memoryMiB',
  'timeoutSeconds',
  'logRetentionDays',
  'callsPerMonth',
];

/** A word, since an empty value could come from a shell variable that is not set. */
export const unset = 'default';

const quotaChange: Parse<QuotaLimitInput> = (text) => {
  const [resource, limit] = pair('=')(text);
  return { resource, limit: limit === unset ? null : limit };
};

function limitChange(text: string, earlier: TenantLimitsInput = {}): TenantLimitsInput {
  const [name, value] = pair('=')(text);
  if (!limitNames.some((each) => each === name)) expected(`one of ${limitNames.join(', ')} before "="`);
  const isInt = /^\d+$/.test(value) && Number(value) < 2 ** 31;
  if (!isInt && value !== unset) expected(`a whole number of at most two billion, or "${unset}"`);
  return { ...earlier, [name]: isInt ? Number(value) : null };
}

export const quotaOption = new Option(
  '--quota <resource=limit>',
  'A limit of its quota, such as functions=50. Repeatable',
).argParser(repeated(quotaChange));

export const limitOption = new Option(
  '--limit <name=number>',
  `One of ${limitNames.join(', ')}. Repeatable`,
).argParser(limitChange);
