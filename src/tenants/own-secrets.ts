import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import type { Cache } from '../cluster/cache.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import { kinds } from '../cluster/kinds.ts';
import { labels, madeByUs } from '../cluster/markers.ts';
import type { Secret, StringMap } from '../cluster/objects.ts';
import type { Cancel } from '../lib/clock.ts';
import { parseJson } from '../lib/json.ts';
import { refusal } from '../lib/refusal.ts';

export function declareOwnSecrets(cluster: CachedCluster, namespace: string): Cache<Secret> {
  return cluster.cache(kinds.secret, { scope: { namespace, labels: { [labels.holds]: true } } });
}

/** A few webhooks or plans share the cache with every token and used name. */
const byContent = ({ metadata }: Secret): string[] => [metadata.labels?.[labels.holds] ?? ''];

const dataOf = (value: unknown): StringMap => ({
  value: Buffer.from(JSON.stringify(value)).toString('base64'),
});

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

  all(): Value[] {
    return this.#cache
      .find(this.#namespace, byContent, this.#holds)
      .flatMap((secret) => this.#valueOf(secret) ?? []);
  }

  /** Stores what `next` makes of the present value. Nothing is written if that is the same. */
  async change(key: string, next: (present: Value | undefined) => Value): Promise<Value> {
    // Read afresh, since a value that only seems the same would be an unnoticed loss.
    const found = await this.#cluster.get(kinds.secret, {
      namespace: this.#namespace,
      name: this.#nameOf(key),
    });
    if (found && found.metadata.labels?.[labels.holds] !== this.#holds) {
      const secret = `${this.#namespace}/${found.metadata.name}`;
      throw refusal(
        'CONFLICT',
        `The Secret ${secret} is in the way, and holds no ${this.#holds}. Choose another name.`,
        'name',
      );
    }
    const present = this.#valueOf(found);
    const value = next(present);
    if (!found) await this.add(key, value);
    else if (!isDeepStrictEqual(value, present))
      await this.#cluster.update(kinds.secret, { ...found, data: dataOf(value) });
    return value;
  }

  async add(key: string, value: Value): Promise<void> {
    const metadata = {
      namespace: this.#namespace,
      name: this.#nameOf(key),
      labels: { ...madeByUs, [labels.holds]: this.#holds },
    };
    await this.#cluster.create(kinds.secret, { metadata, data: dataOf(value) });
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
    return this.#cache.get(this.#namespace, this.#nameOf(key));
  }

  #nameOf(key: string): string {
    return `${this.#holds}-${key}`;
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
