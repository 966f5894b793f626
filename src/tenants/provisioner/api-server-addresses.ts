import { Cache } from '../../cluster/cache.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import { type Cluster, failedWith } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import { ListWatch } from '../../cluster/list-watch.ts';
import type { EndpointSlice } from '../../cluster/objects.ts';
import type { Basics } from '../../lib/index.ts';
import { rangeOf } from '../../workloads/egress.ts';
import type { Destination, Needs } from './network-policies.ts';
import { type WatchedService, watchService } from './watched-service.ts';

/** The name of the API server's Service, and of its EndpointSlice. */
const ref = { namespace: 'default', name: 'kubernetes' };

const refusalWarning =
  "Its pods may be unable to read their code, because the server cannot look up the API server's addresses for their network policies. Let it list and watch the EndpointSlice default/kubernetes.";

/** Follows where fetchers reach the API server. The server starts without the right to know all of that. */
export class ApiServerAddresses {
  readonly #cluster: CachedCluster;
  readonly #service: WatchedService;
  readonly #slices: Cache<EndpointSlice>;
  readonly #watch: ListWatch<EndpointSlice>;
  #endpoints: Destination[] = [];
  #wasRefused = false;

  constructor(basics: Basics, cluster: CachedCluster, backend: Cluster, changed: () => void) {
    this.#cluster = cluster;
    this.#service = watchService(cluster, ref, changed);
    this.#slices = new Cache(kinds.endpointSlice, basics.log, { scope: ref });
    this.#watch = new ListWatch(basics, backend, this.#slices);
    this.#slices.onChange(({ current }) => {
      const addresses = current?.endpoints?.flatMap((endpoint) => endpoint.addresses).sort() ?? [];
      const port = current?.ports?.[0]?.port;
      // A lone API server takes itself off the list while it restarts.
      if (port && addresses.length > 0)
        this.#endpoints = addresses.map((address) => ({ range: rangeOf(address), port }));
      changed();
    });
  }

  start(): void {
    void this.#watch.start();
  }

  /** Resolves once the addresses are known, or known to be kept from us. */
  async load(signal: AbortSignal): Promise<void> {
    if (this.#wasRefused || this.#watch.health.synced) return;
    await this.#cluster.catchUp(this.#slices, signal).catch((error: unknown) => {
      if (!failedWith(error, 'Forbidden')) throw error;
      this.#wasRefused = true;
    });
  }

  get needs(): Pick<Needs, 'apiServer' | 'apiServerPort'> {
    const { clusterIP, ports: [first] = [] } = this.#service() ?? {};
    const viaService = clusterIP && first ? [{ range: rangeOf(clusterIP), port: first.port }] : [];
    const port = this.#endpoints[0]?.port ?? first?.targetPort;
    return {
      apiServer: [...viaService, ...this.#endpoints],
      apiServerPort: typeof port === 'number' ? port : undefined,
    };
  }

  get warnings(): string[] {
    return this.#wasRefused && this.#endpoints.length === 0 ? [refusalWarning] : [];
  }
}
