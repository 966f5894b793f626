import { KeyedLock } from '../lib/keyed-lock.ts';
import { Place } from './findings.ts';
import { PlansComparison } from './kinds/plans.ts';
import type { Subject } from './kinds/tenants.ts';
import { manifestIn } from './received.ts';
import { repeatedDomains } from './repeated-domains.ts';
import type { ManifestDeps, Options } from './request.ts';
import type { Difference } from './steps.ts';
import { stepsOfTenant, unlessRefused } from './tenant-steps.ts';
import type { WantedTenant } from './wanted.ts';

/** Each may be waiting for the cluster, which has its secrets and config maps. */
const tenantsAtOnce = 8;

export async function differenceOf(deps: ManifestDeps, sent: unknown, options: Options): Promise<Difference> {
  const root = new Place();
  const manifest = await manifestIn(sent, options, root);
  if (!manifest) return { steps: [], ...root.found };
  const request = { ...options, deps, manifest };
  const plans = new PlansComparison(request);
  const listed = new Map(Object.entries(manifest.tenants ?? {}));
  const names = [...new Set([...listed.keys(), ...options.dropped])];
  if (names.length === 0) {
    await plans.compare(root);
    await plans.prune(root);
    return { steps: plans.steps, ...root.found };
  }

  // Every page of tenants has the plans, and what is wrong with those is told only once.
  await plans.compare(new Place());
  for (const { path, message } of repeatedDomains(manifest.tenants))
    root.at(...path).problem('ALREADY_EXISTS', message);
  const lanes = new KeyedLock();
  const parts = await Promise.all(
    names.map((name, index) =>
      lanes.run(String(index % tenantsAtOnce), () =>
        differenceOfTenant({ request, plans, name, place: new Place(['tenants', name]) }, listed.get(name)),
      ),
    ),
  );
  return {
    steps: parts.flatMap(({ steps }) => steps),
    problems: [root.found, ...parts].flatMap(({ problems }) => problems),
    remarks: parts.flatMap(({ remarks }) => remarks),
    stylesNeeded: new Set(parts.flatMap(({ stylesNeeded }) => [...stylesNeeded])),
  };
}

async function differenceOfTenant(subject: Subject, wanted: WantedTenant | undefined): Promise<Difference> {
  await subject.request.pacer.pause();
  const steps = await unlessRefused(subject, () => stepsOfTenant(subject, wanted));
  return { steps: steps ?? [], ...subject.place.found };
}
