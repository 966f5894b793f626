/** A sentence to append that offers the nearest known word, or nothing if none is near. */
export function suggestion(given: string, known: readonly string[]): string {
  const [nearest] = known.toSorted((a, b) => editDistance(given, a) - editDistance(given, b));
  const isNear = nearest !== undefined && editDistance(given, nearest) <= Math.min(2, nearest.length / 2);
  return isNear ? ` Did you mean "${nearest}"?` : '';
}

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const replaced = (above[j] ?? 0) + (a[i] === b[j] ? 0 : 1);
      row.push(Math.min(replaced, (above[j + 1] ?? 0) + 1, (row[j] ?? 0) + 1));
    }
    above = row;
  }
  return above.at(-1) ?? 0;
}
