// What `fn deploy` works out for itself: a function's name, language and entrypoint.
import { statSync } from 'node:fs';
import { basename, parse, resolve } from 'node:path';
import type { Language } from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import type { Source } from './source.ts';

const signs: Record<Language, { readonly source: RegExp; readonly manifest: string }> = {
  NODEJS: { source: /\.[cm]?js$/, manifest: 'package.json' },
  PYTHON: { source: /\.py$/, manifest: 'requirements.txt' },
  GO: { source: /(?<!_test)\.go$/, manifest: 'go.mod' },
  PHP: { source: /\.php$/, manifest: 'composer.json' },
  RUBY: { source: /\.rb$/, manifest: 'Gemfile' },
};

export const languages = Object.keys(signs) as Language[];

/** The names that a function's first file has by convention, likeliest first. */
const usualStems = ['main', 'index', 'handler', 'app', 'function'];

/** A file's or folder's own name, but for a file such as `index.js` that of its folder. */
export function inferName(cwd: string, path: string): string {
  const location = resolve(cwd, path);
  const { dir, name, base, ext } = parse(location);
  const isFolder = statSync(location, { throwIfNoEntry: false })?.isDirectory();
  const word = isFolder ? base : usualStems.includes(name) && ext !== '.zip' ? basename(dir) : name;
  const label = word
    .toLowerCase()
    .match(/[a-z\d]+/g)
    ?.join('-');
  if (!label) throw new Failure('usage', `Cannot make a function's name from ${path}. Give --name.`);
  return label;
}

/** Undefined if nothing, or more than one language, suggests itself. */
export function inferLanguage({ topLevel }: Source): Language | undefined {
  const hasSource = (language: Language): boolean =>
    topLevel.some((name) => signs[language].source.test(name));
  const hasManifest = (language: Language): boolean => topLevel.includes(signs[language].manifest);
  const hasUsualFile = (language: Language): boolean =>
    topLevel.some((name) => signs[language].source.test(name) && usualStems.includes(parse(name).name));
  return [hasSource, hasUsualFile, hasManifest]
    .map((test) => languages.filter(test))
    .find((matches) => matches.length === 1)?.[0];
}

/** Undefined where the language's default fits, or nothing else clearly does. */
export async function inferEntrypoint(source: Source, language: Language): Promise<string | undefined> {
  const files = source.topLevel.filter((name) => signs[language].source.test(name));
  const namesIn = async (names: string[], pattern: RegExp): Promise<string[]> => {
    const code = (await Promise.all(names.map(source.read))).join('\n');
    return [...code.matchAll(pattern)].map(([, name = '']) => name);
  };
  const otherThan = (usual: string, names: string[]): string | undefined =>
    names.length === 1 && names[0] !== usual ? names[0] : undefined;

  switch (language) {
    case 'PYTHON': {
      const stem = pick(files.map((name) => parse(name).name));
      if (!stem) return undefined;
      const symbol = pick(await namesIn([`${stem}.py`], /^(?:async )?def ([a-z]\w*)/gim)) ?? 'main';
      return otherThan('main.main', [`${'code' in source.content ? 'main' : stem}.${symbol}`]);
    }
    case 'RUBY':
      return otherThan('handler', await namesIn(files, /^def (\w+)(?![.\w])/gm));
    case 'GO': {
      const handlers = await namesIn(files, /^func ([A-Z]\w*)\([^)]*http\.ResponseWriter/gm);
      const declaresDefault = (await namesIn(files, /^var (Handler)\b/gm)).length > 0;
      return declaresDefault ? undefined : otherThan('Handler', handlers);
    }
    // Their hosts look for the handler themselves.
    case 'NODEJS':
    case 'PHP':
      return undefined;
  }
}

function pick(names: string[]): string | undefined {
  return usualStems.find((name) => names.includes(name)) ?? (names.length === 1 ? names[0] : undefined);
}
