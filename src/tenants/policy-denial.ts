import { failedWith } from '../cluster/index.ts';
import { messageOf } from '../lib/errors.ts';
import { refusal } from '../lib/refusal.ts';

/**
 * An admission policy that denies a namespace says what to do about it, and is no outage that a retry would end.
 * The API server tells such a denial from a missing right by its text alone.
 */
export function explainPolicyDenial(error: unknown): never {
  const reason = /ValidatingAdmissionPolicy .* denied request: (.*)/s.exec(messageOf(error))?.[1];
  throw reason && failedWith(error, 'Forbidden') ? refusal('CONFLICT', reason, 'name') : error;
}
