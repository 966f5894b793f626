import { allPages } from '../../client/all-pages.ts';
import type { Wanted } from '../../manifests/wanted.ts';
import { readDomainName } from '../../tenants/domain-names.ts';
import type { Api } from '../api/api.ts';
import {
  ManifestDifferenceDocument,
  type ManifestDifferenceQuery,
  type ManifestDifferenceQueryVariables,
  ManifestTenantsDocument,
  UnreadyTenantsDocument,
} from '../api/generated/operations.ts';
import { pagesOf, pagesOfNames } from './pages.ts';
import type { Means } from './send.ts';

export type Difference = Omit<ManifestDifferenceQuery['manifestDifference'], 'stylesNeeded'>;
export type Step = Difference['steps'][number];

/** What an apply does only if its user says so. */
export interface Consent {
  readonly prune?: boolean;
  readonly revive?: boolean;
  readonly adopt?: boolean;
}

/** What a file is taken to describe. One that is for a single tenant says nothing of the others. */
export interface Scope {
  readonly wanted: Wanted;
  readonly hasAllTenants: boolean;
}

/** Asks for the difference of the plans, of each page of tenants, and of those that a prune drops. */
export async function compare(
  means: Means,
  { wanted, hasAllTenants }: Scope,
  consent: Consent,
): Promise<Difference> {
  const { api } = means;
  const { tenants = {}, ...shared } = wanted;
  const parts: Difference[] = [];
  for (const page of pagesOf(wanted)) parts.push(await differenceOf(means, page, consent));
  const { name } = wanted;
  if (consent.prune && hasAllTenants && name !== undefined) {
    const reached = await allPages(
      async (after) => (await api.query(ManifestTenantsDocument, { name, after })).manifestTenants,
    );
    const dropped = reached.map((tenant) => tenant.name).filter((each) => !Object.hasOwn(tenants, each));
    for (const page of pagesOfNames(dropped))
      parts.push(await differenceOf(means, shared, consent, { dropped: page }));
  }
  // Asked last, since a plan can be pruned once the tenants' steps have emptied it.
  if (wanted.plans || (consent.prune && hasAllTenants))
    parts.unshift(await differenceOf(means, shared, consent, { leaving: leavingIn(parts) }));
  const problems = parts.flatMap((part) => part.problems);
  const waits = problems.some(({ leavesOut }) => leavesOut === null) ? [] : await waitsFor(api, tenants);
  return {
    steps: withWaits(
      withoutStranding(
        parts.flatMap((part) => part.steps),
        tenants,
      ),
      waits,
    ),
    problems,
    remarks: parts.flatMap((part) => part.remarks),
  };
}

export async function differenceOf(
  { api, sources }: Means,
  manifest: Wanted,
  { prune, revive, adopt }: Consent,
  more: Pick<ManifestDifferenceQueryVariables, 'dropped' | 'leaving'> = {},
): Promise<Difference> {
  const ask = async (sent: Wanted) =>
    (await api.query(ManifestDifferenceDocument, { manifest: sent, ...more, prune, revive, adopt }))
      .manifestDifference;
  const first = await ask(manifest);
  return first.stylesNeeded.length === 0
    ? first
    : ask(await sources.withStyles(manifest, first.stylesNeeded));
}

function leavingIn(parts: Difference[]): Array<{ plan: string; tenants: number }> {
  const ofTenants = parts.flatMap(({ steps }) => steps).filter(({ kind }) => kind === 'TENANT');
  const counts = new Map<string, number>();
  for (const { field, from, to } of ofTenants.flatMap(({ changes }) => changes)) {
    if (field === 'plan' && from) counts.set(from, (counts.get(from) ?? 0) + 1);
    if (field === 'plan' && to) counts.set(to, (counts.get(to) ?? 0) - 1);
  }
  return [...counts].map(([plan, tenants]) => ({ plan, tenants }));
}

/** A domain whose next owner's steps were left out stays with its tenant, which is then not detached either. */
function withoutStranding(steps: Step[], tenants: NonNullable<Wanted['tenants']>): Step[] {
  const added = new Set(steps.filter(({ mutation }) => mutation === 'addDomain').map(({ name }) => name));
  const unknown = new Set(steps.filter((step) => step.compareAgain).map(({ name }) => name));
  const awaited = new Set(
    Object.entries(tenants)
      .flatMap(([name, { domains = {} }]) =>
        unknown.has(name) ? [] : Object.keys(domains).map(readDomainName),
      )
      .flatMap((read) => ('host' in read && !added.has(read.host) ? read.host : [])),
  );
  const strands = ({ mutation, name }: Step): boolean => mutation === 'removeDomain' && awaited.has(name);
  const holders = new Set(steps.filter(strands).map(({ tenant }) => tenant));
  return steps.filter((step) => !strands(step) && !(step.action === 'DETACH' && holders.has(step.tenant)));
}

/** An apply that was cut short may have left a tenant that matches the manifest, and is not yet served. */
async function waitsFor(api: Api, tenants: object): Promise<Step[]> {
  const unready = await allPages(
    async (after) => (await api.query(UnreadyTenantsDocument, { after })).namespaces,
  );
  const sendsNothing = { mutation: '', input: {}, needsCode: false, neededKeys: [], compareAgain: false };
  return unready
    .filter(({ name }) => Object.hasOwn(tenants, name))
    .map(({ name }) => ({
      kind: 'TENANT',
      action: 'WAIT',
      tenant: name,
      name,
      changes: [],
      ...sendsNothing,
    }));
}

/** A step for the tenant itself ends with that wait anyway. */
function withWaits(steps: Step[], waits: Step[]): Step[] {
  const changed = new Set(steps.filter(({ kind }) => kind === 'TENANT').map(({ name }) => name));
  return [...waits.filter(({ name }) => !changed.has(name)), ...steps];
}
