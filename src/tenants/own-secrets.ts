import type { z } from 'zod';
import type { Cache } from '../cluster/cache.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import { kinds } from '../cluster/kinds.ts';
import { labels, madeByUs } from '../cluster/markers.ts';
import type { Secret } from '../cluster/objects.ts';
import type { Cancel } from '../lib/clock.ts';
import { parseJson } from '../lib/json.ts';

export function declareOwnSecrets(cluster: CachedCluster, namespace: string): Cache<Secret> {
  return cluster.cache(kinds.secret, { scope: { namespace, labels: { [labels.holds]: true } } });
}

/** Values of one shape by key, each kept as a Secret in Tenantry's own namespace, out of tenants' reach. */
export class OwnSecrets<Value> {
  readonly #cluster: CachedCluster;
  readonly #cache: Cache<Secret>;
  readonly #namespace: string;
  readonly #holds: string;
  readonly #shape: z.ZodType<Value>;
  readonly #parsed = new WeakMap<Secret, Value | undefined>();

  constructor(cluster: CachedCluster, cache: Cache<Secret>, holds: string, shape: z.ZodType<Value>) {
    this.#cluster = cluster;
    this.#cache = cache;
    this.#namespace = cache.scope.namespace ?? '';
    this.#holds = holds;
    this.#shape = shape;
  }

  get(key: string): Value | undefined {
    return this.#valueOf(this.#find(key));
  }

  async add(key: string, value: Value): Promise<void> {
    const metadata = {
      namespace: this.#namespace,
      name: `${this.#holds}-${key}`,
      labels: { ...madeByUs, [labels.holds]: this.#holds },
    };
    const data = { value: Buffer.from(JSON.stringify(value)).toString('base64') };
    await this.#cluster.create(kinds.secret, { metadata, data });
  }

  async delete(key: string): Promise<void> {
    const found = this.#find(key);
    if (found) await this.#cluster.delete(kinds.secret, found.metadata);
  }

  onChange(listener: (previous: Value | undefined, current: Value | undefined) => void): Cancel {
    return this.#cache.onChange(({ previous, current }) =>
      listener(this.#valueOf(previous), this.#valueOf(current)),
    );
  }

  #find(key: string): Secret | undefined {
    return this.#cache.get(this.#namespace, `${this.#holds}-${key}`);
  }

  #valueOf(secret: Secret | undefined): Value | undefined {
    if (secret?.metadata.labels?.[labels.holds] !== this.#holds) return undefined;
    if (!this.#parsed.has(secret)) {
      const text = Buffer.from(secret.data?.value ?? '', 'base64').toString();
      this.#parsed.set(secret, this.#shape.safeParse(parseJson(text)).data);
    }
    return this.#parsed.get(secret);
  }
}
