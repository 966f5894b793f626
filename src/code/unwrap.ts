import type { Language } from '../workloads/languages.ts';
import type { CodeTree } from './code-tree.ts';
import { findEntryFiles, splitEntrypoint } from './entrypoints.ts';

/** Undoes zipping a folder instead of its contents, unless that folder is part of the code. */
export async function unwrap(tree: CodeTree, language?: Language, entrypoint = ''): Promise<CodeTree> {
  const folder = tree.onlyFolder;
  if (folder === undefined || folder === 'node_modules' || folder === 'vendor') return tree;
  const isPackage = (language ?? 'python') === 'python' && tree.files.has(`${folder}/__init__.py`);
  return isPackage || (await isNamed(folder, tree, language, entrypoint)) ? tree : tree.inside(folder);
}

async function isNamed(
  folder: string,
  tree: CodeTree,
  language: Language | undefined,
  entrypoint: string,
): Promise<boolean> {
  if (language === undefined) {
    const path = entrypoint.trim().replace(/^\.\//, '');
    // `hello.main` in a folder `hello` means hello/hello.py, if there is such a file.
    const hasNamesake = tree.names.some((name) => name.startsWith(`${folder}/${folder}.`));
    return path.startsWith(`${folder}/`) || (`${path}.`.startsWith(`${folder}.`) && !hasNamesake);
  }
  if (splitEntrypoint(language, entrypoint).module === '') return false;
  return (await findEntryFiles(tree, language, entrypoint)).found.length > 0;
}
