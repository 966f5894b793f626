import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import type { Cache } from '../cluster/cache.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import { kinds } from '../cluster/kinds.ts';
import { isDnsSubdomain } from '../cluster/names.ts';
import type { NamespaceId, Secret } from '../cluster/objects.ts';
import type { Cancel } from '../lib/clock.ts';
import { sha256 } from '../lib/hash.ts';
import type { Basics, Module } from '../lib/index.ts';
import type { KeyedLock } from '../lib/keyed-lock.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import { Problems, quote, refusal } from '../lib/refusal.ts';
import { ownTokenPrefix, sameSecret } from '../lib/secrets.ts';
import { OwnSecrets } from './own-secrets.ts';

const scopes = ['CALL', 'READ', 'INVOKE', 'MANAGE'] as const;
export type Scope = (typeof scopes)[number];

/** In place of a tenant, for a token whose rights are over all of them. */
export const admins = 'admins';
export type TokenHolder = NamespaceId | typeof admins;

/**
 * A token that does not fit is no token. So one that a later version has narrowed, by a scope or a field
 * that this one does not know, is refused and never taken for a wider one.
 */
const storedToken = z.strictObject({
  id: z.string(),
  tenant: z.union([z.object({ name: z.string(), uid: z.string() }), z.literal(admins)]),
  name: z.string(),
  scope: z.enum(scopes),
  /** The only functions that it may call. 0.1.0 would ignore this, so it comes only with CALL, which 0.1.0 refuses. */
  functionNames: z.array(z.string()).optional(),
  /** The token has 192 random bits, so a plain SHA-256 is as good as a slow hash. */
  hash: z.string(),
  author: z.string(),
  createdAt: z.number(),
  expiresAt: z.number().optional(),
});
export type Token = z.infer<typeof storedToken>;
export type NewToken = Pick<Token, 'name' | 'scope' | 'functionNames' | 'author' | 'expiresAt'>;

export interface TokenDeps {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly ownSecrets: Cache<Secret>;
  readonly locks: KeyedLock;
}

const tokensPerHolder = 100;
const functionsPerToken = 100;
const syntax = new RegExp(`^${ownTokenPrefix}([0-9a-f]{16})_`);

const keyOf = (holder: Pick<NamespaceId, 'uid'> | typeof admins): string =>
  holder === admins ? admins : holder.uid;

