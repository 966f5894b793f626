import type { Clock } from '../../lib/clock.ts';
import { messageOf, StartError } from '../../lib/errors.ts';
import type { MergePatch } from '../../lib/merge-patch.ts';
import {
  type Cluster,
  type DeleteOptions,
  ignoring,
  type Listing,
  type ObjectRef,
  type PatchOptions,
  type RequestOptions,
  type Scope,
  type WatchEvent,
} from '../index.ts';
import { type Kind, kinds } from '../kinds.ts';
import type { ClusterObject, Draft } from '../objects.ts';
import type { LogQuery, PodLogs } from '../pod-logs.ts';
import { ApiClient, type Deadlines } from './api-client.ts';
import { type CredentialSource, Credentials } from './credentials.ts';
import { errorFromStatus, type Status } from './status.ts';

export type KubernetesOptions = CredentialSource & Deadlines;

interface ListPage<T> {
  items: T[];
  metadata: { resourceVersion: string; continue?: string };
}

const pageSize = 500;

/** A Cluster on a Kubernetes API server. */
export class KubernetesCluster implements Cluster, PodLogs {
  readonly #api: ApiClient;
  readonly #watchStallMs: number;

  private constructor(api: ApiClient, watchStallMs: number) {
    this.#api = api;
    this.#watchStallMs = watchStallMs;
  }

  /** Checks that the credentials can be read. The API server itself need not be up. */
  static async open(clock: Clock, options: KubernetesOptions): Promise<KubernetesCluster> {
    // A plugin has to start, and then makes requests of its own.
    const credentials = new Credentials(clock, options, 3 * options.requestMs);
    await credentials.get().catch((error: unknown) => {
      const source = options.kubeconfig ?? "the pod's service account, since KUBECONFIG is not set";
      throw new StartError(
        `Cannot read cluster credentials from ${source}: ${messageOf(error).split('\n')[0]}`,
      );
    });
    return new KubernetesCluster(new ApiClient(clock, credentials, options), options.watchStallMs);
  }

  get<T extends ClusterObject>(
    kind: Kind<T>,
    ref: ObjectRef,
    options?: RequestOptions,
  ): Promise<T | undefined> {
    const path = objectPath(kind, ref);
    return this.#api.json<T>({ ...options, kind, method: 'GET', path }).catch(ignoring('NotFound'));
  }

  async list<T extends ClusterObject>(
    kind: Kind<T>,
    scope: Scope,
    options?: RequestOptions,
  ): Promise<Listing<T>> {
    const items: T[] = [];
    let next = '';
    for (;;) {
      const path = queryPath(kind, scope, { limit: String(pageSize), continue: next });
      const page = await this.#api.json<ListPage<T>>({ ...options, kind, method: 'GET', path });
      items.push(...page.items.map((item) => typed(kind, item)));
      if (!page.metadata.continue) return { items, resourceVersion: page.metadata.resourceVersion };
      next = page.metadata.continue;
    }
  }

  async watch<T extends ClusterObject>(
    kind: Kind<T>,
    scope: Scope,
    resourceVersion: string,
    signal: AbortSignal,
  ): Promise<AsyncIterable<WatchEvent<T>>> {
    // The server is asked to end the watch well within our stall deadline, so that silence for that
    // long can only mean a dead connection. The jitter keeps renewals apart.
    const lifeSeconds = Math.max(1, Math.floor((this.#watchStallMs / 1000) * (0.6 + 0.2 * Math.random())));
    const query = {
      watch: 'true',
      allowWatchBookmarks: 'true',
      resourceVersion,
      timeoutSeconds: `${lifeSeconds}`,
    };
    const path = queryPath(kind, scope, query);
    return eventsOf(kind, await this.#api.lines({ kind, method: 'GET', path, signal }));
  }

  create<T extends ClusterObject>(kind: Kind<T>, draft: Draft<T>, options?: RequestOptions): Promise<T> {
    const path = collectionPath(kind, draft.metadata.namespace);
    return this.#api.json({ ...options, kind, method: 'POST', path, body: typed(kind, draft) });
  }

  update<T extends ClusterObject>(kind: Kind<T>, object: T, options?: RequestOptions): Promise<T> {
    const path = objectPath(kind, object.metadata);
    return this.#api.json({ ...options, kind, method: 'PUT', path, body: typed(kind, object) });
  }

  patch<T extends ClusterObject>(
    kind: Kind<T>,
    ref: ObjectRef,
    patch: MergePatch<T>,
    { signal, subresource }: PatchOptions = {},
  ): Promise<T> {
    const path = objectPath(kind, ref) + (subresource ? `/${subresource}` : '');
    const { metadata } = patch as { metadata?: object };
    const body = { ...patch, metadata: { ...metadata, uid: ref.uid } };
    return this.#api.json({ signal, kind, method: 'PATCH', path, body });
  }

  async delete<T extends ClusterObject>(
    kind: Kind<T>,
    ref: ObjectRef,
    options?: DeleteOptions,
  ): Promise<T | undefined> {
    const body = {
      preconditions: { uid: ref.uid },
      propagationPolicy: 'Background',
      gracePeriodSeconds: options?.graceSeconds,
    };
    const answer = await this.#api
      .json<T>({ ...options, kind, method: 'DELETE', path: objectPath(kind, ref), body })
      .catch(ignoring('NotFound', 'Conflict'));
    return answer?.metadata?.deletionTimestamp ? answer : undefined;
  }

  followLog(pod: ObjectRef, query: LogQuery): Promise<AsyncIterable<string>> {
    return this.readLog(pod, { ...query, follow: true });
  }

  readLog(
    pod: ObjectRef,
    { signal, ...query }: LogQuery & { follow?: boolean },
  ): Promise<AsyncIterable<string>> {
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const parameters = new URLSearchParams(
      given.map(([key, value]): [string, string] => [key, String(value)]),
    );
    const path = `${objectPath(kinds.pod, pod)}/log?${parameters}`;
    return this.#api.text({ kind: kinds.pod, method: 'GET', path, signal });
  }
}

async function* eventsOf<T extends ClusterObject>(
  kind: Kind<T>,
  lines: AsyncIterable<string>,
): AsyncGenerator<WatchEvent<T>> {
  for await (const line of lines) {
    const event = JSON.parse(line) as WatchEvent<T> | { type: 'ERROR'; object: Status };
    if (event.type === 'ERROR') throw errorFromStatus(kind, event.object);
    yield event;
  }
}

/** Lists of built-in kinds leave out each item's type, and writes must have it. */
function typed<T extends object>({ apiVersion, kind }: Kind, object: T): T {
  return { apiVersion, kind, ...object };
}

function collectionPath(kind: Kind, namespace: string | undefined): string {
  const root = kind.apiVersion === 'v1' ? '/api/v1' : `/apis/${kind.apiVersion}`;
  return `${root}${namespace ? `/namespaces/${encodeURIComponent(namespace)}` : ''}/${kind.plural}`;
}

function objectPath(kind: Kind, ref: ObjectRef): string {
  return `${collectionPath(kind, ref.namespace)}/${encodeURIComponent(ref.name)}`;
}

function queryPath(kind: Kind, scope: Scope, parameters: Record<string, string>): string {
  const query = {
    ...parameters,
    fieldSelector: scope.name ? `metadata.name=${scope.name}` : '',
    labelSelector: Object.entries(scope.labels ?? {})
      .map(([key, value]) => (value === true ? key : `${key}=${value}`))
      .join(','),
  };
  const given = Object.entries(query).filter(([, value]) => value !== '');
  return `${collectionPath(kind, scope.namespace)}?${new URLSearchParams(given)}`;
}
