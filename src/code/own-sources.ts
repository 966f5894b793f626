import { Pacer } from '../lib/pacer.ts';
import { type Language, languageNames } from '../workloads/languages.ts';
import type { CodeTree } from './code-tree.ts';

const extensions: Record<Language, RegExp> = {
  python: /\.py$/,
  nodejs: /\.[cm]?js$/,
  php: /\.(php|phtml|inc)$/i,
  ruby: /\.rb$/,
  go: /\.go$/,
};

const foreignFolder =
  /(^|\/)(node_modules|bower_components|_?vendor|third[_-]party|(site|dist)-packages|\.?venv|\.git|testdata)\//;
/** What a function sends to browsers is data to it. */
const browserScript = /\.min\.js$|(^|\/)(public|static|assets)\/.*\.js$/;
const maxRecordBytes = 2 ** 20;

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
