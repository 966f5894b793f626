import { namespaceMarks } from '../cluster/annotations.ts';
import type { Cache } from '../cluster/cache.ts';
import type { Namespace } from '../cluster/objects.ts';
import type { History } from '../history/index.ts';
import type { AuditEntry, AuditLog } from '../history/ledgers/audit-log.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue, type Outcome } from '../lib/keyed-queue.ts';
import { isBeingPurged, type StandingPolicy, standingOf, tenancyOf } from './facts.ts';
import type { Retirement } from './retirement.ts';

export interface PurgeScheduleDeps {
  readonly namespaces: Cache<Namespace>;
  readonly retirement: Retirement;
  readonly policy: StandingPolicy;
  readonly history: History;
  readonly auditLog: AuditLog;
}

/** A timer cannot be set more than 24 days ahead, and does not follow a clock that is set. */
const longestWaitMs = 3_600_000;

/** Purges tenants whose time has come, finishes purges that were cut short, and calls off those of live tenants. */
export function purgeSchedule(basics: Basics, deps: PurgeScheduleDeps): Module {
  return { lead: (term) => runPurges(basics, deps, term) };
}

function runPurges(basics: Basics, deps: PurgeScheduleDeps, term: AbortSignal): void {
  const { clock, log } = basics;
  const { namespaces, retirement, policy, history, auditLog } = deps;
  /** As they were seen while live, since the label may be gone again by their turn. */
  const revived = new Map<string, Namespace>();
  /** All the tries at one purge share an entry. */
  const entries = new Map<string, AuditEntry>();

  async function work(name: string): Promise<Outcome> {
    const live = revived.get(name);
    if (live) await retirement.cancelPurge(live);
    if (revived.get(name) !== live) return { recheckAfterMs: 0 };
    revived.delete(name);

    const namespace = namespaces.get('', name);
    const at = namespace && retirement.purgeTimeOf(namespace);
    if (namespace && at !== undefined && at <= clock.now()) return purge(namespace);
    entries.delete(name);
    return at === undefined ? undefined : { recheckAfterMs: Math.min(at - clock.now(), longestWaitMs) };
  }

  async function purge(namespace: Namespace): Promise<Outcome> {
    const { name } = namespace.metadata;
    // A purge with no date was asked for by a mutation, which has an entry of its own.
    if (!namespaceMarks.has(namespace, 'purgeAt')) return void (await retirement.purgeIfDue(name));
    const entry = entries.get(name) ?? entryFor(namespace);
    entries.set(name, entry);
    auditLog.put(entry);
    await history.flush();
    if (!term.aborted && (await retirement.purgeIfDue(name))) {
      auditLog.put({ ...entry, outcome: 'OK' });
      log.info({ caller: entry.caller, action: entry.action, tenant: name, outcome: 'OK' }, 'audit');
    } else {
      auditLog.withdraw(entry);
    }
    entries.delete(name);
    await history.flush();
    return undefined;
  }

  function entryFor(namespace: Namespace): AuditEntry {
    const at = clock.now();
    return {
      key: history.keys.next(at),
      at,
      action: 'purgeTenant',
      tenant: namespace.metadata.name,
      tenancy: tenancyOf(namespace),
      caller: 'server',
      outcome: 'UNKNOWN',
      changes: [],
    };
  }

  const queue = new KeyedQueue(basics, { name: 'purges', concurrency: 4, until: term, work });
  namespaces.track(({ current }) => {
    if (!current || !(namespaceMarks.has(current, 'purgeAt') || isBeingPurged(current))) return;
    const { name } = current.metadata;
    if (standingOf(current, policy).standing === 'wanted') revived.set(name, current);
    queue.add(name);
  }, term);
}
