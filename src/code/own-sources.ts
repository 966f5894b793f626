import { Pacer } from '../lib/pacer.ts';
import type { CodeTree } from './code-tree.ts';
import type { ParsedLanguage } from './parsers/protocol.ts';

const extensions: Record<ParsedLanguage, RegExp> = {
  python: /\.py$/,
  nodejs: /\.[cm]?js$/,
  php: /\.php$/,
  ruby: /\.rb$/,
};
/** Ruby is last, since any of its files fits any entrypoint. */
export const parsedLanguages = Object.keys(extensions) as ParsedLanguage[];

const dependencyFolder = /(^|\/)(node_modules|vendor|site-packages|dist-packages|\.?venv|\.git)\//;
const maxRecordBytes = 2 ** 20;

/** The source files that the author wrote, with their languages: not links, and not installed dependencies. */
export async function ownSources(tree: CodeTree): Promise<Map<string, ParsedLanguage>> {
  const sources = new Map<string, ParsedLanguage>();
  const records: string[] = [];
  const pacer = new Pacer();
  for (const { name, kind, size } of tree.entries) {
    await pacer.pause();
    if (kind !== 'file' || dependencyFolder.test(name)) continue;
    const language = parsedLanguages.find((candidate) => extensions[candidate].test(name));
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
