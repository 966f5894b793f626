// The tenant itself: whether it is to be made, revived, changed or detached.
import { markOn } from '../../cluster/manifest-marks.ts';
import type { Namespace } from '../../cluster/objects.ts';
import { Problems, quote } from '../../lib/refusal.ts';
import { tenancyOf } from '../../tenants/facts.ts';
import { isRetired } from '../../tenants/namespace-writer.ts';
import type { Expectation } from '../../tenants/onboarding-input.ts';
import { noSuchPlan } from '../../tenants/plans/plans.ts';
import { quotaChangesOf } from '../../tenants/quota.ts';
import { isLive, type NamespaceRecord } from '../../tenants/record.ts';
import { retirementRefusalOf } from '../../tenants/retirement.ts';
import { collectSettingProblems, editFor, termsGiven } from '../../tenants/setting-changes.ts';
import type { Terms } from '../../tenants/tenant-settings.ts';
import type { Place } from '../findings.ts';
import { claimOf, isPrunable, requireNoRival, withdrawn } from '../ownership.ts';
import type { Request } from '../request.ts';
import type { Step } from '../steps.ts';
import type { Outset } from '../tenant-comparison.ts';
import type { PlansComparison } from './plans.ts';
import {
  fieldsGiven,
  type Settings,
  type SettingsDifference,
  settingsDifference,
  settingsOn,
} from './tenant-settings.ts';
import { requireOneSpelling } from './terms.ts';

/** One tenant of a request. */
export interface Subject {
  readonly request: Request;
  readonly plans: PlansComparison;
  readonly place: Place;
  readonly name: string;
}

export interface Opening extends Outset {
  /** The tenant's own step, if it needs one. */
  readonly step?: Step | undefined;
}

/** For a tenant that the manifest lists. There is no opening if its contents cannot be compared. */
export async function compareTenant(subject: Subject, wanted: Settings): Promise<Opening | undefined> {
  const { request, place, name } = subject;
  if (!request.asker.admin) return compareForTenant(subject, wanted);
  const { caches, tenants } = request.deps;
  const namespace = caches.namespaces.get('', name);
  const standing = namespace && tenants.writer.standingOf(namespace);
  const live =
    namespace && standing === 'wanted' ? await tenants.writer.recordOf(namespace, isLive) : undefined;
  const expect = live ? undefined : await expectationOf(subject, namespace);
  if (!live && !expect) return undefined;

  const [mark, keys] = [markOn(namespace), fieldsGiven(wanted)];
  const found = namespace && { mark };
  // To put things in another manifest's tenant is no claim on it.
  if (keys.length > 0) requireNoRival(request, place, `The tenant ${quote(name)}`, found);
  const difference = settingsDifference(
    settingsOn(namespace),
    wanted,
    new Set(withdrawn(request, mark, keys)),
  );
  const terms = await checkedTerms(subject, namespace, wanted, difference);
  const { changes, input: claim } = claimOf(request, found, difference.changes, keys);
  const isClosed = namespace !== undefined && !live;
  if (live && changes.length === 0) return { live, terms, isClosed };

  const { labels, removeLabels, ...edit } = difference.edit;
  const input = {
    name,
    expectedTenancy: namespace && tenancyOf(namespace),
    ...edit,
    labels: labels && Object.entries(labels).map(([key, value]) => ({ key, value })),
    quota: difference.quota,
  };
  const common = { kind: 'TENANT', tenant: name, name, changes } as const;
  if (live) {
    const update = {
      action: 'UPDATE',
      mutation: 'updateTenant',
      input: { ...input, removeLabels, ...claim },
    } as const;
    return { live, terms, isClosed, step: { ...common, ...update } };
  }
  // An onboarding cannot take labels off. They stay the manifest's, so the next comparison does that.
  const pending = removeLabels?.map((key) => `labels.${key}`) ?? [];
  const onboarding = { ...input, expect, ...claimOf(request, found, [], [...keys, ...pending]).input };
  const action = expect === 'RETIRED' ? 'REVIVE' : 'CREATE';
  const step: Step = {
    ...common,
    action,
    mutation: 'onboardTenant',
    input: onboarding,
    compareAgain: isClosed,
  };
  return { live, terms, isClosed, step };
}

