import type { Logger } from 'pino';
import { asRefusal } from '../cluster/refusals.ts';
import { AuthError } from './auth/auth-error.ts';
import type { Caller } from './auth/caller.ts';

/** Only names, so that no code or secret can reach the log. */
export interface Attempt {
  /** The name of the mutation, also where the same was asked for through REST. */
  readonly action: string;
  /** The caller's own unless given. */
  readonly tenant?: string | undefined;
  readonly target?: string | undefined;
}

const maxNameLength = 100;

/** Logs who tried to change what, and how that went. */
export class Audit {
  readonly #log: Logger;

  constructor(log: Logger) {
    // A quieter log should still hold these.
    this.#log = log.child({}, { level: log.level === 'silent' ? 'silent' : 'info' });
  }

  async run<T>(caller: Caller, attempt: Attempt, change: () => T | Promise<T>): Promise<T> {
    try {
      const result = await change();
      this.#record(caller, attempt, 'OK');
      return result;
    } catch (error) {
      const code = error instanceof AuthError ? error.code : asRefusal(error)?.code;
      this.#record(caller, attempt, code ?? 'INTERNAL_SERVER_ERROR');
      throw error;
    }
  }

  #record({ name, issuer, tokenId, namespace }: Caller, attempt: Attempt, outcome: string): void {
    const tenant = (attempt.tenant ?? namespace?.name)?.slice(0, maxNameLength);
    const target = attempt.target?.slice(0, maxNameLength);
    this.#log.info(
      { caller: name, issuer, tokenId, action: attempt.action, tenant, target, outcome },
      'audit',
    );
  }
}
