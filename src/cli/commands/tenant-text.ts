import { printableJson } from '../../client/printable.ts';
import type { TenantEvent } from '../api/follow-tenants.ts';
import type {
  LimitsFragment,
  PartFragment,
  ProfiledTenantFragment,
  TenantFragment,
  TimelineEntryFragment,
} from '../api/generated/operations.ts';
import { duration, relativeTime, state } from '../terminal/format.ts';
import { columns } from '../terminal/layout.ts';
import { dim, oneLine, type Text, yellow } from '../terminal/text.ts';

export function phaseOf({ phase, suspended, purged, purgeAt }: TenantFragment): Text {
  if (phase !== 'REMOVED') return [state(phase), suspended ? yellow(' (suspended)') : ''];
  if (purgeAt) return [state(phase), yellow(` (purge due ${relativeTime(purgeAt)})`)];
  return [state(phase), dim(purged ? ' (purged)' : ' (data kept)')];
}

export function partRow(part: PartFragment): Text[] {
  return [part.name, state(part.state), partNote(part)];
}

function partNote({ lastError, message, nextRetryAt, durationMs }: PartFragment): Text {
  if (lastError) return [lastError, nextRetryAt ? dim(` Next try: ${relativeTime(nextRetryAt)}.`) : ''];
  return message ?? (durationMs === null ? '' : dim(duration(durationMs)));
}

export function labelTexts({ labels }: ProfiledTenantFragment): string[] {
  return labels.map(({ key, value }) => `${key}=${value}`);
}

export function limitRows(limits: LimitsFragment): string[][] {
  return Object.entries(limits).flatMap(([name, value]) => (value === null ? [] : [[name, String(value)]]));
}

export function metadataLines({ metadata }: ProfiledTenantFragment): string[] {
  return metadata === null ? [] : printableJson(metadata, 2).split('\n');
}

const crossingNotes: Partial<Record<TenantEvent['kind'], Text>> = {
  ENTERED: dim(' (now matches)'),
  LEFT: yellow(' (no longer matches)'),
};

/** One line, such as `acme: router ACTIVE 3 ms`. */
export function eventLine({ kind, part, reason }: TenantEvent, tenant: TenantFragment): Text {
  const note = part ? partNote(part) : (reason ?? tenant.lastError ?? tenant.warnings.join(' '));
  const what = part ? [part.name, ' ', state(part.state)] : phaseOf(tenant);
  return oneLine([tenant.name, ': ', what, crossingNotes[kind] ?? '', note && [' - ', note]]);
}

function changeText({ field, from, to }: TimelineEntryFragment['changes'][number]): string {
  // The metadata's values are never told.
  return from === null && to === null ? field : `${field}: ${from ?? 'none'} to ${to ?? 'none'}`;
}

/** Oldest first, so that the latest is nearest to the prompt. */
export function timelineLines({
  nodes,
  totalCount,
}: {
  nodes: TimelineEntryFragment[];
  totalCount: number;
}): Text[] {
  const rows = nodes
    .toReversed()
    .map((entry) => [
      dim(relativeTime(entry.at)),
      entry.to ? state(entry.to) : entry.kind.replace('_', ' '),
      entry.by ? `by ${entry.by}` : '',
      entry.reason ??
        [...entry.quota.map(({ name, from, to }) => ({ field: name, from, to })), ...entry.changes]
          .map(changeText)
          .join(', '),
    ]);
  const cut = totalCount > nodes.length ? [dim(`The last ${nodes.length} of ${totalCount} entries`)] : [];
  return [...cut, ...columns(rows)];
}
