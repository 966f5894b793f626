import type { CorsConfig, HttpTrigger } from '../../cluster/fission.ts';
import { isDnsSubdomain } from '../../cluster/names.ts';
import { type Problems, quote } from '../../lib/refusal.ts';
import { corsProblem } from '../../router/cors.ts';
import { PatternError, prefixPattern, urlPattern } from '../../router/pattern.ts';
import { routePrefix } from '../../tenants/logins.ts';

/** What can be set on an HTTP trigger. A field that is left out stays as it is. */
export interface RouteChanges {
  /** With a final `/*` it is a prefix. */
  readonly route?: string;
  readonly prefix?: string;
  readonly keepPrefix?: boolean;
  readonly host?: string;
  readonly methods?: readonly string[];
  readonly public?: boolean;
  /** Its own fields, too, stay unless they are given. An empty list of origins removes it. */
  readonly cors?: CorsConfig;
  readonly functions?: ReadonlyArray<{ readonly name: string; readonly weight?: number | null }>;
  /** What is left out then returns to what a new trigger has. */
  readonly replace?: boolean;
}

/** A path as a caller gave it, placed below the tenant's prefix unless it already is. */
export function belowPrefix(namespace: string, route: string): string {
  const prefix = routePrefix(namespace);
  const path = route.startsWith('/') ? route : `/${route}`;
  return path.startsWith(`${prefix}/`) ? path : prefix + path;
}

/** The whole path that the changes ask for, if they ask for one. */
export function pathAskedBy(
  namespace: string,
  { route, prefix }: RouteChanges,
): { readonly path: string; readonly isPrefix: boolean } | undefined {
  const given = prefix ?? route;
  if (given === undefined) return undefined;
  const path = belowPrefix(namespace, given);
  return path.endsWith('/*')
    ? { path: path.slice(0, -2), isPrefix: true }
    : { path, isPrefix: prefix !== undefined };
}

/** The trigger's whole path in the form that `route` takes. */
export function writtenRoute({ spec }: Pick<HttpTrigger, 'spec'>): string {
  return spec.prefix
    ? `${escapeStars(spec.prefix).replace(/\/$/, '')}/*`
    : escapeStars(spec.relativeurl ?? '');
}

/** In a trigger's own path, a star outside any variable is only a character. */
export function escapeStars(path: string): string {
  let depth = 0;
  return path.replace(/[{}*]/g, (sign) => {
    if (sign !== '*') depth += sign === '{' ? 1 : -1;
    return sign === '*' && depth === 0 ? '%2A' : sign;
  });
}

export function collectRouteProblems(problems: Problems, namespace: string, changes: RouteChanges): void {
  const { route, prefix, host, methods, functions, cors } = changes;
  if (route !== undefined) problems.add('route', pathProblem(namespace, route, { route }));
  if (prefix !== undefined) problems.add('prefix', pathProblem(namespace, prefix, { prefix }));
  if (route !== undefined && prefix !== undefined)
    problems.add('prefix', 'Give only one of route and prefix.');
  if (cors) problems.add('cors', corsProblem(cors));
  if (host && !isDnsSubdomain(host.toLowerCase())) problems.add('host', `${quote(host)} is not a host name.`);
  if (methods?.length === 0) problems.add('methods', 'Give at least one method.');
  if (functions) problems.add('functions', weightsProblem(functions));
}

function pathProblem(namespace: string, given: string, change: RouteChanges): string | undefined {
  if (/[\s\p{Cc}]/u.test(given)) return `${quote(given)} has white space or a control character in it.`;
  if (given === '' || /^\w+:\/\//.test(given)) return `Give a path, such as /hello, and not ${quote(given)}.`;
  const { path = '', isPrefix } = pathAskedBy(namespace, change) ?? {};
  if (isPrefix && /[{}]/.test(path))
    return 'A prefix cannot have variables. Use a route such as /a/{id}/{rest:.*}.';
  if (escapeStars(path) !== path)
    return 'A * can only be the last segment: /a/* matches /a and all below it. Write /a/{name}/b for any one segment, and %2A for a star itself.';
  try {
    if (isPrefix) prefixPattern(path, false);
    else urlPattern(path);
    return undefined;
  } catch (error) {
    if (error instanceof PatternError) return error.message;
    throw error;
  }
}

function weightsProblem(functions: NonNullable<RouteChanges['functions']>): string | undefined {
  if (functions.length === 0) return 'Give at least one function.';
  if (new Set(functions.map(({ name }) => name)).size < functions.length) return 'A function appears twice.';
  const weights = functions.map(({ weight }) => weight ?? (functions.length === 1 ? 100 : Number.NaN));
  const valid =
    weights.every((weight) => weight >= 0) && weights.reduce((sum, weight) => sum + weight) === 100;
  return valid ? undefined : 'Each function needs a weight of 0 or more, and the weights must add up to 100.';
}
