import { refusal } from '../lib/refusal.ts';
import { decodeText, encodingOf } from '../lib/text.ts';
import type { Language } from '../workloads/languages.ts';
import type { CodeTree } from './code-tree.ts';
import { checkedSources } from './own-sources.ts';

const codingComment = /^(?:[ \t]*(?:#.*)?\r?\n)?[ \t]*#.*?coding[ \t]*[:=][ \t]*([\w.-]+)/i;
/** How a file names its own encoding. JavaScript and Go are always UTF-8. */
const declarations: Partial<Record<Language, RegExp>> = {
  python: codingComment,
  ruby: codingComment,
  php: /\bdeclare\s*\([^)]*\bencoding\s*=\s*['"]([\w.-]+)/i,
};
const maxHeadBytes = 4096;

const manifests: Record<Language, string> = {
  nodejs: 'package.json',
  python: 'requirements.txt',
  ruby: 'Gemfile',
  php: 'composer.json',
  go: 'go.mod',
};
/** A larger file was generated, and is not worth holding in memory. */
const maxCheckedBytes = 16 * 2 ** 20;

/**
 * A source file's text, in the encoding that it declares, or else UTF-8. Throws a Refusal that names a file
 * which is not such text. Undefined if it declares an encoding that only its interpreter knows.
 */
export function sourceText(language: Language, file: string, bytes: Buffer): string | undefined {
  const marked = encodingOf(bytes);
  // Of all that read these files only pip knows UTF-16, which is what `pip freeze >` writes in PowerShell.
  if (marked !== 'UTF-8' && file !== manifests.python)
    throw refusal('INVALID', `${file} is ${marked} text, which code cannot be run from. Save it as UTF-8.`);
  const declared = declarations[language]?.exec(bytes.toString('latin1', 0, maxHeadBytes))?.[1] ?? 'utf-8';
  // The languages punctuate names in ways of their own, such as `latin-1` and `euc_jp`.
  const spellings = [declared.replaceAll('_', '-'), declared.replace(/[_-]/g, '')];
  const charset = spellings.find((spelling) => encodingOf(bytes, spelling));
  return charset && decodeText(bytes, file, charset);
}

/** Refuses code whose manifest or own sources would be misread. All other files are data, in any encoding. */
export async function requireSourceText(
  tree: CodeTree,
  language: Language,
  entryFiles: readonly string[],
): Promise<void> {
  const sources = [...(await checkedSources(tree, entryFiles))].filter(
    ([, itsLanguage]) => itsLanguage === language,
  );
  for (const file of [manifests[language], ...sources.map(([name]) => name)]) {
    const entry = tree.files.get(file);
    if (entry?.kind === 'file' && entry.size <= maxCheckedBytes)
      sourceText(language, file, await tree.read(entry));
  }
}
