import { Place } from './findings.ts';
import { contents } from './kinds/contents.ts';
import { comparePlans, prunePlans } from './kinds/plans.ts';
import { itemsToChange, Sequence } from './order.ts';
import type { ManifestDeps, Options } from './request.ts';
import type { Difference, Step } from './steps.ts';
import { TenantComparison } from './tenant-comparison.ts';
import { wantedShape } from './wanted.ts';

export async function differenceOf(deps: ManifestDeps, sent: unknown, options: Options): Promise<Difference> {
  const root = new Place();
  const { data: manifest, error } = wantedShape.safeParse(sent);
  for (const { path, message } of error?.issues ?? [])
    root.at(...path.map(String)).problem('INVALID', message);
  if (!manifest) return { steps: [], ...root.found };
  const request = { ...options, deps, manifest };
  const plans = await comparePlans(request, root);
  if (!manifest.tenants && options.dropped.length === 0)
    return { steps: [...plans.steps, ...prunePlans(request, root)], ...root.found };
  const steps: Step[] = [];
  for (const [name, wanted] of Object.entries(manifest.tenants ?? {})) {
    const [place, live] = [root.at('tenants', name), deps.records.get(name)];
    if (!live || !(options.asker.admin || options.asker.ownTenant?.uid === live.uid)) {
      place.problem('NOT_FOUND', 'There is no such tenant.');
      continue;
    }
    const tenant = new TenantComparison(request, place, name, wanted, { live, terms: live, isClosed: false });
    for (const compare of contents) await compare(tenant);
    const items = itemsToChange(tenant);
    const sequence = new Sequence(items, new Map());
    for (const item of items) sequence.place(item);
    steps.push(...sequence.steps);
  }
  return { steps, ...root.found };
}
