// Tells a Node.js project's style. Whatever may be a handler of Fission's is taken for one.
import type { AnyNode } from 'acorn';
import type { Style } from '../../workloads/styles.ts';
import { isNamed } from './javascript-exports.ts';
import {
  member,
  nameOf,
  nodesIn,
  type Script,
  Scripts,
  spellingsOf,
  type Value,
} from './javascript-values.ts';
import type { InferRequest, Inferred } from './protocol.ts';

/** `fission` has the signs of that style, and `doubtful` has none of any. Undefined is nothing to call. */
type Verdict = Style | 'doubtful' | undefined;
type Handler = Extract<Value, { kind: 'function' }>;

/** Calls that return the app that they are made on, or its server. */
const chained =
  /\.(use|get|post|put|patch|delete|all|route|on\w*|notFound|basePath|openapi|set|disable|register|withTypeProvider|listen|callback)\(\)/g;
/** What packages make. */
const products: [Style, RegExp][] = [
  ['app', /^(express|koa|fastify(\.[fF]astify)?|(https?|http2)\.(createServer|Server))\(\)$/],
  ['fetch', /^(hono(\/\w+)?\.Hono|@hono\/zod-openapi\.OpenAPIHono)\(\)(\.fetch)?$/],
  [
    'lambda',
    /^(serverless-http|@\w+\/serverless-express|@fastify\/aws-lambda|hono\/aws-lambda\.handle)\(\)$/,
  ],
];
/** Fission's context has none of these. */
const requestFields = ['url', 'method', 'headers', 'json', 'text', 'formData', 'arrayBuffer', 'body'];
const eventsOwnFields = ['rawPath', 'requestContext', 'queryStringParameters', 'pathParameters'];
const eventFields = [...eventsOwnFields, 'headers', 'body'];
const responseFields = ['end', 'write', 'writeHead', 'setHeader', 'statusCode', 'status', 'send', 'json'];
const koaFields = ['body', 'status', 'state', 'params', 'query', 'throw'];
const usualHandlerFile = /^(index|main|handler)\.[cm]?[jt]s$/;

interface Judgement {
  readonly verdict: Verdict;
  /** The export's, if a host might not pick it by itself. */
  readonly name?: string | undefined;
}

type Candidate = Judgement & { readonly file: string; readonly source: string };

export function infer({ style, sources, candidates, fissionFile, symbol, isBuilt }: InferRequest): Inferred {
  const scripts = new Scripts(sources);
  const judged: Candidate[] = [];
  for (const file of candidates) {
    const source = (isBuilt ? sourcesOf(file) : [file]).find((name) => sources.has(name));
    if (source === undefined || judged.some((each) => each.source === source)) continue;
    const script = scripts.get(source);
    judged.push({ file, source, ...(script ? judge(scripts, script, symbol) : { verdict: 'doubtful' }) });
  }
  // A handler often has a server beside it, to try it with at home.
  const isHandler = ({ source, verdict }: Candidate): boolean =>
    usualHandlerFile.test(source) ? isFissions(verdict) : source === fissionFile && verdict === 'fission';
  if (!style && (isFissions(judged[0]?.verdict) || judged.some(isHandler))) return { style: 'fission' };

  const chosen = judged.find(({ verdict }) => (style ? verdict === style : verdict && !isFissions(verdict)));
  if (!chosen?.verdict || chosen.verdict === 'doubtful') return { style: 'fission' };
  const { file, verdict, name } = chosen;
  return { style: verdict, entrypoint: name ? `${file}.${name}` : chosen === judged[0] ? undefined : file };
}

const isFissions = (verdict: Verdict): boolean => verdict === 'fission' || verdict === 'doubtful';

/** A build makes `dist/index.js` of `src/index.ts`. The source says more, and the result may not be there yet. */
function sourcesOf(file: string): string[] {
  const below = /^\.?(?:dist|build|out|output|lib)\/(.+)/.exec(file)?.[1];
  return (below ? [`src/${below}`, below, file] : [file]).flatMap(spellingsOf);
}

