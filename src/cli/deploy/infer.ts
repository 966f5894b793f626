// What `fn deploy` works out for itself: a function's name and language. The server tells its style and entrypoint.
import { statSync } from 'node:fs';
import { basename, parse, resolve } from 'node:path';
import type { Language } from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';

interface Signs {
  readonly source: RegExp;
  readonly manifests: readonly string[];
  /** Only an application in the language has it. */
  readonly marker?: string;
}

const signs: Record<Language, Signs> = {
  NODEJS: { source: /\.([cm]?[jt]s|tsx)$/, manifests: ['package.json'] },
  PYTHON: {
    source: /\.py$/,
    manifests: ['requirements.txt', 'pyproject.toml', 'Pipfile'],
    marker: 'manage.py',
  },
  GO: { source: /(?<!_test)\.go$/, manifests: ['go.mod'] },
  PHP: { source: /\.php$/, manifests: ['composer.json'] },
  RUBY: { source: /\.r[bu]$/, manifests: ['Gemfile'], marker: 'config.ru' },
};
/** Hidden files, installed packages and tools' settings, which projects in any language have. */
const saysNothing = /(^|\/)(\.|node_modules\/|vendor\/)|\.config\.\w+$|^(gulp|Grunt)file\./;

export const languages = Object.keys(signs) as Language[];
export const languageWords = languages
  .join(', ')
  .toLowerCase()
  .replace(/, (?=\w+$)/, ' or ');

/** The names that a function's first file has by convention, likeliest first. */
const usualStems = ['main', 'index', 'handler', 'app', 'function'];

/** A file's or folder's own name, but for a file such as `index.js` that of its folder. */
export function inferName(cwd: string, path: string): string {
  const location = resolve(cwd, path);
  const { dir, name, base, ext } = parse(location);
  const isFolder = statSync(location, { throwIfNoEntry: false })?.isDirectory();
  const isUsual = (usualStems.includes(name) && ext !== '.zip') || base === 'config.ru';
  return nameFrom(isFolder ? base : isUsual ? basename(dir) : name, path);
}

/** `word` is the part of `path` that says what the function is. */
export function nameFrom(word: string, path: string): string {
  const label = word
    .toLowerCase()
    .match(/[a-z\d]+/g)
    ?.join('-');
  if (!label) throw new Failure('usage', `Cannot make a function's name from ${path}. Give --name.`);
  return label;
}

export function hasSources(files: readonly string[], language: Language): boolean {
  return files.some((name) => signs[language].source.test(name) && !saysNothing.test(name));
}

/** Each sign narrows the choice, strongest first. Undefined if nothing, or more than one language, suggests itself. */
export function inferLanguage(paths: readonly string[]): Language | undefined {
  const files = unwrapped(paths.filter((name) => !/^(__MACOSX\/|\.)/.test(name)));
  const isUsual = (name: string): boolean => [...usualStems, 'server'].includes(parse(name).name);
  const atTop = files.filter((name) => !name.includes('/'));
  const among = (names: string[]) => (language: Language) => hasSources(names, language);
  const hasManifest = (language: Language): boolean =>
    signs[language].manifests.some((name) => atTop.includes(name));
  const tests: ((language: Language) => boolean)[] = [
    (language) => atTop.includes(signs[language].marker ?? ''),
    among(atTop.filter(isUsual)),
    // Beside another language's project, a package.json is for its assets.
    (language) => language !== 'NODEJS' && hasManifest(language) && among(files)(language),
    (language) =>
      hasManifest(language) &&
      among(files.filter((name) => isUsual(name) && name.startsWith('src/')))(language),
    among(atTop),
    hasManifest,
    among(files),
  ];
  const left = tests.reduce((rest, test) => (rest.some(test) ? rest.filter(test) : rest), languages);
  return left.length === 1 ? left[0] : undefined;
}

/** The server, too, looks inside a zip of one folder. */
function unwrapped(files: string[]): string[] {
  const folder = /^[^/]+\//.exec(files[0] ?? '')?.[0] ?? '';
  return files.every((name) => name.startsWith(folder))
    ? files.map((name) => name.slice(folder.length))
    : files;
}
