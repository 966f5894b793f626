import { messageOf } from '../lib/errors.ts';
import { refusal } from '../lib/refusal.ts';
import type { Language } from '../workloads/languages.ts';
import type { Style } from '../workloads/styles.ts';
import type { FileIndex } from './code-tree.ts';

/** Whether the code must be compiled, or names dependencies and brings none. */
export async function needsBuild(
  tree: FileIndex,
  language: Language,
  style: Style = 'fission',
): Promise<boolean> {
  const lacks = (installed: RegExp): boolean => !tree.names.some((name) => installed.test(name));
  switch (language) {
    case 'nodejs': {
      const named = await namesIn(tree, 'package.json', ['dependencies', 'optionalDependencies']);
      return named.length > 0 && lacks(/^node_modules\/[^.]/);
    }
    case 'python':
      // The build brings an app's server.
      if (style === 'app') return true;
      return /^[ \t]*[^#\s]/m.test(await tree.manifest('requirements.txt')) && lacks(/^[^/]+\.dist-info\//);
    case 'ruby':
      return (
        /^[^#\r\n\u2028\u2029]*\b(gem|gemspec|eval_gemfile)\b/m.test(await tree.manifest('Gemfile')) &&
        lacks(/^vendor\/bundle\//)
      );
    case 'php': {
      // A name without a vendor, such as `php` or `ext-json`, is a demand on the platform.
      const named = await namesIn(tree, 'composer.json', ['require']);
      return named.some((name) => name.includes('/')) && lacks(/^vendor\/autoload\.php$/);
    }
    case 'go':
      return true;
  }
}

async function namesIn(tree: FileIndex, file: string, sections: string[]): Promise<string[]> {
  const text = await tree.manifest(file);
  try {
    const manifest = JSON.parse(text.trim() || '{}') as Record<string, object | undefined> | null;
    return sections.flatMap((section) => Object.keys(manifest?.[section] ?? {}));
  } catch (error) {
    throw refusal('INVALID', `${file} is not valid JSON: ${messageOf(error)}.`);
  }
}
