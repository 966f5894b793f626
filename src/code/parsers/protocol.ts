import type { Language } from '../../workloads/languages.ts';

export type ParsedLanguage = Exclude<Language, 'go'>;

export interface ParseRequest {
  readonly language: ParsedLanguage;
  readonly file: string;
  readonly text: string;
  /** Ruby's parser gets these in place of the text. */
  readonly source: Uint8Array;
  /** A function to look for. Empty asks for a Node.js module's default handler. */
  readonly symbol?: string;
}

export interface LintProblem {
  readonly message: string;
  /** Both count from 1. */
  readonly line: number;
  readonly column: number;
}

/** `unknown` where only running the code could tell. */
export type Presence = 'present' | 'missing' | 'unknown';

export interface Parsed {
  readonly problems: readonly LintProblem[];
  /** Of the symbol, if one was asked for and the file has no problems. */
  readonly presence?: Presence;
}

/** A file's parse, or why there is none. */
export type ParseOutcome = Parsed | { readonly failure: string };

export type Parse = (request: ParseRequest) => Parsed;

/** Later errors mostly follow from the first ones. */
export const maxProblems = 10;
