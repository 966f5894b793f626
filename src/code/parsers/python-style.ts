// Tells a Python project's style. Whatever may be a handler of Fission's is taken for one.
import { posix } from 'node:path';
import { type InferRequest, type Inferred, unread } from './protocol.ts';
import { type Block, type Definition, outlineOf } from './python-outline.ts';

interface Module {
  readonly file: string;
  readonly outline: Block;
}
/** A name from a package, such as `flask.Flask()`, or a part of the project. Undefined if it cannot be told. */
type Value = string | Module | { readonly definition: Definition; readonly module: Module } | undefined;

const applications =
  /^(flask\.Flask|fastapi\.FastAPI|starlette\.applications\.Starlette|quart\.Quart|litestar\.Litestar|falcon(\.asgi)?\.App|bottle\.Bottle|django\.core\.[wa]sgi\.get_[wa]sgi_application|channels\.routing\.ProtocolTypeRouter)\(\)$/;
const appNames = ['app', 'application', 'api'];
const appHint = /\b(flask|fastapi|starlette|quart|litestar|falcon|bottle)\b/;
const factoryCalls = ['create_app()', 'make_app()'];
const handlerNames = ['main', 'index', 'handler', 'app', 'function'];
/** Likeliest first. */
const usualStems = [
  'main',
  'wsgi',
  'asgi',
  'app',
  'application',
  'server',
  'api',
  'run',
  '__init__',
  'index',
];
const notServed =
  /(^|\/)(tests?|examples?|docs?|scripts|migrations)\/|(^|\/)(test_\w*|\w*_test|conftest|manage|setup)\.py$/;
