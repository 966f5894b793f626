// Checks the shape and the size of what a caller sent, before any of it is compared.
import * as z from 'zod';
import { nameProblem } from '../cluster/names.ts';
import { isRecord } from '../lib/json.ts';
import type { Pacer } from '../lib/pacer.ts';
import { quote, type Refusal, refusal } from '../lib/refusal.ts';
import type { Place } from './findings.ts';
import type { Options } from './request.ts';
import { maxTenantsAtOnce, type Wanted, wantedShape } from './wanted.ts';

/** The entries of one mapping or list may be compared without a pause. */
const maxEntries = 5000;
const mostProblems = 1000;
const maxDepth = 32;

/** The manifest, unless a problem has been noted. */
export async function manifestIn(
  sent: unknown,
  { dropped, prune, pacer }: Options,
  root: Place,
): Promise<Wanted | undefined> {
  const listed = isRecord(sent) && isRecord(sent.tenants) ? Object.keys(sent.tenants).length : 0;
  if (Math.max(listed, dropped.length) > maxTenantsAtOnce)
    throw refusal('TOO_LARGE', `Send at most ${maxTenantsAtOnce} tenants at once, and drop at most as many.`);
  if (dropped.length > 0 && !prune) throw refusal('INVALID', 'Only a prune can drop tenants.');

  await requireModest(sent, [], pacer);
  await checkShape(wantedShape, sent, root, pacer);
  if (root.found.problems.length > 0) return undefined;

  const manifest = sent as Wanted;
  const unnamed = prune ? 'A prune needs the manifest to have a name.' : undefined;
  const problem = manifest.name === undefined ? unnamed : nameProblem(manifest.name);
  if (problem) root.at('name').problem('INVALID', problem);
  return problem ? undefined : manifest;
}

async function requireModest(value: unknown, path: readonly string[], pacer: Pacer): Promise<void> {
  if (typeof value !== 'object' || value === null) return;
  if (path.length >= maxDepth) throw tooLarge(path, `is nested more than ${maxDepth} levels deep`);
  const { length } = Object.keys(value);
  if (length > maxEntries) throw tooLarge(path, `has ${length} entries; the most is ${maxEntries}`);
  await pacer.pause();
  for (const [key, item] of Object.entries(value))
    if (typeof item === 'object') await requireModest(item, [...path, key], pacer);
}

/** Zod is shown one value at a time. Given all, it would not pause or stop, and would skip a key named `__proto__`. */
async function checkShape(shape: z.core.$ZodType, value: unknown, place: Place, pacer: Pacer): Promise<void> {
  if (shape instanceof z.ZodOptional)
    return value === undefined ? undefined : checkShape(shape.unwrap(), value, place, pacer);
  const parts = partsOf(shape, value);
  if (!parts) {
    const [issue] = z.safeParse(shape, value).error?.issues ?? [];
    if (issue) place.problem('INVALID', issue.message);
  }
  for (const [key, partShape, part] of parts ?? []) {
    if (place.found.problems.length >= mostProblems) return;
    if (partShape) await checkShape(partShape, part, place.at(key), pacer);
    else place.at(key).problem('INVALID', `The key ${quote(key)} is unknown.`);
    if (pacer.isDue) await pacer.pause();
  }
}

type Part = [key: string, shape: z.core.$ZodType | undefined, value: unknown];

function partsOf(shape: z.core.$ZodType, value: unknown): Part[] | undefined {
  if (shape instanceof z.ZodArray && Array.isArray(value))
    return value.map((item, index) => [String(index), shape.element, item]);
  if (!isRecord(value)) return undefined;
  if (shape instanceof z.ZodRecord)
    return Object.entries(value).map(([key, item]) => [key, shape.valueType, item]);
  if (!(shape instanceof z.ZodObject)) return undefined;
  const fields = new Map<string, z.core.$ZodType>(Object.entries(shape.shape));
  const missing = [...fields].filter(
    ([key, field]) => !Object.hasOwn(value, key) && !(field instanceof z.ZodOptional),
  );
  return [...Object.keys(value), ...missing.map(([key]) => key)].map((key) => [
    key,
    fields.get(key),
    value[key],
  ]);
}

function tooLarge(path: readonly string[], how: string): Refusal {
  return refusal('TOO_LARGE', `At ${quote(path.join('.'))}, the manifest ${how}.`);
}
