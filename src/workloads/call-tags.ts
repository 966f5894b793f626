// How the built-in hosts say which call wrote a line, and the one reader of it. Each mark starts with the unit
// separator, U+001F, which a terminal does not show, so `kubectl logs` has `[<request id>] <text>`.
//
//   ␟[<id>]<space>   starts a line of that call
//   ␟<line break>    sets an unfinished line aside
//   ␟[<id>]+         takes that line up again, with an empty id if it is of no call
//
// So a host need not hold text back, where a crash would lose it. It sets a line aside after each write that leaves
// it unfinished, since a container's runtime logs nothing before a line break, unless that would cut a character in
// two. It finishes a call's lines when the call ends. It tags every line of a call, and writes a separator in the
// call's own text as `^_`, so nothing that a call logs can pass for a line of another.
import type { Cancel, Clock } from '../lib/clock.ts';
import { LineSplitter } from '../lib/line-splitter.ts';
import { withoutFunctionTokens } from './function-access.ts';
import { maxLineLength } from './index.ts';

/** Consecutive lines of one call, or of none that is known. */
export interface CallLines {
  readonly requestId: string | undefined;
  readonly lines: string[];
}

const separator = '\x1f';
/** What `requestIdOf` lets through. The hosts check it again, since others can reach them too. */
const idCharacter = '[\\w.:=-]';
const tag = `${separator}\\[(${idCharacter}{0,128})\\]([ +])`;
const markOrBreak = new RegExp(`${tag}|${separator}?\n`, 'g');
const cutOffMark = new RegExp(`${separator}(\\[${idCharacter}{0,128}\\]?)?$`);
/** A function can write marks by itself, and must not fill the server's memory with them. */
const maxLinesSetAside = 128;
/** An unfinished line is passed on at the second sweep that finds it, which is within a second. */
const sweepMs = 400;

/** A container's log has only whole lines, so text that stops within one has merely been read in part. */
type Source = 'pipe' | 'container';

/** Turns one stream's text, which comes in pieces, into lines without tags. */
export class CallTagReader {
  /** By request id, oldest first. Text of no known call has the id ''. */
  readonly #setAside = new Map<string, LineSplitter>();
  /** The unfinished lines that the last sweep found. */
  #swept = new Set<LineSplitter>();
  #requestId = '';
  #line = new LineSplitter(maxLineLength);
  /** Whether the line may have been passed on unfinished. If so, its line break alone is no new line. */
  #isResumed = false;
  #cutOff = '';
  #completed: CallLines[] = [];

  get hasLinesToSweep(): boolean {
    return this.#setAside.size > 0 || !this.#line.isEmpty;
  }

  /** The lines that this piece completes. */
  push(piece: string): CallLines[] {
    const whole = this.#cutOff + piece;
    this.#cutOff = cutOffMark.exec(whole)?.[0] ?? '';
    const text = whole.slice(0, whole.length - this.#cutOff.length);
    let position = 0;
    for (const { 0: mark, 1: requestId, 2: kind, index } of text.matchAll(markOrBreak)) {
      this.#append(text.slice(position, index));
      position = index + mark.length;
      if (requestId !== undefined) this.#startLine(requestId, kind === '+');
      else if (mark === '\n') this.#endLine();
      else this.#setLineAside();
    }
    this.#append(text.slice(position));
    return this.#completed.splice(0);
  }

  /** The lines that have been unfinished since the last sweep, as far as they have got. */
  sweep(source: Source): CallLines[] {
    for (const [requestId, line] of this.#setAside)
      if (this.#swept.has(line)) this.#stopWaitingFor(requestId);
    if (source === 'pipe' && this.#swept.has(this.#line)) {
      this.#complete(this.#requestId, this.#line.end());
      this.#isResumed = true;
    }
    this.#swept = new Set([...this.#setAside.values(), this.#line].filter((line) => !line.isEmpty));
    return this.#completed.splice(0);
  }

  /** All the lines that were never finished. */
  end(): CallLines[] {
    for (const requestId of this.#setAside.keys()) this.#stopWaitingFor(requestId);
    this.#append(this.#cutOff);
    this.#cutOff = '';
    this.#complete(this.#requestId, this.#line.end());
    return this.#completed.splice(0);
  }

  #append(text: string): void {
    if (text !== '') this.#complete(this.#requestId, this.#line.push(text));
  }

  #startLine(requestId: string, isResumed: boolean): void {
    // A child process, which the host does not see, may have left its line unfinished.
    this.#complete(this.#requestId, this.#line.end());
    this.#swept.delete(this.#line);
    this.#requestId = requestId;
    this.#isResumed = isResumed;
    if (!isResumed) return;
    this.#line = this.#setAside.get(requestId) ?? this.#line;
    this.#setAside.delete(requestId);
  }

  #endLine(): void {
    if (!this.#isResumed || !this.#line.isEmpty) this.#append('\n');
    this.#startLine('', false);
  }

  #setLineAside(): void {
    this.#stopWaitingFor(this.#requestId);
    this.#setAside.set(this.#requestId, this.#line);
    this.#line = new LineSplitter(maxLineLength);
    this.#startLine('', false);
    const [oldest = ''] = this.#setAside.keys();
    if (this.#setAside.size > maxLinesSetAside) this.#stopWaitingFor(oldest);
  }

  #stopWaitingFor(requestId: string): void {
    this.#complete(requestId, this.#setAside.get(requestId)?.end() ?? []);
    this.#setAside.delete(requestId);
  }

  #complete(id: string, written: string[]): void {
    if (written.length === 0) return;
    const lines = written.map(withoutFunctionTokens);
    const requestId = id || undefined;
    const last = this.#completed.at(-1);
    if (last && last.requestId === requestId) last.lines.push(...lines);
    else this.#completed.push({ requestId, lines });
  }
}

/** Passes a running instance's lines on as they end, and does not wait long for one that has no line break. */
export class LiveOutput {
  readonly #reader = new CallTagReader();
  readonly #clock: Clock;
  readonly #source: Source;
  readonly #pass: (completed: CallLines[]) => void;
  #nextSweep: Cancel | undefined;

  constructor(clock: Clock, source: Source, pass: (completed: CallLines[]) => void) {
    this.#clock = clock;
    this.#source = source;
    this.#pass = pass;
  }

  push(piece: string): void {
    this.#pass(this.#reader.push(piece));
    this.#sweepSoon();
  }

  end(): void {
    this.#nextSweep?.();
    this.#nextSweep = undefined;
    this.#pass(this.#reader.end());
  }

  #sweepSoon(): void {
    if (this.#nextSweep || !this.#reader.hasLinesToSweep) return;
    this.#nextSweep = this.#clock.after(sweepMs, () => {
      this.#nextSweep = undefined;
      this.#pass(this.#reader.sweep(this.#source));
      this.#sweepSoon();
    });
  }
}

/** For quoting a host's output in a message. */
export function withoutCallTags(output: string): string {
  const reader = new CallTagReader();
  return [...reader.push(output), ...reader.end()].flatMap(({ lines }) => lines).join('\n');
}