const mayHaveHandler = /^([^/]+|main\/__init__|src\/main)\.py$/;
const fissionFields = /\bevent(\.get \(| \[) "(query|params|method)"|\bcontext\.(namespace|request_id)\b/;
const lambdaFields =
  /"(statusCode|rawPath|requestContext|queryStringParameters|pathParameters|isBase64Encoded)"/;

export function infer({ style, sources, candidates, symbol }: InferRequest): Inferred {
  const project = new Project(sources);
  if (symbol) {
    const module = project.get(candidates.find((file) => sources.has(file)) ?? '');
    const value = module && project.evaluate(symbol, module);
    return { style: isApp(value) ? 'app' : isLambda(value, symbol) ? 'lambda' : 'fission' };
  }
  if (style) return { style, entrypoint: (style === 'app' ? appIn : lambdaIn)(project, true) };

  const atTop = project.modules((file, text) => mayHaveHandler.test(file) && /\b(def|main)\b/.test(text));
  const hasHandler = atTop.some((module) => project.hasFissionHandler(module, atTop.length === 1));
  if (hasHandler || sources.get('main.py') === unread) return { style: 'fission' };
  const [app, lambda] = [appIn(project, false), lambdaIn(project, false)];
  // Any other handler beside an app only hands it Lambda's events, or does a job of its own.
  if (lambda && (!app || lambda.startsWith('lambda_function.')))
    return { style: 'lambda', entrypoint: lambda };
  return app ? { style: 'app', entrypoint: app } : { style: 'fission' };
}

/** If the style is stated, a usual name will do for what cannot be told to be an app. */
function appIn(project: Project, isStated: boolean): string | undefined {
  const modules = project.modules((file, text) => rankOf(file) < usualStems.length || appHint.test(text));
  const main = modules.filter(({ file }) => file === 'main.py');
  return [
    ...(isStated ? project.entrypoints(main, ['app'], isBound) : []),
    ...project.entrypoints(modules, appNames, isApp),
    ...modules.flatMap((module) => project.otherApp(module) ?? []),
    ...project.entrypoints(modules, factoryCalls, isApp),
    ...(isStated ? project.entrypoints(modules, appNames, isBound) : []),
  ][0];
}

function lambdaIn(project: Project, isStated: boolean): string | undefined {
  const modules = project.modules((_, text) => /handler\b|\bmain\b/.test(text));
  const sure = project.entrypoints(modules, ['lambda_handler', 'handler'], isLambda);
  const found =
    sure.length === 0 && isStated ? project.entrypoints(modules, ['handler', 'main'], isBound) : sure;
  return found.length === 1 ? found[0] : found.find((each) => each.startsWith('lambda_function.'));
}

const isBound = (value: Value): boolean => value !== undefined;
const isApp = (value: Value): boolean => typeof value === 'string' && applications.test(value);

function isLambda(value: Value, name: string): boolean {
  if (typeof value !== 'object' || !('definition' in value))
    return name === 'lambda_handler' && value !== undefined;
  const body = value.definition.statements.join('\n');
  if (name === 'main' || fissionFields.test(body)) return false;
  return name === 'lambda_handler' || (value.definition.parameters.length === 2 && lambdaFields.test(body));
}

const nameOf = (file: string): string => file.replace(/(\/__init__)?\.py$/, '').replaceAll('/', '.');

function rankOf(file: string): number {
  const rank = usualStems.indexOf(posix.basename(file, '.py'));
  return rank < 0 ? usualStems.length : rank;
}

function likeliestFirst(sources: ReadonlyMap<string, string>): (a: string, b: string) => number {
  // Django makes both files for every project, and only Channels needs the ASGI one.
  const usesChannels = (file: string): boolean =>
    file.endsWith('asgi.py') && /\bProtocolTypeRouter\b/.test(sources.get(file) ?? '');
  const keyOf = (file: string): number =>
    (rankOf(file) === usualStems.length ? 10_000 : 0) +
    file.split('/').length * 100 +
    (usesChannels(file) ? 0 : rankOf(file));
  return (a, b) => keyOf(a) - keyOf(b) || (a < b ? -1 : 1);
}

class Project {
  readonly #sources: ReadonlyMap<string, string>;
  readonly #modules = new Map<string, Module>();
  /** Names that are being looked up, so that a cycle ends. */
  readonly #open = new Map<Block, Set<string>>();

  constructor(sources: ReadonlyMap<string, string>) {
    this.#sources = sources;
  }

  get(file: string): Module | undefined {
    const text = this.#sources.get(file);
    if (text !== undefined && !this.#modules.has(file))
      this.#modules.set(file, { file, outline: outlineOf(text) });
    return this.#modules.get(file);
  }

  /** Those that a host might load, likeliest first. */
  modules(isWanted: (file: string, text: string) => boolean): Module[] {
    return [...this.#sources]
      .flatMap(([file, text]) => (!notServed.test(file) && isWanted(file, text) ? file : []))
      .sort(likeliestFirst(this.#sources))
      .flatMap((file) => this.get(file) ?? []);
  }

  /** For each module, the first of the names that fits. */
  entrypoints(modules: Module[], names: string[], fits: (value: Value, name: string) => boolean): string[] {
    return modules.flatMap((module) => {
      const name = names.find((each) => fits(this.evaluate(each, module), each));
      return name ? `${this.#importNameOf(module)}${name.endsWith('()') ? ':' : '.'}${name}` : [];
    });
  }

  /** The host has `src` on its path. A package in it must be loaded by the name that its own imports use. */
  #importNameOf({ file }: Module): string {
    const isPackageInSrc = /^src\/.+\//.test(file) && !this.#sources.has(file.slice('src/'.length));
    const isPlain =
      isPackageInSrc && ![...this.#sources.values()].some((text) => /^(from|import) src\b/m.test(text));
    return nameOf(isPlain ? file.slice('src/'.length) : file);
  }

  /** One that the default entrypoint names, or that has a usual name in a file with a usual name. */
  hasFissionHandler(module: Module, isAlone: boolean): boolean {
    const stem = nameOf(module.file).replace(/^src\./, '');
    const { definitions, statements } = module.outline;
    if (stem === 'main' && !definitions.has('main') && statements.some((line) => bindingOf(line, 'main')))
      return !isApp(this.evaluate('main', module));
    if (!isAlone && !handlerNames.includes(stem)) return false;
    const isView = ({ decorators }: Definition): Value =>
      decorators.map((each) => this.evaluate(each.split('.')[0] ?? '', module)).find(isApp);
    const views = [...definitions.values()].filter(isView);
    return [...definitions].some(([name, definition]) => {
      const takesEvent = /^event\b/.test(definition.parameters[0] ?? '');
      if (!(handlerNames.includes(name) || takesEvent) || !this.#answers(definition, module)) return false;
      const app = isView(definition);
      if (!app)
        return (
          (name === 'main' || name === 'handler' || definitions.size === 1) &&
          !isLambda({ definition, module }, name)
        );
      // Fission calls a handler within Flask, so one may double as the view of an app to try it with.
      return app === 'flask.Flask()' && name === 'main' && (stem === 'main' || views.length === 1);
    });
  }

  /** The entrypoint of the module's one app, whatever its name. */
  otherApp(module: Module): string | undefined {
    const names = module.outline.statements.flatMap((line) => /^(\w+) [:=] /.exec(line)?.[1] ?? []);
    const apps = [...new Set(names)].filter((name) => isApp(this.evaluate(name, module)));
    return apps.length === 1 ? `${this.#importNameOf(module)}.${apps[0]}` : undefined;
  }

  /** Follows a dotted name, or a call of one. */
  evaluate(expression: string, module: Module, block: Block = module.outline): Value {
    const [, path = '', call] = /^([\w.]+) ?(\(.*)?/.exec(expression) ?? [];
    const [first = '', ...rest] = path.split('.');
    const start = this.#lookUp(first, module, block) ?? this.#lookUp(first, module, module.outline);
    const value = rest.reduce<Value>((holder, name) => this.#member(holder, name), start);
    return call ? this.#resultOf(value, !/^\( ?\)$/.test(call)) : value;
  }

  /** A `main` that only starts a server, or prints, has no answer for a call. */
  #answers(definition: Definition, module: Module): boolean {
    const answers = /(^|: )(return \S|raise |(flask\.)?abort \()|\byield\b/;
    const serves = /\b(uvicorn|app|application)\.run \(|\bserve \(|\bexecute_from_command_line \(/;
    const { statements, isClass } = definition;
    return (
      !isClass &&
      statements.some((line) => answers.test(line)) &&
      !statements.some((line) => serves.test(line)) &&
      !isApp(this.#resultOf({ definition, module }, true))
    );
  }

  #resultOf(callee: Value, hasArguments: boolean): Value {
    if (typeof callee === 'string') return `${callee}()`;
    if (!callee || !('definition' in callee)) return undefined;
    const { definition, module } = callee;
    const { parameters, statements, isClass } = definition;
    if (!isClass && !hasArguments && parameters.some((each) => /^\w/.test(each) && !each.includes(' = ')))
      return undefined;
    const results = isClass
      ? parameters.map((base) => `${base} ( )`)
      : statements.flatMap((line) => /^return (.+)/.exec(line)?.[1] ?? []);
    return this.#once(definition, '()', () =>
      results.map((each) => this.evaluate(each, module, definition)).find(isApp),
    );
  }

  #member(holder: Value, name: string): Value {
    if (typeof holder === 'string') return `${holder}.${name}`;
    if (!holder || !('outline' in holder)) return undefined;
    return this.#lookUp(name, holder, holder.outline) ?? this.#own(posix.join(holder.file, '..', name));
  }

  #lookUp(name: string, module: Module, block: Block): Value {
    const definition = block.definitions.get(name);
    if (definition) return { definition, module };
    return this.#once(block, name, () => {
      const values = block.statements.flatMap((line) => {
        const binding = bindingOf(line, name);
        if (!binding) return [];
        if ('expression' in binding) return [this.evaluate(binding.expression, module, block)];
        const imported = this.#import(binding.from, module);
        if (!binding.name) return [imported];
        return [
          (typeof imported === 'string' && this.#own(`${imported.replaceAll('.', '/')}/${binding.name}`)) ||
            this.#member(imported, binding.name),
        ];
      });
      // An app that middleware then wraps is still one.
      return values.find(isApp) ?? values.at(-1) ?? this.#starred(name, module, block);
    });
  }

  /** What `import *` brings. Of a package's names, only those that make an app are known. */
  #starred(name: string, module: Module, block: Block): Value {
    return block.statements
      .map((line) => {
        const binding = bindingOf(line, '*');
        return binding && 'from' in binding
          ? this.#member(this.#import(binding.from, module), name)
          : undefined;
      })
      .findLast((value) => (typeof value === 'string' ? isApp(value) || isApp(`${value}()`) : value));
  }

  #import(dotted: string, { file }: Module): Value {
    const dots = /^\.*/.exec(dotted)?.[0].length ?? 0;
    const path = dotted.slice(dots).replaceAll('.', '/');
    if (dots > 0) return this.#own(posix.join(file, '../'.repeat(dots), path));
    return this.#own(path) ?? this.#own(`src/${path}`) ?? dotted;
  }

  #own(path: string): Module | undefined {
    return this.get(posix.join(path, '__init__.py')) ?? this.get(`${path}.py`);
  }

  #once(block: Block, name: string, work: () => Value): Value {
    const open = this.#open.get(block) ?? new Set();
    if (open.has(name)) return undefined;
    this.#open.set(block, open.add(name));
    const value = work();
    open.delete(name);
    return value;
  }
}

/** What the statement gives the name, if anything: an expression, a module, or a name in a module. */
function bindingOf(
  line: string,
  name: string,
): { expression: string } | { from: string; name?: string } | undefined {
  if (!line.includes(name)) return undefined;
  const [, from, list] =
    /^(?:from(.+?) ?)?import (.+)/.exec(line.replace(/^from(.*)\.import /, 'from$1. import ')) ?? [];
  if (list === undefined || !/^(from[ .]|import )/.test(line)) {
    const sides = line.split(' = ');
    const isTarget = (side: string): boolean => side === name || side.startsWith(`${name} : `);
    const last = sides.findLastIndex(
      (side, index) => isTarget(side) && sides.slice(0, index).every((each) => !each.includes('(')),
    );
    const rest = sides.slice(last + 1);
    // In `a = b = c()`, the names that follow are targets too.
    while (rest.length > 1 && /^\w+$/.test(rest[0] ?? '')) rest.shift();
    return last < 0 || rest.length === 0 ? undefined : { expression: rest.join(' = ') };
  }
  for (const item of list.replace(/[()]/g, '').split(',')) {
    const [original = '', alias] = item.trim().split(' as ');
    if (from && (alias ?? original) === name) return { from: from.replaceAll(' ', ''), name: original };
    if (!from && (alias ?? original.split('.')[0]) === name) return { from: alias ? original : name };
  }
  return undefined;
}
