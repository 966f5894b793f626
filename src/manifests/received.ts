// Checks the shape and the size of what a caller sent, before any of it is compared.
import { nameProblem } from '../cluster/names.ts';
import { isRecord } from '../lib/json.ts';
import { refusal } from '../lib/refusal.ts';
import type { Place } from './findings.ts';
import { contentKinds } from './item.ts';
import type { Options } from './request.ts';
import { maxTenantsAtOnce, type Wanted, wantedShape } from './wanted.ts';

const maxThingsInTenant = 5000;
const maxDepth = 32;
/** Zod passes over a key named `__proto__`, so it is shown this in its place. */
const standIn = '__proto__\u200b';

/** The manifest, unless a problem has been noted. */
export function manifestIn(sent: unknown, { dropped, prune }: Options, root: Place): Wanted | undefined {
  const listed = isRecord(sent) && isRecord(sent.tenants) ? Object.keys(sent.tenants).length : 0;
  if (Math.max(listed, dropped.length) > maxTenantsAtOnce)
    throw refusal('TOO_LARGE', `Send at most ${maxTenantsAtOnce} tenants at once, and drop at most as many.`);
  if (dropped.length > 0 && !prune) throw refusal('INVALID', 'Only a prune can drop tenants.');

  const { error } = wantedShape.safeParse(forZod(sent, 1));
  for (const { path, message } of error?.issues ?? [])
    root.at(...path.map((key) => (key === standIn ? '__proto__' : String(key)))).problem('INVALID', message);
  if (error) return undefined;

  const manifest = sent as Wanted;
  const unnamed = prune ? 'A prune needs the manifest to have a name.' : undefined;
  const problem = manifest.name === undefined ? unnamed : nameProblem(manifest.name);
  if (problem) root.at('name').problem('INVALID', problem);
  for (const [name, tenant] of Object.entries(manifest.tenants ?? {})) {
    const things = Object.values(contentKinds).flatMap(({ section }) => Object.keys(tenant[section] ?? {}));
    if (things.length > maxThingsInTenant)
      root
        .at('tenants', name)
        .problem('TOO_LARGE', `It lists ${things.length} things; the most is ${maxThingsInTenant}.`);
  }
  return root.found.problems.length > 0 ? undefined : manifest;
}

function forZod(value: unknown, depth: number): unknown {
  if (depth > maxDepth)
    throw refusal('TOO_LARGE', `The manifest is nested more than ${maxDepth} levels deep.`);
  if (Array.isArray(value)) return value.map((item) => forZod(item, depth + 1));
  if (!isRecord(value)) return value;
  const entries = Object.entries(value);
  return Object.fromEntries(
    entries.map(([key, item]) => [key === '__proto__' ? standIn : key, forZod(item, depth + 1)]),
  );
}
