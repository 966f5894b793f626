import type { Logger } from 'pino';
import { asRefusal } from '../cluster/refusals.ts';
import type { FunctionFeed } from '../functions/function-feed.ts';
import { RolloutFailure } from '../functions/revisions/rollout-step.ts';
import type { History } from '../history/index.ts';
import type { AuditEntry, AuditLog } from '../history/ledgers/audit-log.ts';
import type { Clock } from '../lib/clock.ts';
import type { Basics } from '../lib/index.ts';
import { RecentMap } from '../lib/recent-map.ts';
import { refusal } from '../lib/refusal.ts';
import { TokenBucket } from '../lib/token-bucket.ts';
import type { RecordStore } from '../tenants/record-store.ts';
import { changesIn, shortened } from './audit-changes.ts';
import { AuthError } from './auth/auth-error.ts';
import type { Caller } from './auth/caller.ts';

export interface Attempt {
  /** The name of the mutation, also where the same was asked for through REST. */
  readonly action: string;
  /** The caller's own unless given. */
  readonly tenant?: string | undefined;
  readonly target?: string | undefined;
  /** Of this, only what `changesIn` knows to be harmless is kept. */
  readonly input?: unknown;
}

export interface AuditDeps {
  readonly history: History;
  readonly auditLog: AuditLog;
  readonly records: RecordStore;
  readonly functionFeed: FunctionFeed;
}

/** The outcome of a change that is under way, or whose server was killed before it ended. */
const unknownOutcome = 'UNKNOWN';
/** They stop an abuse or a leak, which cannot wait for a database. */
const urgentActions = new Set(['suspendTenant', 'revokeTenantToken', 'revokeAdminToken']);
/** A call is counted as usage, and a job is its own record. */
const unstoredActions = new Set(['invokeFunction', 'enqueueJob']);
/**
 * They ask for a name, perhaps for a new customer. Until one succeeds, whoever has that name must not read
 * the display name, labels and plan that came with it.
 */
const claimingActions = new Set(['onboardTenant', 'importTenant']);
const refusalsStored = { perSecond: 1 / 60, burst: 100 };

/** Records who tried to change what, and how that went: in the history, and as a line in the server's log. */
export class Audit {
  readonly #clock: Clock;
  readonly #log: Logger;
  readonly #deps: AuditDeps;
  /** By tenant. A read-only admin has one for each tenant, which can read what is counted on its entries. */
  readonly #refusals = new RecentMap<string, { readonly allowance: TokenBucket; latest?: AuditEntry }>(
    10_000,
  );

  constructor({ clock, log }: Basics, deps: AuditDeps) {
    this.#clock = clock;
    // A quieter log should still hold these.
    this.#log = log.child({}, { level: log.level === 'silent' ? 'silent' : 'info' });
    this.#deps = deps;
  }

  /**
   * The entry is stored before the change begins, so no crash leaves a change without one. It resolves once
   * the outcome and the change's events are stored too. `attempt` is read again at the end, and may grow.
   */
  async run<T>(caller: Caller, attempt: Attempt, change: () => T | Promise<T>): Promise<T> {
    const { history, auditLog, functionFeed } = this.#deps;
    const isStored = !unstoredActions.has(attempt.action);
    const at = this.#clock.now();
    const begun = this.#entryOf(caller, attempt, { key: history.keys.next(at), at, outcome: unknownOutcome });
    const flush = (): Promise<void> =>
      history.flush().catch((error: unknown) => {
        if (!urgentActions.has(attempt.action)) throw error;
      });
    let [hasBegun, result]: [boolean, T?] = [false];
    try {
      if (isStored) {
        auditLog.put(begun);
        await flush();
      }
      hasBegun = true;
      result = await change();
    } catch (error) {
      const outcome =
        (error instanceof AuthError ? error : asRefusal(error))?.code ?? 'INTERNAL_SERVER_ERROR';
      this.#logLine(caller, attempt, outcome);
      if (!isStored) throw error;
      const entry = this.#entryOf(caller, attempt, { ...begun, outcome });
      const mayHaveChanged =
        error instanceof RolloutFailure ||
        (hasBegun && ['UNAVAILABLE', 'INTERNAL_SERVER_ERROR'].includes(outcome));
      if (mayHaveChanged) auditLog.put(entry);
      else this.#putRefusal(caller, entry);
      await history.flush().catch(() => {});
      throw error;
    }
    this.#logLine(caller, attempt, 'OK');
    if (!isStored) return result;
    const entry = this.#entryOf(caller, attempt, { ...begun, outcome: 'OK' });
    await functionFeed.caughtUp(entry.tenant ?? '');
    auditLog.put(entry);
    await flush().catch(() => {
      throw refusal('UNAVAILABLE', 'The change was made, but the history store could not record all of it.');
    });
    return result;
  }

  /** What a tenant tried is its own entry, whomever it named. */
  #entryOf(
    { name, issuer, tokenId, namespace }: Caller,
    { action, target, input, tenant: named }: Attempt,
    { key, at, outcome, tenancy }: Pick<AuditEntry, 'key' | 'at' | 'outcome'> & Partial<AuditEntry>,
  ): AuditEntry {
    const tenant = namespace?.name ?? named;
    const mayBeAboutAnother = !namespace && outcome !== 'OK' && claimingActions.has(action);
    const record = mayBeAboutAnother ? undefined : this.#deps.records.get(tenant ?? '');
    const elsewhere =
      named === undefined || named === tenant ? [] : [{ field: 'namespace', value: shortened(named) }];
    return {
      key,
      at,
      action,
      tenant: shortened(tenant),
      // A successor may have taken the name since the change began.
      tenancy: tenancy || (!namespace || namespace.uid === record?.uid ? record?.tenancy : undefined),
      target: shortened(target),
      caller: name,
      issuer,
      tokenId,
      outcome,
      changes: [...elsewhere, ...changesIn(input)],
    };
  }

  /** Past its allowance, a caller's refusals are only counted, on the last one that was stored. */
  #putRefusal({ admin, scope, name, namespace }: Caller, entry: AuditEntry): void {
    const { auditLog } = this.#deps;
    const key = namespace?.uid ?? `${name} ${entry.tenancy}`;
    const refusals = this.#refusals.get(key) ?? {
      allowance: new TokenBucket(refusalsStored.perSecond, refusalsStored.burst),
    };
    this.#refusals.set(key, refusals);
    const { allowance, latest } = refusals;
    const isAllowed = (admin && scope === 'MANAGE') || allowance.take(entry.at) > 0;
    refusals.latest = isAllowed || !latest ? entry : { ...latest, omitted: (latest.omitted ?? 0) + 1 };
    if (refusals.latest !== entry) auditLog.withdraw(entry);
    auditLog.put(refusals.latest);
  }

  /** Only this has the caller's address, since tenants read the stored entries of what admins did to them. */
  #logLine(
    { name, issuer, tokenId, namespace, forwarding }: Caller,
    attempt: Attempt,
    outcome: string,
  ): void {
    const [tenant, target] = [shortened(attempt.tenant ?? namespace?.name), shortened(attempt.target)];
    const address = forwarding?.['x-real-ip'];
    this.#log.info(
      { caller: name, address, issuer, tokenId, action: attempt.action, tenant, target, outcome },
      'audit',
    );
  }
}