function judge(scripts: Scripts, script: Script, symbol: string): Judgement {
  const exported = scripts.exportsOf(script);
  const main = member(exported, 'default');
  const judgeValue = (value: Value): Verdict => verdictOf(scripts, value);
  if (symbol) return { verdict: judgeValue(member(exported, symbol) ?? member(main, symbol)) };
  const { verdict, name } =
    main?.kind === 'object'
      ? judgeMembers([exported, main], judgeValue)
      : { verdict: judgeValue(main), name: undefined };
  if (verdict) return { verdict, name };
  return { verdict: scripts.reachedFrom(script).some(listens) ? 'app' : undefined };
}

function judgeMembers(holders: Value[], judgeValue: (value: Value) => Verdict): Judgement {
  const members = new Map(
    holders.flatMap((holder) => (holder?.kind === 'object' ? [...holder.members] : [])),
  );
  members.delete('default');
  const callable = [...members]
    .map(([name, value]) => ({ name, verdict: judgeValue(value()) }))
    .filter(({ verdict }) => verdict !== undefined);
  const named = (name: string): Verdict => callable.find((each) => each.name === name)?.verdict;
  const usual = named('handler') ?? named('main');
  if (usual) return { verdict: usual };
  if (callable.some(({ verdict }) => verdict === 'fission')) return { verdict: 'fission' };
  if (named('fetch') && hasFetch(holders.at(-1), named('fetch'))) return { verdict: 'fetch' };
  const certain = callable.filter(({ verdict }) => verdict !== 'doubtful');
  // Of an app and the server that it listens on, the server may have more, such as WebSockets.
  const apps = certain.filter(({ verdict }) => verdict === 'app');
  const chosen =
    apps.find(({ name }) => name === 'server') ?? apps[0] ?? (certain.length === 1 && certain[0]);
  if (chosen) return chosen;
  return { verdict: callable.length === 1 ? 'doubtful' : undefined };
}

function hasFetch(holder: Value, verdict: Verdict): boolean {
  const fetch = member(holder, 'fetch');
  if (verdict === 'fetch' || fetch?.kind !== 'function') return verdict === 'fetch';
  return /^_?req(uest)?$/.test(parameterOf(fetch, 0)) || nodesIn(fetch.node.body, true).some(isResponse);
}

function verdictOf(scripts: Scripts, value: Value): Verdict {
  if (value === undefined) return 'doubtful';
  if (value.kind === 'package') return productOf(value) ?? 'doubtful';
  if (value.kind !== 'function') return undefined;
  const result = scripts.resultOf(value);
  const makesApp = result?.kind === 'package' && productOf(result) !== undefined;
  return makesApp || startsItself(value) ? undefined : verdictOfHandler(value);
}

function productOf({ path }: { path: string }): Style | undefined {
  return products.find(([, pattern]) => pattern.test(path.replace(chained, '')))?.[0];
}

/** As `export function start() {}` does with a `start()` below it. */
function startsItself({ node, scope: { script, names } }: Handler): boolean {
  const calls = nodesIn(script.program).filter((each) => each.type === 'CallExpression');
  return calls.some(({ callee, arguments: given }) => {
    const called =
      callee.type === 'Identifier' && given.length === 0 ? names.get(callee.name)?.() : undefined;
    return called?.kind === 'function' && called.node === node && nodesIn(node.body, true).some(isListen);
  });
}

