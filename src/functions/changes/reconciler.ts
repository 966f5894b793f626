import { isDeepStrictEqual } from 'node:util';
import { functionMarks, type Rollout } from '../../cluster/annotations.ts';
import { keyOf } from '../../cluster/cache.ts';
import { type FissionFunction, type Package, weightsOf } from '../../cluster/fission.ts';
import { failedWith } from '../../cluster/index.ts';
import { makerOf } from '../../cluster/markers.ts';
import { byPackage } from '../../cluster/references.ts';
import { asRefusal } from '../../cluster/refusals.ts';
import { activePackageName, liveRolloutOf } from '../../cluster/revisions.ts';
import { messageOf } from '../../lib/errors.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { KeyedQueue, type Outcome } from '../../lib/keyed-queue.ts';
import { refusal } from '../../lib/refusal.ts';
import { noSuchTenant } from '../../tenants/namespace-writer.ts';
import { isLive, type NamespaceRecord } from '../../tenants/record.ts';
import { type ChangeTarget, changeTenant, type TenantChangeDeps } from '../../tenants/tenant-changes.ts';
import type { FunctionFeed } from '../function-feed.ts';
import { repayPackages } from '../revisions/package-writer.ts';
import { advanceRollout, type Conclusion, type RolloutDeps } from '../revisions/rollout-step.ts';
import { servesUnchecked } from '../revisions/rollouts.ts';
import { writePendingRoute } from '../routes/route-change.ts';
import { deleteFunction, isBeingDeleted } from './deletion.ts';
import { hasLeftovers, type LeftoverDeps, removeLeftovers } from './leftovers.ts';
import { Waiters } from './waiters.ts';
import { refreshed } from './writes.ts';

export interface ReconcilerDeps extends TenantChangeDeps, LeftoverDeps, RolloutDeps {
  readonly feed: Pick<FunctionFeed, 'holdingBack'>;
  /** For how long the cluster may still carry out a write that we have given up waiting for. */
  readonly lateWritesMs: number;
}

export interface Change {
  readonly whileSuspended: 'allowed' | 'refused';
  /** Whether the caller wants to hear how a rollout ends, if the write starts or changes one. */
  readonly awaitsRollout?: boolean;
  /** Stores what is new, and then writes the Function once. It runs under the tenant's lock. */
  write(): Promise<unknown>;
}

/** A far expiry is approached in steps: timers overflow at 24 days, and the clock may be set meanwhile. */
const longestWaitMs = 60_000;
const mostConflicts = 3;

/**
 * Makes each function what its Function says: it has a new revision checked, switches calls to it, writes the
 * route, and collects what is unused. It works from stored state alone, so a crash is only a pass that has yet
 * to run. No step looks at the tenant's other functions.
 */
export class Reconciler implements Module {
  readonly #basics: Basics;
  readonly #deps: ReconcilerDeps;
  readonly #waiters = new Waiters();
  /** By function: since when it has had leftovers, which a write that is still under way may yet come to use. */
  readonly #inDoubtSince = new Map<string, number>();
  #queue: KeyedQueue | undefined;

  constructor(basics: Basics, deps: ReconcilerDeps) {
    this.#basics = basics;
    this.#deps = deps;
  }

