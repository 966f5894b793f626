const statuses = {
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  TOO_LARGE: 413,
  RATE_LIMITED: 429,
  INTERNAL_SERVER_ERROR: 500,
  UNAVAILABLE: 503,
} as const;

/** Why a request is not let in. With `UNAVAILABLE` and `INTERNAL_SERVER_ERROR`, we could not tell. */
export class AuthError extends Error {
  readonly code: keyof typeof statuses;

  constructor(code: AuthError['code'], message: string) {
    super(message);
    this.code = code;
  }

  get status(): number {
    return statuses[this.code];
  }

  /** What an HTTP answer should carry beside its status. */
  get headers(): Record<string, string> {
    if (this.code === 'UNAUTHENTICATED') return { 'www-authenticate': 'Bearer' };
    return this.code === 'RATE_LIMITED' || this.code === 'UNAVAILABLE' ? { 'retry-after': '1' } : {};
  }
}

export function invalidToken(reason?: string): AuthError {
  return new AuthError('UNAUTHENTICATED', `The token is not valid${reason ? `: ${reason}` : ''}.`);
}

export function expiredToken(): AuthError {
  return new AuthError('UNAUTHENTICATED', 'The token has expired.');
}
