import { firstSegment } from '../calls/paths.ts';
import { httpTriggerMarks } from '../cluster/annotations.ts';
import { type HttpTrigger, methodsOf, weightsOf } from '../cluster/fission.ts';
import { kinds } from '../cluster/kinds.ts';
import type { Draft } from '../cluster/objects.ts';
import { unsupportedProblem } from '../cluster/unsupported-fields.ts';
import { isLoginNamespace, routePrefix } from '../tenants/logins.ts';
import { type CorsPolicy, compileCors } from './cors.ts';
import { type Pattern, PatternError, prefixPattern, urlPattern } from './pattern.ts';
import { hostNameOf } from './tenant-hosts.ts';

/** An HTTPTrigger, compiled. */
export interface Route {
  readonly namespace: string;
  readonly name: string;
  readonly createdAt: number;
  readonly pattern: Pattern;
  /** The pattern as it was written. */
  readonly source: string;
  /** Whether its function sees the prefix too. */
  readonly keepsPrefix: boolean;
  /** Empty for any host. */
  readonly host: string;
  readonly methods: readonly string[];
  readonly functions: ReadonlyArray<readonly [name: string, weight: number]>;
  readonly isPublic: boolean;
  /** Whether every request becomes a job. */
  readonly isAsync: boolean;
  readonly cors: CorsPolicy | undefined;
  /** Whether it lies below its own tenant's prefix. */
  readonly atHome: boolean;
}

/** The old console made its triggers with no mark, and kept them from the public by other means. */
export function isPublic(trigger: Draft<HttpTrigger>): boolean {
  const visibility = httpTriggerMarks.read(trigger, 'visibility');
  return visibility === undefined ? !isLoginNamespace(trigger.metadata.namespace) : visibility === 'public';
}

/** The trigger's path on a host of its tenant's own, where the route prefix is left out. */
export function pathFromRoot(namespace: string, { prefix, relativeurl }: HttpTrigger['spec']): string {
  const [root, path] = [routePrefix(namespace), prefix || relativeurl || ''];
  if (prefix === root) return '/';
  return path.startsWith(`${root}/`) ? path.slice(root.length) : path;
}

function patternOf({ prefix, keepPrefix, relativeurl }: HttpTrigger['spec']): Pattern {
  return prefix ? prefixPattern(prefix, keepPrefix === true) : urlPattern(relativeurl ?? '');
}

type Trigger = Draft<HttpTrigger> & { metadata: { creationTimestamp?: string } };

/** Objects never change, so each is compiled once. */
const compiled = new WeakMap<Trigger, Route | { problem: string }>();

/** The trigger as a route, or why it cannot be one. */
export function compileRoute(trigger: Trigger): Route | { problem: string } {
  const route = compiled.get(trigger) ?? compile(trigger);
  compiled.set(trigger, route);
  return route;
}

function compile(trigger: Trigger): Route | { problem: string } {
  const { namespace, name, creationTimestamp = '' } = trigger.metadata;
  const methods = methodsOf(trigger);
  const functions = weightsOf(trigger.spec.functionref).filter(([, weight]) => weight > 0);
  const unsupported = unsupportedProblem(kinds.httpTrigger, trigger);
  if (unsupported) return unsupported;
  if (methods.length === 0) return { problem: 'It allows no method.' };
  if (functions.length === 0) return { problem: 'No function has a weight above 0.' };
  try {
    const pattern = patternOf(trigger.spec);
    return {
      namespace,
      name,
      createdAt: Date.parse(creationTimestamp),
      pattern,
      source: trigger.spec.prefix || (trigger.spec.relativeurl ?? ''),
      keepsPrefix: Boolean(trigger.spec.prefix && trigger.spec.keepPrefix),
      host: hostNameOf(trigger.spec.host ?? ''),
      methods,
      functions,
      isPublic: isPublic(trigger),
      isAsync: trigger.spec.invocationMode === 'async',
      cors: compileCors(trigger).cors,
      atHome: firstSegment(pattern.stem) === routePrefix(namespace),
    };
  } catch (error) {
    if (error instanceof PatternError) return { problem: error.message };
    throw error;
  }
}

/** Orders routes with the same stem. Names break ties, so that every replica agrees. */
export function byPrecedence(a: Route, b: Route): number {
  return (
    a.pattern.rank - b.pattern.rank ||
    Number(b.host !== '') - Number(a.host !== '') ||
    a.createdAt - b.createdAt ||
    (`${a.namespace}/${a.name}` < `${b.namespace}/${b.name}` ? -1 : 1)
  );
}

/** The methods for which two routes ask for exactly the same requests. */
export function sharedMethods(a: Route, b: Route): string[] {
  const same = a.pattern.shape === b.pattern.shape && a.host === b.host;
  return same ? a.methods.filter((method) => b.methods.includes(method)) : [];
}

export function pickFunction(
  weighted: Route['functions'],
  isEligible?: (name: string) => boolean,
): string | undefined {
  const functions = isEligible ? weighted.filter(([name]) => isEligible(name)) : weighted;
  if (functions.length === 1) return functions[0]?.[0];
  let remaining = Math.random() * functions.reduce((sum, [, weight]) => sum + weight, 0);
  for (const [name, weight] of functions) {
    remaining -= weight;
    if (remaining < 0) return name;
  }
  return functions[0]?.[0];
}
