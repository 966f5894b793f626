/** What a handler's source tells, before any call, about the ways in which it may answer. */
export interface Signature {
  takesCallback: boolean;
  /** False only if the second parameter is certainly unused, as in `async (event, context) => 'hello'`. */
  mentionsCallback: boolean;
  /** Reveals a handler that first reads `context.response` after it has returned, in a timer for example. */
  mentionsResponse: boolean;
}

const BARE_ARROW_PARAMETER = /^(?:async\s+)?([\w$]+)\s*=>/;
const FIRST_TWO_PARAMETERS = /^[^(]*\(\s*(?:([\w$]+)|\{[^{}]*\})\s*(?:,\s*([\w$]+)\s*[,)])?/;

/** A reading of the text, not a parse: a name in a comment counts, which only makes the host more patient. */
export function readSignature(handler: (...args: unknown[]) => unknown): Signature {
  const source = Function.prototype.toString.call(handler);
  const [, context, callback] = BARE_ARROW_PARAMETER.exec(source) ?? FIRST_TWO_PARAMETERS.exec(source) ?? [];
  const takesCallback = handler.length >= 2;
  return {
    takesCallback,
    mentionsCallback: takesCallback && (callback === undefined || isUsed(callback, source)),
    mentionsResponse: context !== undefined && readsResponseOf(context).test(source),
  };
}

function isUsed(parameter: string, source: string): boolean {
  const words = source.split(/[^\w$]+/);
  return words.indexOf(parameter) !== words.lastIndexOf(parameter) || words.includes('arguments');
}

/** Matches `context.response` and `{ response } = context`. */
function readsResponseOf(parameter: string): RegExp {
  const name = `(?<![\\w$.])${parameter.replaceAll('$', '\\$&')}(?![\\w$])`;
  return new RegExp(`${name}\\s*\\??\\.response\\b|\\bresponse\\b[^{};]*\\}\\s*=\\s*${name}`);
}
