import type { LeftOut } from './folder.ts';
import type { Reason } from './folder-rules.ts';

const headings: Record<Reason, string> = {
  credentials: 'Left out as credentials',
  'data directory': "Left out as a server's data",
  'virtual environment': 'Left out as virtual environments',
  'needless packages': 'Left out as packages that the server installs, or does not need',
  '.tenantryignore': 'Left out by .tenantryignore',
  '.gitignore': 'Left out by .gitignore',
  manifest: 'Left out as files of "tenantry apply"',
  clutter: 'Left out as history, caches or scratch files',
};
const maxNamed = 8;

/** A line for each reason, which names the paths that are nearest to the top. */
export function leftOutLines(leftOut: readonly LeftOut[], limit = maxNamed): string[] {
  const lines = Object.entries(headings).flatMap(([reason, heading]) => {
    const paths = leftOut.filter((each) => each.reason === reason).map(({ path }) => path);
    if (paths.length === 0) return [];
    const named = paths.sort((a, b) => depthOf(a) - depthOf(b)).slice(0, limit);
    const rest = paths.length > limit ? ` and ${paths.length - limit} more` : '';
    return [`${heading}: ${named.map(shown).join(', ')}${rest}`];
  });
  const maySurprise = leftOut.some(({ reason }) => reason === '.gitignore' || reason === 'credentials');
  return maySurprise ? [...lines, 'To send one of these, add the line "!PATH" to .tenantryignore.'] : lines;
}

const depthOf = (path: string): number => path.slice(0, -1).split('/').length;

/** A name that could pose as more of the list, or as a line of its own, is quoted. */
export function shown(path: string): string {
  return /[\p{Cc}",]/u.test(path) ? JSON.stringify(path) : path;
}
