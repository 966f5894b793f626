/** Which of a module's exports is the one to call, and whether it has the shape of its style. */
import { Server } from 'node:net';
import { formatList, LoadError } from './load-failure.ts';
import type { Handler } from './service.ts';

/** An ES module's namespace, or `{ default: module.exports }` for CommonJS. */
export type Exports = Record<string, unknown>;
export type Choice = { found: unknown; problem?: undefined } | { found?: undefined; problem: LoadError };

interface Wanted {
  what: string;
  /** The exports that are tried after the default one. */
  names: string[];
  fits(value: unknown): boolean;
}

const styles = {
  fission: { what: 'function', names: ['handler', 'main'], fits: isPlainFunction },
  lambda: { what: 'function', names: ['handler', 'main'], fits: isPlainFunction },
  fetch: {
    what: 'function or object with fetch',
    names: ['fetch', 'app', 'handler', 'main'],
    fits: (value) => isPlainFunction(value) || styleShownBy(value) === 'fetch',
  },
  app: {
    what: 'app, server or (req, res) listener',
    names: ['server', 'app', 'handler', 'main'],
    fits: (value) => (isPlainFunction(value) && value.length >= 2) || styleShownBy(value) === 'app',
  },
} satisfies Record<string, Wanted>;
export type Style = keyof typeof styles;

export function styleNamed(name: string): Style {
  if (Object.hasOwn(styles, name)) return name as Style;
  throw new LoadError(`Node.js has no style "${name}". Its styles are ${formatList(Object.keys(styles))}.`);
}

export function frameworkOf(value: unknown): 'Express' | 'Koa' | 'Fastify' | 'http' | undefined {
  if (value instanceof Server) return 'http';
  if (isFunction(value)) return hasMethods(value, 'handle', 'use') ? 'Express' : undefined;
  if (hasMethods(value, 'callback', 'createContext')) return 'Koa';
  return hasMethods(value, 'ready', 'addHook', 'listen') ? 'Fastify' : undefined;
}

export function findExport(exported: Exports, name: string): unknown {
  // A class instance's methods count, but not `call`, `toString` and the like, which everything inherits.
  const isBuiltIn = name in Function.prototype;
  const holders = exportHolders(exported);
  if (name === 'default') holders.reverse();
  return holders.find((holder) => (isBuiltIn ? Object.hasOwn(holder, name) : name in holder))?.[name];
}

/** The export called `name`, or without one the export that the style looks for. */
export function chooseExport(exported: Exports, name: string, style: Style, label: string): Choice {
  const { what, names, fits }: Wanted = styles[style];
  const defaults = [exported.default, findExport(exported, 'default')];
  const likely = name
    ? [findExport(exported, name)]
    : [...defaults, ...names.map((usual) => findExport(exported, usual))];
  // An app's methods are not exports. `exports.fetch`, though, is only a function that has that name.
  const isWhole = (value: unknown) =>
    styleShownBy(value) && !(style === 'fission' && isExportsObject(exported, value));
  const others =
    name || defaults.some(isWhole) ? [] : [...new Set(namedExports(exported).map(([, value]) => value))];
  const fitting = others.filter(fits);
  const found = likely.find(fits) ?? (fitting.length === 1 ? fitting[0] : undefined);
  if (found) return { found };

  const refuse = (text: string) => ({ problem: new LoadError(`${label} exports ${text}`) });
  const misfit = [...likely, ...others].find((value) => !fits(value) && styleShownBy(value));
  if (misfit) {
    const shown = styleShownBy(misfit);
    const shape = shown === 'app' ? 'an app' : 'an object with fetch';
    return refuse(`${shape}, which the style "${style}" cannot call. Deploy it with --style ${shown}.`);
  }
  const seen = describeExports(exported);
  if (name) return refuse(`no ${what} named "${name}". ${seen}`);
  const advice =
    style === 'app'
      ? 'Nor did it call listen in its own process. A handler needs --style fission, --style fetch or --style lambda.'
      : 'A file that calls listen needs --style app.';
  return refuse(
    `no handler: looked for ${style === 'app' ? 'an' : 'a'} ${what} as the default export (module.exports), ` +
      `as ${names.map((usual) => `"${usual}"`).join(' or ')}, or as the only one exported. ${seen} ${advice}`,
  );
}

/** Whether any style could call it. */
export function isCallable(value: unknown): boolean {
  return isFunction(value) || styleShownBy(value) !== undefined;
}

function styleShownBy(value: unknown): 'app' | 'fetch' | undefined {
  if (frameworkOf(value)) return 'app';
  return !isFunction(value) && hasMethods(value, 'fetch') ? 'fetch' : undefined;
}

/** Whether it is the plain `exports` of a CommonJS module. */
function isExportsObject(exported: Exports, value: unknown): boolean {
  const isCommonJs = !(Symbol.toStringTag in exported);
  return isCommonJs && value === exported.default && Object.getPrototypeOf(value) === Object.prototype;
}

/** The module, its default export, and the default export within that, as a transpiler leaves it. */
function exportHolders(exported: Exports): Exports[] {
  const holders = [exported];
  for (let inner = exported.default; hasProperties(inner) && holders.length < 3; inner = inner.default) {
    holders.push(inner);
  }
  return holders;
}

function namedExports(exported: Exports): [string, unknown][] {
  const entries = exportHolders(exported).flatMap((holder) => Object.entries(holder));
  return [...new Map(entries)].filter(([name]) => name !== 'default' && name !== '__esModule');
}

function describeExports(exported: Exports): string {
  const entries = namedExports(exported);
  const defaultExport = findExport(exported, 'default');
  // An object is only the holder of the names already listed.
  if (defaultExport !== undefined && typeof defaultExport !== 'object')
    entries.unshift(['default', defaultExport]);
  return `Exports found: ${formatList(entries.map(([name, value]) => `${name} (${typeof value})`))}.`;
}

function isFunction(value: unknown): value is Handler {
  return typeof value === 'function';
}

function isPlainFunction(value: unknown): value is Handler {
  return isFunction(value) && !frameworkOf(value);
}

function hasMethods(value: unknown, ...names: string[]): boolean {
  return hasProperties(value) && names.every((name) => isFunction(value[name]));
}

function hasProperties(value: unknown): value is Exports {
  return isFunction(value) || (typeof value === 'object' && value !== null);
}
