import type { TenantEvent } from '../api/follow-tenants.ts';
import type { PartFragment, TenantFragment } from '../api/generated/operations.ts';
import { duration, relativeTime, state } from '../terminal/format.ts';
import { dim, oneLine, type Text, yellow } from '../terminal/text.ts';

export function phaseOf({ phase, suspended }: TenantFragment): Text {
  return suspended && phase !== 'REMOVED' ? [state(phase), yellow(' (suspended)')] : state(phase);
}

export function partRow(part: PartFragment): Text[] {
  return [part.name, state(part.state), partNote(part)];
}

function partNote({ lastError, nextRetryAt, durationMs }: PartFragment): Text {
  if (lastError) return [lastError, nextRetryAt ? dim(` Next try: ${relativeTime(nextRetryAt)}.`) : ''];
  return durationMs === null ? '' : dim(duration(durationMs));
}

/** One line, such as `acme: router ACTIVE 3 ms`. */
export function eventLine({ part, reason }: TenantEvent, tenant: TenantFragment): Text {
  const note = part ? partNote(part) : (reason ?? tenant.lastError ?? tenant.warnings.join(' '));
  const what = part ? [part.name, ' ', state(part.state)] : phaseOf(tenant);
  return oneLine([tenant.name, ': ', what, note && [' - ', note]]);
}
