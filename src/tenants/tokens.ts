import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import type { Cache } from '../cluster/cache.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import { kinds } from '../cluster/kinds.ts';
import type { NamespaceId, Secret } from '../cluster/objects.ts';
import type { Cancel } from '../lib/clock.ts';
import { sha256 } from '../lib/hash.ts';
import type { Basics, Module } from '../lib/index.ts';
import type { KeyedLock } from '../lib/keyed-lock.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import { Problems, quote, refusal } from '../lib/refusal.ts';
import { ownTokenPrefix, sameSecret } from '../lib/secrets.ts';
import { OwnSecrets } from './own-secrets.ts';

/** Each includes those before it. */
export const scopes = ['READ', 'INVOKE', 'MANAGE'] as const;
export type Scope = (typeof scopes)[number];

const storedToken = z.object({
  id: z.string(),
  tenant: z.object({ name: z.string(), uid: z.string() }),
  name: z.string(),
  scope: z.enum(scopes),
  /** The token has 192 random bits, so a plain SHA-256 is as good as a slow hash. */
  hash: z.string(),
  author: z.string(),
  createdAt: z.number(),
  expiresAt: z.number().optional(),
});
export type TenantToken = z.infer<typeof storedToken>;
export type NewToken = Pick<TenantToken, 'name' | 'scope' | 'author' | 'expiresAt'>;

export interface TokenDeps {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly ownSecrets: Cache<Secret>;
  readonly locks: KeyedLock;
}

const tokensPerTenant = 100;
const syntax = new RegExp(`^${ownTokenPrefix}([0-9a-f]{16})_`);

/** Tenants' API tokens. Each belongs to a namespace's UID, and goes with it. */
export class Tokens implements Module {
  readonly #basics: Basics;
  readonly #deps: TokenDeps;
  readonly #stored: OwnSecrets<TenantToken>;
  /** By namespace UID, then id. */
  readonly #byTenant = new Map<string, Map<string, TenantToken>>();

  constructor(basics: Basics, deps: TokenDeps) {
    this.#basics = basics;
    this.#deps = deps;
    this.#stored = new OwnSecrets(deps.cluster, deps.ownSecrets, 'token', storedToken);
    this.#stored.onChange((previous, current) => this.#index(previous, current));
  }

  /** Revokes the tokens of deleted namespaces. */
  lead(term: AbortSignal): void {
    const orphans = new KeyedQueue(this.#basics, {
      name: 'tokens of a deleted namespace',
      concurrency: 4,
      until: term,
      work: (uid) => this.#revokeIfOrphaned(uid).then(() => undefined),
    });
    for (const uid of this.#byTenant.keys()) orphans.add(uid);
    this.#deps.caches.namespaces.onChange(({ object: { metadata }, current }) => {
      if (!current && this.#byTenant.has(metadata.uid)) orphans.add(metadata.uid);
    }, term);
  }

  /** The token that this text is, expired or not. */
  find(text: string): TenantToken | undefined {
    const token = this.#stored.get(syntax.exec(text)?.[1] ?? '');
    const namespace = token && this.#deps.caches.namespaces.get('', token.tenant.name);
    return token && namespace?.metadata.uid === token.tenant.uid && sameSecret(sha256(text), token.hash)
      ? token
      : undefined;
  }

  exists(id: string): boolean {
    return this.#stored.get(id) !== undefined;
  }

  /** Oldest first. */
  of({ uid }: Pick<NamespaceId, 'uid'>): TenantToken[] {
    return [...(this.#byTenant.get(uid)?.values() ?? [])].sort((a, b) => a.createdAt - b.createdAt);
  }

  onRevoked(listener: (id: string) => void): Cancel {
    return this.#stored.onChange((previous, current) => previous && !current && listener(previous.id));
  }

  /** The text is returned here alone, and kept nowhere. `latestExpiry` is that of the token which creates it. */
  create(
    { name, uid }: NamespaceId,
    given: NewToken,
    latestExpiry?: number,
  ): Promise<{ token: TenantToken; text: string }> {
    return this.#deps.locks.run(name, async () => {
      const createdAt = this.#basics.clock.now();
      const input = { ...given, expiresAt: given.expiresAt ?? latestExpiry };
      if (latestExpiry !== undefined && (input.expiresAt ?? 0) > latestExpiry) {
        const message = `It cannot outlast the token that creates it, which expires at ${new Date(latestExpiry).toISOString()}.`;
        throw refusal('INVALID', message, 'expiresAt');
      }
      check(input, createdAt);
      if (this.of({ uid }).length >= tokensPerTenant)
        throw refusal('QUOTA_EXCEEDED', `The tenant has reached its limit of ${tokensPerTenant} tokens.`);
      const id = randomBytes(8).toString('hex');
      const text = `${ownTokenPrefix}${id}_${randomBytes(24).toString('base64url')}`;
      const token = { ...input, id, tenant: { name, uid }, hash: sha256(text), createdAt };
      await this.#stored.add(id, token);
      return { token, text };
    });
  }

  async revoke(tenant: NamespaceId, id: string): Promise<void> {
    if (this.#stored.get(id)?.tenant.uid !== tenant.uid)
      throw refusal('NOT_FOUND', `There is no token with the id ${quote(id)}.`, 'id');
    await this.#stored.delete(id);
  }

  async revokeAll(uid: string): Promise<void> {
    for (const { id } of this.of({ uid })) await this.#stored.delete(id);
  }

  async #revokeIfOrphaned(uid: string): Promise<void> {
    const name = this.of({ uid })[0]?.tenant.name;
    if (name === undefined || this.#deps.caches.namespaces.get('', name)?.metadata.uid === uid) return;
    // The two kinds have separate watches, so the cache may be yet to hear of a new namespace.
    const namespace = await this.#deps.cluster.get(kinds.namespace, { name });
    if (namespace?.metadata.uid !== uid) await this.revokeAll(uid);
  }

  #index(previous: TenantToken | undefined, current: TenantToken | undefined): void {
    const siblings = previous && this.#byTenant.get(previous.tenant.uid);
    if (siblings?.delete(previous?.id ?? '') && siblings.size === 0)
      this.#byTenant.delete(previous?.tenant.uid ?? '');
    if (!current) return;
    const tokens = this.#byTenant.get(current.tenant.uid) ?? new Map<string, TenantToken>();
    this.#byTenant.set(current.tenant.uid, tokens.set(current.id, current));
  }
}

function check({ name, expiresAt }: NewToken, now: number): void {
  const problems = new Problems();
  if (name.trim() === '' || name.length > 100 || /\p{Cc}/u.test(name))
    problems.add('name', 'The name must be one line of 1 to 100 characters.');
  if (expiresAt !== undefined && expiresAt <= now) problems.add('expiresAt', 'That time has passed.');
  problems.throwIfAny();
}
