import type { IncomingHttpHeaders } from 'node:http';
import { forwardingOf } from '../../calls/forwarding.ts';
import { asRefusal } from '../../cluster/refusals.ts';
import type { Basics } from '../../lib/index.ts';
import type { Readiness } from '../../lib/readiness.ts';
import { ownTokenPrefix, sameSecret } from '../../lib/secrets.ts';
import type { Denial, LoginTenants } from '../../tenants/login-tenants.ts';
import { demoIssuer, type Login, namespaceOfLogin } from '../../tenants/logins.ts';
import { admins, type Tokens } from '../../tenants/tokens.ts';
import { AuthError, expiredToken, invalidToken } from './auth-error.ts';
import type { Caller } from './caller.ts';
import { deployRefusalFor } from './deploy-rule.ts';
import { isJwt, satisfies, unverifiedClaims } from './jwt.ts';
import { type IssuerSettings, OidcIssuer } from './oidc-issuer.ts';
import { type EndpointSettings, ValidationEndpoints } from './validation-endpoints.ts';

export interface AuthenticatorDeps {
  readonly adminToken: string;
  readonly demoLogins: boolean;
  /** Why there is no sandbox, unless there is one or the operator has chosen to do without. */
  readonly missingSandbox: string | undefined;
  readonly issuers: readonly IssuerSettings[];
  readonly endpoints: readonly EndpointSettings[];
  readonly logins: LoginTenants;
  readonly tokens: Tokens;
  readonly readiness: Readiness;
}

const demoLoginLength = { least: 6, most: 256 };
const admin: Caller = { subject: 'admin', name: 'admin', admin: true, scope: 'MANAGE', namespace: undefined };

const denials: Record<Denial['denied'], [AuthError['code'], string]> = {
  taken: ['UNAUTHENTICATED', "This login's namespace belongs to someone else."],
  purged: ['FORBIDDEN', "This login's tenant was retired. Only an admin can onboard it again."],
  closed: ['FORBIDDEN', 'This login has no tenant, and only an admin can onboard one.'],
  full: ['FORBIDDEN', 'The server is at its limit of tenants for logins (TENANTRY_MAX_LOGIN_TENANTS).'],
};

export function bearerToken(authorization: unknown): string | undefined {
  return typeof authorization === 'string' ? /^Bearer +(.+)$/i.exec(authorization.trim())?.[1] : undefined;
}

function tokenOf(headers: IncomingHttpHeaders): string | undefined {
  const token = bearerToken(headers.authorization) ?? headers['x-auth-token'];
  // Node.js reads header bytes as Latin-1. A login must be the same text here as on a WebSocket.
  return typeof token === 'string' ? Buffer.from(token, 'latin1').toString() : undefined;
}

/** Turns a token into a caller, the same way for every transport. No kind of token falls back to another. */
export class Authenticator {
  readonly #basics: Basics;
  readonly #deps: AuthenticatorDeps;
  readonly #issuers: ReadonlyMap<unknown, OidcIssuer>;
  readonly #endpoints: ValidationEndpoints;

  constructor(basics: Basics, deps: AuthenticatorDeps) {
    this.#basics = basics;
    this.#deps = deps;
    this.#issuers = new Map(deps.issuers.map((each) => [each.issuer, new OidcIssuer(basics, each)]));
    this.#endpoints = new ValidationEndpoints(basics, deps.endpoints);
  }

