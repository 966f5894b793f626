// The kinds of value that a setting can have: each reads text, or says what it expected.
import { isIP } from 'node:net';
import * as z from 'zod';
import { isDnsSubdomain, labelsProblem, nameProblem } from '../cluster/names.ts';
import { parseQuantity } from '../cluster/quantity.ts';
import { parseJson } from '../lib/json.ts';
import { quote } from '../lib/refusal.ts';
import { limitProblem, type QuotaResource } from '../tenants/quota.ts';
import { ambiguityOf, type Egress, parseOpening } from '../workloads/egress.ts';

export type SettingType<T> = z.ZodType<T, string>;

export const text = z.string();

export const token = z.string().regex(/^[!-~]+$/, 'expected printable ASCII with no spaces');

export const yesNo = z.stringbool({ error: 'expected true or false' });

export function oneOf<const Values extends readonly [string, ...string[]]>(
  values: Values,
): SettingType<Values[number]> {
  return z
    .string()
    .toLowerCase()
    .pipe(z.enum(values, `expected one of: ${values.join(', ')}`));
}

/** The values of a type that `oneOf` made. */
export function choicesOf(type: SettingType<unknown>): string[] | undefined {
  return type instanceof z.ZodPipe && type.out instanceof z.ZodEnum
    ? type.out.options.map(String)
    : undefined;
}

export function wholeNumber(least: number, most: number): SettingType<number> {
  const expected = `expected a whole number from ${least} to ${most}`;
  return z
    .string()
    .regex(/^\d+$/, expected)
    .transform(Number)
    .refine((value) => value >= least && value <= most, expected);
}

export const port = wholeNumber(0, 65_535);
export const seconds = wholeNumber(1, 86_400);
export const days = wholeNumber(1, 36_500);

export const postgresqlUrl = z.url({
  protocol: /^postgres(ql)?$/,
  error:
    'expected a URL such as postgres://user:password@host:5432/database, with any special character in the password percent-encoded',
});

export const httpUrl = z
  .url({ protocol: /^https?$/, error: 'expected a URL such as https://example.com' })
  .transform((url) => url.replace(/\/+$/, ''));

export const origin = httpUrl.transform((url) => new URL(url).origin);

export const hostName = text
  .toLowerCase()
  .regex(/^[a-z0-9_.-]+$/, 'expected host names, with no scheme or port');

/** A name below which there can be others, which rules out an IP address. */
export const domain = text
  .toLowerCase()
  .transform((name) => name.replace(/\.$/, ''))
  .refine(
    (name) => isDnsSubdomain(name) && !/(^|\.)\d+$/.test(name),
    'expected a domain such as example.net, with no scheme, port or wildcard',
  );

export const hostOrUrl = text
  .transform((host) => (host.includes('://') ? host : `https://${host}`))
  .pipe(httpUrl);

function checkedBy<T>(type: SettingType<T>, problemOf: (value: T) => string | undefined): SettingType<T> {
  return type.superRefine((value, context) => {
    const message = problemOf(value);
    if (message) context.addIssue({ code: 'custom', message });
  });
}

export function listOf<T>(item: SettingType<T>): SettingType<T[]> {
  return z
    .string()
    .transform((list) =>
      list
        .split(',')
        .map((entry) => entry.trim())
        .filter(Boolean),
    )
    .pipe(z.array(item));
}

/** A JSON list of objects, or one by itself. */
export function jsonListOf<T>(item: z.ZodType<T>): SettingType<T[]> {
  return z.string().transform((text, context) => {
    const given = parseJson(text);
    const { data, error } = z.array(item).safeParse([given].flat());
    const [issue] = error?.issues ?? [];
    const where = issue?.path.slice(1).join('.');
    const problem =
      given === undefined ? 'expected JSON' : issue && `${where ? `${where}: ` : ''}${issue.message}`;
    if (problem) context.addIssue({ code: 'custom', message: problem });
    return data ?? [];
  });
}

export const namespaceName = checkedBy(text, (name) => nameProblem(name));

export const accountName = text.refine(
  isDnsSubdomain,
  "expected a service account's name, with no namespace",
);

export const labelSelector = checkedBy(
  listOf(text.regex(/^[^=]+=[^=]*$/, 'expected labels such as app=tenantry,tier=gateway')).transform(
    (pairs): Record<string, string> =>
      Object.fromEntries(pairs.map((pair) => pair.split('=').map((side) => side.trim()))),
  ),
  (labels) => (Object.keys(labels).length === 0 ? 'expected at least one label' : labelsProblem(labels)),
);

/** Separated by spaces, since values such as GOPROXY's have commas. */
export const variables = text
  .regex(/^\s*([A-Za-z_]\w*=\S*(\s+|$))+$/, 'expected NAME=value, separated by spaces')
  .transform(
    (list): Record<string, string> =>
      Object.fromEntries([...list.matchAll(/(\w+)=(\S*)/g)].map(([, name, value]) => [name, value])),
  );

export const ipAddress = text.refine((address) => isIP(address) !== 0, 'expected an IP address');

export const cidr = checkedBy(text, (block) => {
  const [, address = '', bits] = /^([^/]+)\/(\d{1,3})$/.exec(block) ?? [];
  const family = isIP(address);
  return family && Number(bits) <= (family === 4 ? 32 : 128)
    ? undefined
    : 'expected a block such as 10.0.0.0/24';
});

export const addressOrBlock = checkedBy(text, (entry) => {
  if (entry.includes('%') || ![ipAddress, cidr].some((type) => type.safeParse(entry).success))
    return 'expected IP addresses or blocks, such as 10.0.0.5, 10.0.0.0/24 or fd00::/64';
  const [address = '', bits] = entry.split('/');
  return bits && ambiguityOf(address, Number(bits));
});

export function limitOf(resource: QuotaResource): SettingType<string> {
  return checkedBy(text, (limit) => limitProblem(resource, limit));
}

/** A quantity, in bytes. */
export const size = text
  .transform((quantity) => Math.round(parseQuantity(quantity) ?? 0))
  .refine((bytes) => bytes >= 2 ** 20, 'expected a size of at least 1Mi, such as 256Mi');

export const egress: SettingType<Egress> = listOf(text).transform((entries, context) => {
  if (entries.join().toLowerCase() === 'all') return 'all';
  return entries.flatMap((entry) => {
    // These forms work on either backend.
    const opening = parseOpening(entry) ?? {
      problem: `${quote(entry)} is not an IP address or range. Give entries such as 10.0.0.5, 10.0.0.0/8 and 10.0.0.5:5432, or only "all"`,
    };
    if (!('problem' in opening)) return opening;
    context.addIssue({ code: 'custom', message: opening.problem });
    return [];
  });
});
