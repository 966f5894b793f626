// Which styles each language has. The command line loads this, so it knows nothing of stored objects.
import { defaultEntrypoints, type Language } from './languages.ts';
import type { Style } from './styles.ts';

export const stylesOfLanguage: Record<Language, readonly Style[]> = {
  nodejs: ['fission', 'app', 'fetch', 'lambda'],
  python: ['fission', 'app', 'lambda'],
  ruby: ['fission', 'app'],
  go: ['fission'],
  php: ['fission'],
};

const ownDefaults: Partial<Record<Language, Partial<Record<Style, string>>>> = {
  python: { app: 'main.app', lambda: 'lambda_function.lambda_handler' },
  ruby: { app: 'config.ru' },
};

export function defaultEntrypointOf(language: Language, style: Style): string {
  return ownDefaults[language]?.[style] ?? defaultEntrypoints[language];
}

/** `language` is undefined for an environment with its own image. */
export function styleProblem(language: Language | undefined, style: Style): string | undefined {
  const styles = language ? stylesOfLanguage[language] : ['fission'];
  if (styles.includes(style)) return undefined;
  const subject = language ? `The language ${language}` : 'An environment with its own image';
  return `${subject} has no style "${style}". It has ${styles.length === 1 ? 'only ' : ''}${styles.join(', ')}.`;
}
