import { Pacer } from '../lib/pacer.ts';
import { decodeLeniently } from '../lib/text.ts';
import { type Language, languageNames } from '../workloads/languages.ts';
import type { CodeTree } from './code-tree.ts';
import { hasBuildScript } from './entrypoints.ts';
import { isTypeScript, unread } from './parsers/protocol.ts';

const extensions: Record<Language, RegExp> = {
  python: /\.py$/,
  nodejs: /\.([cm]?js|tsx)$|(?<!\.d)\.[cm]?ts$/,
  php: /\.(php|phtml|inc)$/i,
  ruby: /\.r[bu]$/,
  go: /\.go$/,
};

const foreignFolder =
  /(^|\/)(node_modules|bower_components|_?vendor|third[_-]party|(site|dist)-packages|\.?venv|\.git|testdata)\//;
/** What a function sends to browsers is data to it. */
const browserScript = /\.min\.js$|(^|\/)(public|static|assets)\/.*\.js$/;
const maxRecordBytes = 2 ** 20;
/** An entry file and what it imports lie near the top, and were written by hand. */
const mostRead = { files: 1000, bytes: 4 * 2 ** 20, bytesOfOne: 2 ** 20 };

/** The source files that the author wrote, with their languages: not links, dependencies, assets or test data. */
export async function ownSources(tree: CodeTree): Promise<Map<string, Language>> {
  const sources = new Map<string, Language>();
  const records: string[] = [];
  const pacer = new Pacer();
  for (const { name, kind, size } of tree.entries) {
    await pacer.pause();
    if (kind !== 'file' || foreignFolder.test(name) || browserScript.test(name)) continue;
    const language = languageNames.find((candidate) => extensions[candidate].test(name));
    if (language) sources.set(name, language);
    if (name.endsWith('.dist-info/RECORD') && size <= maxRecordBytes) records.push(name);
  }
  // `pip install --target` mixes packages with the author's files, but lists what it wrote.
  for (const record of records) {
    const folder = record.split('/').slice(0, -2);
    for (const [path] of (await tree.manifest(record)).matchAll(/^[^,\r\n\u2028\u2029]+/gm)) {
      sources.delete([...folder, path].join('/'));
      await pacer.pause();
    }
  }
  return sources;
}

/**
 * Its sources, with TypeScript only where the host will strip that. A project's own compiler takes more than the
 * host does, and in a project that runs none, a `.ts` file may be anything.
 */
export async function checkedSources(
  tree: CodeTree,
  entryFiles: readonly string[],
): Promise<Map<string, Language>> {
  const isStripped = entryFiles.some(isTypeScript) && !(await hasBuildScript(tree, 'nodejs'));
  return new Map([...(await ownSources(tree))].filter(([file]) => isStripped || !isTypeScript(file)));
}

/** The text of its sources in the language, and of an entry file by any name, such as `bin/www`. Of a large project, only those nearest to the top are read. */
export async function ownTexts(
  tree: CodeTree,
  language: Language,
  entryFiles: readonly string[],
): Promise<Map<string, string>> {
  const byDepth: string[][] = [];
  for (const [file, itsLanguage] of await ownSources(tree)) {
    const depth = file.split('/').length;
    byDepth[depth] ??= [];
    if (itsLanguage === language) byDepth[depth].push(file);
  }
  const texts = new Map<string, string>();
  let bytes = 0;
  for (const file of new Set([...entryFiles.slice(0, 1), ...byDepth.flat().slice(0, mostRead.files)])) {
    const entry = tree.files.get(file);
    const fits =
      entry?.kind === 'file' && entry.size <= Math.min(mostRead.bytesOfOne, mostRead.bytes - bytes);
    if (fits) bytes += entry.size;
    texts.set(file, fits ? decodeLeniently(await tree.read(entry)) : unread);
  }
  return texts;
}
