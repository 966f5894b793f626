import { RE2JS } from 're2js';
import { decodePath, type PathParams, type Target, unescapeLeniently } from '../calls/paths.ts';
import { messageOf } from '../lib/errors.ts';
import { quote } from '../lib/refusal.ts';

export interface PathMatch {
  /** The path that the function sees, without the query. */
  readonly path: string;
  readonly params: PathParams;
}

/** The path part of a route. */
export interface Pattern {
  /** Lower goes first among patterns with the same stem: exact, then template, then prefix. */
  readonly rank: number;
  /** The whole literal segments with which every matching path begins. */
  readonly stem: string;
  /** Equal for patterns that match the same paths, whatever their variables are called. */
  readonly shape: string;
  match(target: Target): PathMatch | undefined;
}

export class PatternError extends Error {}

// RE2 runs in time proportional to the pattern times the path, and these bound both.
const maxLength = 2048;
const maxProgramSize = 1000;

const wholePath: PathMatch = { path: '/', params: [] };

/** A `relativeurl`: a whole path, perhaps with `{name}` for one segment and `{name:regex}`. */
export function urlPattern(text: string): Pattern {
  const { literals, variables } = splitTemplate(checked(text));
  refuseDotSegments(literals.join('{}'));
  const [head = ''] = literals;
  if (variables.length === 0) {
    return {
      rank: 0,
      stem: head,
      shape: `=${head}`,
      match: ({ decoded }) => (decoded === head ? wholePath : undefined),
    };
  }
  const source = literals
    .map(
      (literal, index) =>
        RE2JS.quote(literal) + (variables[index] ? `(?P<v${index}>${variables[index].regex})` : ''),
    )
    .join('');
  const expression = compile(source);
  return {
    rank: 1,
    stem: head.slice(0, head.lastIndexOf('/')),
    shape: `~${source}`,
    match({ decoded }) {
      const matcher = decoded.length <= maxLength ? expression.matcher(decoded) : undefined;
      if (!matcher?.matches()) return undefined;
      const params = variables.map(
        ({ name }, index) => [name, unescapeLeniently(matcher.group(`v${index}`) ?? '')] as const,
      );
      return { path: '/', params };
    },
  };
}

/** A `prefix`: `/a` matches itself and all below it, and `/a/` only what is below. */
export function prefixPattern(text: string, keepPrefix: boolean): Pattern {
  const prefix = literal(checked(text));
  refuseDotSegments(prefix);
  const stem = prefix.replace(/\/$/, '');
  const depth = stem.split('/').length;
  return {
    rank: 2,
    stem,
    shape: `^${prefix}`,
    match({ raw, decoded }) {
      if (decoded !== prefix && !decoded.startsWith(`${stem}/`)) return undefined;
      return { path: keepPrefix ? raw : `/${raw.split('/').slice(depth).join('/')}`, params: [] };
    },
  };
}

function checked(path: string): string {
  if (!path.startsWith('/')) throw new PatternError(`The path ${quote(path)} does not start with a slash.`);
  if (path.length > maxLength) throw new PatternError(`The path is longer than ${maxLength} characters.`);
  return path;
}

interface Template {
  /** One more than there are variables. */
  readonly literals: string[];
  readonly variables: Array<{ name: string; regex: string }>;
}

function splitTemplate(text: string): Template {
  const template: Template = { literals: [], variables: [] };
  let depth = 0;
  let start = 0;
  for (let index = 0; index < text.length && depth >= 0; index++) {
    if (text[index] === '{' && depth++ === 0) template.literals.push(literal(text.slice(start, index)));
    else if (text[index] === '}' && --depth === 0)
      template.variables.push(variable(text.slice(start, index), template));
    else continue;
    start = index + 1;
  }
  if (depth !== 0) throw new PatternError(`The braces in ${quote(text)} do not pair up.`);
  template.literals.push(literal(text.slice(start)));
  return template;
}

function literal(text: string): string {
  if (/[?#]/.test(text)) throw new PatternError('A route is only a path: it cannot have a ? or a #.');
  return decodePath(text);
}

/** They are resolved before a path is matched, so such a route could never be reached. */
function refuseDotSegments(path: string): void {
  if (/\/\.\.?(\/|$)/.test(path)) throw new PatternError('A route cannot have a . or .. segment.');
}

function variable(text: string, { variables }: Template): { name: string; regex: string } {
  const colon = text.indexOf(':');
  const name = colon < 0 ? text : text.slice(0, colon);
  const regex = colon < 0 ? '[^/]+' : text.slice(colon + 1);
  // The name becomes part of a header's name.
  if (!/^[\w.-]+$/.test(name)) {
    throw new PatternError(`${quote(name)} is not a variable name: use letters, digits, '_', '.' and '-'.`);
  }
  if (variables.some((other) => other.name.toLowerCase() === name.toLowerCase())) {
    throw new PatternError(`The variable ${quote(name)} appears twice.`);
  }
  // It must neither close its own group nor keep it open, either of which would rewrite the rest of the route.
  compile(regex);
  compile(`(?:${regex})`);
  return { name, regex };
}

function compile(source: string): RE2JS {
  let expression: RE2JS;
  try {
    expression = RE2JS.compile(source);
  } catch (error) {
    throw new PatternError(`The pattern is not a valid RE2 expression: ${messageOf(error)}`);
  }
  if (expression.programSize() > maxProgramSize) throw new PatternError('The pattern is too complex.');
  return expression;
}
