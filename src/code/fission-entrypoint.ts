// Finds a handler of Fission's style whose name is not the default one, in languages whose hosts try no other.
import type { Language } from '../workloads/languages.ts';
import { unread } from './parsers/protocol.ts';

/** Likeliest first. */
const usualNames = ['main', 'index', 'handler', 'app', 'function', 'lambda_function', 'lambda_handler'];

/** What may define the default, in any way. */
const defaults = {
  python:
    /^[ \t]{0,40}((async )?(def|class) main\b|main[ \t]{0,40}([:=,)]|$)|(from|import) .{0,200}(\bmain\b|\*))/m,
  ruby: /\b(def|alias|alias_method|define_method)\b.{0,20}\bhandler\b/,
  go: /^(func |var |\t)Handler\b/m,
};

/** Undefined where the default may fit, or nothing else clearly does. */
export function fissionEntrypoint(
  language: Language,
  sources: ReadonlyMap<string, string>,
): string | undefined {
  const atTop = [...sources.keys()].filter((file) => !file.includes('/') && !file.endsWith('_test.go'));
  const namesIn = (files: string[], pattern: RegExp): string[] =>
    files.flatMap((file) => [...(sources.get(file) ?? '').matchAll(pattern)].map(([, name = '']) => name));
  const hasDefault = (files: Iterable<string>, pattern: RegExp): boolean =>
    [...files].some((file) => sources.get(file) === unread || pattern.test(sources.get(file) ?? ''));

  switch (language) {
    case 'python': {
      if (hasDefault(['main.py', 'main/__init__.py', 'src/main.py'], defaults.python)) return undefined;
      const stem = pick(atTop.map((file) => file.replace(/\.py$/, '')));
      return stem && `${stem}.${pick(namesIn([`${stem}.py`], /^(?:async )?def ([a-z]\w*)/gim)) ?? 'main'}`;
    }
    case 'ruby':
      return hasDefault(sources.keys(), defaults.ruby)
        ? undefined
        : only(namesIn(atTop, /^def (\w+)(?![.\w])/gm));
    case 'go':
      return hasDefault(atTop, defaults.go)
        ? undefined
        : only(namesIn(atTop, /^func ([A-Z]\w*)\([^)]{0,200}http\.ResponseWriter/gm));
    // Their hosts look for the handler themselves.
    case 'nodejs':
    case 'php':
      return undefined;
  }
}

const only = (names: string[]): string | undefined => (names.length === 1 ? names[0] : undefined);
const pick = (names: string[]): string | undefined =>
  usualNames.find((name) => names.includes(name)) ?? only(names);
