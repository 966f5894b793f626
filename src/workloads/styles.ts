// The ways in which a host calls code. A style belongs to a package, so it goes with each revision.
import { packageMarks } from '../cluster/annotations.ts';
import type { Package } from '../cluster/fission.ts';
import type { Draft } from '../cluster/objects.ts';
import { defaultEntrypoints, type Language } from './languages.ts';

export const styleNames = ['fission', 'app', 'fetch', 'lambda'] as const;
export type Style = (typeof styleNames)[number];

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

export function styleOf(pkg: Draft<Package> | undefined): Style {
  const stated = pkg && packageMarks.read(pkg, 'style');
  return styleNames.find((style) => style === stated) ?? 'fission';
}

/** Fission's style is never written, so that what has it hashes and looks as it does under Fission. */
export const unlessFission = (style: Style): Exclude<Style, 'fission'> | undefined =>
  style === 'fission' ? undefined : style;
