import type { Language } from '../workloads/languages.ts';
import type { Style } from '../workloads/styles.ts';
import type { CodeTree } from './code-tree.ts';
import { findEntryFiles, splitEntrypoint } from './entrypoints.ts';

/** Undoes zipping a folder instead of its contents, unless that folder is part of the code. */
export async function unwrap(
  tree: CodeTree,
  language?: Language,
  entrypoint = '',
  style?: Style,
): Promise<CodeTree> {
  const folder = tree.onlyFolder;
  if (folder === undefined || folder === 'node_modules' || folder === 'vendor') return tree;
  if (await isNamed(folder, tree, language, entrypoint, style)) return tree;
  if ((language ?? 'python') !== 'python' || !tree.files.has(`${folder}/__init__.py`))
    return tree.inside(folder);
  if (language === undefined) return tree;
  const inside = await tree.inside(folder);
  return (await isPackage(folder, inside, entrypoint, style)) ? tree : inside;
}

/** Editors put an `__init__.py` in a project's own folder too. */
async function isPackage(
  folder: string,
  inside: CodeTree,
  entrypoint: string,
  style?: Style,
): Promise<boolean> {
  if (!/^\p{ID_Continue}+$/u.test(folder)) return false;
  const [entry] = (await findEntryFiles(inside, 'python', entrypoint, style)).found;
  if (!entry)
    return !['requirements.txt', 'pyproject.toml', 'manage.py'].some((name) => inside.files.has(name));
  const relative = entry.includes('/') ? '' : '\\.|';
  return new RegExp(`^(from|import) (${relative}${folder}\\b)`, 'm').test(await inside.manifest(entry));
}

async function isNamed(
  folder: string,
  tree: CodeTree,
  language: Language | undefined,
  entrypoint: string,
  style: Style | undefined,
): Promise<boolean> {
  if (language === undefined) {
    const path = entrypoint.trim().replace(/^\.\//, '');
    // `hello.main` in a folder `hello` means hello/hello.py, if there is such a file.
    const hasNamesake = tree.names.some((name) => name.startsWith(`${folder}/${folder}.`));
    return path.startsWith(`${folder}/`) || (`${path}.`.startsWith(`${folder}.`) && !hasNamesake);
  }
  const { module } = splitEntrypoint(language, entrypoint, style);
  // A host also looks in `src`, but its manifests are looked for at the top.
  if (module === '' || (folder === 'src' && !/^(\.\/)?src\b/.test(module))) return false;
  return (await findEntryFiles(tree, language, entrypoint, style)).found.length > 0;
}
