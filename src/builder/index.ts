// Builds source packages. The manager decides which builds should run, and the backend runs them.
//
// Only the leader builds. Tenants take fair turns at a limited number of slots, and a build that is cut
// short is started again. While a package is built again, its previous result keeps serving.
// A build's secret is read afresh for each run, and kept out of its log and its result.
// A package with a field that we do not know is neither built nor given a status.
import { EventEmitter, once } from 'node:events';
import type { Package } from '../cluster/fission.ts';
import { ignoring } from '../cluster/index.ts';
import { kinds } from '../cluster/kinds.ts';
import type { NamespaceId } from '../cluster/objects.ts';
import { type BuildStatus, buildStatusOf, isBuilding, whyLeftAlone } from '../cluster/packages.ts';
import { FairSlots, type SlotLimits } from '../lib/fair-slots.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue, type Outcome } from '../lib/keyed-queue.ts';
import { whenAborted } from '../lib/signals.ts';
import { provisionerName } from '../tenants/provisioner/provisioner.ts';
import type { Tenant } from '../tenants/record.ts';
import type { Subscriber } from '../tenants/subscriber.ts';
import type { BuildLog } from './build-log.ts';
import { type BuildDeps, PackageBuild } from './package-build.ts';
import { writeStatus } from './package-status.ts';

export interface BuildManagerDeps extends Omit<BuildDeps, 'clock' | 'log' | 'slots' | 'wrote'> {
  readonly atOnce: SlotLimits;
}

export interface BuildEvent {
  readonly status: BuildStatus;
  /** The output since the previous event. */
  readonly text: string;
}

/** `kubectl apply` may write a package a moment before its environment. */
const environmentPatienceMs = 5000;

function byWorkDue(pkg: Package): Array<'build' | 'status'> {
  if (isBuilding(pkg)) return ['build'];
  return whyLeftAlone(pkg) || buildStatusOf(pkg) === pkg.status?.buildstatus ? [] : ['status'];
}

/** The part that builds a tenant's source packages. */
export class BuildManager implements Subscriber, Module {
  readonly name = 'buildermgr';
  readonly after = [provisionerName];
  readonly #basics: Basics;
  readonly #deps: BuildDeps;
  readonly #tenants = new Map<string, NamespaceId>();
  /** By namespace, then by the package's UID. */
  readonly #builds = new Map<string, Map<string, PackageBuild>>();
  /** Set while this replica leads. */
  #queue: KeyedQueue | undefined;
  readonly #news = new EventEmitter().setMaxListeners(0);

  constructor(basics: Basics, deps: BuildManagerDeps) {
    const wrote = (namespace: string): void => void this.#news.emit(`in ${namespace}`);
    const { clock, log } = basics;
    const { atOnce, ...shared } = deps;
    this.#basics = basics;
    this.#deps = { ...shared, clock, log, wrote, slots: new FairSlots(atOnce) };
  }

