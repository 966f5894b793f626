// What counts as the files of a zip, and their hash. The command line hashes a folder in the same way, so the
// server can tell with no upload whether a function has it as its code.
import { createHash } from 'node:crypto';
import { sha256 } from '../lib/hash.ts';
import type { ZipEntry } from '../storage/zip/zip-entry.ts';

export type HashedEntry = Pick<ZipEntry, 'name' | 'kind' | 'target' | 'isExecutable'>;
type Content = AsyncIterable<Buffer> | Iterable<Buffer>;

/** What file managers add to a folder or a zip. */
const litter = /(^|\/)(__MACOSX(\/|$)|(\.DS_Store|\._[^/]*|Thumbs\.db|desktop\.ini)$)/;

/** The entry's name and target in the tree under `prefix`, unless it is litter or lies elsewhere. */
export function placeOf(entry: HashedEntry, prefix = ''): Pick<ZipEntry, 'name' | 'target'> | undefined {
  // macOS writes an accent apart from its letter, while the code that names the file does not.
  const [path, target] = [entry.name.normalize(), entry.target.normalize()];
  if (litter.test(path) || path === '' || !path.startsWith(prefix)) return undefined;
  return { name: path.slice(prefix.length), target };
}

/** The one folder that holds every one of these files, if there is one. */
export function onlyFolderOf(names: readonly string[]): string | undefined {
  const [folder] = names[0]?.split('/') ?? [];
  return names.every((name) => name.startsWith(`${folder}/`)) ? folder : undefined;
}

/** The same whatever their order, dates and compression. */
export async function contentHashOf<Entry extends HashedEntry>(
  entries: readonly Entry[],
  contentOf: (entry: Entry) => Content,
): Promise<string> {
  const hashes: string[] = [];
  for (const entry of entries) {
    const { name, kind, target, isExecutable } = entry;
    const hash = createHash('sha256').update(JSON.stringify([name, kind, target, isExecutable]));
    for await (const chunk of contentOf(entry)) hash.update(chunk);
    hashes.push(hash.digest('base64'));
  }
  return sha256(hashes.sort().join());
}

/**
 * The content hashes that a zip of these entries may be stored with. Whether a single top folder is unwrapped
 * depends on the function, so there are then two.
 */
export async function digestOf<Entry extends HashedEntry>(
  entries: readonly Entry[],
  contentOf: (entry: Entry) => Content,
): Promise<string> {
  const under = (prefix: string) =>
    entries.flatMap((original) => {
      const place = placeOf(original, prefix);
      return place ? { ...original, ...place, original } : [];
    });
  const whole = under('');
  const folder = onlyFolderOf(whole.filter(({ kind }) => kind !== 'folder').map(({ name }) => name));
  const hashes: string[] = [];
  for (const tree of folder === undefined ? [whole] : [whole, under(`${folder}/`)])
    hashes.push(await contentHashOf(tree, ({ original }) => contentOf(original)));
  return hashes.join();
}

/** That of a single text is its SHA-256. */
export const hashesIn = (digest: string): string[] => digest.split(',', 2);
