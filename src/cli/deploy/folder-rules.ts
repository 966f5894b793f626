import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { IgnoreFile, readPatterns, type Verdict } from './ignore-file.ts';
import { isBuildInput, type Unwanted } from './well-known.ts';

export type Reason = '.gitignore' | '.tenantryignore' | 'needless packages' | Unwanted;

interface Layers {
  /** The path from the top of the repository to the deployed folder. */
  readonly prefix: string;
  /** In each list, the file that is nearest comes first. */
  readonly git: readonly IgnoreFile[];
  readonly own: readonly IgnoreFile[];
  /** As `own`, but only what is named is included, so that `!dist/**` takes no credentials along. */
  readonly ownByName: readonly IgnoreFile[];
}

/** The ignore files that are in force in one folder. Paths are within the deployed folder. */
export class FolderRules {
  readonly #layers: Layers;
  /** Where each ignore file that has been read lies. The rules of all of a walk's folders share it. */
  readonly locations: string[];

  private constructor(layers: Layers, locations: string[]) {
    this.#layers = layers;
    this.locations = locations;
  }

  /** The rules of the folders above `root`, up to the top of its repository. There are none outside one. */
  static async above(root: string): Promise<FolderRules> {
    const chain = pathFromRepository(await realpath(root));
    let rules = new FolderRules({ prefix: '', git: [], own: [], ownByName: [] }, []);
    for (const next of chain.slice(1)) {
      rules = await rules.reading(dirname(next), '');
      rules = rules.#with({ prefix: `${rules.#layers.prefix}${basename(next)}/` });
    }
    return rules;
  }

  /** Adds the ignore files of `folder`, which lies at `location`. */
  async reading(location: string, folder: string, mayHave = (_name: string) => true): Promise<FolderRules> {
    const { prefix, git, own, ownByName } = this.#layers;
    const read = async (name: string): Promise<IgnoreFile[]> => {
      const patterns = mayHave(name) ? await readPatterns(join(location, name)) : undefined;
      if (!patterns) return [];
      this.locations.push(join(location, name));
      return [new IgnoreFile(prefix + folder, patterns)];
    };
    const [newGit, newOwn] = [await read('.gitignore'), await read('.tenantryignore')];
    return this.#with({
      git: [...newGit, ...git],
      own: [...newOwn, ...own],
      ownByName: [...newOwn.map((file) => file.withoutBroadInclusions()), ...ownByName],
    });
  }

  /** Why a path is left out, if it is. `ofFolder` is the reason why the folder that holds it is. */
  reasonFor(path: string, unwanted?: Unwanted, ofFolder?: Reason): Reason | undefined {
    const own = this.#verdict(this.#layers.own, path);
    if (own === 'ignored') return '.tenantryignore';
    if (unwanted && this.#verdict(this.#layers.ownByName, path) !== 'included') return unwanted;
    if (own === 'included' || isBuildInput(path)) return undefined;
    return ofFolder ?? (this.gitIgnores(path) ? '.gitignore' : undefined);
  }

  gitIgnores(path: string): boolean {
    return this.#verdict(this.#layers.git, path) === 'ignored';
  }

  includes(path: string): boolean {
    return this.#verdict(this.#layers.own, path) === 'included';
  }

  includesWithin(folder: string): boolean {
    return this.#layers.own.some((file) => file.includesWithin(this.#layers.prefix + folder));
  }

  withoutGit(): FolderRules {
    return this.#with({ git: [] });
  }

  withoutBlanketsOver(folder: string): FolderRules {
    const { git, prefix } = this.#layers;
    return this.#with({ git: git.map((file) => file.withoutBlanketsOver(prefix + folder)) });
  }

  #verdict(files: readonly IgnoreFile[], path: string): Verdict {
    for (const file of files) {
      const verdict = file.verdict(this.#layers.prefix + path);
      if (verdict) return verdict;
    }
    return undefined;
  }

  #with(changes: Partial<Layers>): FolderRules {
    return new FolderRules({ ...this.#layers, ...changes }, this.locations);
  }
}

/** The folders from the top of the repository down to this one, or none if it is in no repository. */
function pathFromRepository(folder: string): string[] {
  if (existsSync(join(folder, '.git'))) return [folder];
  const above = dirname(folder) === folder ? [] : pathFromRepository(dirname(folder));
  return above.length > 0 ? [...above, folder] : [];
}
