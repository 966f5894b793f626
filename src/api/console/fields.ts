// The shapes of what callers send. Each takes what a slip of the hand plainly meant. Whether a value is
// allowed is for the services to say.
import * as z from 'zod';
import { httpMethods } from '../../client/http-methods.ts';
import { Problems } from '../../lib/refusal.ts';
import { languageNames } from '../../workloads/languages.ts';
import { styleNames } from '../../workloads/styles.ts';

function tidied<T extends z.ZodType>(tidy: (text: string) => unknown, schema: T) {
  return z.preprocess((value) => (typeof value === 'string' ? tidy(value.trim()) : value), schema);
}

function oneOf<const Values extends readonly string[]>(values: Values) {
  return z.enum(values, `one of ${values.join(', ')}`);
}

/** Forms and older clients send a field that was left empty as `""`, `[]` or `null`. */
export function optional<T extends z.ZodType>(schema: T) {
  const isEmpty = (value: unknown): boolean =>
    value === null || value === '' || (Array.isArray(value) && value.length === 0);
  return z.preprocess((value) => (isEmpty(value) ? undefined : value), schema.optional()).optional();
}

export function fields<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.object(shape, 'a JSON object');
}

export function wholeNumber(schema = z.int('a whole number')) {
  return tidied((digits) => (/^-?\d+$/.test(digits) ? Number(digits) : digits), schema);
}

export function lowerCaseOneOf<const Values extends readonly string[]>(values: Values) {
  return tidied((word) => word.toLowerCase(), oneOf(values));
}

export const text = z.string('a string');
export const flag = z.union([z.boolean(), z.stringbool()], 'true or false');
export const language = lowerCaseOneOf(languageNames);
export const style = lowerCaseOneOf(styleNames);
export const method = tidied((word) => word.toUpperCase(), oneOf(httpMethods));

/** A longer list is refused whole, since each bad item would cost a message. */
const longestList = 100;

export const methods = z.preprocess(
  (value) => {
    const list = typeof value === 'string' ? value.toUpperCase().match(/[^\s,]+/g) : value;
    return Array.isArray(list) && list.length <= longestList ? [...new Set(list)] : null;
  },
  z.array(method, 'a list of methods, such as ["GET", "POST"]'),
);

const mostProblemsShown = 10;

/** The value in the schema's shape, or a refusal that names each field at fault. */
export function parsed<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value, { reportInput: true });
  const problems = new Problems();
  for (const { path, input, message } of result.error?.issues.slice(0, mostProblemsShown) ?? []) {
    const field = String(path[0] ?? '');
    const subject = field ? `The field "${field}"` : 'The body';
    const place = path.length > 1 ? `Each item of "${field}"` : subject;
    problems.add(field, input === undefined ? `${subject} is missing.` : `${place} must be ${message}.`);
  }
  problems.throwIfAny();
  return result.data as T;
}
