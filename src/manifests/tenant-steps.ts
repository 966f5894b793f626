// All the steps for one tenant: its own, and then those of its contents.

import { isOurs } from '../cluster/markers.ts';
import { parseQuantity } from '../cluster/quantity.ts';
import { countedResources, nameOfResource } from '../cluster/quota-words.ts';
import { asRefusal } from '../cluster/refusals.ts';
import { neededPackagesIn } from '../functions/revisions/package-writer.ts';
import { quote } from '../lib/refusal.ts';
import { objectCount } from '../tenants/quota.ts';
import { Place } from './findings.ts';
import { keyOf, type Move } from './item.ts';
import { contents } from './kinds/contents.ts';
import { compareDomains } from './kinds/domains.ts';
import { compareTenant, dropTenant, type Subject } from './kinds/tenants.ts';
import { fieldsIn } from './kinds/terms.ts';
import { type Counted, itemsToChange, type Levels, Sequence } from './order.ts';
import type { Difference, Problem, Step } from './steps.ts';
import { type Outset, TenantComparison } from './tenant-comparison.ts';
import type { WantedTenant } from './wanted.ts';

/** `wanted` is undefined for a tenant that the manifest no longer lists. */
export async function stepsOfTenant(subject: Subject, wanted: WantedTenant | undefined): Promise<Step[]> {
  const opening = wanted ? await compareTenant(subject, wanted) : dropTenant(subject);
  if (!opening) return [];
  const own = opening.step ? [opening.step] : [];
  if (opening.step?.action === 'DETACH') {
    // It keeps all else. The detachment would free its domains too, but not before another tenant asks for one.
    const tenant = new TenantComparison(subject.request, subject.place, subject.name, {}, opening);
    await compareDomains(tenant);
    return [...stepsOf(await movesOf(tenant)), ...own];
  }
  const { place, name, request } = subject;
  const { steps, problems, remarks } = await compareContents(subject, wanted ?? {}, opening);
  const isInTheWay =
    problems.length > 0 &&
    request.asker.admin &&
    opening.live &&
    !(await isMistaken(subject, wanted ?? {}, opening, problems));
  if (isInTheWay) {
    for (const problem of problems) place.found.problems.push({ ...problem, leavesOut: name });
    // These stay, or a tenant could fend off a change of its plan, and keep a domain from its next owner.
    return [...own, ...steps.filter(({ mutation }) => mutation === 'removeDomain')];
  }
  for (const problem of problems) place.found.problems.push(problem);
  for (const remark of remarks) place.found.remarks.push(remark);
  return [...own, ...steps];
}

/** If the cluster or a service refuses what the comparison needs, that becomes a problem, and there is no result. */
export async function unlessRefused<T>(
  { place, name }: Subject,
  compare: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await compare();
  } catch (error) {
    const refused = asRefusal(error);
    if (!refused) throw error;
    place.problem(refused.code, `The tenant ${quote(name)} could not be compared. ${refused.message}`);
    return undefined;
  }
}

/** Its problems and remarks are not noted yet. */
async function compareContents(subject: Subject, wanted: WantedTenant, outset: Outset): Promise<Difference> {
  const { request, name } = subject;
  const place = new Place(subject.place.path, { ...subject.place.found, problems: [], remarks: [] });
  const tenant = new TenantComparison(request, place, name, wanted, outset);
  const moves = await unlessRefused({ ...subject, place }, async () => {
    for (const compare of contents) await compare(tenant);
    return movesOf(tenant);
  });
  if (!moves || tenant.isClosed) return { steps: [], ...place.found };
  const steps = stepsOf(tenant.live?.suspended ? allowedWhileSuspended(tenant, moves) : moves);
  const { deployRefusal } = request.asker;
  if (deployRefusal !== undefined && steps.some(changesWhatRuns)) tenant.problem('FORBIDDEN', deployRefusal);
  return { steps, ...place.found };
}

/** The manifest is to blame for a kind of problem that it would also have in an empty tenant, on terms of its own giving. */
async function isMistaken(
  subject: Subject,
  wanted: WantedTenant,
  { terms }: Outset,
  problems: readonly Problem[],
): Promise<boolean> {
  const given = new Set(fieldsIn(wanted));
  const quota = Object.entries(terms.quota ?? {}).filter(([resource]) =>
    given.has(`quota.${nameOfResource(resource)}`),
  );
  const ownTerms = wanted.plan
    ? terms
    : { plan: undefined, quota: Object.fromEntries(quota), limits: wanted.limits ?? {} };
  const empty = await compareContents(subject, wanted, { live: undefined, terms: ownTerms, isClosed: false });
  const codes = new Set(empty.problems.map(({ code }) => code));
  return problems.some(({ code }) => codes.has(code));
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
