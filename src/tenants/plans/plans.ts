import { isDeepStrictEqual } from 'node:util';
import type { Cache } from '../../cluster/cache.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import { kinds } from '../../cluster/kinds.ts';
import { type Marked, markAfter } from '../../cluster/manifest-marks.ts';
import { labels } from '../../cluster/markers.ts';
import { nameProblem } from '../../cluster/names.ts';
import type { Namespace, Secret, StringMap } from '../../cluster/objects.ts';
import { finishesWithin } from '../../lib/clock.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { KeyedLock } from '../../lib/keyed-lock.ts';
import { Problems, quote, type Refusal, refusal } from '../../lib/refusal.ts';
import { standingOf, type TenancyPolicy, tenancyOf } from '../facts.ts';
import {
  collectLimitProblems,
  type LimitChanges,
  limitOverridesOf,
  limitsAfter,
  noLimits,
} from '../limits.ts';
import type { NamespaceManager } from '../manager.ts';
import { OwnSecrets } from '../own-secrets.ts';
import { collectQuotaProblems, type QuotaChanges, quotaAfter, quotaOverridesOf } from '../quota.ts';
import type { Tenant } from '../record.ts';
import { PlanCensus } from './census.ts';
import { type Plan, planShape } from './plan.ts';
import { PlanSpreader } from './spreader.ts';
import { assignedPlanOf, quotaWith } from './terms.ts';

/** What was set for one tenant alone. */
export interface Overrides extends Pick<Plan, 'quota' | 'limits'> {
  readonly plan?: string | undefined;
}

export interface PlansDeps {
  readonly cluster: CachedCluster;
  readonly ownSecrets: Cache<Secret>;
  readonly namespaces: Cache<Namespace>;
  readonly manager: NamespaceManager;
  readonly policy: Omit<TenancyPolicy, 'plans'>;
  /** Tells the manager how the namespace stands now. */
  reportAgain(name: string): void;
}

export interface PlanChanges extends Marked {
  readonly quota?: QuotaChanges | undefined;
  readonly limits?: LimitChanges | undefined;
  /** Whether the plan must exist already, or must not. Either will do unless it is given. */
  readonly expectExisting?: boolean | undefined;
}

const waitMs = 10_000;

/** The plans, each kept as a Secret in Tenantry's own namespace. Every replica takes their changes to its tenants. */
export class Plans implements Module {
  /** The server's policy, with these plans in it. */
  readonly policy: TenancyPolicy;
  readonly census: PlanCensus;
  readonly #basics: Basics;
  readonly #deps: PlansDeps;
  readonly #stored: OwnSecrets<Plan>;
  readonly #spreader: PlanSpreader;
  readonly #locks = new KeyedLock();
  /** The writes under way that put a tenant on a plan. Only the leader answers the API, so they are all here. */
  readonly #assignments = new Set<{ readonly plan: string }>();
  readonly #beingDeleted = new Set<string>();

  constructor(basics: Basics, deps: PlansDeps) {
    const { namespaces, manager, reportAgain } = deps;
    this.#basics = basics;
    this.#deps = deps;
    this.policy = { ...deps.policy, plans: this };
    this.census = new PlanCensus(manager.records);
    this.#stored = new OwnSecrets(deps.cluster, deps.ownSecrets, 'plan', planShape);
    this.#spreader = new PlanSpreader(basics, { namespaces, manager, reportAgain, policy: this.policy });
  }