  /** `token` is for one that did not come in the headers. `env` chooses among validation endpoints. */
  async authenticate(
    headers: IncomingHttpHeaders,
    token = tokenOf(headers),
    env?: string,
  ): Promise<Caller | AuthError> {
    if (!token) return new AuthError('UNAUTHENTICATED', 'Send a token, as "Authorization: Bearer <token>".');
    try {
      const caller = { ...(await this.#callerOf(token, env)), forwarding: forwardingOf(headers) };
      this.#requireUnexpired(caller.expiresAt);
      const deployRefusal = deployRefusalFor(caller, this.#deps.missingSandbox);
      return deployRefusal === undefined ? caller : { ...caller, deployRefusal };
    } catch (error) {
      if (error instanceof AuthError) return error;
      const refused = asRefusal(error);
      if (refused)
        return new AuthError('UNAVAILABLE', `This login's namespace could not be made: ${refused.message}`);
      this.#basics.log.error({ err: error }, 'a login failed');
      return new AuthError('INTERNAL_SERVER_ERROR', 'Unexpected error.');
    }
  }

  /** Whether a header's value holds a token that means something here alone, and so is for no function. */
  readonly isOwnToken = (value: unknown): boolean => {
    const token = bearerToken(value) ?? String(value);
    return token.startsWith(ownTokenPrefix) || sameSecret(token, this.#deps.adminToken);
  };

  async #callerOf(token: string, env: string | undefined): Promise<Caller> {
    if (sameSecret(token, this.#deps.adminToken)) {
      await this.#deps.readiness.startsSoon();
      return admin;
    }
    if (token.startsWith(ownTokenPrefix)) return this.#ofOwnToken(token);
    return isJwt(token) ? this.#ofJwt(token, env) : this.#ofDemoLogin(token);
  }

  async #ofOwnToken(text: string): Promise<Caller> {
    await this.#requireStart();
    const token = this.#deps.tokens.find(text);
    if (!token) throw invalidToken();
    const { id, scope, functionNames, tenant, expiresAt } = token;
    const namespace = tenant === admins ? undefined : tenant;
    const subject = `${namespace ? 'token' : 'admin'}:${token.name}`;
    return {
      subject,
      name: subject,
      admin: !namespace,
      scope,
      functionNames,
      namespace,
      expiresAt,
      tokenId: id,
    };
  }

  async #ofJwt(token: string, env: string | undefined): Promise<Caller> {
    const trusted = this.#issuers.get(unverifiedClaims(token).iss);
    const { issuer, claims, rules } = await (trusted?.verify(token) ?? this.#endpoints.verify(token, env));
    const { sub: subject, exp, email } = claims;
    if (typeof subject !== 'string' || !/^\P{Cc}{1,256}$/u.test(subject))
      throw invalidToken('its sub is not a line of 1 to 256 characters');
    const expiresAt = typeof exp === 'number' ? exp * 1000 : undefined;
    this.#requireUnexpired(expiresAt);
    const person = {
      subject,
      name: subject,
      issuer,
      expiresAt,
      email: typeof email === 'string' ? email : undefined,
    };
    const isAdmin = satisfies(claims, rules.adminClaim);
    if (isAdmin || satisfies(claims, rules.readOnlyAdminClaim))
      return { ...person, admin: true, scope: isAdmin ? 'MANAGE' : 'READ', namespace: undefined };
    return { ...person, ...(await this.#rightsOf({ issuer, subject })) };
  }

  async #ofDemoLogin(subject: string): Promise<Caller> {
    const { least, most } = demoLoginLength;
    if (!this.#deps.demoLogins || subject.length < least || subject.length > most) throw invalidToken();
    const login = { issuer: demoIssuer, subject };
    // Its subject is its whole credential.
    const name = `demo:${namespaceOfLogin(login)}`;
    return { ...login, name, isDemoLogin: true, ...(await this.#rightsOf(login)) };
  }

  async #rightsOf(login: Login): Promise<Pick<Caller, 'admin' | 'scope' | 'namespace'>> {
    await this.#requireStart();
    const found = await this.#deps.logins.tenantOf(login);
    if ('denied' in found) throw new AuthError(...denials[found.denied]);
    return { admin: false, scope: 'MANAGE', namespace: { name: found.name, uid: found.uid } };
  }

  #requireUnexpired(expiresAt: number | undefined): void {
    if (expiresAt !== undefined && expiresAt <= this.#basics.clock.now()) throw expiredToken();
  }

  async #requireStart(): Promise<void> {
    if (!(await this.#deps.readiness.startsSoon()))
      throw new AuthError('UNAVAILABLE', 'The server is not ready.');
  }
}
