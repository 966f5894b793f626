import type { Language } from '../../workloads/languages.ts';
import type { Style } from '../../workloads/styles.ts';

export type ParsedLanguage = Exclude<Language, 'go'>;

export interface ParseRequest {
  readonly language: ParsedLanguage;
  readonly file: string;
  readonly text: string;
  /** Ruby's parser gets these in place of the text. */
  readonly source: Uint8Array;
  /** A function to look for. Empty asks for a Node.js module's default handler. */
  readonly symbol?: string;
  /** Code that came with no file name, which may be TypeScript that nothing will strip. */
  readonly isInline?: boolean;
  /** Whether the project has a `build` script, which may compile JSX in any script. */
  readonly isBuilt?: boolean;
}

/** Asks for the style of a whole project. */
export interface InferRequest {
  readonly language: 'nodejs' | 'python';
  /** If it is stated, only its entrypoint is looked for. */
  readonly style: Style | undefined;
  /** The text of the project's own sources, by path. */
  readonly sources: ReadonlyMap<string, string>;
  /** The files that the entrypoint may mean, best first, and what it names in them. */
  readonly candidates: readonly string[];
  readonly symbol: string;
  /** The one that a host would load in Fission's style. */
  readonly fissionFile: string | undefined;
  readonly isBuilt: boolean;
}

/** Stands for the text of a source that is too large to read. It parses in no language. */
export const unread = '(';

export interface Inferred {
  readonly style: Style;
  /** Undefined where the one that was given fits, or the default. */
  readonly entrypoint?: string | undefined;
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
  /** Whether inline code that is not JavaScript is TypeScript. */
  readonly isTypeScript?: boolean | undefined;
}

export interface Failure {
  readonly failure: string;
}

/** A file's parse, or why there is none. */
export type ParseOutcome = Parsed | Failure;

export const isTypeScript = (file: string): boolean => /\.([cm]?ts|tsx)$/.test(file);

export type Parse = (request: ParseRequest) => Parsed;

/** Later errors mostly follow from the first ones. */
export const maxProblems = 10;
