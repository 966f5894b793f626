import { isDnsSubdomain } from '../../cluster/names.ts';
import { type Problems, quote } from '../../lib/refusal.ts';
import { PatternError, prefixPattern, urlPattern } from '../../router/pattern.ts';
import { routePrefix } from '../../tenants/logins.ts';

/** What can be set on an HTTP trigger. A field that is left out stays as it is. */
export interface RouteChanges {
  readonly route?: string;
  readonly prefix?: string;
  readonly keepPrefix?: boolean;
  readonly host?: string;
  readonly methods?: readonly string[];
  readonly public?: boolean;
  readonly functions?: ReadonlyArray<{ readonly name: string; readonly weight?: number | null }>;
}

/** A path as a caller gave it, placed below the tenant's prefix unless it already is. */
export function belowPrefix(namespace: string, route: string): string {
  const prefix = routePrefix(namespace);
  const path = route.startsWith('/') ? route : `/${route}`;
  return path.startsWith(`${prefix}/`) ? path : prefix + path;
}

export function collectRouteProblems(problems: Problems, namespace: string, changes: RouteChanges): void {
  const { route, prefix, host, methods, functions } = changes;
  if (route !== undefined)
    problems.add(
      'route',
      pathProblem(route, () => urlPattern(belowPrefix(namespace, route))),
    );
  if (prefix !== undefined) {
    problems.add(
      'prefix',
      pathProblem(prefix, () => prefixPattern(belowPrefix(namespace, prefix), false)),
    );
    if (/[{}]/.test(prefix))
      problems.add('prefix', 'A prefix cannot have variables. Use a route such as /a/{rest:.*}.');
    if (route !== undefined) problems.add('prefix', 'Give only one of route and prefix.');
  }
  if (host && !isDnsSubdomain(host.toLowerCase())) problems.add('host', `${quote(host)} is not a host name.`);
  if (methods?.length === 0) problems.add('methods', 'Give at least one method.');
  if (functions) problems.add('functions', weightsProblem(functions));
}

function pathProblem(path: string, compile: () => unknown): string | undefined {
  if (/[\s\p{Cc}]/u.test(path)) return `${quote(path)} has white space or a control character in it.`;
  if (path === '' || /^\w+:\/\//.test(path)) return `Give a path, such as /hello, and not ${quote(path)}.`;
  try {
    compile();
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
