// The ways in which a host calls code. A style belongs to a package, so it goes with each revision.
import { packageMarks } from '../cluster/annotations.ts';
import type { Package } from '../cluster/fission.ts';
import type { Draft } from '../cluster/objects.ts';
import type { Language } from './languages.ts';

export const styleNames = ['fission', 'app', 'fetch', 'lambda'] as const;
export type Style = (typeof styleNames)[number];

export const stylesOfLanguage: Record<Language, readonly Style[]> = {
  nodejs: ['fission', 'app', 'fetch', 'lambda'],
  python: ['fission', 'app', 'lambda'],
  ruby: ['fission', 'app'],
  go: ['fission'],
  php: ['fission'],
};

export function styleOf(pkg: Draft<Package> | undefined): Style {
  const stated = pkg && packageMarks.read(pkg, 'style');
  return styleNames.find((style) => style === stated) ?? 'fission';
}

/** Fission's style is never written, so that what has it hashes and looks as it does under Fission. */
export const unlessFission = (style: Style): Exclude<Style, 'fission'> | undefined =>
  style === 'fission' ? undefined : style;
