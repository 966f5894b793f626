// What tests of the tenant lifecycle do to a server and its cluster.
import { expect } from 'vitest';
import { EmbeddedCluster } from '../../src/cluster/embedded/embedded-cluster.ts';
import type { Cluster } from '../../src/cluster/index.ts';
import { type Kind, kinds } from '../../src/cluster/kinds.ts';
import { labels, madeByUs } from '../../src/cluster/markers.ts';
import { systemClock } from '../../src/lib/clock.ts';
import {
  CreateEnvironmentDocument,
  type EventFragment,
  NamespaceEventsDocument,
  TimelineDocument,
} from '../generated/operations.ts';
import { type Api, answering, brief, type Subscribed } from './api.ts';
import { onKubernetes, uniqueName } from './backend.ts';
import type { TestServer } from './server.ts';

type Writer = Omit<Cluster, 'watch'>;

/** With this, only a watch can be what noticed a change. */
export const noHealthCheck = { TENANTRY_HEALTH_CHECK_SECONDS: '3600' };

/** Makes a namespace as an outside platform would, and returns its name. */
export async function makeNamespace(cluster: Writer, stem: string, labelled = false): Promise<string> {
  const name = uniqueName(stem);
  await cluster.create(kinds.namespace, {
    metadata: { name, labels: labelled ? { [labels.managed]: 'true' } : {} },
  });
  return name;
}

export function setLabel(cluster: Writer, name: string, labelled: boolean) {
  const metadata = { labels: { [labels.managed]: labelled ? 'true' : null } };
  return cluster.patch(kinds.namespace, { name }, { metadata });
}

export function annotate(cluster: Writer, name: string, annotations: Record<string, string | null>) {
  return cluster.patch(kinds.namespace, { name }, { metadata: { annotations } });
}

export async function annotationsOf(cluster: Writer, name: string) {
  return (await cluster.get(kinds.namespace, { name }))?.metadata.annotations ?? {};
}

/** Resolves to the record once it is in the phase. */
export async function reaches(server: TestServer, name: string, phase: string) {
  await expect.poll(async () => (await server.admin.tenant(name))?.phase).toBe(phase);
  return server.admin.tenant(name);
}

/** Resolves once the tenant is ACTIVE and its Namespace says so, after which the server writes no more. */
export async function comesToRest(server: TestServer, name: string): Promise<void> {
  await reaches(server, name, 'ACTIVE');
  await expect
    .poll(() => annotationsOf(server.cluster, name))
    .toMatchObject({ 'tenantry.io/phase': 'ACTIVE' });
}

/** Resolves once the subscription is live. */
export async function follow(server: TestServer, name: string): Promise<Subscribed<EventFragment>> {
  const subscribed = server.admin.subscribe(NamespaceEventsDocument, { name });
  await subscribed.until((event) => event.kind === 'SYNCED');
  return subscribed;
}

/** Oldest first. */
export async function timelineOf(api: Api, name: string) {
  return (await api.send(TimelineDocument, { name })).timeline.nodes.toReversed();
}

export function phasesOf({ events }: Subscribed<EventFragment>): string[] {
  return events.filter((event) => event.kind === 'PHASE_CHANGED').map(brief);
}

/** For a tenant whose functions are deployed but never called, and so need not cost a warm pod. */
export async function withoutWarmPods(server: TestServer, namespace: string): Promise<void> {
  const environment = { namespace, name: 'nodejs-env', language: 'NODEJS', poolSize: 0 } as const;
  await server.admin.change(CreateEnvironmentDocument, environment);
}

export function deployHello(server: TestServer, namespace: string, name = 'hello') {
  return server.admin.deploy({ namespace, name, code: answering("'hello'") });
}

export async function objectsIn(cluster: Writer, namespace: string, wanted: Kind[], scope = {}) {
  const listings = await Promise.all(wanted.map((kind) => cluster.list(kind, { ...scope, namespace })));
  return listings.flatMap(({ items }) => items);
}

/** What the provisioner has made in a namespace, each as `Kind name`. */
export async function provisioned(cluster: Writer, namespace: string): Promise<string[]> {
  const { serviceAccount, roleBinding, resourceQuota, limitRange } = kinds;
  const wanted = [serviceAccount, roleBinding, resourceQuota, limitRange, kinds.networkPolicy];
  const objects = await objectsIn(cluster, namespace, wanted, { labels: madeByUs });
  return objects.map(({ kind, metadata }) => `${kind} ${metadata.name}`);
}

export async function fissionKindsIn(cluster: Writer, namespace: string): Promise<string[]> {
  const wanted = [kinds.environment, kinds.package, kinds.function, kinds.httpTrigger];
  return (await objectsIn(cluster, namespace, wanted)).map(({ kind }) => kind);
}

/** Restarts the server, changing the cluster while it is down. */
export function whileDown(server: TestServer, change: (cluster: Writer) => Promise<unknown>): Promise<void> {
  return server.restart({}, async () => {
    if (onKubernetes) return change(server.cluster);
    const cluster = new EmbeddedCluster(systemClock, server.app.dataDir.databasePath);
    return change(cluster).finally(() => cluster.close());
  });
}

/** All that waits on the records just now: listeners, waiters, and streams that have caught up. */
export function audienceOf(server: TestServer): number {
  const { manager, recordFeed } = server.app.controlPlane.services;
  return manager.records.audience + recordFeed.stream.waiting;
}
