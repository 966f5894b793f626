/** The candidate that a word is most likely a slip for, if any is close. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const [best] = candidates
    .map((candidate) => ({ candidate, distance: distance(plain(word), plain(candidate)) }))
    .sort((a, b) => a.distance - b.distance);
  if (best && best.distance <= Math.min(2, word.length / 2)) return best.candidate;
  // Such as `timeout` for `timeoutSeconds`.
  return word.length < 4 ? undefined : candidates.find((each) => plain(each).startsWith(plain(word)));
}

const plain = (word: string): string => word.toLowerCase().replace(/[-_]/g, '');

/** Levenshtein's. */
function distance(a: string, b: string): number {
  let row = Array.from(b, (_, column) => column + 1);
  let result = b.length;
  for (const [line, letter] of [...a].entries()) {
    let diagonal = line;
    result = line + 1;
    row = row.map((above, column) => {
      result = Math.min(result + 1, above + 1, diagonal + (letter === b[column] ? 0 : 1));
      diagonal = above;
      return result;
    });
  }
  return result;
}
