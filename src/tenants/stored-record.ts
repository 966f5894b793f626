// How records are written in the history. An onboarding stores a dozen, so the parts that repeat are lists.
// Stored rows outlast releases: add fields at the end, and let every reader do without them.
import {
  type NamespaceRecord,
  noWarnings,
  type Part,
  type PartState,
  type Phase,
  type Source,
} from './record.ts';
import { settingsIn, type TenantSettings } from './tenant-settings.ts';

type StoredPart = [
  name: string,
  state: PartState,
  attempts: number,
  updatedAt: number,
  startedAt: number | null,
  durationMs: number | null,
  nextRetryAt: number | null,
  lastError: string | null,
  warnings: readonly string[] | null,
  message?: string | null,
  applied?: string | null,
];
type StoredTransition = [from: Phase | null, to: Phase, at: number, reason: string];

export interface StoredRecord extends Partial<TenantSettings> {
  readonly name: string;
  readonly uid: string;
  /** Only where it is not the UID. */
  readonly tenancy?: string | undefined;
  readonly source: Source;
  readonly owner?: string | undefined;
  readonly phase: Phase;
  readonly purged: boolean;
  readonly parts: readonly StoredPart[];
  readonly lastError?: string | undefined;
  readonly warnings: readonly string[];
  readonly transitions: readonly StoredTransition[];
  readonly createdAt: number;
  readonly updatedAt: number;
  readonly purgeAt?: number | undefined;
}

/** What a record has that was stored before records carried their namespace's labels. */
export const unknownLabels: TenantSettings['labels'] = Object.freeze({});

export function toStored(record: NamespaceRecord): StoredRecord {
  return {
    ...record,
    tenancy: record.tenancy === record.uid ? undefined : record.tenancy,
    parts: record.parts.map((part) => [
      part.name,
      part.state,
      part.attempts,
      part.updatedAt,
      part.startedAt ?? null,
      part.durationMs ?? null,
      part.nextRetryAt ?? null,
      part.lastError ?? null,
      part.warnings.length > 0 ? part.warnings : null,
      ...((part.message ?? part.applied)
        ? ([part.message ?? null, part.applied ?? null] as const)
        : ([] as const)),
    ]),
    transitions: record.transitions.map(({ from = null, to, at, reason }) => [from, to, at, reason]),
  };
}

export function fromStored(stored: StoredRecord): NamespaceRecord {
  const { name, uid, tenancy = uid, source, owner, phase, lastError } = stored;
  return {
    name,
    uid,
    tenancy,
    source,
    owner,
    ...settingsIn({ labels: unknownLabels, ...stored }),
    phase,
    purged: stored.purged,
    purgeAt: stored.purgeAt,
    parts: stored.parts.map(partFrom),
    lastError,
    warnings: stored.warnings.length > 0 ? stored.warnings : noWarnings,
    transitions: stored.transitions.map(([from, to, at, reason]) => ({
      from: from ?? undefined,
      to,
      at,
      reason,
    })),
    createdAt: stored.createdAt,
    updatedAt: stored.updatedAt,
  };
}

function partFrom(stored: StoredPart): Part {
  const [name, state, attempts, updatedAt, startedAt, durationMs, nextRetryAt, lastError, ...later] = stored;
  const [warnings, message, applied] = later;
  return {
    name,
    state,
    attempts,
    lastError: lastError ?? undefined,
    nextRetryAt: nextRetryAt ?? undefined,
    warnings: warnings ?? noWarnings,
    startedAt: startedAt ?? undefined,
    durationMs: durationMs ?? undefined,
    message: message ?? undefined,
    applied: applied ?? undefined,
    updatedAt,
  };
}
