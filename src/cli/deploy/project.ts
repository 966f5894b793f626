import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { FileIndex } from '../../code/code-tree.ts';
import type { Style } from '../../workloads/styles.ts';
import type { Folder, LeftOut } from './folder.ts';
import type { Source } from './source.ts';

/** A path that the function cannot do without. */
export interface Need {
  readonly path: string;
  readonly why: string;
  /** Other needs are for what `.gitignore` leaves out, and never lead to advice to send credentials. */
  readonly isCredential?: boolean;
}

/** What the function will be, as far as that is known before the server has seen the code. */
export interface Target {
  readonly entrypoint: string | undefined;
  readonly style: Style | undefined;
  readonly hasBuildSecret: boolean;
}

/** Whether a path is left out although nobody said that the function can do without it. */
export function isUnasked(omission: LeftOut | undefined): boolean {
  return omission?.reason === '.gitignore' || omission?.reason === 'needless packages';
}

/** A folder's files, both those that are sent and those that are not. */
export class Project {
  readonly root: string;
  readonly sent: FileIndex;
  /** As it would be sent without `.gitignore`. Its names stop at the folders that are not walked. */
  readonly unfiltered: FileIndex;
  /** What `.gitignore` leaves out. A folder's path ends in a slash. */
  readonly ignored: readonly string[];
  readonly #leftOut: ReadonlyMap<string, LeftOut>;

  constructor({ files }: Source, { root, leftOut }: Folder) {
    // Only ASCII names are looked for. What is wrong with a file's encoding is for the server to say.
    const read = (name: string): Promise<string> =>
      readFile(join(root, name)).then(
        async (bytes) => (await import('../../lib/text.ts')).decodeLeniently(bytes),
        () => '',
      );
    this.root = root;
    this.#leftOut = new Map(leftOut.map((each) => [each.path.replace(/\/$/, ''), each]));
    const sent = new Set(files);
    this.sent = { names: files, files: sent, manifest: async (name) => (sent.has(name) ? read(name) : '') };
    this.ignored = leftOut.filter(({ reason }) => reason === '.gitignore').map(({ path }) => path);
    this.unfiltered = {
      names: [...files, ...this.ignored],
      files: { has: (name) => sent.has(name) || this.omissionOf(name)?.reason === '.gitignore' },
      manifest: read,
    };
  }

  /** What keeps a path from being sent. Undefined if it is sent, or does not exist. */
  omissionOf(path: string): LeftOut | undefined {
    const parts = posix.normalize(path).split('/');
    const omission = parts
      .map((_, last) => this.#leftOut.get(parts.slice(0, last + 1).join('/')))
      .find(Boolean);
    return omission && this.has(path) ? omission : undefined;
  }

  has(path: string): boolean {
    return existsSync(join(this.root, path));
  }

  /** A manifest that is not valid counts as empty here, since the server says what is wrong with it. */
  async json(name: string): Promise<Record<string, unknown>> {
    try {
      return fieldsOf(JSON.parse(await this.sent.manifest(name)));
    } catch {
      return {};
    }
  }
}

export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null ? { ...value } : {};
}

export function leadsOutside(path: string): boolean {
  return /^(\.\.(\/|$)|[/~])/.test(posix.normalize(path));
}
