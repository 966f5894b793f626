import { quote } from '../../lib/refusal.ts';
import type { Plan } from '../../tenants/plans/plan.ts';
import { checkPlan, planAfter } from '../../tenants/plans/plans.ts';
import type { TermsPolicy } from '../../tenants/plans/terms.ts';
import { quotaChangesOf } from '../../tenants/quota.ts';
import type { Place } from '../findings.ts';
import { claimOf, isPrunable, requireNoRival } from '../ownership.ts';
import type { Request } from '../request.ts';
import type { Step } from '../steps.ts';
import { requireOneSpelling, termsDifference } from './terms.ts';

export interface PlansOutcome {
  readonly steps: readonly Step[];
  /** The server's policy, with the plans as they will be. */
  readonly policy: TermsPolicy;
}

export async function comparePlans(request: Request, root: Place): Promise<PlansOutcome> {
  const { deps, manifest, asker, pacer } = request;
  const [coming, steps] = [new Map<string, Plan>(), [] as Step[]];
  for (const [name, wanted] of Object.entries(asker.admin ? (manifest.plans ?? {}) : {})) {
    const [place, stored] = [root.at('plans', name), deps.plans.get(name)];
    const { changes, input } = termsDifference(stored ?? {}, wanted, () => true);
    const plan = await place.check(() => {
      requireOneSpelling(wanted);
      const asked = { quota: quotaChangesOf(input.quota ?? []), limits: input.limits };
      checkPlan(name, asked);
      return planAfter(name, stored, asked);
    });
    // Its tenants are still checked, and are not told that the plan is missing.
    coming.set(name, plan ?? stored ?? planAfter(name, undefined, {}));
    const found = stored && { mark: stored.manifest };
    requireNoRival(request, place, `The plan ${quote(name)}`, found);
    const claim = claimOf(request, found);
    if (!stored || changes.length + claim.changes.length > 0) {
      steps.push({
        kind: 'PLAN',
        action: stored ? 'UPDATE' : 'CREATE',
        name,
        changes: [...changes, ...claim.changes],
        mutation: 'setPlan',
        input: { name, ...input, expectExisting: stored !== undefined, ...claim.input },
      });
    }
    await pacer.pause();
  }
  const get = (name: string): Plan | undefined => coming.get(name) ?? deps.plans.get(name);
  return { steps, policy: { ...deps.plans.policy, plans: { get } } };
}

/** The steps that delete the plans which the manifest made and no longer lists. */
export function prunePlans(request: Request, root: Place): Step[] {
  const { deps, manifest, asker } = request;
  if (!asker.admin) return [];
  return deps.plans.all().flatMap(({ name, manifest: mark }): Step[] => {
    if (!isPrunable(request, mark) || Object.hasOwn(manifest.plans ?? {}, name)) return [];
    const refused = deps.plans.deletionRefusalOf(name);
    if (!refused)
      return [{ kind: 'PLAN', action: 'DELETE', name, changes: [], mutation: 'deletePlan', input: { name } }];
    root.at('plans', name).remark(refused.message);
    return [];
  });
}
