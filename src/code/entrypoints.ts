import { posix } from 'node:path';
import { quote } from '../lib/refusal.ts';
import { parseEntrypoint, scriptCandidates } from '../runtimes/nodejs/entrypoint.ts';
import { defaultEntrypoints, type Language } from '../workloads/languages.ts';
import type { CodeTree, FileIndex } from './code-tree.ts';

const unloadedByRuby = /^(vendor|test|spec)\/|(^|\/)\./;

/** An entrypoint in its two parts. An empty one means the language's default, or that there is none. */
export interface Entrypoint {
  readonly module: string;
  readonly symbol: string;
}

/** Splits an entrypoint as the language's host does. */
export function splitEntrypoint(language: Language, entrypoint = ''): Entrypoint {
  const text = entrypoint.trim();
  switch (language) {
    case 'nodejs': {
      const { file, exportName } = parseEntrypoint(text);
      return { module: file, symbol: exportName };
    }
    case 'python': {
      const parts = text.replace(/^\.\//, '').split(/[./]/);
      return { module: parts.slice(0, -1).join('.') || 'main', symbol: parts.at(-1) || 'main' };
    }
    case 'php': {
      const [module = '', ...symbol] = text.split('::');
      return { module, symbol: symbol.join('::') };
    }
    case 'ruby':
    case 'go':
      return { module: '', symbol: text || defaultEntrypoints[language] };
  }
}

export interface EntryFiles {
  /** The files that may define the function: none if it is missing, and several only in Ruby and Go. */
  readonly found: readonly string[];
  /** What was looked for, in words. */
  readonly wanted: string;
}

export async function findEntryFiles(
  tree: FileIndex,
  language: Language,
  entrypoint?: string,
): Promise<EntryFiles> {
  const { module } = splitEntrypoint(language, entrypoint);
  const { names } = tree;
  const firstOf = (candidates: string[], wanted: string): EntryFiles => ({
    found: candidates
      .map(posix.normalize)
      .filter((name) => tree.files.has(name))
      .slice(0, 1),
    wanted,
  });
  switch (language) {
    case 'nodejs': {
      const topLevel = names.filter((name) => !name.includes('/'));
      const candidates = scriptCandidates(module, topLevel, await tree.manifest('package.json'));
      return firstOf(
        candidates,
        module ? quote(candidates[0] ?? module) : 'top-level .js, .mjs or .cjs file',
      );
    }
    case 'python': {
      const path = module.replaceAll('.', '/');
      // A path may have an empty part, but no module that Python can import has.
      const candidates = module.split('.').includes('') ? [] : [`${path}/__init__.py`, `${path}.py`];
      return firstOf(candidates, quote(`${path}.py`));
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
      const found = names.filter((name) => name.endsWith('.rb') && !unloadedByRuby.test(name));
      return { found, wanted: '.rb file outside vendor, test and spec' };
    }
    case 'go': {
      const found = names.filter((name) => /^[^/._][^/]*(?<!_test)\.go$/.test(name));
      return { found, wanted: 'top-level .go file' };
    }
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
