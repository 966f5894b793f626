import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import { backoffDelay } from '../lib/backoff.ts';
import { sleep } from '../lib/clock.ts';
import { messageOf } from '../lib/errors.ts';
import type { Basics } from '../lib/index.ts';
import { type Cluster, ClusterError } from './index.ts';
import { kinds } from './kinds.ts';
import { madeByUs } from './markers.ts';

export const installationSecret = 'tenantry-installation';

interface Identity {
  readonly id: string;
  readonly signingKey: Buffer;
}

/** What tells this installation from any other: its id and signing key, kept in its own namespace. */
export class Installation {
  readonly #basics: Basics;
  readonly #cluster: Pick<Cluster, 'get' | 'create'>;
  readonly #namespace: string;
  #identity: Identity | undefined;
  #problem: string | undefined;

  constructor(basics: Basics, cluster: Pick<Cluster, 'get' | 'create'>, namespace: string) {
    this.#basics = basics;
    this.#cluster = cluster;
    this.#namespace = namespace;
  }

  /** Reads the identity, making it and the namespace on the first start. Keeps trying until it can. */
  async load(): Promise<void> {
    const { clock, log, signal } = this.#basics;
    for (let failures = 1; !this.#identity && !signal.aborted; failures++) {
      try {
        this.#identity = await this.#readOrCreate();
        this.#problem = undefined;
      } catch (error) {
        if (messageOf(error) !== this.#problem)
          log.warn({ error: messageOf(error) }, 'cannot read the signing key');
        this.#problem = messageOf(error);
        await sleep(clock, backoffDelay({ firstMs: 100, maxMs: 5000 }, failures), signal);
      }
    }
  }

  /** What keeps `load` from succeeding. */
  get problem(): string | undefined {
    return this.#problem;
  }

  get isLoaded(): boolean {
    return this.#identity !== undefined;
  }

  get id(): string {
    return this.#loaded().id;
  }

  /** A signature or key that holds for exactly these words, the first of which names its purpose. */
  sign(...words: string[]): Buffer {
    return createHmac('sha256', this.#loaded().signingKey).update(JSON.stringify(words)).digest();
  }

  async #readOrCreate(): Promise<Identity> {
    const options = { signal: this.#basics.signal };
    const ref = { namespace: this.#namespace, name: installationSecret };
    let secret = await this.#cluster.get(kinds.secret, ref, options);
    if (!secret) {
      const home = { name: this.#namespace };
      if (!(await this.#cluster.get(kinds.namespace, home, options))) {
        await this.#cluster.create(kinds.namespace, { metadata: home }, options);
      }
      const data = { id: btoa(randomUUID()), signingKey: randomBytes(32).toString('base64') };
      secret = await this.#cluster.create(
        kinds.secret,
        { metadata: { ...ref, labels: madeByUs }, data },
        options,
      );
    }
    const { id, signingKey } = secret.data ?? {};
    if (!id || !signingKey)
      throw new Error(`The Secret ${ref.namespace}/${ref.name} lacks its id or signingKey.`);
    return { id: atob(id), signingKey: Buffer.from(signingKey, 'base64') };
  }

  #loaded(): Identity {
    if (!this.#identity) throw new ClusterError('Unavailable', 'The server is still starting.');
    return this.#identity;
  }
}
