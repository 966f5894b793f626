import { isDeepStrictEqual } from 'node:util';
import type { Caches } from '../cluster/caches.ts';
import type { Namespace } from '../cluster/objects.ts';
import { KeyedLock } from '../lib/keyed-lock.ts';
import { type Login, namespaceOfLogin, ownerOf } from './logins.ts';
import type { NamespaceRecord } from './record.ts';
import type { TenantService } from './tenant-service.ts';

export interface LoginPolicy {
  readonly selfOnboarding: boolean;
  readonly maxLoginTenants: number;
  /** The one issuer whose logins may claim a namespace that has no owner yet. */
  readonly consoleIssuer?: string | undefined;
}

/** Why a login gets no tenant. */
export interface Denial {
  readonly denied: 'taken' | 'purged' | 'closed' | 'full';
}

/** Finds a login its tenant, and makes it on first use where that is allowed. */
export class LoginTenants {
  readonly #caches: Caches;
  readonly #tenants: TenantService;
  readonly #policy: LoginPolicy;
  readonly #locks = new KeyedLock();
  /** The namespaces that have an owner. */
  readonly #owned = new Set<string>();
  #beingMade = 0;

  constructor(caches: Caches, tenants: TenantService, policy: LoginPolicy) {
    this.#caches = caches;
    this.#tenants = tenants;
    this.#policy = policy;
    caches.namespaces.onChange(({ object: { metadata }, current }) => {
      if (current && ownerOf(current)) this.#owned.add(metadata.name);
      else this.#owned.delete(metadata.name);
    });
  }

  async tenantOf({ issuer, subject }: Login): Promise<NamespaceRecord | Denial> {
    const login = { issuer, subject };
    const name = namespaceOfLogin(login);
    const known = this.#caches.namespaces.get('', name);
    const found =
      known && ownerOf(known) ? known : await this.#locks.run(name, () => this.#obtain(name, login));
    if ('denied' in found) return found;
    const record = isDeepStrictEqual(ownerOf(found), login) && (await this.#tenants.recordFor(found));
    return record || { denied: 'taken' };
  }

  async #obtain(name: string, login: Login): Promise<Namespace | Denial> {
    const { selfOnboarding, maxLoginTenants, consoleIssuer } = this.#policy;
    const found = this.#caches.namespaces.get('', name);
    if (found) return login.issuer === consoleIssuer ? this.#tenants.onboarding.claim(found, login) : found;
    if (this.#tenants.retirement.wasPurged(name)) return { denied: 'purged' };
    if (!selfOnboarding) return { denied: 'closed' };
    if (this.#owned.size + this.#beingMade >= maxLoginTenants) return { denied: 'full' };
    this.#beingMade++;
    return this.#tenants.onboarding.createFor(login).finally(() => this.#beingMade--);
  }
}
