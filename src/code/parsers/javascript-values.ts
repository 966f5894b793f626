// Follows a name to what made its value, across a project's own scripts, without running any of them.
import { posix } from 'node:path';
import type { AnyNode, Function as FunctionNode, Program } from 'acorn';
import { programOf } from './javascript.ts';
import { isExportsObject, isFunction, isNamed, keyOf } from './javascript-exports.ts';
import { walk } from './walk.ts';

/** Undefined where only running the code could tell. */
export type Value =
  /** Such as `express()` or `http.createServer().listen()`. */
  | { readonly kind: 'package'; readonly path: string }
  | { readonly kind: 'function'; readonly node: FunctionNode; readonly scope: Scope }
  | { readonly kind: 'object'; readonly members: Names }
  | { readonly kind: 'data' }
  | undefined;
type Names = Map<string, () => Value>;

export interface Script {
  readonly file: string;
  readonly text: string;
  readonly program: Program;
}

interface Scope {
  readonly script: Script;
  readonly names: Names;
  readonly outer?: Scope;
}

const extensions = ['.js', '.mjs', '.cjs', '.ts', '.mts', '.cts', '.tsx'];
/** What compilers wrap a `require` in. */
const interop = /^_+(importDefault|importStar|toESM|interopRequire\w+)$/;

/** In the order of the source. Unless `deep`, without what lies in the functions within. */
export function nodesIn(root: AnyNode, deep = false): AnyNode[] {
  const nodes: AnyNode[] = [];
  walk<AnyNode>(
    root,
    (node) => node.type && nodes.push(node),
    (node) => 'type' in node && (deep || !isFunction(node)),
  );
  return nodes.sort((a, b) => a.start - b.start);
}

/** The same name in each of the extensions that a compiler or Node.js would try. */
export function spellingsOf(path: string): string[] {
  const stems = [path.replace(/\.[cm]?js$/, ''), posix.join(path, 'index')];
  return [path, ...stems.flatMap((stem) => extensions.map((extension) => stem + extension))];
}

export function member(value: Value, name: string): Value {
  const own = value?.kind === 'object' ? value.members.get(name) : undefined;
  if (own) return own();
  // The default export of CommonJS is the whole of it.
  if (name === 'default') return value;
  return value?.kind === 'package' ? { kind: 'package', path: `${value.path}.${name}` } : undefined;
}

export class Scripts {
  readonly #texts: ReadonlyMap<string, string>;
  readonly #parsed = new Map<string, Script | undefined>();
  /** Under evaluation, so that a cycle ends. */
  readonly #open = new Set<AnyNode>();

  constructor(texts: ReadonlyMap<string, string>) {
    this.#texts = texts;
  }

  /** Undefined if it is missing, or does not parse. */
  get(file: string): Script | undefined {
    const text = this.#texts.get(file);
    if (text !== undefined && !this.#parsed.has(file)) {
      const program = programOf(file, text, true);
      this.#parsed.set(file, 'body' in program ? { file, text, program } : undefined);
    }
    return this.#parsed.get(file);
  }

  /** The script, and those of the project that it loads, however indirectly. */
  reachedFrom(entry: Script): Script[] {
    const reached = new Set([entry]);
    for (const script of reached) {
      for (const specifier of nodesIn(script.program, true).map(specifierOf)) {
        const loaded = specifier?.startsWith('.') && this.#relative(script, specifier);
        if (loaded) reached.add(loaded);
      }
    }
    return [...reached];
  }

