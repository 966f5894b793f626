import type { Caches } from '../../cluster/caches.ts';
import type { FissionFunction } from '../../cluster/fission.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { refusal } from '../../lib/refusal.ts';
import { onAbort } from '../../lib/signals.ts';
import type { Outputs } from '../../workloads/index.ts';
import { FunctionLog, type LogLine, type LogSelection } from './function-log.ts';

export interface LogLimits {
  readonly logBytes: number;
  readonly logBytesPerTenant: number;
  readonly logLinesPerSecond: number;
}

export interface LogDeps {
  readonly caches: Pick<Caches, 'functions'>;
  readonly outputs: Outputs;
  readonly limits: LogLimits;
}

interface Trimmable {
  readonly bytes: number;
  trimTo(bytes: number): void;
}

class TenantLogs implements Trimmable {
  bytes = 0;
  /** By function UID. */
  readonly logs = new Map<string, FunctionLog>();

  trimTo(bytes: number): void {
    trimLargestFirst(this, this.logs, bytes);
  }
}

/** Trimming goes a little below the limit, so that it is not needed again for the very next line. */
const shareKept = 0.9;

/** Every function's recent output, in bounded memory. It outlasts instances, and goes with the function. */
export class LogStore implements Module {
  bytes = 0;
  readonly #basics: Basics;
  readonly #deps: LogDeps;
  readonly #tenants = new Map<string, TenantLogs>();

  constructor(basics: Basics, deps: LogDeps) {
    const { functions } = deps.caches;
    this.#basics = basics;
    this.#deps = deps;
    deps.outputs.onOutput((output) => {
      const fn = functions.get(output.namespace, output.functionName);
      if (fn?.metadata.uid === output.functionUid) this.#logOf(fn).write(output);
    });
    functions.onChange(({ object, current }) => current || this.#forget(object));
  }

  /** A term's logs end with it. In a later one, the backend gives its instances' lines again. */
  lead(term: AbortSignal): void {
    onAbort(term, () => {
      for (const fn of this.#deps.caches.functions.all()) this.#forget(fn);
    });
  }

  async read(fn: FissionFunction, selection: LogSelection): Promise<LogLine[]> {
    await this.#requireSources(fn);
    return this.#tenants.get(fn.metadata.namespace)?.logs.get(fn.metadata.uid)?.read(selection) ?? [];
  }

  /** Resolves once it is known that the lines can be had. They end when the function is deleted. */
  async follow(
    fn: FissionFunction,
    selection: LogSelection,
  ): Promise<(signal: AbortSignal) => AsyncGenerator<LogLine>> {
    const log = this.#logOf(fn);
    await this.#requireSources(fn);
    return (signal) => log.follow(selection, signal);
  }

  async #requireSources({ metadata }: FissionFunction): Promise<void> {
    const problem = await this.#deps.outputs.problemOf(metadata.uid);
    if (problem) throw refusal('UNAVAILABLE', problem);
  }

  #logOf({ metadata: { namespace, uid } }: FissionFunction): FunctionLog {
    const tenant = this.#tenants.get(namespace) ?? new TenantLogs();
    const log =
      tenant.logs.get(uid) ??
      new FunctionLog(this.#basics.clock, this.#deps.limits.logLinesPerSecond, (bytes) =>
        this.#account(tenant, bytes),
      );
    this.#tenants.set(namespace, tenant);
    tenant.logs.set(uid, log);
    return log;
  }

  #account(tenant: TenantLogs, bytes: number): void {
    const { logBytes, logBytesPerTenant } = this.#deps.limits;
    tenant.bytes += bytes;
    this.bytes += bytes;
    if (bytes <= 0) return;
    if (tenant.bytes > logBytesPerTenant) tenant.trimTo(logBytesPerTenant * shareKept);
    if (this.bytes > logBytes) trimLargestFirst(this, this.#tenants, logBytes * shareKept);
  }

  #forget({ metadata: { namespace, uid } }: FissionFunction): void {
    const logs = this.#tenants.get(namespace)?.logs;
    logs?.get(uid)?.close();
    logs?.delete(uid);
    if (logs?.size === 0) this.#tenants.delete(namespace);
  }
}

/** Lowers one cap for all until the whole fits, so that a noisy log never pushes out a quiet one. */
function trimLargestFirst(whole: { bytes: number }, members: Map<string, Trimmable>, bytes: number): void {
  for (let cap = bytes; whole.bytes > bytes; cap *= shareKept) {
    for (const member of members.values()) if (member.bytes > cap) member.trimTo(cap);
  }
}
