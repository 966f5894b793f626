// All the steps for one tenant: its own, and then those of its contents.

import { isOurs } from '../cluster/markers.ts';
import { parseQuantity } from '../cluster/quantity.ts';
import { countedResources } from '../cluster/quota-words.ts';
import { neededPackagesIn } from '../functions/revisions/package-writer.ts';
import { quote } from '../lib/refusal.ts';
import { objectCount } from '../tenants/quota.ts';
import { keyOf, type Move } from './item.ts';
import { contents } from './kinds/contents.ts';
import { compareDomains } from './kinds/domains.ts';
import { compareTenant, dropTenant, type Subject } from './kinds/tenants.ts';
import { type Counted, itemsToChange, type Levels, Sequence } from './order.ts';
import type { Step } from './steps.ts';
import { TenantComparison } from './tenant-comparison.ts';
import type { WantedTenant } from './wanted.ts';

/** `wanted` is undefined for a tenant that the manifest no longer lists. */
export async function stepsOfTenant(subject: Subject, wanted: WantedTenant | undefined): Promise<Step[]> {
  const opening = wanted ? await compareTenant(subject, wanted) : dropTenant(subject);
  if (!opening) return [];
  const tenant = new TenantComparison(subject.request, subject.place, subject.name, wanted ?? {}, opening);
  const own = opening.step ? [opening.step] : [];
  if (opening.step?.action === 'DETACH') {
    // It keeps all else. The detachment would free its domains too, but not before another tenant asks for one.
    await compareDomains(tenant);
    return [...stepsOf(await movesOf(tenant)), ...own];
  }
  for (const compare of contents) await compare(tenant);
  const moves = await movesOf(tenant);
  if (tenant.isClosed) return own;
  const steps = stepsOf(tenant.live?.suspended ? allowedWhileSuspended(tenant, moves) : moves);
  const { deployRefusal } = subject.request.asker;
  if (deployRefusal !== undefined && steps.some(changesWhatRuns)) tenant.problem('FORBIDDEN', deployRefusal);
  return [...own, ...steps];
}

const stepsOf = (moves: readonly Move[]): Step[] => moves.map(({ step }) => step);

const changesWhatRuns = ({ kind, action }: Step): boolean =>
  action !== 'DELETE' && kind !== 'ROUTE' && kind !== 'SCHEDULE';

async function movesOf(tenant: TenantComparison): Promise<Move[]> {
  const items = itemsToChange(tenant);
  if (items.length === 0) return [];
  const sequence = new Sequence(items, levelsOf(tenant));
  for (const item of items) {
    sequence.place(item);
    await tenant.request.pacer.pause();
  }
  return sequence.moves;
}

/** The tightest of the quota that the tenant will have, and of those that others have put in its namespace. */
function levelsOf({ deps: { caches }, name, live, terms, uncachedCounts }: TenantComparison): Levels {
  const foreign = caches.quotas.in(name).filter((quota) => !isOurs(quota));
  const quotas = [terms.quota, ...foreign.map(({ spec }) => spec?.hard)];
  const levels = Object.entries(countedResources).flatMap(([counted, resource]) => {
    const limits = quotas.flatMap((quota) => quota?.[resource] ?? []);
    const [limit] = limits.sort((a, b) => (parseQuantity(a) ?? 0) - (parseQuantity(b) ?? 0));
    const cached =
      counted === 'packages' ? neededPackagesIn(caches, name) : objectCount(caches, name, resource);
    const used = (live && (cached ?? uncachedCounts.get(counted))) ?? 0;
    return limit === undefined ? [] : [[counted as Counted, { used, limit }] as const];
  });
  return new Map(levels);
}

/** Its domains and its secrets' values can still change. Deletions wait too, for whatever is to replace them. */
function allowedWhileSuspended(tenant: TenantComparison, moves: readonly Move[]): Move[] {
  const created = new Set(
    moves.filter(({ step }) => step.action === 'CREATE').map(({ item }) => keyOf(item)),
  );
  const allowed = moves.filter(({ item, step }) =>
    item.kind === 'DOMAIN'
      ? !item.awaited.some((ref) => created.has(keyOf(ref)))
      : item.kind === 'SECRET' && item.isListed && step.action === 'UPDATE',
  );
  const left = moves.length - allowed.length;
  if (left > 0) {
    const what = left === 1 ? '1 change is' : `${left} changes are`;
    tenant.remark(`The tenant ${quote(tenant.name)} is suspended, so ${what} left out.`, { drift: true });
  }
  return allowed;
}