  lead(term: AbortSignal): void {
    const { caches, records, executor } = this.#deps;
    const work = (key: string): Promise<Outcome> => this.#work(key);
    this.#queue = new KeyedQueue(this.#basics, { name: 'functions', concurrency: 8, until: term, work });
    this.#inDoubtSince.clear();
    this.#waiters.open(term);

    for (const record of records.after()) this.#reviewTenant(record);
    records.onResume((record) => this.#reviewTenant(record), term);
    records.onChange(
      ({ record, previousPhase }) => previousPhase === 'REGISTERING' && this.#reviewTenant(record),
      term,
    );
    caches.functions.onChange(({ object: { metadata }, current, previous }) => {
      this.#review(metadata.namespace, metadata.name);
      // It may have been the last user of a package that was made for another.
      for (const name of previous && !current ? byPackage(previous) : [])
        this.#reviewPackage(caches.packages.get(metadata.namespace, name));
    }, term);
    caches.packages.onChange(({ object }) => this.#reviewPackage(object), term);
    caches.httpTriggers.onChange(({ object: { metadata, spec } }) => {
      for (const [name] of weightsOf(spec.functionref)) this.#review(metadata.namespace, name);
    }, term);
    executor.onChange((namespace, names) => {
      for (const fn of names.map((name) => caches.functions.get(namespace, name)))
        if (fn && (liveRolloutOf(fn) || servesUnchecked(fn))) this.#queue?.add(keyOf(fn.metadata));
    }, term);
  }

  /** Resolves once the change has taken effect, or has come to wait for a build, for room or for its canary. */
  async change(tenant: ChangeTarget, name: string, change: Change): Promise<void> {
    const { ended } = await changeTenant(this.#deps, tenant, change.whileSuspended, () =>
      this.#deps.feed.holdingBack(tenant.name, name, () => this.#make(tenant, name, change)),
    );
    const { error } = (await ended) ?? {};
    if (error) throw error;
  }

  /** The names under which the namespace may have something to reconcile. This looks at all that it has. */
  namesIn(namespace: string): Set<string> {
    const { functions, packages, httpTriggers, environments } = this.#deps.caches;
    return new Set([
      ...functions.in(namespace).map(({ metadata }) => metadata.name),
      ...packages.in(namespace).flatMap((pkg) => makerOf(pkg) ?? []),
      ...httpTriggers.in(namespace).flatMap(({ spec }) => weightsOf(spec.functionref).map(([name]) => name)),
      // An environment goes with the leftovers of any function, so its own name will do.
      ...environments.in(namespace).map(({ metadata }) => metadata.name),
    ]);
  }

  async #make(tenant: ChangeTarget, name: string, change: Change): Promise<{ ended?: Promise<Conclusion> }> {
    const key = keyOf({ namespace: tenant.name, name });
    const before = this.#deps.caches.functions.at(key);
    try {
      if (before && isBeingDeleted(before)) await deleteFunction(this.#deps, tenant, before);
      await change.write();
    } catch (error) {
      if (failedWith(error, 'Unavailable')) this.#inDoubtSince.set(key, this.#basics.clock.now());
      await this.#collectSoon(tenant, name, !this.#inDoubtSince.has(key));
      throw error;
    }

    const rollout = liveRollout(this.#deps.caches.functions.at(key));
    const isAwaited = change.awaitsRollout && rollout && !isDeepStrictEqual(rollout, liveRollout(before));
    const ended = isAwaited ? this.#waiters.add(key, rollout.id) : undefined;
    try {
      await this.#pass(tenant, name);
    } catch (error) {
      this.#waiters.end(key, {});
      this.#queue?.add(key);
      throw unfinished(error);
    }
    // The write has moved the Function's version on, so no earlier one can land any more.
    await this.#collectSoon(tenant, name, true);
    return { ended };
  }

  #reviewTenant(record: NamespaceRecord): void {
    if (isLive(record)) for (const name of this.namesIn(record.name)) this.#review(record.name, name);
  }

  #reviewPackage(pkg: Package | undefined): void {
    if (!pkg) return;
    const { namespace, name } = pkg.metadata;
    const users = this.#deps.caches.functions.find(namespace, byPackage, name).map((fn) => fn.metadata.name);
    for (const each of users.length > 0 ? users : [makerOf(pkg) ?? []].flat()) this.#review(namespace, each);
  }

  #review(namespace: string, name: string): void {
    const { caches } = this.#deps;
    const key = keyOf({ namespace, name });
    const fn = caches.functions.at(key);
    const marks = ['deleting', 'pendingRoute', 'expiresAt'] as const;
    const isUnsettled = fn && (liveRolloutOf(fn) || marks.some((mark) => functionMarks.has(fn, mark)));
    if (isUnsettled || this.#waiters.rolloutAt(key) || hasLeftovers(caches, namespace, name))
      this.#queue?.add(key);
  }

  async #work(key: string): Promise<Outcome> {
    const { caches, records, feed } = this.#deps;
    const [namespace = '', name = ''] = key.split('/');
    const tenant = records.get(namespace);
    if (!tenant || !isLive(tenant)) {
      this.#inDoubtSince.delete(key);
      return void this.#waiters.end(key, { error: noSuchTenant(namespace, 'namespace') });
    }
    return changeTenant(this.#deps, tenant, 'allowed', async () => {
      const fn = caches.functions.at(key);
      const isOver = fn && (isBeingDeleted(fn) || this.#timeLeft(fn) <= 0 || (await this.#cameTooLate(fn)));
      await feed.holdingBack(namespace, name, async () => {
        if (isOver) await deleteFunction(this.#deps, tenant, fn);
        await this.#pass(tenant, name);
      });
      const waitMs = Math.min(
        await this.#collect(tenant, name, isOver === true),
        this.#timeLeft(caches.functions.at(key)),
      );
      return Number.isFinite(waitMs) ? { recheckAfterMs: Math.min(waitMs, longestWaitMs) } : undefined;
    }).catch((error: unknown) => {
      this.#waiters.end(key, { error: unfinished(error) });
      throw error;
    });
  }

  /** A route that is being closed is written before the switch, and any other change of route after it. */
  async #pass(tenant: ChangeTarget, name: string): Promise<void> {
    const key = keyOf({ namespace: tenant.name, name });
    const current = (): FissionFunction | undefined => this.#deps.caches.functions.at(key);
    const writeRoute = (): Promise<void> => despiteConflicts(() => writePendingRoute(this.#deps, current()));
    await writeRoute();
    const hadBorrowed = liveRollout(current())?.borrowed;
    const conclusion = await despiteConflicts(async () => {
      const fn = current();
      const isAwaited = this.#waiters.rolloutAt(key) === (liveRollout(fn)?.id ?? 'none');
      if (!isAwaited) this.#waiters.end(key, { error: overtaken(fn) });
      return fn && advanceRollout(this.#deps, tenant, fn, isAwaited);
    });
    await writeRoute();
    if (hadBorrowed && !liveRollout(current())) await repayPackages(this.#deps, tenant);
    if (conclusion) this.#waiters.end(key, conclusion);
  }

  /** Resolves to when the leftovers can be removed, if they have to stay for now. */
  async #collect(tenant: ChangeTarget, name: string, isCertain: boolean): Promise<number> {
    const { cluster, caches, lateWritesMs } = this.#deps;
    const ref = { namespace: tenant.name, name };
    const now = this.#basics.clock.now();
    if (!isCertain && hasLeftovers(caches, tenant.name, name)) {
      const since = this.#inDoubtSince.get(keyOf(ref)) ?? now;
      this.#inDoubtSince.set(keyOf(ref), since);
      if (now < since + lateWritesMs) return since + lateWritesMs - now;
      await refreshed(cluster, caches.functions, ref);
    }
    await removeLeftovers(this.#deps, tenant, name);
    this.#inDoubtSince.delete(keyOf(ref));
    return Number.POSITIVE_INFINITY;
  }

  /** Leftovers are no reason to fail a change, or to hide why it failed. */
  async #collectSoon(tenant: ChangeTarget, name: string, isCertain: boolean): Promise<void> {
    const waitMs = await this.#collect(tenant, name, isCertain).catch((error: unknown) => {
      this.#basics.log.warn(
        { tenant: tenant.name, function: name, error: messageOf(error) },
        'leftovers remain',
      );
      return 0;
    });
    if (Number.isFinite(waitMs)) this.#queue?.add(keyOf({ namespace: tenant.name, name }));
  }

