import { isDeepStrictEqual } from 'node:util';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { HttpTrigger } from '../cluster/fission.ts';
import { failedWith } from '../cluster/index.ts';
import { kinds } from '../cluster/kinds.ts';
import { labels, madeByUs } from '../cluster/markers.ts';
import { deriveName } from '../cluster/names.ts';
import type { Draft, StringMap } from '../cluster/objects.ts';
import { unsupportedFields } from '../cluster/unsupported-fields.ts';
import type { OpaqueObject } from '../cluster/workload-objects.ts';
import { allEnded } from '../lib/all-ended.ts';
import { backoffDelay } from '../lib/backoff.ts';
import { messageOf } from '../lib/errors.ts';
import { sha256 } from '../lib/hash.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue, type Outcome } from '../lib/keyed-queue.ts';
import { quote } from '../lib/refusal.ts';
import { SetMap } from '../lib/set-map.ts';
import { onAbort } from '../lib/signals.ts';
import { isLive } from '../tenants/record.ts';
import type { RecordStore } from '../tenants/record-store.ts';
import type { DomainTable, OwnedDomain } from './domains/domain-table.ts';
import { keepIngress } from './keep-ingress.ts';
import { isPublic } from './route.ts';
import { hostNameOf, type TenantHosts } from './tenant-hosts.ts';

export interface DomainIngressSettings {
  readonly service: string;
  readonly className: string | undefined;
  readonly annotations: StringMap;
  readonly tls: boolean;
}

export interface IngressDeps {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly records: RecordStore;
  readonly hosts: TenantHosts;
  readonly domains: DomainTable;
  /** An Ingress must live beside the Service that it leads to. */
  readonly namespace: string;
  /** Without it, triggers get no Ingresses. */
  readonly service: string | undefined;
  readonly forDomains: DomainIngressSettings | undefined;
  readonly warningsChanged: (tenant: string) => void;
}

export interface IngressKeeper extends Module {
  /** Tenants read these, so they leave out the cluster's words, which can name another tenant's Ingress. */
  warningsFor(tenant: string): string[];
  /** What the cluster has said, if it refuses the domain's Ingress. */
  refusalOf(domain: OwnedDomain): string | undefined;
}

interface Wanted {
  /** What it is for, as the tenant knows that. */
  readonly subject: string;
  readonly draft: Draft<OpaqueObject>;
}

interface Refused extends Pick<Wanted, 'subject'> {
  readonly cause: string;
  readonly tries: number;
}

/** The policy that finds an Ingress invalid may be changed, and nothing tells us of that. */
const invalidRetry = { firstMs: 1000, maxMs: 300_000 };
const mostWarnings = 5;

const tenantOf = (ingress: OpaqueObject): string => ingress.metadata.labels?.[labels.tenant] ?? '';
const byTenant = (ingress: OpaqueObject): string[] => [tenantOf(ingress)];

function byIngress(trigger: HttpTrigger): string[] {
  // In Fission it takes the place of `createingress`, whose host may be one that is no longer meant.
  const isOverridden = unsupportedFields(kinds.httpTrigger, trigger).includes('spec.routeConfig');
  return trigger.spec.createingress && isPublic(trigger) && !isOverridden ? ['wanted'] : [];
}