  exportsOf(script: Script): Value {
    const scope = this.#scopeOf(script.program, script);
    const members: Names = new Map();
    let whole: AnyNode | undefined;
    const add = (key: AnyNode, isComputed: boolean, value: () => Value): unknown =>
      members.set(nameOf(key, isComputed), value);
    for (const node of nodesIn(script.program)) {
      if (node.type === 'ExportAllDeclaration') return undefined;
      if (node.type === 'ExportDefaultDeclaration')
        members.set('default', () => this.#evaluate(node.declaration, scope));
      if (node.type === 'ExportNamedDeclaration') {
        const { declaration, specifiers } = node;
        const declared =
          declaration?.type === 'VariableDeclaration' ? declaration.declarations : [declaration];
        for (const each of declared) if (each) add(each.id, false, () => this.#evaluate(each.id, scope));
        for (const { local, exported } of specifiers) {
          const passedOn = (): Value => member(this.#evaluate(node, scope), nameOf(local, false));
          add(exported, false, node.source ? passedOn : () => this.#evaluate(local, scope));
        }
      }
      if (node.type !== 'AssignmentExpression' || node.left.type !== 'MemberExpression') continue;
      if (isExportsObject(node.left)) whole = node.right;
      else if (isExportsObject(node.left.object))
        add(node.left.property, node.left.computed, () => this.#evaluate(node.right, scope));
    }
    const value: Value = whole ? this.#evaluate(whole, scope) : { kind: 'object', members: new Map() };
    return value?.kind === 'object' ? { ...value, members: new Map([...value.members, ...members]) } : value;
  }

  resultOf(callee: Value): Value {
    if (callee?.kind === 'package') return { kind: 'package', path: `${callee.path}()` };
    if (callee?.kind !== 'function') return undefined;
    const { node, scope } = callee;
    const last = nodesIn(node.body).findLast((each) => each.type === 'ReturnStatement');
    const returned = node.body.type === 'BlockStatement' ? last?.argument : node.body;
    return returned ? this.#evaluate(returned, this.#scopeOf(node.body, scope.script, scope)) : undefined;
  }

  #relative({ file }: Script, specifier: string): Script | undefined {
    const found = spellingsOf(posix.join(file, '..', specifier)).find((name) => this.#texts.has(name));
    return found === undefined ? undefined : this.get(found);
  }

  #scopeOf(body: AnyNode, script: Script, outer?: Scope): Scope {
    const names: Names = new Map();
    const scope = { script, names, outer };
    for (const node of nodesIn(body)) {
      if (node.type === 'FunctionDeclaration' && node.id)
        names.set(node.id.name, () => this.#evaluate(node, scope));
      if (node.type === 'ImportDeclaration') {
        for (const each of node.specifiers) {
          const name = each.type === 'ImportSpecifier' ? nameOf(each.imported, false) : 'default';
          const module = (): Value => this.#evaluate(node, scope);
          names.set(
            each.local.name,
            each.type === 'ImportNamespaceSpecifier' ? module : () => member(module(), name),
          );
        }
      }
      if (node.type !== 'VariableDeclarator' || !node.init) continue;
      const { id, init } = node;
      if (id.type === 'Identifier') names.set(id.name, () => this.#evaluate(init, scope));
      for (const each of id.type === 'ObjectPattern' ? id.properties : []) {
        if (each.type === 'Property' && each.value.type === 'Identifier')
          names.set(each.value.name, () =>
            member(this.#evaluate(init, scope), nameOf(each.key, each.computed)),
          );
      }
    }
    return scope;
  }

  #evaluate(node: AnyNode, scope: Scope): Value {
    if (this.#open.has(node)) return undefined;
    this.#open.add(node);
    const value = this.#valueOf(node, scope);
    this.#open.delete(node);
    return value;
  }

  #valueOf(node: AnyNode, scope: Scope): Value {
    const inner = (child: AnyNode | undefined): Value => child && this.#evaluate(child, scope);
    const specifier = specifierOf(node);
    if (specifier?.startsWith('.')) {
      const script = this.#relative(scope.script, specifier);
      return script && this.exportsOf(script);
    }
    if (specifier) return { kind: 'package', path: specifier.replace(/^node:/, '') };
    if (isFunction(node)) return { kind: 'function', node, scope };
    switch (node.type) {
      case 'Identifier':
        return lookUp(scope, node.name);
      case 'MemberExpression':
        return member(inner(node.object), nameOf(node.property, node.computed));
      case 'CallExpression':
      case 'NewExpression':
        return node.callee.type === 'Identifier' && interop.test(node.callee.name)
          ? inner(node.arguments[0])
          : this.resultOf(inner(node.callee));
      case 'AwaitExpression':
        return inner(node.argument);
      case 'AssignmentExpression':
        return inner(node.right);
      case 'SequenceExpression':
        return inner(node.expressions.at(-1));
      case 'ObjectExpression': {
        const members: Names = new Map();
        for (const each of node.properties) {
          if (each.type !== 'Property') return undefined;
          members.set(nameOf(each.key, each.computed), () => inner(each.value));
        }
        return { kind: 'object', members };
      }
      case 'Literal':
      case 'TemplateLiteral':
      case 'ArrayExpression':
        return { kind: 'data' };
      default:
        return undefined;
    }
  }
}

function lookUp(scope: Scope | undefined, name: string): Value {
  return scope && (scope.names.has(name) ? scope.names.get(name)?.() : lookUp(scope.outer, name));
}

/** What the node imports or requires, if it does. */
function specifierOf(node: AnyNode): string | undefined {
  const required = node.type === 'CallExpression' && isNamed(node.callee, 'require') && node.arguments[0];
  const source = required || ('source' in node && node.source);
  return source && source.type === 'Literal' ? String(source.value) : undefined;
}

export const nameOf = (key: AnyNode, isComputed: boolean): string => String(keyOf(key, isComputed));
