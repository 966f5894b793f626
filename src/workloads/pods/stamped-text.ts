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
      const [prefix = '', stamp = ''] = this.#atLineStart ? (stamped.exec(part) ?? []) : ['', this.#stamp];
      this.#stamp = stamp;
      this.#atLineStart = part.endsWith('\n');
      // The kubelet writes its own failures into the answer, with no stamp.
      return stamp ? { stamp, text: part.slice(prefix.length) } : [];
    });
  }
}

/**
 * How far a log has been read. A stamp alone does not tell: lines can share one, a reading can end within a line,
 * and a line of stderr can follow a later one of stdout.
 */
export class LogPosition {
  /** The latest that has been read. */
  stamp: string;
  /** How much has been read from the first line with that stamp on. */
  #length = Number.POSITIVE_INFINITY;

  /** Begins after the lines with this stamp. */
  constructor(stamp = '') {
    this.stamp = stamp;
  }

  /** For one reading, which may begin before the position. It gives what is new of each part, and moves past it. */
  startReading(): (part: StampedText) => string {
    let toSkip = this.#length;
    let isReached = false;
    return ({ stamp, text }) => {
      if (stamp > this.stamp) [this.stamp, this.#length, toSkip] = [stamp, 0, 0];
      isReached ||= stamp === this.stamp;
      if (!isReached) return '';
      const unread = text.slice(toSkip);
      toSkip -= text.length - unread.length;
      this.#length += unread.length;
      return unread;
    };
  }
}
