// The ways in which a host calls code. A style belongs to a package, so it goes with each revision.
import { packageMarks } from '../cluster/annotations.ts';
import type { Package } from '../cluster/fission.ts';
import type { Draft } from '../cluster/objects.ts';

export const styleNames = ['fission', 'app', 'fetch', 'lambda'] as const;
export type Style = (typeof styleNames)[number];

export function styleOf(pkg: Draft<Package> | undefined): Style {
  const stated = pkg && packageMarks.read(pkg, 'style');
  return styleNames.find((style) => style === stated) ?? 'fission';
}

/** Fission's style is never written, so that what has it hashes and looks as it does under Fission. */
export const unlessFission = (style: Style): Exclude<Style, 'fission'> | undefined =>
  style === 'fission' ? undefined : style;
