import { nameProblem } from '../cluster/names.ts';
import { Problems, quote } from '../lib/refusal.ts';
import { PatternError, urlPattern } from '../router/pattern.ts';
import { routePrefix } from '../tenants/logins.ts';
import type { Language } from '../workloads/languages.ts';
import { parseTtl } from './ttl.ts';

/** What can be set on a function, when it is made or later. A field that is left out stays as it is. */
export interface FunctionChanges {
  readonly code?: string;
  readonly archiveBase64?: string;
  readonly entrypoint?: string;
  readonly route?: string;
  readonly methods?: readonly string[];
  readonly public?: boolean;
  readonly timeoutSeconds?: number;
  readonly requestsPerInstance?: number;
  readonly maxInstances?: number;
  readonly idleSeconds?: number;
}

export interface NewFunction extends FunctionChanges {
  readonly name: string;
  readonly language?: Language;
  readonly environment?: string;
  readonly ttl?: string;
}

export interface FunctionLimits {
  readonly maxCodeBytes: number;
}

/** Leaves room for the `-route` of its trigger's name. */
const maxNameLength = 57;

const ranges = {
  timeoutSeconds: [1, 86_400],
  requestsPerInstance: [1, 10_000],
  maxInstances: [1, 10_000],
  idleSeconds: [0, 30 * 86_400],
} as const;

export function checkNewFunction(namespace: string, input: NewFunction, limits: FunctionLimits): void {
  const problems = new Problems();
  problems.add('name', nameProblem(input.name, maxNameLength));
  if ((input.language === undefined) === (input.environment === undefined)) {
    problems.add('language', 'Give exactly one of language and environment.');
  }
  if (input.code === undefined && input.archiveBase64 === undefined)
    problems.add('code', 'Give code or archiveBase64.');
  if (input.ttl !== undefined && parseTtl(input.ttl) === undefined) {
    const rule = 'use a positive whole number and m, h or d, such as 30m, 12h or 7d, up to 100 years';
    problems.add('ttl', `${quote(input.ttl)} is not a valid ttl: ${rule}.`);
  }
  collectProblems(problems, namespace, input, limits);
  problems.throwIfAny();
}

export function checkChanges(namespace: string, changes: FunctionChanges, limits: FunctionLimits): void {
  const problems = new Problems();
  collectProblems(problems, namespace, changes, limits);
  problems.throwIfAny();
}

/** A route as a caller gave it, placed below the tenant's prefix unless it already is. */
export function belowPrefix(namespace: string, route: string): string {
  const prefix = routePrefix(namespace);
  const path = route.startsWith('/') ? route : `/${route}`;
  return path.startsWith(`${prefix}/`) ? path : prefix + path;
}

export function routeProblem(namespace: string, route: string): string | undefined {
  if (/[\s\p{Cc}]/u.test(route))
    return `The route ${quote(route)} has white space or a control character in it.`;
  if (route === '' || /^\w+:\/\//.test(route))
    return `The route must be a path, such as /hello, not ${quote(route)}.`;
  try {
    urlPattern(belowPrefix(namespace, route));
    return undefined;
  } catch (error) {
    if (error instanceof PatternError) return error.message;
    throw error;
  }
}

function collectProblems(
  problems: Problems,
  namespace: string,
  input: FunctionChanges,
  limits: FunctionLimits,
): void {
  const { code, archiveBase64, entrypoint, route, methods } = input;
  if (code !== undefined && archiveBase64 !== undefined) {
    problems.add('code', 'Give only one of code and archiveBase64.');
  } else if (archiveBase64 !== undefined) {
    problems.add('archiveBase64', 'Zip archives are not supported yet. Give the code inline.', 'UNSUPPORTED');
  } else if (code?.trim() === '') {
    problems.add('code', 'The code is blank.');
  } else if (code !== undefined && Buffer.byteLength(code) > limits.maxCodeBytes) {
    problems.add(
      'code',
      `The code has ${Buffer.byteLength(code)} bytes; the most is ${limits.maxCodeBytes}.`,
      'TOO_LARGE',
    );
  }
  if (entrypoint !== undefined && (entrypoint.length > 255 || /\p{Cc}/u.test(entrypoint))) {
    problems.add('entrypoint', 'The entrypoint must be one line of at most 255 characters.');
  }
  if (route !== undefined) problems.add('route', routeProblem(namespace, route));
  if (methods?.length === 0) problems.add('methods', 'Give at least one method.');
  for (const [field, [least, most]] of Object.entries(ranges)) {
    const value = input[field as keyof typeof ranges];
    if (value !== undefined && !(value >= least && value <= most)) {
      problems.add(field, `${field} must be between ${least} and ${most}, not ${value}.`);
    }
  }
}
