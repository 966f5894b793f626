/** How many lines are on show while the reader follows the end, and at most while they read further up. */
export const linesKept = { following: 1000, reading: 5000 };

interface Line {
  readonly id: string;
}

/** A stretch of a log with no gap in it, oldest first. */
export interface Held<Entry extends Line> {
  readonly lines: readonly Entry[];
  readonly hasOlder: boolean;
  /** There are newer lines, which could not be added without a gap or without growing too long. */
  readonly behind?: boolean;
}

export function joined<Entry extends Line>(held: readonly Entry[], more: readonly Entry[]): Entry[] {
  // The held objects win, so that their rows are not drawn again.
  const byId = new Map([...more, ...held].map((line) => [line.id, line]));
  return [...byId.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
}

/**
 * Adds a stream's latest lines. A stream begins with a line that is held, so if none of its lines is as old as
 * that, some in between were missed. Nothing is ever taken away from under a reader who has scrolled up.
 */
export function advanced<Entry extends Line>(
  held: Held<Entry>,
  latest: readonly Entry[],
  following: boolean,
): Held<Entry> {
  const newest = held.lines.at(-1);
  const missed = newest !== undefined && latest.length > 0 && latest.every(({ id }) => id > newest.id);
  // What has been let go of at the top does not come back by itself.
  const leastId = (held.hasOlder && held.lines[0]?.id) || '';
  const lines = joined(
    missed ? [] : held.lines,
    latest.filter(({ id }) => id >= leastId),
  );
  if (following)
    return {
      lines: lines.slice(-linesKept.following),
      hasOlder: held.hasOlder || missed || lines.length > linesKept.following,
    };
  const full = lines.length > Math.max(linesKept.reading, held.lines.length);
  return missed || full ? { ...held, behind: true } : { ...held, lines };
}
