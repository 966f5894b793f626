/** Turns one file of TypeScript into JavaScript. Every line stays where it was, so traces need no source map. */
import type { TsConfigJson } from 'get-tsconfig';
import { transform } from 'sucrase';
import { parse } from 'sucrase/dist/parser/index.js';
import { TokenType } from 'sucrase/dist/parser/tokenizer/types.js';
import { readSource } from '../module-format.ts';

type Token = ReturnType<typeof parse>['tokens'][number];

const IMPORT_META =
  'Object({ url: require("node:url").pathToFileURL(__filename).href, filename: __filename, dirname: __dirname, main: require.main === module })';
const HAS_USING = Number.parseInt(process.versions.node, 10) >= 24;

export function strip(
  path: string,
  format: 'commonjs' | 'module',
  options: TsConfigJson.CompilerOptions,
): string {
  const source = readSource(path);
  const hasJsx = /\.[jt]sx$/.test(path);
  const tokens = tokensOf(source, path, hasJsx);
  refuseWhatNeedsCompiling(source, tokens, path, hasJsx);

  const pragma = (name: string) =>
    new RegExp(`^\\s*(?:/\\*|\\*|//).*@${name}\\s+([^\\s*]+)`, 'm').exec(source)?.[1];
  const isClassic = pragma('jsxRuntime')
    ? pragma('jsxRuntime') === 'classic'
    : Boolean(pragma('jsx')) || (options.jsx === 'react' && !pragma('jsxImportSource'));
  return transform(format === 'commonjs' ? withoutImportMeta(source, tokens) : source, {
    transforms: [
      'typescript',
      ...(hasJsx ? (['jsx'] as const) : []),
      ...(format === 'commonjs' ? (['imports'] as const) : []),
    ],
    // Among these transforms is the one that gives class fields their older meaning.
    disableESTransforms:
      options.useDefineForClassFields ?? !/^es(3|5|6|201\d|202[01])$/i.test(options.target ?? ''),
    keepUnusedImports: options.verbatimModuleSyntax,
    enableLegacyTypeScriptModuleInterop: options.esModuleInterop === false,
    injectCreateRequireForImportRequire: format === 'module',
    production: true,
    jsxRuntime: isClassic ? 'classic' : 'automatic',
    jsxImportSource: pragma('jsxImportSource') ?? options.jsxImportSource,
    jsxPragma: pragma('jsx') ?? options.jsxFactory,
    jsxFragmentPragma: pragma('jsxFrag') ?? options.jsxFragmentFactory,
  }).code;
}

function tokensOf(source: string, path: string, hasJsx: boolean): Token[] {
  try {
    return parse(source, hasJsx, true, false).tokens;
  } catch (error) {
    const { message, pos = 0 } = error as Error & { pos?: number };
    // It cannot parse a decorator of a parameter.
    const cause = source[pos] === '@' ? needsCompiler('A decorator') : message.replace(/ \(\d+:\d+\)$/, '');
    throw syntaxError(cause, source, path, pos);
  }
}

/** Sucrase would drop a namespace without a word, and leave the rest for Node to stumble over. */
function refuseWhatNeedsCompiling(source: string, tokens: Token[], path: string, hasJsx: boolean): void {
  const textOf = (token?: Token) => (token ? source.slice(token.start, token.end) : '');
  for (let index = 0; index < tokens.length - 1; index++) {
    const [token, next] = [tokens[index], tokens[index + 1]] as [Token, Token];
    const word = textOf(token);
    const isBeforeName =
      (next.type === TokenType.name || next.type === TokenType.hash) &&
      !/^(as|satisfies|of|from)$/.test(textOf(next)) &&
      !source.slice(token.end, next.start).includes('\n');
    let feature: string | undefined;
    if (token.type === TokenType.at) feature = 'A decorator';
    else if (isBeforeName && word === 'accessor' && !token.isType) feature = 'An accessor field';
    else if (isBeforeName && word === 'using' && !token.isType && !HAS_USING) feature = 'A using declaration';
    else if (token.isType && word === 'declare' && /^(namespace|module|global)$/.test(textOf(next)))
      index = blockAfter(tokens, index)?.close ?? index;
    else if (
      token.isType &&
      isBeforeName &&
      /^(namespace|module)$/.test(word) &&
      textOf(tokens[index - 1]) !== 'as'
    ) {
      const { open = 0, close = 0 } = blockAfter(tokens, index) ?? {};
      const inside = parse(source.slice(tokens[open]?.end, tokens[close]?.start), hasJsx, true, false).tokens;
      if (inside.some(({ isType, type }) => !isType && type !== TokenType.semi && type !== TokenType.eof))
        feature = 'A namespace with values';
    }
    if (feature) throw syntaxError(needsCompiler(feature), source, path, token.start);
  }
}

function needsCompiler(feature: string): string {
  return `${feature} cannot run without a compiler. In package.json, "main" must name the output of a "build" script.`;
}

/** The indexes of the braces around the body of the declaration at `start`, if it has one. */
function blockAfter(tokens: Token[], start: number): { open: number; close: number } | undefined {
  let [open, depth] = [0, 0];
  for (let index = start; tokens[index]?.isType; index++) {
    const type = tokens[index]?.type;
    if (type === TokenType.semi && depth === 0) break;
    if ((type === TokenType.braceL || type === TokenType.dollarBraceL) && depth++ === 0) open = index;
    if (type === TokenType.braceR && --depth === 0) return { open, close: index };
  }
  return undefined;
}

function withoutImportMeta(source: string, tokens: Token[]): string {
  return tokens.reduceRight((text, { start, end }, index) => {
    const meta = tokens[index + 2];
    const isMeta =
      meta &&
      end - start === 6 &&
      source.slice(start, meta.end) === 'import.meta' &&
      tokens[index - 1]?.type !== TokenType.dot;
    return isMeta ? text.slice(0, start) + IMPORT_META + text.slice(meta.end) : text;
  }, source);
}

/** With its position where Node puts that of its own syntax errors. */
function syntaxError(message: string, source: string, path: string, offset: number): SyntaxError {
  const line = source.slice(0, offset).split('\n').length;
  return Object.assign(new SyntaxError(message), { stack: `${path}:${line}\nSyntaxError: ${message}` });
}
