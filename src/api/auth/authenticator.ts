import type { IncomingHttpHeaders } from 'node:http';
import type { Logger } from 'pino';
import { asRefusal } from '../../cluster/refusals.ts';
import { isRecord, parseJson } from '../../lib/json.ts';
import type { Readiness } from '../../lib/readiness.ts';
import { sameSecret } from '../../lib/secrets.ts';
import type { Login } from '../../tenants/logins.ts';
import type { TenantService } from '../../tenants/tenant-service.ts';
import type { Caller } from './caller.ts';

/** Begins every token that Tenantry makes, so that a revoked or mistyped one is never taken for a demo login. */
export const ownTokenPrefix = 'tnt_';

const statuses = { UNAUTHENTICATED: 401, UNAVAILABLE: 503, INTERNAL_SERVER_ERROR: 500 } as const;

/** Why a request has no caller. Only `UNAUTHENTICATED` is a refusal; the others mean that we could not tell. */
export class AuthError extends Error {
  readonly code: keyof typeof statuses;

  constructor(code: AuthError['code'], message: string) {
    super(message);
    this.code = code;
  }

  get status(): number {
    return statuses[this.code];
  }
}

export interface AuthenticatorParts {
  readonly log: Logger;
  readonly adminToken: string;
  readonly demoLogins: boolean;
  readonly tenants: TenantService;
  readonly readiness: Readiness;
}

const demoLoginLength = { least: 6, most: 256 };
const admin: Caller = { subject: 'admin', admin: true, namespace: undefined };

export function bearerToken(authorization: unknown): string | undefined {
  return typeof authorization === 'string' ? /^Bearer +(.+)$/i.exec(authorization.trim())?.[1] : undefined;
}

export function tokenOf(headers: IncomingHttpHeaders): string | undefined {
  const token = bearerToken(headers.authorization) ?? headers['x-auth-token'];
  // Node.js reads header bytes as Latin-1. A login must be the same text here as on a WebSocket.
  return typeof token === 'string' ? Buffer.from(token, 'latin1').toString() : undefined;
}

/** Turns a token into a caller, the same way for every transport. */
export class Authenticator {
  readonly #parts: AuthenticatorParts;

  constructor(parts: AuthenticatorParts) {
    this.#parts = parts;
  }

  async authenticate(token: string | undefined): Promise<Caller | AuthError> {
    if (!token) return new AuthError('UNAUTHENTICATED', 'Send a token, as "Authorization: Bearer <token>".');
    const isAdmin = sameSecret(token, this.#parts.adminToken);
    const login = isAdmin ? undefined : this.#demoLogin(token);
    if (!isAdmin && !login) return new AuthError('UNAUTHENTICATED', 'The token is not valid.');
    const started = await this.#parts.readiness.startsSoon();
    if (!login) return admin;
    return started ? this.#callerOf(login) : new AuthError('UNAVAILABLE', 'The server is not ready.');
  }

  #demoLogin(token: string): Login | undefined {
    const { least, most } = demoLoginLength;
    const fits =
      token.length >= least && token.length <= most && !token.startsWith(ownTokenPrefix) && !isJwt(token);
    return this.#parts.demoLogins && fits ? { issuer: 'demo', subject: token } : undefined;
  }

  async #callerOf(login: Login): Promise<Caller | AuthError> {
    try {
      const record = await this.#parts.tenants.ofLogin(login);
      if (!record) return new AuthError('UNAUTHENTICATED', "This login's namespace belongs to someone else.");
      return { subject: login.subject, admin: false, namespace: { name: record.name, uid: record.uid } };
    } catch (error) {
      const refused = asRefusal(error);
      if (refused) {
        return new AuthError('UNAVAILABLE', `This login's namespace could not be made: ${refused.message}`);
      }
      this.#parts.log.error({ err: error }, 'a login failed');
      return new AuthError('INTERNAL_SERVER_ERROR', 'Unexpected error.');
    }
  }
}

function isJwt(token: string): boolean {
  const [header = '', ...rest] = token.split('.');
  return rest.length === 2 && isRecord(parseJson(Buffer.from(header, 'base64url').toString()));
}
