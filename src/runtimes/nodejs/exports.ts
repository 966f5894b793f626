import type { Handler } from './call.ts';
import { formatList, LoadError } from './load-failure.ts';

/** An ES module's namespace, or `{ default: module.exports }` for CommonJS. */
export type Exports = Record<string, unknown>;

export function findExport(exported: Exports, name: string): unknown {
  // A class instance's methods count, but not `call`, `toString` and the like, which everything inherits.
  const isBuiltIn = name in Function.prototype;
  const holders = exportHolders(exported);
  if (name === 'default') holders.reverse();
  return holders.find((holder) => (isBuiltIn ? Object.hasOwn(holder, name) : name in holder))?.[name];
}

export function namedHandler(exported: Exports, name: string, label: string): Handler {
  const handler = findExport(exported, name);
  if (isFunction(handler)) return handler;
  throw new LoadError(`${label} exports no function named "${name}". ${describeExports(exported)}`);
}

export function defaultHandler(exported: Exports, label: string): Handler {
  const functions = new Set(
    namedExports(exported)
      .map(([, value]) => value)
      .filter(isFunction),
  );
  const handler = [
    exported.default,
    findExport(exported, 'default'),
    findExport(exported, 'handler'),
    findExport(exported, 'main'),
    ...(functions.size === 1 ? functions : []),
  ].find(isFunction);
  if (handler) return handler;
  throw new LoadError(
    `${label} exports no handler: looked for a function as the default export (module.exports), ` +
      `as "handler" or "main", or as the only exported function. ${describeExports(exported)}`,
  );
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

function hasProperties(value: unknown): value is Exports {
  return isFunction(value) || (typeof value === 'object' && value !== null);
}
