// How an object remembers the manifest that made it. The mark goes into the same write as the change that it
// is about, so that no crash leaves something made and unmarked.
import { Problems, refusal } from '../lib/refusal.ts';
import { type ManifestMark, manifestMarks } from './annotations.ts';
import { nameProblem } from './names.ts';
import type { DraftMeta, StringMap } from './objects.ts';

/** What one manifest says of an object. */
export interface MarkInput {
  readonly name: string;
  /** True unless given. False leaves the object with the maker that it has, or with none. */
  readonly owns?: boolean | null | undefined;
  readonly keys?: readonly string[] | null | undefined;
}

/** The input of a create or an update. Without a mark, the object keeps the one that it has. */
export interface Marked {
  readonly manifest?: MarkInput | undefined;
}

/** Room for a secret's hundred longest keys. Namespaces are all in memory, so a mark must stay small. */
const maxMarkBytes = 32 * 1024;

export const markOn = (object: { metadata: DraftMeta } | undefined): ManifestMark | undefined =>
  object && manifestMarks.read(object, 'manifest');

/** Each manifest that the mark names. */
export const manifestsIn = ({ madeBy, given = [] }: ManifestMark = {}): string[] =>
  [madeBy ?? [], ...given.map(({ by }) => by)].flat();

export function markAfter(before: ManifestMark | undefined, { name, owns, keys }: MarkInput): ManifestMark {
  const problems = new Problems();
  problems.add('manifest', nameProblem(name));
  problems.throwIfAny();
  const madeBy = owns === false ? before?.madeBy : name;
  // A manifest that loses the object has no more say in it.
  const replaced = madeBy === before?.madeBy ? undefined : before?.madeBy;
  const others = before?.given?.filter(({ by }) => by !== name && by !== replaced) ?? [];
  const given = keys?.length ? [...others, { by: name, keys: [...keys] }] : others;
  const mark = { ...(madeBy !== undefined && { madeBy }), ...(given.length > 0 && { given }) };
  if (Buffer.byteLength(JSON.stringify(mark)) <= maxMarkBytes) return mark;
  throw refusal('TOO_LARGE', `The manifests' mark would have over ${maxMarkBytes} bytes.`, 'manifest');
}

/**
 * The annotations to add to a draft or a patch. There are none if the input has no mark. They have no `keys`,
 * with which a tenant could otherwise swell each of its objects in the caches.
 */
export function markAnnotations({ manifest }: Marked, object?: { metadata: DraftMeta }): StringMap {
  return manifestMarks.write({ manifest: manifest && markAfter(markOn(object), { ...manifest, keys: [] }) });
}
