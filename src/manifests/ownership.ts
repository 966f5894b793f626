// Whose an object is. A manifest owns what it made or adopted, and a prune removes nothing else.
import type { ManifestMark } from '../cluster/annotations.ts';
import type { MarkInput } from '../cluster/manifest-marks.ts';
import { quote } from '../lib/refusal.ts';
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
  /** Not empty if the mark alone is worth a step. */
  readonly changes: readonly FieldChange[];
}

export function isPrunable({ prune, manifest }: Request, mark: ManifestMark | undefined): boolean {
  return prune && manifest.name !== undefined && mark?.madeBy === manifest.name;
}

/** The settings or keys that this manifest gave at its last apply. */
export function givenBefore({ manifest }: Request, mark: ManifestMark | undefined): readonly string[] {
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

/** `keys` are for what others change too: all that the manifest now gives it. */
export function claimOf(request: Request, found: Existing | undefined, keys?: readonly string[]): Claim {
  const [{ name }, madeBy] = [request.manifest, found?.mark?.madeBy];
  if (name === undefined) return { input: {}, changes: [] };
  const owns = !found || madeBy === name || request.adopt;
  const changes: FieldChange[] = [];
  if (found && owns && madeBy !== name) changes.push({ field: 'manifest', from: madeBy, to: name });
  if (!keys) return { input: owns ? { manifest: { name } } : {}, changes };
  return { input: { manifest: { name, owns, keys: [...keys].sort() } }, changes };
}