  /** Whether its create landed even after its code had been collected. Its caller was told that it had failed. */
  async #cameTooLate(fn: FissionFunction): Promise<boolean> {
    const { cluster, caches } = this.#deps;
    const [{ namespace }, name] = [fn.metadata, activePackageName(fn)];
    if (!name || !functionMarks.has(fn, 'creating') || caches.packages.get(namespace, name)) return false;
    return (await refreshed(cluster, caches.packages, { namespace, name })) === undefined;
  }

  #timeLeft(fn: FissionFunction | undefined): number {
    return (
      ((fn && functionMarks.read(fn, 'expiresAt')) ?? Number.POSITIVE_INFINITY) - this.#basics.clock.now()
    );
  }
}

const liveRollout = (fn: FissionFunction | undefined): Rollout | undefined => fn && liveRolloutOf(fn);

/** A conflict brings the cache up to date with what it had missed, so the step can decide again at once. */
async function despiteConflicts<T>(step: () => Promise<T>, left = mostConflicts): Promise<T> {
  return step().catch((error: unknown) => {
    if (!failedWith(error, 'Conflict') || left === 0) throw error;
    return despiteConflicts(step, left - 1);
  });
}

function overtaken(fn: FissionFunction | undefined): Error {
  const event = fn ? 'Another change has taken the place of this one' : 'The function was deleted';
  return refusal('CONFLICT', `${event} while its code was being checked.`);
}

function unfinished(error: unknown): unknown {
  const cause = asRefusal(error)?.message;
  return cause
    ? refusal('UNAVAILABLE', `The change is stored, and will be finished when it can be. ${cause}`)
    : error;
}
