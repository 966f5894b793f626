// `JSON.parse` cannot pause, and takes thirty times the memory of a text such as `[{},{},…]`. This reads the
// structure by itself, a little at a time and within limits, and leaves strings and numbers to `JSON.parse`.
import { parseJson } from './json.ts';
import type { Pacer } from './pacer.ts';
import { quote, refusal } from './refusal.ts';
import { TextBuilder } from './text-builder.ts';

/** What a reader that builds the value may hold. */
export interface ValueLimit {
  readonly most: number;
  exceeded(): Error;
}

type Container = unknown[] | Record<string, unknown>;
type Expected = 'value' | 'first item' | 'key' | 'first key' | 'colon' | 'comma' | 'end';

export const maxJsonDepth = 1000;
/** Of a key or a number. */
const maxWordLength = 1024;
const stepsBetweenPauses = 1024;

const space = /[ \t\r\n]*/y;
const literal = /[\w.+-]*/y;
/** It stops before the closing quote, and before an escape that is cut short. */
const stringContent = /(?:[^"\\]+|\\[^u]|\\u.{4})*/sy;
const [someList, someObject]: [Container, Container] = [[], {}];

/** Reads JSON that comes in pieces. It throws a SyntaxError for what is not JSON. */
export class JsonReader {
  /** As far as it has been read. Undefined for a blank text. */
  value: unknown;
  readonly #pacer: Pacer;
  readonly #limit: ValueLimit | undefined;
  readonly #open: Container[] = [];
  #expected: Expected = 'value';
  #values = 0;
  #key = '';
  /** Set while inside a string. */
  #string: TextBuilder | undefined;
  /** The end of the last piece, which only the next can make sense of. */
  #rest = '';
  #position = 0;

  /** With no limit it only checks the text, and builds nothing. */
  constructor(pacer: Pacer, limit?: ValueLimit) {
    this.#pacer = pacer;
    this.#limit = limit;
  }

  /** Resolves to whether there was a value, and not only white space. */
  async read(pieces: AsyncIterable<string> | Iterable<string>): Promise<boolean> {
    for await (const piece of pieces) await this.#readPiece(piece);
    // The space ends a number.
    if (this.#rest) await this.#readPiece(' ');
    if (this.#string !== undefined || this.#open.length > 0) throw new SyntaxError('it ends too early');
    return this.#expected === 'end';
  }

  async #readPiece(piece: string): Promise<void> {
    const text = this.#rest + piece;
    let at = 0;
    for (let steps = 0; at < text.length; steps++) {
      if (steps % stepsBetweenPauses === 0) await this.#pacer.pause();
      const next = this.#string ? this.#stepInString(this.#string, text, at) : this.#step(text, at);
      if (next === at) break;
      at = next;
    }
    this.#rest = text.slice(at);
    this.#position += at;
  }

  /** Each step tells where the next begins. It stays where it is if it needs more text. */
  #step(text: string, at: number): number {
    const sign = text.charAt(at);
    const expected = this.#expected;
    const wantsValue = expected === 'value' || expected === 'first item';
    const inList = Array.isArray(this.#open.at(-1));
    if (sign === '"' && (wantsValue || this.#wantsKey)) this.#string = new TextBuilder();
    else if (sign === ':' && expected === 'colon') this.#expected = 'value';
    else if (sign === ',' && expected === 'comma') this.#expected = inList ? 'value' : 'key';
    else if ((sign === '[' || sign === '{') && wantsValue) this.#enter(sign === '[');
    else if (sign === (inList ? ']' : '}') && (expected === 'comma' || expected.startsWith('first')))
      this.#leave();
    else if (' \t\r\n'.includes(sign)) return endOf(space, text, at);
    else if (wantsValue) return this.#stepOverLiteral(text, at);
    else throw this.#unexpected(sign, at);
    return at + 1;
  }

  #stepOverLiteral(text: string, at: number): number {
    const end = endOf(literal, text, at);
    requireShort('number', end - at);
    if (end === text.length) return at;
    const word = text.slice(at, end);
    const value = parseJson(word);
    if (value === undefined) throw this.#unexpected(word || text.charAt(at), at);
    this.#add(value);
    return end;
  }

  #stepInString(string: TextBuilder, text: string, at: number): number {
    const end = endOf(stringContent, text, at);
    const content = parseJson(`"${text.slice(at, end)}"`);
    if (typeof content !== 'string')
      throw new SyntaxError(
        `a string has a control character or a bad escape after position ${this.#position + at}`,
      );
    if (this.#limit) string.add(content);
    if (this.#wantsKey) requireShort('key', string.length);
    if (text[end] !== '"') return end;
    this.#string = undefined;
    if (this.#wantsKey) [this.#key, this.#expected] = [string.finish(), 'colon'];
    else this.#add(string.finish());
    return end + 1;
  }

  get #wantsKey(): boolean {
    return this.#expected === 'key' || this.#expected === 'first key';
  }

  #enter(isList: boolean): void {
    if (this.#open.length >= maxJsonDepth)
      throw refusal('TOO_LARGE', `The JSON is nested deeper than the limit of ${maxJsonDepth} levels.`);
    const standIn = isList ? someList : someObject;
    const container = this.#limit ? (isList ? [] : {}) : standIn;
    this.#add(container);
    this.#open.push(container);
    this.#expected = isList ? 'first item' : 'first key';
  }

  #leave(): void {
    this.#open.pop();
    this.#expected = this.#open.length > 0 ? 'comma' : 'end';
  }

  #add(value: unknown): void {
    const parent = this.#open.at(-1);
    this.#expected = parent ? 'comma' : 'end';
    if (!this.#limit) return;
    if (++this.#values > this.#limit.most) throw this.#limit.exceeded();
    if (!parent) this.value = value;
    else if (Array.isArray(parent)) parent.push(value);
    // An assignment to `__proto__` would change the prototype.
    else
      Object.defineProperty(parent, this.#key, {
        value,
        enumerable: true,
        writable: true,
        configurable: true,
      });
  }

  #unexpected(found: string, at: number): SyntaxError {
    return new SyntaxError(`${quote(found)} is not expected at position ${this.#position + at}`);
  }
}

function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  pattern.test(text);
  return pattern.lastIndex;
}

function requireShort(what: string, length: number): void {
  if (length > maxWordLength)
    throw refusal('TOO_LARGE', `A ${what} in the JSON is over the limit of ${maxWordLength} characters.`);
}
