import { structuredPatch } from 'diff';

export interface DiffLine {
  /** A `gap` stands for unchanged lines that are left out, and a `note` is about the line before it. */
  readonly kind: 'added' | 'removed' | 'kept' | 'gap' | 'note';
  /** In the old text if it was removed, and otherwise in the new. */
  readonly number?: number;
  readonly text: string;
}

/** At worst, each changed line costs a pass over all lines, and the page waits for that. */
const most = { changedLines: 1000, comparisons: 50_000_000 };

/** The changed lines with three around each. Nothing if the texts are too far apart to compare. */
export function diffLines(before: string, after: string): DiffLine[] | undefined {
  const lineCount = (before + after).split('\n').length;
  const maxEditLength = Math.min(most.changedLines, Math.floor(most.comparisons / lineCount));
  // The editor writes plain line feeds, whatever the file had.
  const patch = structuredPatch('', '', before, after, '', '', {
    context: 3,
    stripTrailingCr: true,
    maxEditLength,
  });
  return patch?.hunks.flatMap(({ oldStart, newStart, lines }) => {
    let [old, now] = [oldStart, newStart];
    const numbered = lines.map((line): DiffLine => {
      const text = line.slice(1);
      if (line.startsWith('\\')) return { kind: 'note', text: text.trim() };
      if (line.startsWith('-')) return { kind: 'removed', number: old++, text };
      if (line.startsWith('+')) return { kind: 'added', number: now++, text };
      old++;
      return { kind: 'kept', number: now++, text };
    });
    return newStart > 1 ? [{ kind: 'gap', text: '⋯' } as const, ...numbered] : numbered;
  });
}
