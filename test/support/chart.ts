// The chart, installed with Helm on the test cluster. No other server may run meanwhile.
import { chmodSync } from 'node:fs';
import { afterAll, beforeAll, vi } from 'vitest';
import type { Cluster } from '../../src/cluster/index.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import { applyMergePatch } from '../../src/lib/merge-patch.ts';
import { Api } from './api.ts';
import { openKubernetes, temporaryDirectory, uniqueName } from './backend.ts';
import { helm, kubectl } from './cluster/control.ts';
import { images } from './images.ts';
import type { Needs } from './needs.ts';
import { loadProductionImage, productionImage } from './production-image.ts';
import { deleteTenants } from './server.ts';

export type Values = Record<string, unknown>;

export const chartNeeds: Needs = { helm: ['helm', 'version'] };
export const chartFolder = 'deploy/chart';

/** The cluster has no DNS, so the Services get addresses that are known beforehand. */
const addresses = { api: '10.96.0.40', router: '10.96.0.41' };
const patience = { timeout: 60_000, interval: 100 };

export class Release {
  readonly namespace = uniqueName('gateway');
  /** Through the Services. */
  readonly apiUrl = `http://${addresses.api}:4000`;
  readonly routerUrl = `http://${addresses.router}`;
  /** With the token that the chart generated at the latest install. */
  admin: Api;
  /** As the cluster's admin. Cheaper than kubectl, for what is polled. */
  cluster: Cluster;
  #values: Values;

  /** The values are laid over those that the test cluster needs. Its volume allows either access mode. */
  constructor(values: Values = {}) {
    const base = {
      image: productionImage,
      gatewayUrl: this.apiUrl,
      services: { api: { clusterIP: addresses.api }, router: { clusterIP: addresses.router } },
      storage: { volume: { storageClass: this.namespace } },
      settings: {
        TENANTRY_PUBLIC_URL: this.apiUrl,
        TENANTRY_ROUTER_URL: this.routerUrl,
        TENANTRY_NODEJS_IMAGE: images.nodejs,
        TENANTRY_POOL_SIZE: 1,
      },
    };
    this.#values = applyMergePatch(base, values);
  }

  /** What an operator has before installing: an image, a namespace and somewhere to keep archives. */
  async prepare(): Promise<void> {
    this.cluster = await openKubernetes();
    const path = temporaryDirectory();
    // The kubelet does not apply fsGroup to a folder of the node's.
    chmodSync(path, 0o777);
    const name = this.namespace;
    const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
    const spec = {
      storageClassName: name,
      accessModes: ['ReadWriteOnce', 'ReadWriteMany'],
      capacity: { storage: '10Gi' },
      hostPath: { path },
    };
    const items = [
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } },
      { apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name }, spec },
    ];
    await kubectl(['create', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
    // Helm does not take over the roles that an earlier test's server made.
    await kubectl(['delete', 'clusterroles', '-l', 'app.kubernetes.io/managed-by=tenantry']);
    if (this.#values.replicas !== 0) await loadProductionImage();
  }

  async install(): Promise<void> {
    await this.#deploy('install');
    this.admin = new Api(this.apiUrl, atob((await this.secret('tenantry-admin')).token));
  }

  /** Lays these values over the present ones. */
  upgrade(values: Values): Promise<void> {
    this.#values = applyMergePatch(this.#values, values);
    return this.#deploy('upgrade');
  }

  /** Resolves once no gateway is left running. */
  async uninstall(): Promise<void> {
    await helm(['uninstall', 'tenantry', '--namespace', this.namespace, '--ignore-not-found']);
    await vi.waitUntil(async () => (await this.pods()).length === 0, patience);
  }

  /** Resolves once every replica is new and ready, the old ones are gone, and the Service answers. */
  async rolledOut(): Promise<void> {
    const { replicas = 1 } = this.#values;
    if (replicas === 0) return;
    await this.kubectl(['rollout', 'status', 'deployment/tenantry', '--timeout=90s']).catch(async (error) => {
      const events = await this.kubectl(['get', 'events']);
      throw new Error(`${error.message}\n${events}\n${await this.logs().catch(String)}`);
    });
    await vi.waitUntil(async () => (await this.pods()).length === replicas, patience);
    const isReady = () =>
      fetch(`${this.apiUrl}/readyz`, { signal: AbortSignal.timeout(1000) }).then(
        (response) => response.ok,
        () => false,
      );
    await vi.waitUntil(isReady, patience);
  }

  /** As the admin, in the release's namespace. */
  kubectl(args: string[], stdin?: string): Promise<string> {
    return kubectl(['--namespace', this.namespace, ...args], stdin);
  }

  /** The gateway's pods, with those that are going. */
  async pods(): Promise<Array<{ name: string; apiUrl: string; routerUrl: string }>> {
    const { items } = await this.cluster.list(kinds.pod, { namespace: this.namespace });
    return items.map(({ metadata: { name }, status: { podIP } }) => ({
      name,
      apiUrl: `http://${podIP}:4000`,
      routerUrl: `http://${podIP}:8888`,
    }));
  }

  /** What the present pods have logged. */
  logs(): Promise<string> {
    return this.kubectl(['logs', '-l', 'app.kubernetes.io/name=tenantry', '--tail=-1']);
  }

  /** Its data, in base64. */
  async secret(name: string): Promise<Record<string, string>> {
    return (await this.cluster.get(kinds.secret, { namespace: this.namespace, name })).data;
  }

  /** Leaves the cluster with no release, policy or tenant. */
  async dispose(): Promise<void> {
    await this.uninstall();
    await deleteTenants();
    await kubectl(['delete', 'namespace,persistentvolume', this.namespace, '--wait=false']);
  }

  async #deploy(verb: 'install' | 'upgrade'): Promise<void> {
    const args = [verb, 'tenantry', chartFolder, '--namespace', this.namespace, '--values', '-'];
    await helm(args, JSON.stringify(this.#values));
    await this.rolledOut();
  }
}

/** A release for all the tests of a file or group. `beforeInstall` can make what its values name. */
export function sharedRelease(values: Values = {}, beforeInstall?: () => Promise<unknown>): Release {
  const release = new Release(values);
  beforeAll(() => release.prepare());
  beforeAll(async () => {
    await beforeInstall?.();
    await release.install();
  });
  afterAll(() => release.dispose());
  return release;
}
