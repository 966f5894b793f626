import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import { ClusterError, failedWith, ignoring } from '../cluster/index.ts';
import { type Kind, kinds } from '../cluster/kinds.ts';
import { isOurs, labels } from '../cluster/markers.ts';
import type { Draft, NamespacedObject } from '../cluster/objects.ts';
import { parseQuantity } from '../cluster/quantity.ts';
import { quotaReached, setByOtherQuota } from '../cluster/quota-words.ts';
import { wordsOf } from '../cluster/refusals.ts';
import { backoffDelay } from '../lib/backoff.ts';
import { type Clock, sleep } from '../lib/clock.ts';
import { quote, refusal } from '../lib/refusal.ts';
import { type QuotaResource, type QuotaUsage, quotaOverridesOf, quotaUsage } from './quota.ts';

export interface QuotaDeps {
  readonly clock: Clock;
  readonly cluster: CachedCluster;
  readonly caches: Caches;
}

/** Runs `work` while the tenant's own quota has room for one more of a resource than is used. */
export type QuotaLender = <T>(
  namespace: string,
  resource: QuotaResource,
  work: () => Promise<T>,
) => Promise<T>;

const patienceMs = 20_000;

/** `count` stands in for the cache's, as for a kind that no cache holds. */
function exhaustedLimit(
  caches: Caches,
  namespace: string,
  kind: Kind,
  count?: number,
): QuotaUsage | undefined {
  return quotaUsage(caches, namespace).find(
    ({ resource, used, limit }) =>
      resource === `count/${kind.resource}` &&
      (count ?? Number(used)) >= (parseQuantity(limit) ?? Number.POSITIVE_INFINITY),
  );
}

export function hasRoom(caches: Caches, namespace: string, kind: Kind): boolean {
  return exhaustedLimit(caches, namespace, kind) === undefined;
}

/** Whether the tenant has more than its quota allows, as after a loan. */
export function isOverQuota(caches: Caches, namespace: string, resource: QuotaResource): boolean {
  const { used, limit = '' } = quotaUsage(caches, namespace).find((each) => each.resource === resource) ?? {};
  return Number(used) > (parseQuantity(limit) ?? Number.POSITIVE_INFINITY);
}

/** False if someone else's quota limits the resource, since only our own can be lifted. */
export function canBorrow(caches: Caches, namespace: string, resource: QuotaResource): boolean {
  return caches.quotas.in(namespace).every((quota) => isOurs(quota) || !quota.spec?.hard?.[resource]);
}

/** Refuses, before anything is written, unless there is room for one more of each kind. */
export function requireRoom(
  caches: Caches,
  namespace: string,
  wanted: readonly Kind[],
  count?: number,
): void {
  for (const kind of wanted) {
    const full = exhaustedLimit(caches, namespace, kind, count);
    if (!full) continue;
    throw refusal(
      'QUOTA_EXCEEDED',
      quotaReached(full.resource, full.limit) + sourceOf(caches, namespace, full),
    );
  }
}

/** A sentence on where the limit comes from, unless it was set for this tenant alone or the tenant has no plan. */
function sourceOf(caches: Caches, name: string, { resource, limit }: QuotaUsage): string {
  const sources = caches.quotas.in(name).filter(({ spec }) => spec?.hard?.[resource] === limit);
  const foreign = sources.find((quota) => !isOurs(quota));
  if (foreign) return ` ${setByOtherQuota(foreign.metadata.name)}`;
  const [namespace, plan] = [caches.namespaces.get('', name), sources[0]?.metadata.labels?.[labels.plan]];
  const isOverridden = namespace && quotaOverridesOf(namespace).overrides?.[resource] !== undefined;
  return plan === undefined || isOverridden ? '' : ` It is on the plan ${quote(plan)}.`;
}

/**
 * Creates an object, riding out an API server's quota accounting: a new or raised quota takes a moment
 * to apply, and room that was freed takes a moment to count. Our own count says whether to keep trying.
 */
export async function createWithinQuota<T extends NamespacedObject>(
  deps: QuotaDeps,
  kind: Kind<T>,
  draft: Draft<NoInfer<T>>,
  count?: number,
): Promise<T> {
  const { clock, cluster, caches } = deps;
  const { namespace } = draft.metadata;
  const giveUpAt = clock.now() + patienceMs;
  for (let failures = 1; ; failures++) {
    requireRoom(caches, namespace, [kind], count);
    try {
      return await cluster.create(kind, draft);
    } catch (error) {
      if (!failedWith(error, 'QuotaExceeded', 'QuotaPending')) throw error;
      if (clock.now() > giveUpAt) throw new ClusterError(error.reason, wordsOf(error));
      if (error.reason === 'QuotaPending') await fillInCount(deps, namespace, kind);
    }
    await sleep(clock, backoffDelay({ firstMs: 20, maxMs: 500 }, failures));
  }
}

/**
 * The quota controller looks for new CRDs every 30 s. A quota made before it has found ours gets no count
 * for them, and refuses every create until the controller's next full pass, five minutes later.
 */
async function fillInCount({ cluster, caches }: QuotaDeps, namespace: string, kind: Kind): Promise<void> {
  const resource = `count/${kind.resource}`;
  const count = quotaUsage(caches, namespace).find((entry) => entry.resource === resource)?.used;
  for (const { metadata, status } of caches.quotas.in(namespace).filter(isOurs)) {
    if (status?.hard?.[resource] === undefined || status.used?.[resource] !== undefined) continue;
    const patch = {
      metadata: { resourceVersion: metadata.resourceVersion },
      status: { used: { [resource]: count } },
    };
    await cluster
      .patch(kinds.resourceQuota, metadata, patch, { subresource: 'status' })
      .catch(ignoring('Conflict', 'NotFound', 'Forbidden'));
  }
}
