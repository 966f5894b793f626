export const userErrorCodes = [
  'INVALID',
  'NOT_FOUND',
  'ALREADY_EXISTS',
  'CONFLICT',
  'QUOTA_EXCEEDED',
  'TOO_LARGE',
  'NOT_READY',
  'SUSPENDED',
  'RATE_LIMITED',
  'UNAVAILABLE',
  'UNSUPPORTED',
  'LOAD_FAILED',
] as const;
export type UserErrorCode = (typeof userErrorCodes)[number];

export interface UserError {
  readonly code: UserErrorCode;
  readonly message: string;
  /** The input field at fault, if one is. */
  readonly field?: string;
  /** Set if the same request is worth another try after so long. */
  readonly retryAfterSeconds?: number | undefined;
}

/** A request turned down for reasons that its caller can fix. Every API shows these as they are. */
export class Refusal extends Error {
  readonly errors: readonly UserError[];

  constructor(errors: readonly UserError[]) {
    super(errors.map((error) => error.message).join(' '));
    this.errors = errors;
  }

  /** For an answer that has room for only one. */
  get code(): UserErrorCode {
    return this.errors[0]?.code ?? 'INVALID';
  }
}

export function refusal(code: UserErrorCode, message: string, field?: string): Refusal {
  return new Refusal([{ code, message, field }]);
}

/** Collects what is wrong with an input, so that the caller hears all of it at once. */
export class Problems {
  readonly #errors: UserError[] = [];

  add(field: string, message: string | undefined, code: UserErrorCode = 'INVALID'): void {
    if (message !== undefined) this.#errors.push({ code, message, field });
  }

  requireWithin(field: string, value: number | undefined, least: number, most: number): void {
    if (value === undefined || (value >= least && value <= most)) return;
    this.add(field, `${field} must be between ${least} and ${most}, not ${value}.`);
  }

  throwIfAny(): void {
    if (this.#errors.length > 0) throw new Refusal(this.#errors);
  }
}

/** A caller's text for use inside a message: quoted, escaped and of bounded length. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
}
