/** A set of small whole numbers, with one bit for each. Its set operations take 32 of them at a step. */
export class Bitmap {
  #words: Int32Array;
  /** Unknown after a set operation, until it is asked for. */
  #size: number | undefined;

  constructor(words = new Int32Array(0)) {
    this.#words = words;
  }

  static of(members: Iterable<number>): Bitmap {
    const bitmap = new Bitmap();
    for (const member of members) bitmap.add(member);
    return bitmap;
  }

  get size(): number {
    this.#size ??= this.countShared(this);
    return this.#size;
  }

  has(member: number): boolean {
    const index = member >>> 5;
    return index < this.#words.length && ((this.#words[index] as number) & (1 << member)) !== 0;
  }

  add(member: number): void {
    if (this.has(member)) return;
    const index = member >>> 5;
    if (index >= this.#words.length) this.#growTo(Math.max(index + 1, Math.ceil(this.#words.length * 1.25)));
    (this.#words[index] as number) |= 1 << member;
    if (this.#size !== undefined) this.#size++;
  }

  delete(member: number): void {
    if (!this.has(member)) return;
    (this.#words[member >>> 5] as number) &= ~(1 << member);
    if (this.#size !== undefined) this.#size--;
  }

  copy(): Bitmap {
    return new Bitmap(this.#words.slice());
  }

  /** Keeps only the members that the other has too. */
  intersect(other: Bitmap): void {
    const [words, theirs] = [this.#words, other.#words];
    const shared = Math.min(words.length, theirs.length);
    for (let index = 0; index < shared; index++) (words[index] as number) &= theirs[index] as number;
    words.fill(0, shared);
    this.#size = undefined;
  }

  subtract(other: Bitmap): void {
    const [words, theirs] = [this.#words, other.#words];
    const shared = Math.min(words.length, theirs.length);
    for (let index = 0; index < shared; index++) (words[index] as number) &= ~(theirs[index] as number);
    this.#size = undefined;
  }

  unite(other: Bitmap): void {
    if (other.#words.length > this.#words.length) this.#growTo(other.#words.length);
    const [words, theirs] = [this.#words, other.#words];
    for (let index = 0; index < theirs.length; index++) (words[index] as number) |= theirs[index] as number;
    this.#size = undefined;
  }

  countShared(other: Bitmap): number {
    const [words, theirs] = [this.#words, other.#words];
    const shared = Math.min(words.length, theirs.length);
    let count = 0;
    for (let index = 0; index < shared; index++) {
      const word = (words[index] as number) & (theirs[index] as number);
      if (word !== 0) count += bitsIn(word);
    }
    return count;
  }

  /** In rising order. */
  members(): number[] {
    const [words, members] = [this.#words, [] as number[]];
    for (let index = 0; index < words.length; index++) {
      for (let word = words[index] as number; word !== 0; word &= word - 1)
        members.push(index * 32 + 31 - Math.clz32(word & -word));
    }
    return members;
  }

  #growTo(length: number): void {
    const words = new Int32Array(length);
    words.set(this.#words);
    this.#words = words;
  }
}

/** Adds the bits up in pairs, then in fours, then in bytes. */
function bitsIn(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
