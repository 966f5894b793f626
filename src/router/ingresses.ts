import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { HttpTrigger } from '../cluster/fission.ts';
import { ignoring } from '../cluster/index.ts';
import { kinds } from '../cluster/kinds.ts';
import { labels, madeByUs } from '../cluster/markers.ts';
import { deriveName } from '../cluster/names.ts';
import type { Draft, StringMap } from '../cluster/objects.ts';
import { unsupportedFields } from '../cluster/unsupported-fields.ts';
import type { OpaqueObject } from '../cluster/workload-objects.ts';
import { allEnded } from '../lib/all-ended.ts';
import { sha256 } from '../lib/hash.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue, type Outcome } from '../lib/keyed-queue.ts';
import { SetMap } from '../lib/set-map.ts';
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
}

const tenantOf = (ingress: OpaqueObject): string => ingress.metadata.labels?.[labels.tenant] ?? '';
const byTenant = (ingress: OpaqueObject): string[] => [tenantOf(ingress)];

function byIngress(trigger: HttpTrigger): string[] {
  // In Fission it takes the place of `createingress`, whose host may be one that is no longer meant.
  const isOverridden = unsupportedFields(kinds.httpTrigger, trigger).includes('spec.routeConfig');
  return trigger.spec.createingress && isPublic(trigger) && !isOverridden ? ['wanted'] : [];
}

/** Keeps an Ingress for each custom domain, and for each public trigger with `createingress`. */
export function ingressKeeper(basics: Basics, deps: IngressDeps): Module {
  const { cluster, caches, records, hosts, domains, namespace, service, forDomains } = deps;
  const ingresses = cluster.cache(kinds.ingress, {
    scope: { namespace, labels: { ...madeByUs, [labels.tenant]: true } },
  });

  function draftsFor(tenant: string): Array<Draft<OpaqueObject>> {
    const record = records.get(tenant);
    const triggers = record && isLive(record) ? caches.httpTriggers.find(tenant, byIngress, 'wanted') : [];
    // An Ingress's annotations and certificate would apply to the other tenant's calls.
    const allowed = triggers.filter((each) =>
      [hosts, domains].every((names) => !names.isForeign(hostAskedBy(each), tenant)),
    );
    return [
      ...(forDomains ? domains.of(tenant).map((each) => domainIngress(each, namespace, forDomains)) : []),
      ...(service ? allowed.map((each) => triggerIngress(each, namespace, service)) : []),
    ];
  }

  async function reconcile(tenant: string, signal: AbortSignal): Promise<Outcome> {
    const drafts = draftsFor(tenant);
    for (const ingress of ingresses.find(namespace, byTenant, tenant)) {
      const wanted = drafts.some((draft) => draft.metadata.name === ingress.metadata.name);
      if (!wanted) await cluster.delete(kinds.ingress, ingress.metadata, { signal });
    }
    // Side by side, so that one which a controller's webhook refuses holds up no other.
    await allEnded(
      drafts.map((draft) =>
        keepIngress(cluster, ingresses.get(namespace, draft.metadata.name), draft, signal).catch(
          (error: Error) => {
            ignoring('Invalid')(error);
            basics.log.warn(
              { tenant, ingress: draft.metadata.name, error: error.message },
              'an Ingress is not valid',
            );
          },
        ),
      ),
    );
    return undefined;
  }

  return {
    lead(term) {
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

function domainIngress(
  { host, tenant }: OwnedDomain,
  namespace: string,
  { service, className, annotations, tls }: DomainIngressSettings,
): Draft<OpaqueObject> {
  // No trigger's Ingress has a dot in its name. A name has at most 253 characters, and so has its Secret's.
  const name = `domain.${host.length > 240 ? sha256(host).slice(0, 32) : host}`;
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
