import { Pacer } from '../lib/pacer.ts';
import { quote, refusal } from '../lib/refusal.ts';
import { decodeLeniently } from '../lib/text.ts';
import { TreeCheck, type UnzipLimits, type ZipEntry } from '../storage/zip/zip-entry.ts';
import type { ZipReader } from '../storage/zip/zip-reader.ts';
import { onlyFolderOf, placeOf } from './content-hash.ts';

const maxManifestBytes = 2 ** 20;
const maxListed = 20;

/** What it takes to tell a function's entry files and dependencies. The command line has one for a folder. */
export interface FileIndex {
  readonly names: readonly string[];
  readonly files: { has(name: string): boolean };
  manifest(name: string): Promise<string>;
}

/** The files of a zip as a function will see them. */
export class CodeTree implements FileIndex {
  readonly entries: readonly ZipEntry[];
  /** Files and links, by name. */
  readonly files: ReadonlyMap<string, ZipEntry>;
  readonly #zip: ZipReader;
  readonly #limits: UnzipLimits;

  private constructor(
    zip: ZipReader,
    limits: UnzipLimits,
    entries: ZipEntry[],
    files: Map<string, ZipEntry>,
  ) {
    this.#zip = zip;
    this.#limits = limits;
    this.entries = entries;
    this.files = files;
  }

  /** The tree under `prefix`, without litter. An entry that needs no change stays the same object. */
  static async of(zip: ZipReader, limits: UnzipLimits, prefix = ''): Promise<CodeTree> {
    const [entries, files] = [[] as ZipEntry[], new Map<string, ZipEntry>()];
    const [check, pacer] = [new TreeCheck(limits), new Pacer()];
    for (const original of zip.entries) {
      await pacer.pause();
      const place = placeOf(original, prefix);
      if (!place) continue;
      const { name, target } = place;
      const isSame = name === original.name && target === original.target;
      const entry = isSame ? original : { ...original, name, target, isPortable: false };
      check.add(entry);
      entries.push(entry);
      if (entry.kind !== 'folder') files.set(name, entry);
    }
    if (files.size === 0) throw refusal('INVALID', 'The zip is empty: it has no files.');
    return new CodeTree(zip, limits, entries, files);
  }

  get names(): string[] {
    return [...this.files.keys()];
  }

  /** The one folder that holds every file, if there is one. */
  get onlyFolder(): string | undefined {
    return onlyFolderOf(this.names);
  }

  inside(folder: string): Promise<CodeTree> {
    return CodeTree.of(this.#zip, this.#limits, `${folder}/`);
  }

  read(entry: ZipEntry): Promise<Buffer> {
    return this.#zip.read(entry);
  }

  /** A look into a small file such as package.json, even a stored or vendored one. Empty if there is none. */
  async manifest(name: string): Promise<string> {
    const entry = this.files.get(name);
    if (entry?.kind !== 'file') return '';
    if (entry.size > maxManifestBytes)
      throw refusal('TOO_LARGE', `${name} has more than ${maxManifestBytes} bytes.`);
    return decodeLeniently(await this.read(entry));
  }

  /** For messages: the files nearest to the root. */
  get summary(): string {
    const byDepth: string[][] = [[], [], []];
    for (const name of this.files.keys()) {
      const level = byDepth[name.split('/', byDepth.length).length - 1];
      if (level && level.length < maxListed) level.push(name);
    }
    const listed = byDepth.flatMap((level) => level.sort()).slice(0, maxListed);
    const rest = this.files.size - listed.length;
    return listed.map(quote).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
  }
}
