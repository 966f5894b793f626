/** A line of a container's log, or a part of one, with the time that the kubelet gave the line. */
export interface StampedText {
  readonly stamp: string;
  readonly text: string;
}

/** The kubelet writes all nine digits, so these sort as text. */
const stamped = /^(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)) /;
const cutOffStamp = /^[\dTZ:.+-]{1,40}$/;

/** Takes the stamps off a log that comes in pieces. It waits for no line's end, which may be far off. */
export class StampReader {
  #stamp = '';
  #atLineStart = true;
  #cutOff = '';

  push(piece: string): StampedText[] {
    const parts = (this.#cutOff + piece).match(/[^\n]*\n|[^\n]+/g) ?? [];
    this.#cutOff = '';
    return parts.flatMap((part) => {
      if (this.#atLineStart && cutOffStamp.test(part)) {
        this.#cutOff = part;
        return [];
      }
      const [prefix = '', stamp = this.#stamp] = (this.#atLineStart && stamped.exec(part)) || [];
      this.#stamp = stamp;
      this.#atLineStart = part.endsWith('\n');
      return { stamp, text: part.slice(prefix.length) };
    });
  }
}
