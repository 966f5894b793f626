import type { Deployable, Instance, Instances, MemoryMeter } from '../workloads/index.ts';
import type { Amount, Limit } from './limits.ts';

/** An instance that has been given room and does not run yet. */
export interface Start {
  readonly deployable: Deployable;
  /** Set for a claim, which is given up with this. A service's replica goes with its allotment. */
  readonly abort?: (reason: Error) => void;
}

export interface Allotment {
  readonly deployable: Deployable;
  replicas: number;
  /** It has lost a replica to a limit, and has gained none since. */
  isCutBack?: boolean | undefined;
}

export interface Account {
  readonly claims: Set<Start>;
  /** By spec hash, the replicas that each service may have. */
  readonly allotted: Map<string, Allotment>;
  /** The ids of instances whose room has been given to others, although they still run. */
  readonly leaving: Set<string>;
}

interface Totals extends Amount {
  /** Without what is set aside for starts. */
  readonly runningBytes: number;
}

interface Entry {
  readonly account: Account;
  readonly totals: Totals;
  readonly starts: readonly Start[];
  /** By spec hash, how many instances run, and the size of the smallest that has been measured. */
  readonly specs: ReadonlyMap<string, { count: number; bytes: number | undefined }>;
}

/** What an instance is taken to need while none of its spec has been measured: twice a small function's size. */
const guessedBytes = 32 * 2 ** 20;
const nothing: Totals = { instances: 0, bytes: 0, runningBytes: 0 };

/** How many instances, and how much memory, each tenant has or has been promised. */
export class InstanceLedger {
  readonly #instances: Instances;
  readonly #memory: MemoryMeter | undefined;
  readonly #entries = new Map<string, Entry>();
  readonly #server = { ...nothing };

  constructor(instances: Instances, memory: MemoryMeter | undefined) {
    this.#instances = instances;
    this.#memory = memory;
    instances.onChange((namespace) => this.change(namespace));
    memory?.onMeasured(() => {
      for (const namespace of this.namespaces) this.change(namespace);
    });
  }

  get namespaces(): string[] {
    return [...this.#entries.keys()];
  }

  /** Of one tenant, or of all. */
  totalsOf(namespace: string | undefined): Totals {
    return namespace === undefined ? this.#server : (this.#entries.get(namespace)?.totals ?? nothing);
  }

  usedOf({ namespace, unit }: Limit): number {
    return this.totalsOf(namespace)[unit];
  }

  startsIn(namespace: string): readonly Start[] {
    return this.#entries.get(namespace)?.starts ?? [];
  }

  isLeaving({ namespace, id }: Instance): boolean {
    return this.#entries.get(namespace)?.account.leaving.has(id) === true;
  }

  /** What a service has. A new spec begins with the instances on which it was checked. */
  allotmentOf(deployable: Deployable): Readonly<Allotment> {
    const allotted = this.#entries.get(deployable.namespace.name)?.account.allotted;
    return allotted?.get(deployable.specHash) ?? { deployable, replicas: this.countOf(deployable) };
  }

  /** How many instances of the spec run. */
  countOf({ namespace, specHash }: Deployable): number {
    return this.#entries.get(namespace.name)?.specs.get(specHash)?.count ?? 0;
  }

  /** The size of the spec's smallest instance, if any has been measured. */
  measuredBytesOf({ namespace, specHash }: Deployable): number | undefined {
    return this.#entries.get(namespace.name)?.specs.get(specHash)?.bytes;
  }

  expectedBytesOf(deployable: Deployable): number {
    return this.measuredBytesOf(deployable) ?? guessedBytes;
  }

  bytesOf(instance: Instance): number {
    const ofSpec = this.#entries.get(instance.namespace)?.specs.get(instance.specHash);
    return this.#memory?.bytesOf(instance) ?? ofSpec?.bytes ?? guessedBytes;
  }

  /** Makes the change, if one is given, and counts the namespace afresh. */
  change(namespace: string, change?: (account: Account) => unknown): void {
    const before = this.#entries.get(namespace);
    const account = before?.account ?? { claims: new Set(), allotted: new Map(), leaving: new Set() };
    change?.(account);
    const after = this.#count(namespace, account);
    for (const key of ['instances', 'bytes', 'runningBytes'] as const)
      this.#server[key] += after.totals[key] - (before?.totals[key] ?? 0);
    if (after.totals.instances + account.allotted.size + account.leaving.size > 0)
      this.#entries.set(namespace, after);
    else this.#entries.delete(namespace);
  }

  #count(namespace: string, account: Account): Entry {
    const { claims, allotted, leaving } = account;
    const running = this.#instances.in(namespace).filter(({ id }) => !leaving.has(id));
    const specs = new Map<string, { count: number; bytes: number | undefined }>();
    for (const instance of running) {
      const { count = 0, bytes: least } = specs.get(instance.specHash) ?? {};
      const bytes = this.#memory?.bytesOf(instance) ?? least;
      specs.set(instance.specHash, { count: count + 1, bytes: bytes && Math.min(bytes, least ?? bytes) });
    }
    const expected = (specHash: string): number => specs.get(specHash)?.bytes ?? guessedBytes;
    const starts = [...claims];
    let instances = claims.size + running.filter(({ specHash }) => !allotted.has(specHash)).length;
    for (const [specHash, { deployable, replicas }] of allotted) {
      instances += replicas;
      for (let count = specs.get(specHash)?.count ?? 0; count < replicas; count++)
        starts.push({ deployable });
    }
    const runningBytes = running.reduce(
      (sum, instance) => sum + (this.#memory?.bytesOf(instance) ?? expected(instance.specHash)),
      0,
    );
    const bytes = starts.reduce((sum, { deployable }) => sum + expected(deployable.specHash), runningBytes);
    return { account, starts, specs, totals: { instances, bytes, runningBytes } };
  }
}
