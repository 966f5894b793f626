import { sameFields } from '../lib/json.ts';
import {
  type NamespaceFacts,
  type NamespaceRecord,
  noWarnings,
  type Part,
  type Phase,
  partOf,
  tenancyIn,
} from './record.ts';
import { sameSettings, settingsIn } from './tenant-settings.ts';

/** A record, and what has been seen of its namespace; no facts means that the namespace is gone. */
interface Situation {
  readonly record: NamespaceRecord;
  readonly facts: NamespaceFacts | undefined;
}

interface Rule {
  readonly from: readonly Phase[];
  readonly to: Phase;
  /** The reason for the transition, if it is due. */
  readonly when: (situation: Situation) => string | undefined;
}

const transitionsKept = 20;

/** The first rule that applies is taken. A record begins, and begins again after REMOVED, in `firstRecord`. */
const rules: readonly Rule[] = [
  { from: ['DISCOVERED', 'REGISTERING', 'ACTIVE', 'FAILED'], to: 'DEREGISTERING', when: whyUnwanted },
  { from: ['DISCOVERED'], to: 'REGISTERING', when: () => 'Registering its parts.' },
  { from: ['REGISTERING', 'ACTIVE'], to: 'FAILED', when: ({ record }) => record.lastError },
  {
    from: ['REGISTERING', 'FAILED'],
    to: 'ACTIVE',
    when: ({ record }) =>
      allParts(record, 'ACTIVE') && !record.lastError ? 'Every part is active.' : undefined,
  },
  {
    from: ['FAILED'],
    to: 'REGISTERING',
    // A step can work for an hour, and the tenant would be FAILED for that long with no error to show.
    when: ({ record }) =>
      !record.lastError && record.parts.some((part) => part.message)
        ? 'No part is failing, and one is still working.'
        : undefined,
  },
  {
    from: ['DEREGISTERING'],
    to: 'REMOVED',
    when: (situation) =>
      allParts(situation.record, 'REMOVED') && !ownFacts(situation)?.terminating
        ? 'Every part is removed.'
        : undefined,
  },
];

function allParts(record: NamespaceRecord, state: Part['state']): boolean {
  return record.parts.every((part) => part.state === state);
}

/** The facts, unless they are about a successor. A record with no UID takes the first that comes. */
function ownFacts({ record, facts }: Situation): NamespaceFacts | undefined {
  return record.uid === '' || record.uid === facts?.uid ? facts : undefined;
}

function whyUnwanted(situation: Situation): string | undefined {
  const facts = ownFacts(situation);
  if (!facts) return 'The namespace was deleted.';
  if (facts.standing !== 'wanted') return facts.reason;
  return situation.record.uid === '' || situation.record.tenancy === tenancyIn(facts)
    ? undefined
    : 'The tenant was purged.';
}

/** The record after its next transition, if one is due. */
export function nextRecord(
  record: NamespaceRecord,
  facts: NamespaceFacts | undefined,
  now: number,
): NamespaceRecord | undefined {
  for (const rule of rules) {
    const reason = rule.from.includes(record.phase) ? rule.when({ record, facts }) : undefined;
    if (reason !== undefined) return withFacts(entering(record, rule.to, reason, now), facts);
  }
  return undefined;
}

/**
 * The record that a namespace starts with, if it is due one. A former tenant met at start-up begins in
 * DEREGISTERING, so that a removal that was cut short or missed is finished.
 */
export function firstRecord(
  name: string,
  facts: NamespaceFacts | undefined,
  removed: NamespaceRecord | undefined,
  partNames: readonly string[],
  now: number,
): NamespaceRecord | undefined {
  if (!facts || facts.standing === 'unrelated') return undefined;
  const known = removed?.tenancy === tenancyIn(facts);
  if (facts.standing === 'former' && known) return undefined;
  const phase = facts.standing === 'wanted' ? 'DISCOVERED' : 'DEREGISTERING';
  // A new tenant of the same name inherits nothing, not even history.
  const history = known ? removed.transitions.slice(1 - transitionsKept) : [];
  const record: NamespaceRecord = {
    name,
    uid: facts.uid,
    tenancy: tenancyIn(facts),
    source: facts.source,
    owner: facts.owner,
    ...facts.settings,
    phase,
    purged: false,
    purgeAt: undefined,
    parts: partNames.map((part) => pendingPart(part, now)),
    lastError: undefined,
    warnings: noWarnings,
    transitions: [
      ...history,
      { from: known ? 'REMOVED' : undefined, to: phase, at: now, reason: facts.reason },
    ],
    createdAt: facts.onboardedAt ?? now,
    updatedAt: now,
  };
  return withFacts(record, facts);
}

