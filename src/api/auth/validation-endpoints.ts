import { messageOf } from '../../lib/errors.ts';
import { sha256 } from '../../lib/hash.ts';
import type { Basics } from '../../lib/index.ts';
import { RecentMap } from '../../lib/recent-map.ts';
import { AuthError, invalidToken } from './auth-error.ts';
import { type AdminRules, unverifiedClaims, type Verified } from './jwt.ts';

export interface EndpointSettings extends AdminRules {
  /** What a login names to choose it. */
  readonly env: string;
  readonly url: string;
  /** If given, the `iss` of the only tokens that it is asked about. */
  readonly issuer?: string | undefined;
}

const timeoutMs = 5000;
const trustedForMs = 60_000;

/** For clouds that check tokens with an API of their own: a token is good if its endpoint says 2xx. */
export class ValidationEndpoints {
  readonly #basics: Basics;
  readonly #endpoints: readonly EndpointSettings[];
  /** By the token's hash. Later requests name no `env`, and must go to the endpoint that knew the token. */
  readonly #accepted = new RecentMap<string, { endpoint: EndpointSettings; at: number }>(10_000);

  constructor(basics: Basics, endpoints: readonly EndpointSettings[]) {
    this.#basics = basics;
    this.#endpoints = endpoints;
  }

  /** Only one endpoint is ever asked, so that none sees tokens that are meant for another. */
  async verify(token: string, env: string | undefined): Promise<Verified> {
    const { clock } = this.#basics;
    const [claims, hash] = [unverifiedClaims(token), sha256(token)];
    const last = this.#accepted.get(hash);
    const candidates = this.#endpoints.filter(({ issuer }) => issuer === undefined || issuer === claims.iss);
    const endpoint = candidates.find((each) => each.env === env) ?? last?.endpoint ?? candidates[0];
    if (!endpoint) throw invalidToken('its issuer is not one that this server trusts');
    if (last?.endpoint !== endpoint || Math.abs(clock.now() - last.at) >= trustedForMs) {
      await this.#ask(endpoint, token);
      this.#accepted.set(hash, { endpoint, at: clock.now() });
    }
    return { issuer: endpoint.issuer ?? endpoint.url, claims, rules: endpoint };
  }

  async #ask({ url, env }: EndpointSettings, token: string): Promise<void> {
    if (!/^[\w.=-]+$/.test(token)) throw invalidToken();
    const headers = { 'x-auth-token': token, authorization: `Bearer ${token}` };
    try {
      const response = await fetch(url, {
        headers,
        redirect: 'error',
        signal: AbortSignal.timeout(timeoutMs),
      });
      await response.body?.cancel();
      if (response.status === 401 || response.status === 403) throw invalidToken();
      if (!response.ok) throw new Error(`It answered ${response.status}.`);
    } catch (error) {
      if (error instanceof AuthError) throw error;
      this.#basics.log.warn({ env, error: messageOf(error) }, 'a validation endpoint is unavailable');
      throw new AuthError('UNAVAILABLE', 'The service that checks tokens cannot be reached.');
    }
  }
}
