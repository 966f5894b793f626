import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import { converge } from '../cluster/converge.ts';
import type { HttpTrigger } from '../cluster/fission.ts';
import { ignoring } from '../cluster/index.ts';
import { kinds } from '../cluster/kinds.ts';
import { labels, madeByUs } from '../cluster/markers.ts';
import { deriveName } from '../cluster/names.ts';
import type { Draft } from '../cluster/objects.ts';
import { unsupportedFields } from '../cluster/unsupported-fields.ts';
import type { OpaqueObject } from '../cluster/workload-objects.ts';
import { sha256 } from '../lib/hash.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue, type Outcome } from '../lib/keyed-queue.ts';
import { isLive } from '../tenants/record.ts';
import type { RecordStore } from '../tenants/record-store.ts';
import { isPublic } from './route.ts';
import type { TenantHosts } from './tenant-hosts.ts';

export interface IngressDeps {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly records: RecordStore;
  readonly hosts: TenantHosts;
  /** An Ingress must live beside the Service that it leads to. */
  readonly namespace: string;
  readonly service: string;
}

function byIngress(trigger: HttpTrigger): string[] {
  // In Fission it takes the place of `createingress`, whose host may be one that is no longer meant.
  const isOverridden = unsupportedFields(kinds.httpTrigger, trigger).includes('spec.routeConfig');
  return trigger.spec.createingress && isPublic(trigger) && !isOverridden ? ['wanted'] : [];
}

/** Keeps an Ingress for each public trigger with `createingress`. */
export function ingressKeeper(basics: Basics, deps: IngressDeps): Module {
  const { cluster, caches, records, hosts, namespace } = deps;
  const ingresses = cluster.cache(kinds.ingress, {
    scope: { namespace, labels: { ...madeByUs, [labels.tenant]: true } },
  });
  const tenantOf = (ingress: OpaqueObject): string => ingress.metadata.labels?.[labels.tenant] ?? '';

  async function reconcile(tenant: string, signal: AbortSignal): Promise<Outcome> {
    const record = records.get(tenant);
    const triggers = record && isLive(record) ? caches.httpTriggers.find(tenant, byIngress, 'wanted') : [];
    // An Ingress's annotations and certificate would apply to the other tenant's calls.
    const allowed = triggers.filter((each) => !hosts.isForeign(ingressHostOf(each.spec) ?? '', tenant));
    const drafts = allowed.map((each) => ingressFor(each, deps));
    for (const ingress of ingresses.in(namespace).filter((each) => tenantOf(each) === tenant)) {
      const wanted = drafts.some((draft) => draft.metadata.name === ingress.metadata.name);
      if (!wanted) await cluster.delete(kinds.ingress, ingress.metadata, { signal });
    }
    for (const draft of drafts) {
      const found = ingresses.get(namespace, draft.metadata.name);
      await converge(cluster, kinds.ingress, found, draft, { signal }).catch((error: Error) => {
        ignoring('Invalid')(error);
        basics.log.warn({ tenant, error: error.message }, "a trigger's ingressconfig is not valid");
      });
    }
    return undefined;
  }

  return {
    lead(term) {
      const work = (tenant: string): Promise<Outcome> => reconcile(tenant, term);
      const queue = new KeyedQueue(basics, { name: 'ingresses', concurrency: 4, until: term, work });
      caches.httpTriggers.track(({ object }) => queue.add(object.metadata.namespace), term);
      ingresses.track(({ object }) => queue.add(tenantOf(object)), term);
      records.onChange(({ kind, record }) => kind === 'PHASE_CHANGED' && queue.add(record.name), term);
    },
  };
}

function ingressHostOf({ ingressconfig, host }: HttpTrigger['spec']): string | undefined {
  return ingressconfig?.host === '*' ? undefined : ingressconfig?.host || host || undefined;
}

function ingressFor(
  { metadata, spec }: HttpTrigger,
  { namespace, service }: IngressDeps,
): Draft<OpaqueObject> {
  const tenant = metadata.namespace;
  const { annotations, path, tls } = spec.ingressconfig ?? {};
  const host = ingressHostOf(spec);
  const rule = {
    path: path || spec.prefix || spec.relativeurl,
    pathType: 'ImplementationSpecific',
    backend: { service: { name: service, port: { number: 80 } } },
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