/** API tokens. A tenant's belongs to its namespace's UID, and goes with it. */
export class Tokens implements Module {
  readonly #basics: Basics;
  readonly #deps: TokenDeps;
  readonly #stored: OwnSecrets<Token>;
  /** By holder, then id. */
  readonly #byHolder = new Map<string, Map<string, Token>>();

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
    for (const uid of this.#byHolder.keys()) orphans.add(uid);
    this.#deps.caches.namespaces.onChange(({ object: { metadata }, current }) => {
      if (!current && this.#byHolder.has(metadata.uid)) orphans.add(metadata.uid);
    }, term);
  }

  /** The token that this text is, expired or not. */
  find(text: string): Token | undefined {
    const token = this.#stored.get(syntax.exec(text)?.[1] ?? '');
    if (!token || !sameSecret(sha256(text), token.hash)) return undefined;
    const { tenant } = token;
    const hasHolder =
      tenant === admins || this.#deps.caches.namespaces.get('', tenant.name)?.metadata.uid === tenant.uid;
    return hasHolder ? token : undefined;
  }

  exists(id: string): boolean {
    return this.#stored.get(id) !== undefined;
  }

  /** Oldest first. */
  of(holder: Pick<NamespaceId, 'uid'> | typeof admins): Token[] {
    return [...(this.#byHolder.get(keyOf(holder))?.values() ?? [])].sort((a, b) => a.createdAt - b.createdAt);
  }

  onRevoked(listener: (id: string) => void): Cancel {
    return this.#stored.onChange((previous, current) => previous && !current && listener(previous.id));
  }

  /** The text is returned here alone, and kept nowhere. `latestExpiry` is that of the token which creates it. */
  create(
    holder: TokenHolder,
    given: NewToken,
    latestExpiry?: number,
  ): Promise<{ token: Token; text: string }> {
    const tenant = holder === admins ? holder : { name: holder.name, uid: holder.uid };
    // No namespace has an empty name.
    return this.#deps.locks.run(holder === admins ? '' : holder.name, async () => {
      const createdAt = this.#basics.clock.now();
      const input = { ...given, expiresAt: given.expiresAt ?? latestExpiry };
      if (latestExpiry !== undefined && (input.expiresAt ?? 0) > latestExpiry) {
        const message = `It cannot outlast the token that creates it, which expires at ${new Date(latestExpiry).toISOString()}.`;
        throw refusal('INVALID', message, 'expiresAt');
      }
      check(input, createdAt);
      const others = this.of(holder);
      const holders = holder === admins ? 'The admins have reached their' : 'The tenant has reached its';
      if (others.length >= tokensPerHolder)
        throw refusal('QUOTA_EXCEEDED', `${holders} limit of ${tokensPerHolder} tokens.`);
      // The audit log and timelines know an admin by that name.
      if (holder === admins && others.some(({ name }) => name === input.name))
        throw refusal(
          'ALREADY_EXISTS',
          `There is already an admin token named ${quote(input.name)}.`,
          'name',
        );
      const id = randomBytes(8).toString('hex');
      const text = `${ownTokenPrefix}${id}_${randomBytes(24).toString('base64url')}`;
      const token = { ...input, id, tenant, hash: sha256(text), createdAt };
      await this.#stored.add(id, token);
      return { token, text };
    });
  }

  async revoke(holder: TokenHolder, id: string): Promise<void> {
    if (!this.#byHolder.get(keyOf(holder))?.has(id))
      throw refusal('NOT_FOUND', `There is no token with the id ${quote(id)}.`, 'id');
    await this.#stored.delete(id);
  }

  async revokeAll(uid: string): Promise<void> {
    for (const { id } of this.of({ uid })) await this.#stored.delete(id);
  }

  async #revokeIfOrphaned(uid: string): Promise<void> {
    const [{ tenant = admins } = {}] = this.of({ uid });
    if (tenant === admins) return;
    const { name } = tenant;
    if (this.#deps.caches.namespaces.get('', name)?.metadata.uid === uid) return;
    // The two kinds have separate watches, so the cache may be yet to hear of a new namespace.
    const namespace = await this.#deps.cluster.get(kinds.namespace, { name });
    if (namespace?.metadata.uid !== uid) await this.revokeAll(uid);
  }

  #index(previous: Token | undefined, current: Token | undefined): void {
    if (previous) {
      const siblings = this.#byHolder.get(keyOf(previous.tenant));
      if (siblings?.delete(previous.id) && siblings.size === 0) this.#byHolder.delete(keyOf(previous.tenant));
    }
    if (!current) return;
    const tokens = this.#byHolder.get(keyOf(current.tenant)) ?? new Map<string, Token>();
    this.#byHolder.set(keyOf(current.tenant), tokens.set(current.id, current));
  }
}

function check({ name, scope, functionNames, expiresAt }: NewToken, now: number): void {
  const problems = new Problems();
  if (name.trim() === '' || name.length > 100 || /\p{Cc}/u.test(name))
    problems.add('name', 'The name must be one line of 1 to 100 characters.');
  if (expiresAt !== undefined && expiresAt <= now) problems.add('expiresAt', 'That time has passed.');
  if (functionNames) problems.add('functionNames', functionNamesProblem(scope, functionNames));
  problems.throwIfAny();
}

function functionNamesProblem(scope: Scope, names: readonly string[]): string | undefined {
  if (scope !== 'CALL') return 'Only a token with the scope CALL can be limited to named functions.';
  // A list that came out empty by mistake must not stand for every function.
  if (names.length === 0 || names.length > functionsPerToken)
    return `Name 1 to ${functionsPerToken} functions, or leave the list out to allow all of them.`;
  const invalid = names.find((name) => !isDnsSubdomain(name));
  return invalid === undefined ? undefined : `${quote(invalid)} cannot be the name of a function.`;
}
