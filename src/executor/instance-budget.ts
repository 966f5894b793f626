import {
  type Deployable,
  type Instance,
  type Instances,
  type Service,
  WorkloadError,
} from '../workloads/index.ts';

export interface InstanceLimits {
  readonly maxInstances: number;
  readonly instancesPerTenant: number;
}

interface Account {
  /** Instances from pools: those being claimed, and those that run. */
  claiming: number;
  running: number;
  /** By spec hash, the replicas that each service may have, and why it gets none if it does not. */
  allotted: Map<string, { replicas: number; problem?: WorkloadError | undefined }>;
}

/** How far checks may go past the limits, so that a function can be updated when these are reached. */
const spareForChecks: InstanceLimits = { instancesPerTenant: 1, maxInstances: 8 };

const sumOf = ({ claiming, running, allotted }: Account): number =>
  [...allotted.values()].reduce((sum, { replicas }) => sum + replicas, claiming + running);

/** Keeps each tenant, and all together, within their number of instances. */
export class InstanceBudget {
  readonly #instances: Instances;
  readonly #limits: InstanceLimits;
  readonly #accounts = new Map<string, Account>();
  #total = 0;

  constructor(instances: Instances, limits: InstanceLimits) {
    this.#instances = instances;
    this.#limits = limits;
    instances.onChange((namespace) => this.#change(namespace, () => {}));
  }

  async claim(deployable: Deployable, signal: AbortSignal, { isCheck = false } = {}): Promise<Instance> {
    const { name } = deployable.namespace;
    this.#change(name, () => {});
    const { room, problem } = this.#roomFor(name, isCheck ? spareForChecks : undefined);
    if (room <= 0) throw problem();
    this.#change(name, (account) => account.claiming++);
    return this.#instances
      .claim(deployable, signal)
      .finally(() => this.#change(name, (account) => account.claiming--));
  }

  /** The services with as many replicas as fit. What one already has is never taken for another. */
  allot(namespace: string, services: readonly Service[]): Service[] {
    const before = this.#accounts.get(namespace)?.allotted;
    const grant = ({ deployable: { specHash } }: Service, replicas: number, problem?: WorkloadError): void =>
      this.#change(namespace, ({ allotted }) => allotted.set(specHash, { replicas, problem }));
    const running = services.length > 0 ? this.#instances.in(namespace) : [];
    const keptOf = ({ deployable: { specHash }, replicas }: Service): number => {
      // A new spec begins with the instances on which it was checked.
      const had =
        before?.get(specHash)?.replicas || running.filter((each) => each.specHash === specHash).length;
      return Math.min(replicas, had);
    };
    this.#change(namespace, (account) => {
      account.allotted = new Map(
        services.map((each) => [each.deployable.specHash, { replicas: keptOf(each) }]),
      );
    });
    return services.map((service) => {
      const { room, problem } = this.#roomFor(namespace);
      const replicas = Math.min(service.replicas, keptOf(service) + Math.max(0, room));
      grant(service, replicas, replicas === 0 && service.replicas > 0 ? problem() : undefined);
      return { ...service, replicas };
    });
  }

  /** Why a service gets no instance at all, if it does not. */
  problemOf({ namespace, specHash }: Deployable): WorkloadError | undefined {
    return this.#accounts.get(namespace.name)?.allotted.get(specHash)?.problem;
  }

  /** Whether a check has taken the namespace, or the server, past its limit. */
  isExceeded(namespace: string): boolean {
    this.#change(namespace, () => {});
    return this.#roomFor(namespace).room < 0;
  }

  #roomFor(namespace: string, spare?: InstanceLimits): { room: number; problem(): WorkloadError } {
    const { maxInstances, instancesPerTenant } = this.#limits;
    const account = this.#accounts.get(namespace);
    const own = instancesPerTenant + (spare?.instancesPerTenant ?? 0) - (account ? sumOf(account) : 0);
    const limit = (): string =>
      own > 0
        ? `The server may have ${maxInstances} (TENANTRY_MAX_INSTANCES).`
        : `A tenant may have ${instancesPerTenant} (TENANTRY_INSTANCES_PER_TENANT).`;
    return {
      room: Math.min(own, maxInstances + (spare?.maxInstances ?? 0) - this.#total),
      problem: () => new WorkloadError('limit', limit(), 'no room'),
    };
  }

  #change(namespace: string, change: (account: Account) => unknown): void {
    const account = this.#accounts.get(namespace) ?? { claiming: 0, running: 0, allotted: new Map() };
    this.#total -= sumOf(account);
    change(account);
    account.running = this.#instances
      .in(namespace)
      .filter(({ specHash }) => !account.allotted.has(specHash)).length;
    this.#total += sumOf(account);
    if (sumOf(account) > 0 || account.allotted.size > 0) this.#accounts.set(namespace, account);
    else this.#accounts.delete(namespace);
  }
}
