import { posix } from 'node:path';
import { quote } from '../lib/refusal.ts';
import { parseEntrypoint, scriptCandidates } from '../runtimes/nodejs/entrypoint.ts';
import { defaultEntrypointOf } from '../workloads/language-styles.ts';
import type { Language } from '../workloads/languages.ts';
import type { Style } from '../workloads/styles.ts';
import type { CodeTree, FileIndex } from './code-tree.ts';

const unloadedByRuby = /^(vendor|test|spec)\/|(^|\/)\./;

/** An entrypoint in its two parts. An empty one means the language's default, or that there is none. */
export interface Entrypoint {
  readonly module: string;
  readonly symbol: string;
}

/** Splits an entrypoint as the language's host does. */
export function splitEntrypoint(language: Language, entrypoint = '', style: Style = 'fission'): Entrypoint {
  const [text, usual] = [entrypoint.trim(), defaultEntrypointOf(language, style)];
  switch (language) {
    case 'nodejs': {
      const { file, exportName } = parseEntrypoint(text);
      return { module: file, symbol: exportName };
    }
    case 'python': {
      const [path = '', attribute] = text.replace(/^\.\//, '').split(/:(.*)/);
      const parts = path.split(/[./]/);
      const symbol = attribute ?? parts.pop();
      const [usualModule = '', usualSymbol = ''] = usual.split('.');
      return { module: parts.join('.') || usualModule, symbol: symbol || usualSymbol };
    }
    case 'php': {
      const [module = '', ...symbol] = text.split('::');
      return { module, symbol: symbol.join('::') };
    }
    case 'ruby':
    case 'go':
      return style === 'app' || text.endsWith('.ru')
        ? { module: text || usual, symbol: '' }
        : { module: '', symbol: text || usual };
  }
}

export interface EntryFiles {
  /** The files that may define the function: none if it is missing, and several only in Ruby and Go. */
  readonly found: readonly string[];
  /** The paths that the entrypoint may mean, best first. */
  readonly candidates: readonly string[];
  /** Whether there is such a file, or a `build` script that may yet make it. */
  readonly isPresent: boolean;
  /** What was looked for, in words. */
  readonly wanted: string;
}

export async function findEntryFiles(
  tree: FileIndex,
  language: Language,
  entrypoint?: string,
  style?: Style,
): Promise<EntryFiles> {
  const { module } = splitEntrypoint(language, entrypoint, style);
  const { names } = tree;
  const allOf = (found: string[], wanted: string): EntryFiles => ({
    found,
    candidates: found,
    isPresent: found.length > 0,
    wanted,
  });
  const firstOf = (paths: string[], wanted: string): EntryFiles => {
    const candidates = paths.map(posix.normalize);
    return { ...allOf(candidates.filter((name) => tree.files.has(name)).slice(0, 1), wanted), candidates };
  };
  switch (language) {
    case 'nodejs': {
      const topLevel = names.filter((name) => !name.includes('/'));
      const candidates = scriptCandidates(module, topLevel, await tree.manifest('package.json'), style);
      const files = firstOf(
        candidates,
        module ? quote(candidates[0] ?? module) : 'top-level .js, .mjs, .cjs or .ts file',
      );
      return { ...files, isPresent: files.isPresent || (await hasBuildScript(tree, language)) };
    }
    case 'python': {
      const path = module.replaceAll('.', '/');
      // A path may have an empty part, but no module that Python can import has.
      const candidates = module.split('.').includes('') ? [] : [`${path}/__init__.py`, `${path}.py`];
      return firstOf([...candidates, ...candidates.map((name) => `src/${name}`)], quote(`${path}.py`));
    }
    case 'php': {
      // The host leaves the path to the file system, which cannot climb out of a folder that is not there.
      const climbed = [...module.matchAll(/\/\.\.(?=\/)/g)].map(({ index }) =>
        posix.normalize(module.slice(0, index + 1)),
      );
      const isWalkable = climbed.every(
        (folder) => folder === './' || names.some((name) => name.startsWith(folder)),
      );
      if (module) return firstOf(isWalkable ? [module, `${module}.php`] : [], quote(module));
      const scripts = names.filter((name) => /^[^/.][^/]*\.php$/i.test(name));
      return firstOf(['index.php', ...(scripts.length === 1 ? scripts : [])], '"index.php"');
    }
    case 'ruby': {
      if (module) return firstOf([module], quote(module));
      const found = names.filter((name) => name.endsWith('.rb') && !unloadedByRuby.test(name));
      return allOf(found, '.rb file outside vendor, test and spec');
    }
    case 'go': {
      const found = names.filter((name) => /^[^/._][^/]*(?<!_test)\.go$/.test(name));
      return allOf(found, 'top-level .go file');
    }
  }
}

export async function hasBuildScript(tree: FileIndex, language: Language | undefined): Promise<boolean> {
  const text = language === 'nodejs' ? await tree.manifest('package.json') : '';
  try {
    return Boolean(JSON.parse(text).scripts.build);
  } catch {
    return false;
  }
}

export function missingEntrypoint(tree: CodeTree, wanted: string, entrypoint?: string): string {
  const which = entrypoint?.trim() ? `the entrypoint ${quote(entrypoint)}` : 'the default entrypoint';
  const folder = tree.onlyFolder;
  const hint =
    folder && tree.files.has(`${folder}/__init__.py`)
      ? ` ${quote(folder)} is a Python package, so the entrypoint must start with its name.`
      : '';
  return `The zip has no ${wanted} for ${which}.${hint} Files found: ${tree.summary}.`;
}
