// How the built-in hosts say which call wrote a line, and the one reader of it. Each mark starts with the unit
// separator, U+001F, which a terminal does not show, so `kubectl logs` has `[<request id>] <text>`.
//
//   ␟[<id>]<space>   starts a line of that call
//   ␟<line break>    sets an unfinished line aside, because another call has something to write
//   ␟[<id>]+         takes that line up again. A host finishes a call's lines when the call ends
//
// So a host need not hold text back, where a crash would lose it. It tags every line of a call, and writes a
// separator in the call's own text as `^_`, so nothing that a call logs can pass for a line of another.
import { LineSplitter } from '../lib/line-splitter.ts';
import { maxLineLength } from './index.ts';

/** Consecutive lines of one call, or of none that is known. */
export interface CallLines {
  readonly requestId: string | undefined;
  readonly lines: string[];
}

const separator = '\x1f';
/** What `requestIdOf` lets through. The hosts check it again, since others can reach them too. */
const idCharacter = '[\\w.:=-]';
const tag = `${separator}\\[(${idCharacter}{1,128})\\]([ +])`;
const markOrBreak = new RegExp(`${tag}|${separator}?\n`, 'g');
const cutOffMark = new RegExp(`${separator}(\\[${idCharacter}{0,128}\\]?)?$`);
/** A function can write marks by itself, and must not fill the server's memory with them. */
const maxLinesSetAside = 128;

/** Turns one stream's text, which comes in pieces, into lines without tags. */
export class CallTagReader {
  /** By request id, oldest first. */
  readonly #setAside = new Map<string, LineSplitter>();
  #requestId: string | undefined;
  #line = new LineSplitter(maxLineLength);
  #cutOff = '';
  #completed: CallLines[] = [];

  /** The lines that this piece completes. */
  push(piece: string): CallLines[] {
    const whole = this.#cutOff + piece;
    this.#cutOff = cutOffMark.exec(whole)?.[0] ?? '';
    const text = whole.slice(0, whole.length - this.#cutOff.length);
    let position = 0;
    for (const { 0: mark, 1: requestId, 2: kind, index } of text.matchAll(markOrBreak)) {
      this.#append(text.slice(position, index));
      position = index + mark.length;
      if (requestId) this.#startLine(requestId, kind === '+');
      else if (mark !== '\n' && this.#requestId) this.#setLineAside(this.#requestId);
      else this.#endLine(mark);
    }
    this.#append(text.slice(position));
    return this.#completed.splice(0);
  }

  /** The lines that wait to be taken up again, as far as they have got. */
  takeSetAside(): CallLines[] {
    for (const requestId of this.#setAside.keys()) this.#stopWaitingFor(requestId);
    return this.#completed.splice(0);
  }

  /** All the lines that were never finished. */
  end(): CallLines[] {
    this.#completed = this.takeSetAside();
    this.#append(this.#cutOff);
    this.#cutOff = '';
    this.#complete(this.#requestId, this.#line.end());
    return this.#completed.splice(0);
  }

  #append(text: string): void {
    if (text !== '') this.#complete(this.#requestId, this.#line.push(text));
  }

  #startLine(requestId: string, resumed: boolean): void {
    // A child process, which the host does not see, may have left its line unfinished.
    this.#complete(this.#requestId, this.#line.end());
    this.#requestId = requestId;
    if (!resumed) return;
    this.#line = this.#setAside.get(requestId) ?? this.#line;
    this.#setAside.delete(requestId);
  }

  #endLine(ending: string): void {
    this.#append(ending);
    this.#requestId = undefined;
  }

  #setLineAside(requestId: string): void {
    this.#stopWaitingFor(requestId);
    this.#setAside.set(requestId, this.#line);
    this.#line = new LineSplitter(maxLineLength);
    this.#requestId = undefined;
    const [oldest] = this.#setAside.keys();
    if (oldest && this.#setAside.size > maxLinesSetAside) this.#stopWaitingFor(oldest);
  }

  #stopWaitingFor(requestId: string): void {
    this.#complete(requestId, this.#setAside.get(requestId)?.end() ?? []);
    this.#setAside.delete(requestId);
  }

  #complete(requestId: string | undefined, lines: string[]): void {
    if (lines.length === 0) return;
    const last = this.#completed.at(-1);
    if (last && last.requestId === requestId) last.lines.push(...lines);
    else this.#completed.push({ requestId, lines });
  }
}

/** For quoting a host's output in a message. */
export function withoutCallTags(output: string): string {
  const reader = new CallTagReader();
  return [...reader.push(output), ...reader.end()].flatMap(({ lines }) => lines).join('\n');
}
