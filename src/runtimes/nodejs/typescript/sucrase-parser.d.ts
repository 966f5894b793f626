// The package has types for its parser, but not beside the files that they describe.
declare module 'sucrase/dist/parser/index.js' {
  export function parse(
    source: string,
    hasJsx: boolean,
    hasTypeScript: boolean,
    hasFlow: boolean,
  ): { tokens: { type: number; start: number; end: number; isType: boolean }[] };
}
declare module 'sucrase/dist/parser/tokenizer/types.js' {
  export const TokenType: Record<
    'at' | 'name' | 'hash' | 'braceL' | 'dollarBraceL' | 'braceR' | 'semi' | 'eof' | 'dot',
    number
  >;
}
