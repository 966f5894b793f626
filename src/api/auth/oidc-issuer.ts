import { createRemoteJWKSet, errors, type JWTVerifyGetKey, jwtVerify } from 'jose';
import { messageOf } from '../../lib/errors.ts';
import type { Basics } from '../../lib/index.ts';
import { isRecord } from '../../lib/json.ts';
import { isSafeForSecrets } from '../../lib/loopback.ts';
import { AuthError, expiredToken, invalidToken } from './auth-error.ts';
import type { AdminRules, Verified } from './jwt.ts';

export interface IssuerSettings extends AdminRules {
  readonly issuer: string;
  readonly audience: string | string[];
}

/** No symmetric ones, which a public key would do for as the secret. */
const algorithms = ['RS256', 'RS384', 'RS512', 'PS256', 'PS384', 'PS512', 'ES256', 'ES384', 'ES512', 'EdDSA'];
const timeoutMs = 5000;
/** The least time between two requests to an issuer, whatever tokens strangers send. */
const cooldownMs = 1000;
const keysKeptMs = 10 * 60_000;

/** Verifies one issuer's tokens with the keys that its discovery document leads to. */
export class OidcIssuer {
  readonly #basics: Basics;
  readonly #settings: IssuerSettings;
  #keys: Promise<JWTVerifyGetKey> | undefined;
  #failedAt = Number.NEGATIVE_INFINITY;

  constructor(basics: Basics, settings: IssuerSettings) {
    this.#basics = basics;
    this.#settings = settings;
  }

  async verify(token: string): Promise<Verified> {
    const { issuer, audience } = this.#settings;
    const currentDate = new Date(this.#basics.clock.now());
    const checks = { issuer, audience, algorithms, currentDate, requiredClaims: ['exp', 'sub'] };
    try {
      // The tolerance is for a token from a clock that runs ahead. Expiry is checked again without it.
      const { payload } = await jwtVerify(token, this.#keyFor, { ...checks, clockTolerance: 30 });
      return { issuer, claims: payload, rules: this.#settings };
    } catch (error) {
      if (error instanceof AuthError) throw error;
      if (error instanceof errors.JWTExpired) throw expiredToken();
      throw invalidToken(messageOf(error));
    }
  }

  readonly #keyFor: JWTVerifyGetKey = async (header, token) => {
    const { clock, log } = this.#basics;
    const unavailable = new AuthError('UNAVAILABLE', "The token's issuer cannot be reached to check it.");
    if (!this.#keys && Math.abs(clock.now() - this.#failedAt) < cooldownMs) throw unavailable;
    try {
      this.#keys ??= this.#discover();
      return await (await this.#keys)(header, token);
    } catch (error) {
      if (error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys)
        throw error;
      log.warn({ issuer: this.#settings.issuer, error: messageOf(error) }, 'an issuer is unavailable');
      throw unavailable;
    }
  };

  async #discover(): Promise<JWTVerifyGetKey> {
    const { issuer } = this.#settings;
    try {
      const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
      const response = await fetch(url, { redirect: 'error', signal: AbortSignal.timeout(timeoutMs) });
      const found: unknown = response.ok ? await response.json() : await response.text();
      if (!isRecord(found) || found.issuer !== issuer || !isSafeForSecrets(String(found.jwks_uri)))
        throw new Error(`${url} answered ${response.status}, without this issuer and an HTTPS jwks_uri.`);
      const timing = { timeoutDuration: timeoutMs, cooldownDuration: cooldownMs, cacheMaxAge: keysKeptMs };
      return createRemoteJWKSet(new URL(String(found.jwks_uri)), timing);
    } catch (error) {
      this.#keys = undefined;
      this.#failedAt = this.#basics.clock.now();
      throw error;
    }
  }
}