/** With no history to go by, the record of a tenant that had come to rest, as far as its namespace tells. */
export function presumedRecord(
  name: string,
  facts: NamespaceFacts,
  partNames: readonly string[],
): NamespaceRecord | undefined {
  const first = facts.leftAs && firstRecord(name, facts, undefined, partNames, facts.leftAs.since);
  if (!first || !facts.leftAs) return undefined;
  const { phase, since: at } = facts.leftAs;
  const parts = first.parts.map((part) => ({ ...part, state: phase }));
  return { ...first, phase, parts, transitions: [{ from: undefined, to: phase, at, reason: facts.reason }] };
}

/** A record that an earlier server left, with the parts that this one has. It is the same value if they agree. */
export function withParts(
  record: NamespaceRecord,
  partNames: readonly string[],
  now: number,
): NamespaceRecord {
  if (
    sameFields(
      partNames,
      record.parts.map(({ name }) => name),
    )
  )
    return record;
  const state = record.phase === 'REMOVED' ? 'REMOVED' : 'PENDING';
  const parts = partNames.map((name): Part => partOf(record, name) ?? { ...pendingPart(name, now), state });
  return { ...record, parts };
}

/** With every field, since a copy that gains one takes more memory, and the event log keeps many copies. */
function pendingPart(name: string, now: number): Part {
  return {
    name,
    state: 'PENDING',
    attempts: 0,
    lastError: undefined,
    nextRetryAt: undefined,
    warnings: noWarnings,
    startedAt: undefined,
    durationMs: undefined,
    message: undefined,
    applied: undefined,
    updatedAt: now,
  };
}

function entering(record: NamespaceRecord, phase: Phase, reason: string, now: number): NamespaceRecord {
  const transition = { from: record.phase, to: phase, at: now, reason };
  return {
    ...record,
    phase,
    transitions: [...record.transitions, transition].slice(-transitionsKept),
    updatedAt: now,
  };
}

/** The record with all that follows from its parts and the facts; the same value if that is nothing new. */
export function withFacts(record: NamespaceRecord, seen: NamespaceFacts | undefined): NamespaceRecord {
  const facts = ownFacts({ record, facts: seen });
  const errors: string[] = [];
  const warnings = [...(facts?.warnings ?? [])];
  for (const part of record.parts) {
    if (part.lastError) errors.push(`${part.name}: ${part.lastError}`);
    warnings.push(...part.warnings);
  }
  if (facts?.uid === '') errors.push('The namespace does not exist. It is onboarded as soon as it does.');
  if (facts?.terminating) (record.phase === 'REMOVED' ? warnings : errors).push(facts.terminating);

  const { uid, source, owner } = facts ?? record;
  const tenancy = record.tenancy || (facts ? tenancyIn(facts) : '');
  // What a purge resets, or a successor has, is not this tenant's.
  const settings = facts && tenancyIn(facts) === tenancy ? facts.settings : record;
  const purged =
    tenancy !== '' &&
    (!facts || facts.terminating !== undefined || facts.purge === 'begun' || tenancyIn(facts) !== tenancy);
  const purgeAt = !purged && typeof facts?.purge === 'number' ? facts.purge : undefined;
  const lastError = errors.join('; ') || undefined;
  const unchanged =
    uid === record.uid &&
    source === record.source &&
    owner === record.owner &&
    purged === record.purged &&
    purgeAt === record.purgeAt &&
    lastError === record.lastError &&
    sameSettings(settings, record) &&
    sameFields(warnings, record.warnings);
  return unchanged
    ? record
    : {
        ...record,
        ...settingsIn(settings),
        uid,
        tenancy,
        source,
        owner,
        purged,
        purgeAt,
        lastError,
        warnings,
      };
}
