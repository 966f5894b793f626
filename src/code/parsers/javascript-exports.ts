import type { AnyNode, Function as FunctionNode, Program } from 'acorn';
import type { Presence } from './protocol.ts';
import { walk } from './walk.ts';

/** Stands for exports that only running the code would show. */
const computed = Symbol('computed');
type Name = string | typeof computed;

/** Whether a module exports `symbol`, or, for an empty one, something that the host would take as the handler. */
export function findExport(program: Program, symbol: string): Presence {
  const functions = new Set(program.body.flatMap(declaredFunctions));
  const names = new Set<Name>();
  const assigned = new Set<Name>();
  walk<AnyNode>(program, (node, parent) => {
    for (const name of exportedBy(node, parent, functions)) names.add(name);
    if (node.type === 'AssignmentExpression' && node.left.type === 'MemberExpression')
      assigned.add(keyOf(node.left.property, node.left.computed));
  });
  if ((symbol ? [symbol] : ['default', 'handler', 'main']).some((name) => names.has(name))) return 'present';
  if (names.has(computed)) return 'unknown';
  if (symbol) return names.has('default') && assigned.has(symbol) ? 'unknown' : 'missing';
  // The only exported function is the handler, and which exports are functions is not known here.
  return names.size === 0 ? 'missing' : names.size === 1 ? 'present' : 'unknown';
}

function exportedBy(node: AnyNode, parent: AnyNode, functions: Set<string>): Name[] {
  if (node.type === 'ExportAllDeclaration') return [computed];
  if (node.type === 'ExportDefaultDeclaration') return namesOfValue(node.declaration, functions);
  if (node.type === 'ExportSpecifier') {
    const name = keyOf(node.exported, false);
    return name === 'default' ? namesOfValue(node.local, functions) : [name];
  }
  if (node.type === 'ExportNamedDeclaration' && node.declaration) {
    const { declaration } = node;
    const declared = declaration.type === 'VariableDeclaration' ? declaration.declarations : [declaration];
    return declared.map(({ id }) => keyOf(id, false));
  }
  if (parent.type === 'MemberExpression' && parent.property === node) return [];
  // Handed to other code, as a UMD wrapper does.
  if (isNamed(node, 'module') && parent.type === 'CallExpression') return [computed];
  if (!isExportsObject(node)) return [];
  if (parent.type === 'MemberExpression') return [keyOf(parent.property, parent.computed)];
  if (parent.type === 'AssignmentExpression' && parent.left === node)
    return namesOfValue(parent.right, functions);
  return [computed];
}

/** What is exported when `value` is the whole export. */
function namesOfValue(value: AnyNode, functions: Set<string>): Name[] {
  if (isFunction(value) || (value.type === 'Identifier' && functions.has(value.name))) return ['default'];
  if (value.type !== 'ObjectExpression') return [computed];
  return value.properties.map((item) =>
    item.type === 'Property' ? keyOf(item.key, item.computed) : computed,
  );
}

function declaredFunctions(statement: AnyNode): string[] {
  if (statement.type === 'FunctionDeclaration' && statement.id) return [statement.id.name];
  if (statement.type !== 'VariableDeclaration') return [];
  return statement.declarations.flatMap(({ id, init }) =>
    id.type === 'Identifier' && init && isFunction(init) ? [id.name] : [],
  );
}

export function isExportsObject(node: AnyNode): boolean {
  if (node.type !== 'MemberExpression') return isNamed(node, 'exports');
  return isNamed(node.object, 'module') && keyOf(node.property, node.computed) === 'exports';
}

export function keyOf(key: AnyNode, isComputed: boolean): Name {
  if (key.type === 'Literal') return String(key.value);
  return key.type === 'Identifier' && !isComputed ? key.name : computed;
}

export function isNamed(node: AnyNode, name: string): boolean {
  return node.type === 'Identifier' && node.name === name;
}

export function isFunction(node: AnyNode): node is AnyNode & FunctionNode {
  return ['FunctionDeclaration', 'FunctionExpression', 'ArrowFunctionExpression'].includes(node.type);
}
