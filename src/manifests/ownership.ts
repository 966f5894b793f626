// Whose an object is. A manifest owns what it made or adopted, and a prune removes nothing else.
import type { ManifestMark } from '../cluster/annotations.ts';
import type { MarkInput } from '../cluster/manifest-marks.ts';
import { quote } from '../lib/refusal.ts';
import { changesBetween } from './changes.ts';
import type { Place } from './findings.ts';
import type { Request } from './request.ts';
import type { FieldChange } from './steps.ts';

/** Something that exists, with its mark if it has one. */
export interface Existing {
  readonly mark: ManifestMark | undefined;
}

/** What a step needs for its mark. */
export interface Claim {
  readonly input: { readonly manifest?: MarkInput };
  /** Empty if something that exists needs no step. */
  readonly changes: readonly FieldChange[];
}

export function isPrunable({ prune, manifest }: Request, mark: ManifestMark | undefined): boolean {
  return prune && manifest.name !== undefined && mark?.madeBy === manifest.name;
}

/** The settings or keys that this manifest gave at its last apply. */
function givenBefore({ manifest }: Request, mark: ManifestMark | undefined): readonly string[] {
  return mark?.given?.find(({ by }) => by === manifest.name)?.keys ?? [];
}

/** Notes a problem if another manifest owns it. */
export function requireNoRival(request: Request, place: Place, subject: string, found?: Existing): void {
  const [{ name }, rival] = [request.manifest, found?.mark?.madeBy];
  if (rival === undefined || rival === name || (request.adopt && name !== undefined)) return;
  const remedy = name === undefined ? 'give this manifest a name and use --adopt' : 'use --adopt';
  place.problem(
    'CONFLICT',
    `${subject} belongs to the manifest ${quote(rival)}. To take it over, ${remedy}.`,
  );
}

/** The settings or keys that this manifest gave and no longer gives, without those that another one gives too. */
export function withdrawn(
  request: Request,
  mark: ManifestMark | undefined,
  keys: readonly string[],
): string[] {
  const others = mark?.given?.filter(({ by }) => by !== request.manifest.name) ?? [];
  const given = new Set([...keys, ...others.flatMap((other) => other.keys)]);
  return givenBefore(request, mark).filter((key) => !given.has(key));
}

/** Adds the mark to a step with these changes. `keys` are for what others change too: all that the manifest gives it. */
export function claimOf(
  request: Request,
  found: Existing | undefined,
  fields: readonly FieldChange[],
  keys?: readonly string[],
): Claim {
  const [{ name }, madeBy, changes] = [request.manifest, found?.mark?.madeBy, [...fields]];
  if (name === undefined) return { input: {}, changes };
  const owns = !found || madeBy === name || request.adopt;
  if (found && owns && madeBy !== name) changes.push({ field: 'manifest', from: madeBy, to: name });
  if (!keys) return { input: owns ? { manifest: { name } } : {}, changes };
  const [before, now] = [givenBefore(request, found?.mark), [...keys].sort()];
  // Even if the values are right already, a later apply must know what is the manifest's to take away.
  if (found && changes.length === 0)
    changes.push(...changesBetween({ 'manifest.keys': listed(before) }, { 'manifest.keys': listed(now) }));
  return { input: { manifest: { name, owns, keys: now } }, changes };
}

const listed = (keys: readonly string[]): string | undefined => keys.join(', ') || undefined;
