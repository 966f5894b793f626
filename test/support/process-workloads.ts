// The embedded backend's Workloads alone, for tests of hosts and builds.
import { once, setMaxListeners } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { CachedCluster } from '../../src/cluster/cached-cluster.ts';
import { declareCaches } from '../../src/cluster/caches.ts';
import { Installation } from '../../src/cluster/installation.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import { type Clock, systemClock } from '../../src/lib/clock.ts';
import { openBackend } from '../../src/server/backends/backend.ts';
import { Modules } from '../../src/server/modules.ts';
import { readConfig } from '../../src/settings/index.ts';
import { Archives } from '../../src/storage/archives/archives.ts';
import { DiskArchiveStore } from '../../src/storage/archives/disk-archive-store.ts';
import { DataDirectory } from '../../src/storage/data-directory.ts';
import { NamespaceManager } from '../../src/tenants/manager.ts';
import type { Build, Instance, Output } from '../../src/workloads/index.ts';
import { type Language, stockImage } from '../../src/workloads/languages.ts';
import { baseSettings, uniqueName } from './backend.ts';
import { environment, fn, pkg } from './fission.ts';

export const bubblewrap = {
  bubblewrap: ['bwrap', '--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', 'true'],
};

interface Given {
  language?: Language;
  /** Patches for the specs. */
  fn?: object;
  environment?: object;
  buildcmd?: string;
  secret?: Build['secret'];
  signal?: AbortSignal;
}

/** The suite's backend with its modules running, and nothing above it. */
export async function attachBackend(settings: Record<string, string> = {}, clock: Clock = systemClock) {
  const lifetime = new AbortController();
  const { signal } = lifetime;
  setMaxListeners(0, signal);
  const basics = { clock, log: pino({ level: 'silent' }), signal };
  const config = readConfig({ ...baseSettings(), ...settings });
  const dataDir = new DataDirectory(config.dataDir);
  const backend = await openBackend(basics, config, dataDir);
  const cluster = new CachedCluster(basics, backend.cluster);
  const caches = declareCaches(cluster);
  const installation = new Installation(basics, cluster, config.namespace);
  const store = new DiskArchiveStore(dataDir.archivesPath, installation);
  const archives = new Archives(store, installation, () => '');
  const manager = new NamespaceManager(basics, {});
  // No function calls another here, so nothing listens there.
  const functionsUrl = () => 'http://127.0.0.1:9';
  const workloads = backend.attach({ cluster, caches, store, archives, installation, manager, functionsUrl });
  const modules = new Modules(signal);
  await Promise.all([cluster.start(), installation.load()]);
  modules.lead(signal);
  modules.start(workloads.modules);
  async function close(): Promise<void> {
    lifetime.abort();
    await modules.ended();
    await backend.close();
    dataDir.release();
  }
  return { basics, config, workloads, backend, dataDir, cluster, caches, archives, signal, close };
}

export async function startWorkloads(settings: Record<string, string> = {}, clock: Clock = systemClock) {
  const { workloads, backend, dataDir, cluster, archives, signal, close } = await attachBackend(
    settings,
    clock,
  );
  onTestFinished(close);
  const outputs: Output[] = [];
  workloads.outputs.onOutput((output) => outputs.push(output));

  async function tenant() {
    const { name, uid } = (await cluster.create(kinds.namespace, { metadata: { name: uniqueName('t') } }))
      .metadata;
    const namespace = { name, uid };
    const environmentOf = ({ language = 'nodejs', environment: spec }: Given) =>
      environment(name, 'node', { runtime: { image: stockImage(language) }, ...spec });
    return {
      namespace,
      async claim(code: string | Buffer, given: Given = {}): Promise<Instance> {
        const stored = await cluster.create(kinds.package, pkg(name, uniqueName('fn'), code));
        const target = { fn: fn(name, stored.metadata.name, given.fn), environment: environmentOf(given) };
        return workloads.instances.claim(
          { namespace, ...target, pkg: stored, caps: {}, specHash: '1' },
          given.signal ?? signal,
        );
      },
      /** `log` grows as the build runs, and `result` is the stored archive's content. */
      build(source: string | Buffer, given: Given = {}) {
        const run = async (): Promise<Buffer> => {
          const object = pkg(name, uniqueName('source'), '');
          const spec = {
            environment: object.spec.environment,
            buildcmd: given.buildcmd,
            source: await archives.pack(uid, Buffer.from(source)),
          };
          const stored = await cluster.create(kinds.package, { ...object, spec });
          const log = (more: string): void => {
            build.log += more;
          };
          const job = {
            namespace,
            environment: environmentOf(given),
            pkg: stored,
            secret: given.secret,
            log,
          };
          const archive = await workloads.builds.build(job, given.signal ?? signal);
          return Buffer.concat(await (await archives.open(uid, archive)).toArray());
        };
        const build = { log: '', result: run() };
        build.result.catch(() => {});
        return build;
      },
    };
  }

  const outputOf = ({ name }: Instance): string =>
    outputs
      .flatMap((output) => (output.instance === name ? output.lines : []))
      .map((line) => `${line}\n`)
      .join('');
  return { workloads, backend, dataDir, outputs, outputOf, tenant };
}

export async function ask({ address }: Instance, path = '/'): Promise<string> {
  return text((await once(request({ ...address, path, agent: false }).end(), 'response'))[0]);
}