  /** The plans that exist at start need no spreading, since their cache syncs before any namespace is reported. */
  run(): void {
    this.#stored.onChange((previous, current) => {
      const plan = current ?? previous;
      if (plan && !isDeepStrictEqual(previous, current)) this.#spreader.changed(plan.name);
    });
  }

  /** A new leader must not judge the last one's records by older plans than that one had. Its API waits for this. */
  async catchUp(term: AbortSignal): Promise<void> {
    await this.#deps.cluster.catchUp(this.#deps.ownSecrets, term);
    await this.#spreader.finishAtOnce();
  }

  get(name: string): Plan | undefined {
    return this.#stored.get(name);
  }

  /** In order of name. */
  all(): Plan[] {
    return this.#stored.all().sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  require(name: string, field: string): Plan {
    const plan = this.get(name);
    if (!plan) throw noSuchPlan(name, field);
    return plan;
  }

  isDefault({ name }: Plan): boolean {
    return name === this.policy.defaultPlan;
  }

  isSpreading({ name }: Plan): boolean {
    return this.#spreader.isSpreading(name);
  }

  /** The whole quota of its tenants that have no overrides. */
  wholeQuotaOf({ name }: Plan): Readonly<StringMap> {
    return quotaWith(this.policy, name, {});
  }

  /** What was set for this tenant alone. */
  overridesOf({ name, tenancy }: Tenant): Overrides {
    const namespace = this.#deps.namespaces.get('', name);
    if (!namespace || tenancyOf(namespace) !== tenancy) return { quota: {}, limits: noLimits };
    return {
      plan: assignedPlanOf(namespace),
      quota: quotaOverridesOf(namespace).overrides ?? {},
      limits: limitOverridesOf(namespace).overrides,
    };
  }

  /** Creates the plan, or changes what is given. Resolves once its tenants have the change, or after 10 s. */
  async set(name: string, changes: PlanChanges): Promise<Plan> {
    const { expectExisting } = changes;
    checkPlan(name, changes);
    const plan = await this.#locks.run(name, () =>
      this.#stored.change(name, (before) => {
        if (before && expectExisting === false)
          throw refusal('ALREADY_EXISTS', `There is already a plan named ${quote(name)}.`, 'name');
        if (!before && expectExisting) throw noSuchPlan(name, 'name');
        return planAfter(name, before, changes);
      }),
    );
    await finishesWithin(this.#basics.clock, waitMs, this.#spreader.idle(name));
    return plan;
  }

  /**
   * Runs `write`, which puts a namespace on a plan. It refuses a plan that does not exist, and the plan cannot
   * be deleted meanwhile. With no name, it only runs `write`.
   */
  async assigning<T>(name: string | null | undefined, field: string, write: () => Promise<T>): Promise<T> {
    if (name === undefined || name === null) return write();
    const assignment = { plan: this.require(name, field).name };
    if (this.#beingDeleted.has(name))
      throw refusal('CONFLICT', `The plan ${quote(name)} is being deleted.`, field);
    this.#assignments.add(assignment);
    try {
      return await write();
    } finally {
      this.#assignments.delete(assignment);
    }
  }

  delete(name: string): Promise<void> {
    const { cluster } = this.#deps;
    return this.#locks.run(name, async () => {
      this.require(name, 'name');
      const refused = this.deletionRefusalOf(name);
      if (refused) throw refused;
      this.#beingDeleted.add(name);
      try {
        // The cache may not have heard yet of a label that was set with kubectl.
        const { items } = await cluster.list(kinds.namespace, { labels: { [labels.plan]: name } });
        const refusedAfterAll = this.#useAmong(name, items);
        if (refusedAfterAll) throw refusedAfterAll;
        await this.#stored.delete(name);
      } finally {
        this.#beingDeleted.delete(name);
      }
    });
  }

  /** Why the plan could not be deleted now, if it could not. */
  deletionRefusalOf(name: string): Refusal | undefined {
    if (name === this.policy.defaultPlan)
      return inUse(name, 'it is the default plan. Change TENANTRY_DEFAULT_PLAN first');
    if ([...this.#assignments].some(({ plan }) => plan === name))
      return inUse(name, 'a tenant is being put on it');
    return this.#useAmong(name, this.#deps.namespaces.all());
  }

  #useAmong(plan: string, namespaces: readonly Namespace[]): Refusal | undefined {
    for (const namespace of namespaces) {
      const { name, deletionTimestamp } = namespace.metadata;
      if (assignedPlanOf(namespace) !== plan || deletionTimestamp) continue;
      const { standing } = standingOf(namespace, this.policy);
      if (standing === 'unrelated') continue;
      const { served, retired } = this.census.of(plan);
      const others = served + retired > 1 ? `, with ${served + retired - 1} more` : '';
      return inUse(
        plan,
        standing === 'wanted'
          ? `the tenant ${quote(name)} is on it${others}. Put its tenants on another plan first`
          : `the retired tenant ${quote(name)} is on it${others}. Purge it, or onboard it on another plan, first`,
      );
    }
    return undefined;
  }
}

export function checkPlan(name: string, { quota = {}, limits = {} }: PlanChanges): void {
  const problems = new Problems();
  problems.add('name', nameProblem(name));
  collectQuotaProblems(problems, quota);
  collectLimitProblems(problems, limits);
  problems.throwIfAny();
}

export function planAfter(name: string, before: Plan | undefined, changes: PlanChanges): Plan {
  const manifest = changes.manifest ? markAfter(before?.manifest, changes.manifest) : before?.manifest;
  return {
    name,
    quota: quotaAfter(before?.quota ?? {}, changes.quota ?? {}),
    limits: limitsAfter(before?.limits ?? noLimits, changes.limits ?? {}),
    ...(manifest && { manifest }),
  };
}

export function noSuchPlan(name: string, field: string): Refusal {
  return refusal('NOT_FOUND', `There is no plan named ${quote(name)}.`, field);
}

function inUse(plan: string, reason: string): Refusal {
  return refusal('CONFLICT', `The plan ${quote(plan)} cannot be deleted, as ${reason}.`, 'name');
}