/** Keeps an Ingress for each custom domain, and for each public trigger with `createingress`. */
export function ingressKeeper(basics: Basics, deps: IngressDeps): IngressKeeper {
  const { cluster, caches, records, hosts, domains, namespace, service, forDomains } = deps;
  const ingresses = cluster.cache(kinds.ingress, {
    scope: { namespace, labels: { ...madeByUs, [labels.tenant]: true } },
  });

  /** By tenant, and then by the name of the Ingress. */
  const refusals = new Map<string, ReadonlyMap<string, Refused>>();

  function wantedBy(tenant: string): Wanted[] {
    const record = records.get(tenant);
    const triggers = record && isLive(record) ? caches.httpTriggers.find(tenant, byIngress, 'wanted') : [];
    // An Ingress's annotations and certificate would apply to the other tenant's calls.
    const allowed = triggers.filter((each) =>
      [hosts, domains].every((names) => !names.isForeign(hostAskedBy(each), tenant)),
    );
    return [
      ...(forDomains
        ? domains.of(tenant).map((each) => ({
            subject: `the domain ${quote(each.host)}`,
            draft: domainIngress(each, namespace, forDomains),
          }))
        : []),
      ...(service
        ? allowed.map((each) => ({
            subject: `the route ${quote(each.metadata.name)}`,
            draft: triggerIngress(each, namespace, service),
          }))
        : []),
    ];
  }

  async function reconcile(tenant: string, signal: AbortSignal): Promise<Outcome> {
    const wanted = wantedBy(tenant);
    for (const ingress of ingresses.find(namespace, byTenant, tenant)) {
      const isWanted = wanted.some(({ draft }) => draft.metadata.name === ingress.metadata.name);
      if (!isWanted) await cluster.delete(kinds.ingress, ingress.metadata, { signal });
    }
    const refused = new Map<string, Refused>();
    async function keep({ subject, draft }: Wanted): Promise<void> {
      const { name } = draft.metadata;
      try {
        await keepIngress(cluster, ingresses.get(namespace, name), draft, signal);
      } catch (error) {
        // A lost race is no refusal, and is tried again at once.
        if (signal.aborted || failedWith(error, 'Conflict', 'AlreadyExists', 'NotFound')) throw error;
        const [cause, last] = [messageOf(error), refusals.get(tenant)?.get(name)];
        refused.set(name, { subject, cause, tries: (last?.tries ?? 0) + 1 });
        if (last?.cause !== cause)
          basics.log.warn({ tenant, ingress: name, error: cause }, 'the cluster has refused an Ingress');
        if (!failedWith(error, 'Invalid')) throw error;
      }
    }
    try {
      // Side by side, so that one which a controller's webhook refuses holds up no other.
      await allEnded(wanted.map(keep));
    } finally {
      if (!signal.aborted) report(tenant, refused);
    }
    const tries = [...refused.values()].map((each) => each.tries);
    return tries.length > 0 ? { recheckAfterMs: backoffDelay(invalidRetry, Math.min(...tries)) } : undefined;
  }

  function report(tenant: string, refused: ReadonlyMap<string, Refused>): void {
    const before = warningsFor(tenant);
    if (refused.size > 0) refusals.set(tenant, refused);
    else refusals.delete(tenant);
    if (!isDeepStrictEqual(before, warningsFor(tenant))) deps.warningsChanged(tenant);
  }

  function warningsFor(tenant: string): string[] {
    const subjects = [...(refusals.get(tenant)?.values() ?? [])].map(({ subject }) => subject).sort();
    return subjects
      .slice(0, mostWarnings)
      .map((subject) => `The cluster has refused the Ingress of ${subject}.`);
  }

  return {
    warningsFor,
    refusalOf: ({ tenant, host }) => refusals.get(tenant)?.get(ingressNameOf(host))?.cause,
    lead(term) {
      onAbort(term, () => refusals.clear());
      const work = (tenant: string): Promise<Outcome> => reconcile(tenant, term);
      const queue = new KeyedQueue(basics, { name: 'ingresses', concurrency: 4, until: term, work });
      /** By host, the triggers that ask for an Ingress there. */
      const askers = new SetMap<string, HttpTrigger>();
      caches.httpTriggers.track(({ object, current, previous }) => {
        if (previous) askers.delete(hostAskedBy(previous), previous);
        if (current?.spec.createingress) askers.add(hostAskedBy(current), current);
        queue.add(object.metadata.namespace);
      }, term);
      for (const { tenant } of domains.all()) queue.add(tenant);
      domains.onChange((tenants, changed) => {
        for (const tenant of tenants) queue.add(tenant);
        for (const host of changed)
          for (const { metadata } of askers.get(host)) queue.add(metadata.namespace);
      }, term);
      ingresses.track(({ object }) => queue.add(tenantOf(object)), term);
      records.onChange(({ kind, record }) => kind === 'PHASE_CHANGED' && queue.add(record.name), term);
    },
  };
}

function ingressHostOf({ ingressconfig, host }: HttpTrigger['spec']): string | undefined {
  return ingressconfig?.host === '*' ? undefined : ingressconfig?.host || host || undefined;
}

const hostAskedBy = ({ spec }: HttpTrigger): string => hostNameOf(ingressHostOf(spec) ?? '');

const backendOf = (service: string): object => ({ service: { name: service, port: { number: 80 } } });

/** No trigger's Ingress has a dot in its name. A name has at most 253 characters, and so has its Secret's. */
const ingressNameOf = (host: string): string =>
  `domain.${host.length > 240 ? sha256(host).slice(0, 32) : host}`;

function domainIngress(
  { host, tenant }: OwnedDomain,
  namespace: string,
  { service, className, annotations, tls }: DomainIngressSettings,
): Draft<OpaqueObject> {
  const name = ingressNameOf(host);
  return {
    metadata: { namespace, name, labels: { ...madeByUs, [labels.tenant]: tenant }, annotations },
    spec: {
      ingressClassName: className,
      rules: [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend: backendOf(service) }] } }],
      tls: tls ? [{ hosts: [host], secretName: `${name}.tls` }] : [],
    },
  };
}

function triggerIngress(
  { metadata, spec }: HttpTrigger,
  namespace: string,
  service: string,
): Draft<OpaqueObject> {
  const tenant = metadata.namespace;
  const { annotations, path, tls } = spec.ingressconfig ?? {};
  const host = ingressHostOf(spec);
  const rule = {
    path: path || spec.prefix || spec.relativeurl,
    pathType: 'ImplementationSpecific',
    backend: backendOf(service),
  };
  // All tenants share one namespace here, and `a-b/c` must not collide with `a/b-c`.
  const name = deriveName(tenant, metadata.name, sha256(`${tenant}/${metadata.name}`).slice(0, 6));
  return {
    metadata: {
      namespace,
      name,
      labels: { ...madeByUs, [labels.tenant]: tenant },
      annotations: annotations ?? {},
    },
    spec: {
      rules: [{ host, http: { paths: [rule] } }],
      tls: tls ? [{ hosts: host ? [host] : [], secretName: tls }] : [],
    },
  };
}
