import { quote } from '../../lib/refusal.ts';
import { Failure, type FailureKind } from '../failure.ts';

export interface TopLevelError {
  readonly message: string;
  readonly extensions?: { readonly code?: unknown };
}

const kinds: Record<string, FailureKind> = {
  NOT_FOUND: 'notFound',
  UNAUTHENTICATED: 'denied',
  FORBIDDEN: 'denied',
  UNAVAILABLE: 'unavailable',
  RATE_LIMITED: 'unavailable',
};

/** Code that the server took, and that then failed its check. */
export class LoadFailure extends Failure {}

/** A request that has changed nothing, and that the server may take a little later. */
export class TooSoon extends Failure {}

/** A creation that found something under its name. */
export class NameTaken extends Failure {}

const classes: Record<string, typeof Failure> = {
  ALREADY_EXISTS: NameTaken,
  LOAD_FAILED: LoadFailure,
  RATE_LIMITED: TooSoon,
  NOT_READY: TooSoon,
};

export function refused(errors: ReadonlyArray<{ code?: unknown; message: string }>): Failure {
  const messages = new Set(errors.map(({ message }) => message));
  const code = String(errors[0]?.code);
  return new (classes[code] ?? Failure)(kinds[code] ?? 'failed', [...messages].join('\n'));
}

export function failedWith(errors: readonly TopLevelError[], tokenSource: string): Failure {
  return refused(
    errors.map(({ message, extensions: { code } = {} }) => ({
      code,
      message: code === 'UNAUTHENTICATED' ? `${message} It came from ${tokenSource}.` : message,
    })),
  );
}

/** For a query of the history that a command can do without. While the store is away, it gives the reason. */
export function unlessUnavailable<T>(query: Promise<T>): Promise<{ answer?: T; problem?: string }> {
  return query.then(
    (answer) => ({ answer }),
    (error: unknown) => {
      if (error instanceof Failure && error.kind === 'unavailable') return { problem: error.message };
      throw error;
    },
  );
}

/** The result of a lookup that must find something. */
export function found<T>(value: T | null | undefined, noun: string, name: string, tenant?: string): T {
  if (value !== null && value !== undefined) return value;
  throw new Failure('notFound', `There is no ${noun} named ${quote(name)}${tenant ? ` in ${tenant}` : ''}.`);
}
