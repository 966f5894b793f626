import { quote } from '../../lib/refusal.ts';
import type { Plan } from '../../tenants/plans/plan.ts';
import { checkPlan, planAfter } from '../../tenants/plans/plans.ts';
import type { TermsPolicy } from '../../tenants/plans/terms.ts';
import { quotaChangesOf } from '../../tenants/quota.ts';
import type { Place } from '../findings.ts';
import { claimOf, isPrunable, requireNoRival } from '../ownership.ts';
import type { Request } from '../request.ts';
import type { Step } from '../steps.ts';
import { fieldsIn, type OwnTerms, requireOneSpelling, termsDifference } from './terms.ts';

/** The manifest's plans, compared with the server's. Only an admin's are. */
export class PlansComparison {
  readonly steps: Step[] = [];
  /** The server's policy, with the plans as they will be. */
  readonly policy: TermsPolicy;
  readonly #request: Request;
  readonly #coming = new Map<string, Plan>();

  constructor(request: Request) {
    const { plans } = request.deps;
    this.#request = request;
    this.policy = { ...plans.policy, plans: { get: (name) => this.#coming.get(name) ?? plans.get(name) } };
  }

  async compare(root: Place): Promise<void> {
    const { manifest, asker, pacer } = this.#request;
    for (const [name, wanted] of Object.entries(manifest.plans ?? {})) {
      if (asker.admin) await this.#compareOne(root.at('plans', name), name, wanted);
      else compareForTenant(this.#request, root.at('plans', name), name, wanted);
      await pacer.pause();
    }
  }

  /** Adds the steps that delete the plans which the manifest made and no longer lists. */
  async prune(root: Place): Promise<void> {
    const { deps, asker, pacer } = this.#request;
    for (const { name, manifest } of asker.admin ? deps.plans.all() : []) {
      if (this.#coming.has(name) || !isPrunable(this.#request, manifest)) continue;
      const kept = this.#whyKept(name);
      if (kept) root.at('plans', name).remark(kept);
      else
        this.steps.push({
          kind: 'PLAN',
          action: 'DELETE',
          name,
          changes: [],
          mutation: 'deletePlan',
          input: { name },
        });
      await pacer.pause();
    }
  }

  #whyKept(name: string): string | undefined {
    const [{ plans }, leaving] = [this.#request.deps, this.#request.leaving.get(name) ?? 0];
    if (leaving === 0 || name === plans.policy.defaultPlan) return plans.deletionRefusalOf(name)?.message;
    const { served, retired } = plans.census.of(name);
    const staying = served + retired - leaving;
    if (staying <= 0) return undefined;
    return `The plan ${quote(name)} is kept, since ${staying === 1 ? '1 tenant' : `${staying} tenants`} will be on it.`;
  }

  async #compareOne(place: Place, name: string, wanted: OwnTerms): Promise<void> {
    const stored = this.#request.deps.plans.get(name);
    const { changes: fields, input } = termsDifference(stored ?? {}, wanted, () => true);
    const plan = await place.check(() => {
      requireOneSpelling(wanted);
      const asked = { quota: quotaChangesOf(input.quota ?? []), limits: input.limits };
      checkPlan(name, asked);
      return planAfter(name, stored, asked);
    });
    // Its tenants are still checked, and are not told that the plan is missing.
    this.#coming.set(name, plan ?? stored ?? planAfter(name, undefined, {}));
    const found = stored && { mark: stored.manifest };
    requireNoRival(this.#request, place, `The plan ${quote(name)}`, found);
    const { changes, input: mark } = claimOf(this.#request, found, fields);
    if (stored && changes.length === 0) return;
    this.steps.push({
      kind: 'PLAN',
      action: stored ? 'UPDATE' : 'CREATE',
      name,
      changes,
      mutation: 'setPlan',
      input: { name, ...input, expectExisting: stored !== undefined, ...mark },
    });
  }
}

/** A tenant sees only its own plan, and of that only the terms that apply to it. */
function compareForTenant({ deps, asker }: Request, place: Place, name: string, wanted: OwnTerms): void {
  const own = deps.records.get(asker.ownTenant?.name ?? '');
  if (!own || own.uid !== asker.ownTenant?.uid || own.plan !== name) {
    place.remark(`The plan ${quote(name)} was not compared, since only an admin can read it.`);
    return;
  }
  const overridden = fieldsIn(deps.plans.overridesOf(own));
  const { changes } = termsDifference(own, wanted, () => false);
  if (changes.some(({ field }) => !overridden.includes(field)))
    place.problem('FORBIDDEN', `The plan ${quote(name)} differs, and only an admin may change it.`);
}
