import { Bitmap } from '../../lib/bitmap.ts';

/** There are two to the power of this many shared rows, and each costs every slot one bit. */
const rowBits = 10;
/** The characters below this code have a row to themselves, since a search for one finds so many. */
const ownRows = 128;
/** More rows than these rule out little more. */
const rowsPerSearch = 6;
/** Checking so many texts takes about as long as the rest of a request. */
const broadSearch = 1000;
const broadSearchesKept = 32;

/**
 * Finds the slots whose text has a given part. Each run of one to three characters is hashed to a row, which
 * holds the slots that have such a run. So its memory does not depend on the texts, but a row only tells which
 * slots cannot match, and the rest must be checked.
 */
export class TextIndex {
  readonly #texts: string[] = [];
  readonly #rows = new Map<number, Bitmap>();
  /** The exact answers to the latest searches that were costly to check, which are kept up to date. */
  readonly #answers = new Map<string, Bitmap>();

  /** An empty text takes the slot out. */
  set(slot: number, text: string): void {
    for (const row of rowsOf(this.#texts[slot] ?? '')) this.#rows.get(row)?.delete(slot);
    this.#texts[slot] = text;
    for (const row of rowsOf(text)) {
      if (!this.#rows.has(row)) this.#rows.set(row, new Bitmap());
      this.#rows.get(row)?.add(slot);
    }
    for (const [search, answer] of this.#answers) {
      if (text.includes(search)) answer.add(slot);
      else answer.delete(slot);
    }
  }

  matches(slot: number, search: string): boolean {
    return (this.#texts[slot] as string).includes(search);
  }

  /** Takes out most of the slots that do not match, without looking at any text. */
  narrow(slots: Bitmap, search: string): void {
    const answer = this.#answers.get(search);
    for (const row of answer ? [answer] : this.#rarestRowsOf(search)) slots.intersect(row);
  }

  /** Takes out all that do not match, from slots that have been narrowed. `all` has every slot. */
  check(slots: Bitmap, search: string, all: Bitmap): void {
    if (search.length === 1 && search.charCodeAt(0) < ownRows) return;
    if (slots.size > broadSearch) slots.intersect(this.#answers.get(search) ?? this.#answer(search, all));
    else this.#checkEach(slots, search);
  }

  #answer(search: string, all: Bitmap): Bitmap {
    const answer = all.copy();
    this.narrow(answer, search);
    this.#checkEach(answer, search);
    this.#answers.set(search, answer);
    if (this.#answers.size > broadSearchesKept) this.#answers.delete(this.#answers.keys().next().value ?? '');
    return answer;
  }

  #checkEach(slots: Bitmap, search: string): void {
    for (const slot of slots.members()) if (!this.matches(slot, search)) slots.delete(slot);
  }

  #rarestRowsOf(search: string): Bitmap[] {
    // Any part of the search rules slots out, so a long one need not be gone through.
    return [...new Set(rowsOf(search.slice(0, 256)))]
      .map((row) => this.#rows.get(row) ?? new Bitmap())
      .sort((a, b) => a.size - b.size)
      .slice(0, rowsPerSearch);
  }
}

function rowsOf(text: string): number[] {
  const rows: number[] = [];
  for (let start = 0; start < text.length; start++) {
    for (let end = start, hash = 1; end < Math.min(start + 3, text.length); end++) {
      const code = text.charCodeAt(end);
      hash = Math.imul(hash ^ (hash >>> 15) ^ code, 0x9e3779b1);
      rows.push(end === start && code < ownRows ? code : ownRows + (hash >>> (32 - rowBits)));
    }
  }
  return rows;
}