function verdictOfHandler(handler: Handler): Verdict {
  const { node, scope } = handler;
  const { text } = scope.script;
  const [first, second] = [parameterOf(handler, 0), parameterOf(handler, 1)];
  const body = nodesIn(node.body, true);
  const fields = fieldsRead(node.params[0], body);
  const keys = body.flatMap((each) => (each.type === 'Property' ? nameOf(each.key, each.computed) : []));
  const callsBack = body.some((each) => each.type === 'CallExpression' && isNamed(each.callee, second));
  const reads = (some: string[]): boolean => some.some((field) => fields.includes(field));
  const hasStatusCode = keys.includes('statusCode');
  const makesResponse = body.some(isResponse);

  const isContext = /^_?(context|ctx)$/.test(first);
  // Fission's second argument is a function, which has none of a response's methods.
  const writesResponse = fieldsRead(node.params[1], body).some((field) => responseFields.includes(field));
  if (writesResponse && node.params.length === 2 && !isContext) return 'app';
  const isMiddleware = second === 'next' || /^_?res/.test(second) || (isContext && reads(koaFields));
  if (isMiddleware) return 'doubtful';
  if (isContext || callsBack || reads(['request', 'response'])) return 'fission';
  const isOwnRequest = /\bimport\b[^;'"]{0,200}\bRequest\b|\b(type|interface|class) Request\b/.test(text);
  if (typeOf(handler, first) === 'Request' && !isOwnRequest) return 'fetch';
  const hasResult = keys.includes('status') && keys.includes('body');
  const readsRequest = reads(requestFields) && !hasResult && !hasStatusCode;
  if (/^req(uest)?$/.test(first) && (makesResponse || readsRequest)) return 'fetch';
  const isTyped = /\bfrom\s*['"]aws-lambda['"]/.test(text) && (hasStatusCode || node.params.length > 0);
  const takesEvent =
    /^_?event$/.test(first) && (/^_?context$/.test(second) || reads(eventFields) || hasStatusCode);
  const unpacksEvent = first === '' && (reads(eventsOwnFields) || (reads(eventFields) && hasStatusCode));
  if (isTyped || takesEvent || unpacksEvent) return 'lambda';
  return hasResult ? 'fission' : 'doubtful';
}

function parameterOf({ node }: Handler, index: number): string {
  const parameter = node.params[index];
  return parameter?.type === 'Identifier' ? parameter.name : '';
}

/** The tree has no types, but its lines are those of the source. */
function typeOf({ node, scope }: Handler, parameter: string): string | undefined {
  const line = scope.script.text.split('\n')[(node.params[0]?.loc?.start.line ?? 0) - 1] ?? '';
  return [...line.matchAll(/(?:^|[\s(])([\w$]+)\??:\s*(\w+)/g)].find(([, name]) => name === parameter)?.[2];
}

/** The names of the parameter's fields that the function reads. */
function fieldsRead(parameter: AnyNode | undefined, body: AnyNode[]): string[] {
  const keysOf = (pattern: AnyNode | undefined): string[] =>
    pattern?.type === 'ObjectPattern'
      ? pattern.properties.flatMap((each) =>
          each.type === 'Property' ? nameOf(each.key, each.computed) : [],
        )
      : [];
  if (parameter?.type !== 'Identifier') return keysOf(parameter);
  return body.flatMap((node) => {
    if (node.type === 'MemberExpression' && isNamed(node.object, parameter.name))
      return nameOf(node.property, node.computed);
    const unpacks = node.type === 'VariableDeclarator' && node.init && isNamed(node.init, parameter.name);
    return unpacks ? keysOf(node.id) : [];
  });
}

const isResponse = (node: AnyNode): boolean => isNamed(node, 'Response');

function isListen(node: AnyNode): boolean {
  const callee = node.type === 'CallExpression' ? node.callee : undefined;
  return callee?.type === 'MemberExpression' && nameOf(callee.property, callee.computed) === 'listen';
}

function listens({ program, text }: Script): boolean {
  const usesHonoServer = /['"]@hono\/node-server['"]/.test(text);
  return nodesIn(program, true).some(
    (node) => isListen(node) || (usesHonoServer && node.type === 'Identifier' && node.name === 'serve'),
  );
}
