import type { Environment } from '../cluster/fission.ts';

export const languageNames = ['nodejs', 'python', 'go', 'php', 'ruby'] as const;
export type Language = (typeof languageNames)[number];

/** The name of each language in Fission's stock images, as in `fission/node-env`. */
const imageStems: Record<Language, string> = {
  nodejs: 'node',
  python: 'python',
  go: 'go',
  php: 'php',
  ruby: 'ruby',
};

/** What a source that is one file is called when it is built. */
export const singleFileName: Record<Language, string> = {
  nodejs: 'index.js',
  python: 'main.py',
  go: 'main.go',
  php: 'index.php',
  ruby: 'handler.rb',
};

export const defaultEntrypoints: Record<Language, string> = {
  nodejs: 'index',
  python: 'main.main',
  go: 'Handler',
  php: 'index.php',
  ruby: 'handler',
};

/** What starts each language's host, within its folder of `dist/runtimes`. */
export const hostFiles: Record<Language, string> = {
  nodejs: 'host.mjs',
  python: 'host.py',
  go: 'host.mjs',
  php: 'host.php',
  ruby: 'host.rb',
};

export function stockImage(language: Language): string {
  return `fission/${imageStems[language]}-env`;
}

/** The language of an environment whose image is one of Fission's stock ones, from any registry. */
export function languageOf(environment: Pick<Environment, 'spec'>): Language | undefined {
  const stem = /(?:^|\/)fission\/([a-z]+)7?-env(?:-[\w.]+)?(?:[:@].*)?$/.exec(
    environment.spec.runtime.image,
  )?.[1];
  return languageNames.find((language) => imageStems[language] === stem);
}