/** For a tenant that the manifest no longer lists. Its step is the detachment, if the manifest made it. */
export function dropTenant(subject: Subject): Opening | undefined {
  const { request, place, name } = subject;
  const live = request.asker.admin ? request.deps.records.get(name) : ownRecord(subject);
  if (!live || !isLive(live)) return undefined;
  const outset = { live, terms: live, isClosed: false };
  if (!isPrunable(request, markOn(request.deps.caches.namespaces.get('', name)))) return outset;
  if (!request.asker.admin) {
    place.problem(
      'FORBIDDEN',
      `The tenant ${quote(name)} is no longer listed, and only an admin may detach it.`,
    );
    return undefined;
  }
  const refused = retirementRefusalOf(live);
  if (refused) {
    place.remark(refused.message);
    return outset;
  }
  const input = { name, mode: 'DETACH', expectedTenancy: live.tenancy };
  const step: Step = {
    kind: 'TENANT',
    action: 'DETACH',
    tenant: name,
    name,
    changes: [],
    mutation: 'retireTenant',
    input,
  };
  return { ...outset, step };
}

/** What the onboarding of a tenant that is not live must find. There is nothing if it may not be onboarded. */
async function expectationOf(
  { request, place, name }: Subject,
  found: Namespace | undefined,
): Promise<Expectation | undefined> {
  const { tenants, plans } = request.deps;
  const isUsable = await place.check(() => {
    tenants.onboarding.checkName(name, found);
    return true;
  });
  if (!isUsable) return undefined;
  if (!found) return plans.policy.staticNamespaces.has(name) ? 'EXISTING' : 'NEW';
  if (tenants.writer.standingOf(found) === 'former') {
    if (request.revive) return 'RETIRED';
    place.problem(
      'CONFLICT',
      `The tenant ${quote(name)} is retired. To bring it back with the data that was kept, use --revive.`,
    );
  } else {
    if (request.adopt) return 'NAMESPACE';
    place.problem(
      'ALREADY_EXISTS',
      `${quote(name)} is a namespace that is no tenant, and may hold someone else's data. To make it one, use --adopt.`,
    );
  }
  return undefined;
}

/** The terms that the tenant will have. If its settings are refused, its contents are checked against its plan alone. */
async function checkedTerms(
  { place, plans }: Subject,
  namespace: Namespace | undefined,
  wanted: Settings,
  { edit, quota }: SettingsDifference,
): Promise<Terms> {
  const { plan } = edit;
  if (plan && !plans.policy.plans.get(plan))
    place.at('plan').problem('NOT_FOUND', noSuchPlan(plan, 'plan').message);
  const quotaChanges = await place.check(() => {
    requireOneSpelling(wanted);
    return quota && quotaChangesOf(quota);
  });
  const changes = { ...edit, quota: quotaChanges };
  const terms = await place.check(() => {
    const problems = new Problems();
    collectSettingProblems(problems, changes);
    problems.throwIfAny();
    // It refuses too many labels, and too much metadata.
    editFor(namespace, changes);
    return termsGiven(namespace, changes, plans.policy);
  });
  return terms ?? termsGiven(namespace, { plan }, plans.policy);
}

/** A tenant's token changes no setting, and is told only what it can read on its record. */
function compareForTenant(subject: Subject, { metadata, ...wanted }: Settings): Opening | undefined {
  const [{ place }, live] = [subject, ownRecord(subject)];
  if (!live) return undefined;
  if (metadata)
    place.at('metadata').remark('The metadata was not compared, since only an admin can read it.');
  for (const { field } of settingsDifference(live, wanted, new Set()).changes) {
    const path = field.split(/\.(.*)/s, 2);
    place.at(...path).problem('FORBIDDEN', `The tenant's ${field} differs, and only an admin may change it.`);
  }
  return { live, terms: live, isClosed: false };
}

/** The answer for any other name is the same, whether or not a tenant has it. */
function ownRecord({ request: { asker, deps }, place, name }: Subject): NamespaceRecord | undefined {
  const record = deps.records.get(name);
  if (!record || record.uid !== asker.ownTenant?.uid)
    place.problem('FORBIDDEN', `This token is not for the tenant ${quote(name)}.`);
  else if (!isLive(record)) place.problem('NOT_FOUND', isRetired(name).message);
  else return record;
  return undefined;
}
