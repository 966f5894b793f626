import type { Logger } from 'pino';
import { packageMarks } from '../cluster/annotations.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { Archive, Environment, Package } from '../cluster/fission.ts';
import { failedWith } from '../cluster/index.ts';
import type { NamespaceId } from '../cluster/objects.ts';
import { buildStatusOf, isBuilding } from '../cluster/packages.ts';
import { outageBehind } from '../cluster/refusals.ts';
import { backoffDelay } from '../lib/backoff.ts';
import { type Clock, sleep } from '../lib/clock.ts';
import { messageOf } from '../lib/errors.ts';
import type { FairSlots } from '../lib/fair-slots.ts';
import { fingerprint } from '../lib/hash.ts';
import { quote } from '../lib/refusal.ts';
import { readBuildSecret, unusedKeyNote } from '../workloads/build-secret.ts';
import type { Build, Builds } from '../workloads/index.ts';
import { BuildLog } from './build-log.ts';
import { tracesOf } from './credentials.ts';
import { type StatusChange, writeStatus } from './package-status.ts';
import { Redactor } from './redactor.ts';
import { type ResultCheckDeps, requireNoCredentials } from './result-check.ts';

export interface BuildDeps extends ResultCheckDeps {
  readonly clock: Clock;
  readonly log: Logger;
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly builds: Builds;
  readonly slots: FairSlots;
  readonly timeoutSeconds: number;
  /** The build's log has grown. */
  wrote(namespace: string): void;
}

/** A build that keeps being cut short may be what ends the server. */
const maxAttempts = 3;

const inputsOf = ({ spec }: Package): string => fingerprint([spec.source, spec.environment, spec.buildcmd]);

/** The environment that builds the package, or why there is none. */
export function buildEnvironmentOf(
  { environments }: Caches,
  { metadata, spec }: Package,
): Environment | { problem: string } {
  const { name = '', namespace } = spec.environment;
  if (namespace && namespace !== metadata.namespace)
    return { problem: `Its environment ${namespace}/${name} is outside its own namespace.` };
  return (
    environments.get(metadata.namespace, name) ?? {
      problem: `Its environment ${quote(name)} does not exist.`,
    }
  );
}

/** One build of one package: it waits for a slot, runs, and leaves its outcome on the package. */
export class PackageBuild {
  readonly log = new BuildLog();
  /** Resolves when nothing of it runs any more. Never rejects. */
  readonly ended: Promise<void>;
  readonly #deps: BuildDeps;
  readonly #tenant: NamespaceId;
  readonly #original: Package;
  readonly #cancelled = new AbortController();
  #markedRunning = false;