  /** Builds end with the term, and the next leader starts them again. */
  async lead(term: AbortSignal): Promise<void> {
    const { caches, wrote } = this.#deps;
    const queue = new KeyedQueue(this.#basics, {
      name: 'builds',
      concurrency: 8,
      until: term,
      work: (namespace) => this.#reconcile(namespace),
    });
    for (const cache of [caches.packages, caches.environments]) {
      cache.track(({ object: { metadata } }) => {
        const { namespace } = metadata;
        if (this.#tenants.has(namespace)) queue.add(namespace);
        wrote(namespace);
      }, term);
    }
    this.#queue = queue;
    await whenAborted(term);
    if (this.#queue === queue) this.#queue = undefined;
    await Promise.all([...this.#builds.keys()].map((namespace) => this.#stopBuildsIn(namespace)));
  }

  async add(tenant: Tenant, signal: AbortSignal): Promise<void> {
    if (tenant.suspended) return this.remove(tenant, signal);
    this.#tenants.set(tenant.name, { name: tenant.name, uid: tenant.uid });
    await this.resync(tenant);
  }

  async resync({ name }: Tenant): Promise<void> {
    if (this.#deps.caches.packages.countIn(name) > 0) this.#queue?.nudge(name);
  }

  async remove({ name, uid }: Tenant, signal: AbortSignal): Promise<void> {
    if (this.#tenants.get(name)?.uid === uid) this.#tenants.delete(name);
    if (!this.#tenants.has(name)) await this.#stopBuildsIn(name);
    this.#deps.wrote(name);
    if (this.#queue) await this.#deps.builds.clear({ name, uid }, signal);
  }

  /** A package's build output from its start, as it comes. The last event has the final status. */
  async *follow({ metadata }: Package, signal: AbortSignal): AsyncGenerator<BuildEvent> {
    const { namespace, name, uid } = metadata;
    let [position, told]: [number, BuildStatus | undefined] = [0, undefined];
    let log: BuildLog | undefined;
    while (!signal.aborted) {
      const pkg = this.#deps.caches.packages.get(namespace, name);
      if (pkg?.metadata.uid !== uid) return;
      const status = buildStatusOf(pkg);
      const live = isBuilding(pkg) ? this.#builds.get(namespace)?.get(uid)?.log : undefined;
      if (live && live !== log) [log, position] = [live, 0];
      const text = log?.textFrom(position) ?? '';
      position = log?.length ?? 0;
      if (!isBuilding(pkg)) return yield { status, text: log ? text : await this.#storedLog(pkg) };
      if (text !== '' || status !== told) {
        told = status;
        yield { status, text };
      } else {
        await once(this.#news, `in ${namespace}`, { signal }).catch(() => {});
      }
    }
  }

  /** The output of the build that runs, or else of the last one. */
  async logOf(pkg: Package): Promise<string> {
    const { namespace, uid } = pkg.metadata;
    const live = isBuilding(pkg) ? this.#builds.get(namespace)?.get(uid) : undefined;
    return live ? live.log.textFrom(0) : this.#storedLog(pkg);
  }

  /** The cache holds only the end of it. */
  async #storedLog({ metadata, status }: Package): Promise<string> {
    const whole = status?.buildlog ? await this.#deps.cluster.get(kinds.package, metadata) : undefined;
    return (whole?.metadata.uid === metadata.uid && whole.status?.buildlog) || '';
  }

  async #reconcile(namespace: string): Promise<Outcome> {
    const tenant = this.#tenants.get(namespace);
    if (!tenant) return undefined;
    for (const build of this.#builds.get(namespace)?.values() ?? []) if (!build.pkg) build.cancel();

    let outcome: Outcome;
    const { packages } = this.#deps.caches;
    for (const pkg of packages.find(namespace, byWorkDue, 'build')) {
      if (this.#awaitsEnvironment(pkg)) outcome = { recheckAfterMs: 1000 };
      else if (!this.#builds.get(namespace)?.has(pkg.metadata.uid)) this.#start(tenant, pkg);
    }
    for (const pkg of packages.find(namespace, byWorkDue, 'status')) await this.#fillInStatus(pkg);
    return outcome;
  }

  #awaitsEnvironment({ metadata, spec }: Package): boolean {
    const { caches, clock } = this.#deps;
    const age = clock.now() - Date.parse(metadata.creationTimestamp);
    return !caches.environments.get(metadata.namespace, spec.environment.name) && age < environmentPatienceMs;
  }

  #start(tenant: NamespaceId, pkg: Package): void {
    const builds = this.#builds.get(tenant.name) ?? new Map<string, PackageBuild>();
    const build = new PackageBuild(this.#deps, tenant, pkg);
    this.#builds.set(tenant.name, builds.set(pkg.metadata.uid, build));
    void build.ended.then(() => {
      builds.delete(pkg.metadata.uid);
      if (builds.size === 0) this.#builds.delete(tenant.name);
      this.#queue?.add(tenant.name);
    });
  }

  /** Fission's webhook did this for a package that came with no status, and its tools expect it. */
  async #fillInStatus(pkg: Package): Promise<void> {
    const status = buildStatusOf(pkg);
    const log = status === 'failed' ? 'The package has neither a source nor a deployment.\n' : undefined;
    await writeStatus(this.#deps, pkg, { status, log }).catch(ignoring('Conflict', 'NotFound'));
  }

  async #stopBuildsIn(namespace: string): Promise<void> {
    const builds = [...(this.#builds.get(namespace)?.values() ?? [])];
    for (const build of builds) build.cancel();
    await Promise.all(builds.map((build) => build.ended));
  }
}
