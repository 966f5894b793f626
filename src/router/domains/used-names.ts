import * as z from 'zod';
import type { Cache } from '../../cluster/cache.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import { ignoring } from '../../cluster/index.ts';
import type { Secret } from '../../cluster/objects.ts';
import { sha256 } from '../../lib/hash.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { KeyedQueue, type Outcome } from '../../lib/keyed-queue.ts';
import { OwnSecrets } from '../../tenants/own-secrets.ts';
import type { TenantHosts } from '../tenant-hosts.ts';
import type { DomainTable } from './domain-table.ts';

export interface UsedNamesDeps {
  readonly cluster: CachedCluster;
  readonly ownSecrets: Cache<Secret>;
  readonly table: DomainTable;
  readonly hosts: TenantHosts;
}

const usedName = z.object({ host: z.string() });

/**
 * Every name that has been a domain. Its DNS record and its visitors' cookies outlast its owner, so it must not
 * become a host that all tenants share. It is noted when it is granted, since it can be freed while no server runs.
 */
export class UsedNames implements Module {
  readonly #basics: Basics;
  readonly #deps: UsedNamesDeps;
  readonly #stored: OwnSecrets<z.infer<typeof usedName>>;
  readonly #hosts = new Set<string>();

  constructor(basics: Basics, deps: UsedNamesDeps) {
    this.#basics = basics;
    this.#deps = deps;
    this.#stored = new OwnSecrets(deps.cluster, deps.ownSecrets, 'used-name', usedName);
    this.#stored.onChange((previous, current) => {
      if (previous) this.#hosts.delete(previous.host);
      if (current) this.#hosts.add(current.host);
    });
  }

  get hasListed(): boolean {
    return this.#deps.ownSecrets.hasListed;
  }

  /** Whether it was a domain, and has since become neither another's nor one of the server's own names. */
  isFreed(host: string): boolean {
    return this.#hosts.has(host) && !this.#deps.table.get(host) && !this.#deps.hosts.whyNoDomain(host);
  }

  lead(term: AbortSignal): void {
    const { table } = this.#deps;
    const work = async (host: string): Promise<Outcome> =>
      void (await this.#stored.add(sha256(host).slice(0, 32), { host }).catch(ignoring('AlreadyExists')));
    const queue = new KeyedQueue(this.#basics, { name: 'used-names', concurrency: 4, until: term, work });
    const note = (host: string): void => {
      if (table.get(host) && !this.#hosts.has(host)) queue.add(host);
    };
    for (const { host } of table.all()) note(host);
    table.onChange((_tenants, hosts) => hosts.forEach(note), term);
  }
}
