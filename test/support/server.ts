import { pino } from 'pino';
import { afterAll, beforeAll, onTestFinished, vi } from 'vitest';
import type { Cluster } from '../../src/cluster/index.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import { labels } from '../../src/cluster/markers.ts';
import { type App, type AppOptions, startApp } from '../../src/server/index.ts';
import { readConfig } from '../../src/settings/index.ts';
import { Api } from './api.ts';
import { adminToken, baseSettings, onKubernetes, openKubernetes, temporaryDirectory } from './backend.ts';

export interface ServerOptions extends Partial<Omit<AppOptions, 'log'>> {
  settings?: Record<string, string>;
  /** False for a server that is not meant to become ready. */
  ready?: boolean;
  /** True for a test that makes the server log an error on purpose. */
  faultsExpected?: boolean;
  /** True for a server as on a machine without bubblewrap, whose operator has consented to nothing. */
  lacksSandbox?: boolean;
}

export const withoutConsent = { TENANTRY_EXPOSE_WITHOUT_SANDBOX: 'false' };

/** The whole server inside the test's process, on real ports and the suite's backend. */
export class TestServer {
  app: App;
  admin: Api;
  /** For what an operator would do with kubectl. On Kubernetes the server hears of it only by watch. */
  cluster: Omit<Cluster, 'watch'>;
  /** Every line that the server has logged. */
  readonly logs: Array<Record<string, unknown>> = [];
  #options: ServerOptions;

  constructor(options: ServerOptions) {
    // Most warm hosts would never get a call. The built server has them, as do the tests of the executor and of languages.
    const settings = {
      ...baseSettings(),
      TENANTRY_WARM_HOSTS: '0',
      ...(options.lacksSandbox && withoutConsent),
      ...options.settings,
    };
    this.#options = { ...options, settings };
  }

  get routerUrl(): string {
    return this.app.urls.router;
  }

  async start(): Promise<this> {
    const { settings, ready = true, lacksSandbox, ...options } = this.#options;
    const log = pino({ level: 'debug' }, { write: (line) => this.logs.push(JSON.parse(line)) });
    const start = () => startApp(readConfig(settings), { ...options, log });
    this.app = await (lacksSandbox ? withEmptyPath(start) : start());
    this.admin = new Api(this.app.urls.api, adminToken);
    this.cluster = onKubernetes ? await openKubernetes() : this.app.controlPlane.cluster;
    if (ready) await this.app.readiness.whenStarted;
    return this;
  }

  /** Starts again with the same data and ports. `meanwhile` runs while it is down. */
  async restart(settings: Record<string, string> = {}, meanwhile?: () => Promise<unknown>): Promise<void> {
    const { api, router } = this.app.urls;
    const ports = { TENANTRY_PORT: new URL(api).port, TENANTRY_ROUTER_PORT: new URL(router).port };
    await this.app.stop();
    await meanwhile?.();
    this.#options = { ...this.#options, settings: { ...this.#options.settings, ...ports, ...settings } };
    await this.start();
  }

  /** Stops the server, and fails if it has logged a fault of its own. */
  async dispose(): Promise<void> {
    await this.app?.stop();
    await deleteTenants();
    const faults = this.logs.filter((line) => Number(line.level) >= 50 && !this.#options.faultsExpected);
    if (faults.length > 0) throw new Error(`The server logged errors: ${JSON.stringify(faults, null, 2)}`);
  }
}

/** The server looks for bubblewrap as it starts, and for other programs only later. */
function withEmptyPath<T>(start: () => Promise<T>): Promise<T> {
  vi.stubEnv('PATH', temporaryDirectory());
  return start().finally(() => vi.unstubAllEnvs());
}

/** A server for one test. */
export function startServer(options: ServerOptions = {}): Promise<TestServer> {
  const server = new TestServer(options);
  onTestFinished(() => server.dispose());
  return server.start();
}

/** A server for all the tests of a file or group. On Kubernetes no other may run meanwhile. */
export function sharedServer(options: ServerOptions = {}): TestServer {
  const server = new TestServer(options);
  beforeAll(async () => void (await server.start()));
  afterAll(() => server.dispose());
  return server;
}

/** Keeps the next server on the cluster from taking over this one's tenants. */
export async function deleteTenants(): Promise<void> {
  if (!onKubernetes) return;
  const cluster = await openKubernetes();
  const { items } = await cluster.list(kinds.namespace, {});
  const marked = ({ metadata }) =>
    metadata.labels?.[labels.managed] ||
    Object.keys(metadata.annotations ?? {}).some((key) => key.startsWith('tenantry.io/'));
  await Promise.all(
    items.filter(marked).map(async ({ metadata }) => {
      const unmarked = { metadata: { labels: { [labels.managed]: null }, annotations: null } };
      await cluster.patch(kinds.namespace, metadata, unmarked).catch(() => {});
      if (metadata.name !== 'default') await cluster.delete(kinds.namespace, metadata);
    }),
  );
}
