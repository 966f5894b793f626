import { messageOf } from '../../lib/errors.ts';
import { refusal } from '../../lib/refusal.ts';
import { decodeLeniently } from '../../lib/text.ts';
import { fieldsOf, type Manifest } from '../../runtimes/nodejs/build/packages.ts';
import type { ZipEntry } from '../../storage/zip/zip-entry.ts';
import type { FileIndex } from '../code-tree.ts';

/** A zip's tree also knows its links, sizes and dates. */
export interface ShippedFiles extends FileIndex {
  readonly files: { has(name: string): boolean; get?(name: string): ZipEntry | undefined };
  read?(entry: ZipEntry): Promise<Buffer>;
}

/** For a file that may be larger than a manifest. Empty if there is none, and undefined if it is too large to look into. */
export async function lockText(
  tree: ShippedFiles,
  name: string,
  maxBytes = 8 * 2 ** 20,
): Promise<string | undefined> {
  const entry = tree.files.get?.(name);
  if (!entry || !tree.read) return tree.manifest(name);
  return entry.size > maxBytes ? undefined : decodeLeniently(await tree.read(entry));
}

export function refusingInvalid<T>(file: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    const format = file.endsWith('.toml') ? 'TOML' : 'JSON';
    const { line } = error as { line?: number };
    const place = line ? ` (line ${line})` : '';
    throw refusal('INVALID', `${file} is not valid ${format}: ${messageOf(error).split('\n')[0]}${place}.`);
  }
}

export const jsonIn = (file: string, text: string): Manifest =>
  refusingInvalid(file, () => fieldsOf(JSON.parse(text.trim() || '{}')));

/** The versions that a lockfile has of each package. */
export class Pins {
  readonly #versions = new Map<string, Set<string>>();

  constructor(pins: Iterable<readonly [name: string, version: string]>) {
    for (const [name, version] of pins)
      this.#versions.set(name, (this.#versions.get(name) ?? new Set()).add(version));
  }

  /** Whether it has the package, and only in other versions. */
  excludes(name: string, version: string): boolean {
    return this.#versions.get(name)?.has(version) === false;
  }
}