  constructor(deps: BuildDeps, tenant: NamespaceId, pkg: Package) {
    this.#deps = deps;
    this.#tenant = tenant;
    this.#original = pkg;
    const { signal } = this.#cancelled;
    this.ended = deps.slots
      .run(tenant.uid, signal, () => this.#run())
      .catch((err: unknown) => void (signal.aborted || deps.log.error({ err }, 'a build failed')));
  }

  /** The package as it is now, unless it is gone, has other inputs, or was set to be built afresh. */
  get pkg(): Package | undefined {
    const { name, uid } = this.#original.metadata;
    const pkg = this.#deps.caches.packages.get(this.#tenant.name, name);
    if (pkg?.metadata.uid !== uid || inputsOf(pkg) !== inputsOf(this.#original)) return undefined;
    return isBuilding(pkg) && (!this.#markedRunning || buildStatusOf(pkg) === 'running') ? pkg : undefined;
  }

  /** Stops it and leaves the package as it is, for a later build to pick up. */
  cancel(): void {
    this.#cancelled.abort();
  }

  async #run(): Promise<void> {
    const interrupted = this.pkg && buildStatusOf(this.pkg) === 'running';
    const attempts = interrupted ? (packageMarks.read(this.#original, 'buildAttempts') ?? 1) : 0;
    if (attempts >= maxAttempts) {
      return this.#fail(`The build was cut short ${attempts} times, by restarts or suspensions. Rebuild it.`);
    }
    if (interrupted) this.log.note('The previous attempt was cut short. Building again.');
    const running = await this.#write({ status: 'running', attempts: attempts + 1 });
    if (!running) return;
    this.#markedRunning = true;

    let deployment: Archive;
    try {
      deployment = await this.#build(running);
    } catch (error) {
      return this.#fail(messageOf(error));
    }
    // A result that is no longer wanted, like the one that this replaces, is left to the pruner.
    await this.#write({ status: 'succeeded', log: this.log.textFrom(0), deployment });
  }

  async #build(pkg: Package): Promise<Archive> {
    const { caches, clock, timeoutSeconds, wrote } = this.#deps;
    const environment = buildEnvironmentOf(caches, pkg);
    if ('problem' in environment) throw new Error(environment.problem);

    const overdue = new AbortController();
    const cancelDeadline = clock.after(timeoutSeconds * 1000, () => overdue.abort());
    const log = (text: string): void => {
      this.log.append(text);
      wrote(this.#tenant.name);
    };
    try {
      const signal = AbortSignal.any([this.#cancelled.signal, overdue.signal]);
      return await this.#buildThroughOutages({ namespace: this.#tenant, environment, pkg, log }, signal);
    } catch (error) {
      throw overdue.signal.aborted
        ? new Error(`The build did not finish within ${timeoutSeconds} s.`)
        : error;
    } finally {
      cancelDeadline();
    }
  }

  /** A store or a disk that is out of order says nothing about the source. The time limit ends the retries. */
  async #buildThroughOutages(build: Build, signal: AbortSignal): Promise<Archive> {
    const { builds, clock, wrote } = this.#deps;
    const secretName = packageMarks.read(build.pkg, 'buildSecret');
    for (let failures = 1; ; failures++) {
      try {
        return await (secretName
          ? this.#buildWithSecret(build, secretName, signal)
          : builds.build(build, signal));
      } catch (error) {
        const outage = signal.aborted ? undefined : outageBehind(error);
        if (!outage) throw error;
        this.log.note(`The build will be run again. ${outage}`);
        wrote(this.#tenant.name);
      }
      await sleep(clock, backoffDelay({ firstMs: 1000, maxMs: 30_000 }, failures), signal);
      signal.throwIfAborted();
    }
  }

  /** Keeps the secret out of the output, the error and the result. */
  async #buildWithSecret(build: Build, name: string, signal: AbortSignal): Promise<Archive> {
    const { cluster, builds, archives } = this.#deps;
    const secret = await readBuildSecret(cluster, this.#tenant.name, name);
    for (const key of secret.unused) this.log.note(unusedKeyNote(key));
    const { inLog, inResult } = tracesOf(secret);
    const output = new Redactor(inLog);
    const log = (text: string): void => build.log(output.push(text));
    let archive: Archive | undefined;
    try {
      archive = await builds.build({ ...build, secret, log }, signal);
      await requireNoCredentials(this.#deps, { namespaceUid: this.#tenant.uid, archive }, inResult, signal);
      return archive;
    } catch (error) {
      await archives.discard(this.#tenant.uid, archive);
      // It may quote what the build wrote, or the name of a file.
      const [reason, redactor] = [messageOf(error), new Redactor(inLog)];
      const redacted = redactor.push(reason) + redactor.end();
      throw redacted === reason ? error : new Error(redacted);
    } finally {
      build.log(output.end());
    }
  }

  async #fail(reason: string): Promise<void> {
    if (this.#cancelled.signal.aborted) return;
    this.log.note(reason);
    await this.#write({ status: 'failed', log: this.log.textFrom(0) });
  }

  /** Keeps trying, so that an outage does not waste a build. Resolves to nothing if it is no longer wanted. */
  async #write(change: StatusChange): Promise<Package | undefined> {
    const { signal } = this.#cancelled;
    for (let failures = 1; !signal.aborted; failures++) {
      const { pkg } = this;
      if (!pkg) break;
      try {
        return await writeStatus(this.#deps, pkg, change);
      } catch (error) {
        if (!failedWith(error, 'Conflict', 'NotFound')) {
          const about = { tenant: this.#tenant.name, package: pkg.metadata.name, error: messageOf(error) };
          this.#deps.log.warn(about, "could not write a build's status");
        }
      }
      await sleep(this.#deps.clock, backoffDelay({ firstMs: 20, maxMs: 10_000 }, failures), signal);
    }
    return undefined;
  }
}
