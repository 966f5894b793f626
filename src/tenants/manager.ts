import { type Cancel, every, finishesWithin } from '../lib/clock.ts';
import type { Basics, Module } from '../lib/index.ts';
import { sameFields } from '../lib/json.ts';
import { Listeners } from '../lib/listeners.ts';
import { firstRecord, nextRecord, presumedRecord, withFacts, withParts } from './lifecycle.ts';
import { type PartPolicy, PartRunner } from './part-runner.ts';
import { isLive, type NamespaceFacts, type NamespaceRecord, type Part, partOf, tenancyIn } from './record.ts';
import { RecordStore } from './record-store.ts';
import { unknownLabels } from './stored-record.ts';
import type { Subscriber } from './subscriber.ts';
import { sameSettings } from './tenant-settings.ts';

export interface ManagerOptions {
  readonly parts: PartPolicy;
  readonly healthCheckMs: number;
  /** Bounds on REMOVED records that have nothing left behind them. Detached tenants do not count. */
  readonly retention: { readonly ms: number; readonly count: number };
}

/**
 * The one place that knows who is a tenant. It is told what namespaces look like, moves each record
 * through the lifecycle, and has every subscriber do its part.
 */
export class NamespaceManager implements Module {
  readonly records: RecordStore;
  readonly #basics: Basics;
  readonly #options: ManagerOptions;
  readonly #runners: PartRunner[] = [];
  readonly #facts = new Map<string, NamespaceFacts>();
  /** Records that may be forgotten, oldest first, with the time since when. */
  readonly #expendable = new Map<string, number>();
  readonly #setUpListeners: Listeners<[name: string]>;
  #started = false;
  #held = false;

  constructor(basics: Basics, options: ManagerOptions) {
    this.#basics = basics;
    this.#options = options;
    this.records = new RecordStore(basics);
    this.#setUpListeners = new Listeners((err) => basics.log.error({ err }, 'a manager listener failed'));
  }

  get subscriberNames(): string[] {
    return this.#runners.map((runner) => runner.subscriber.name);
  }

  /** Subscribers are added before any namespace is observed, each after those that it waits for. */
  subscribe(subscriber: Subscriber): void {
    const { name, after = [] } = subscriber;
    const unknown = after.find((other) => !this.subscriberNames.includes(other));
    if (this.#started) throw new Error(`Subscriber ${name} must be added before the manager starts.`);
    if (this.subscriberNames.includes(name)) throw new Error(`There is already a subscriber named ${name}.`);
    if (unknown) throw new Error(`Subscriber ${name} waits for ${unknown}, which must be added first.`);
    this.#runners.push(
      new PartRunner(this.#basics, subscriber, this.#options.parts, {
        record: (tenant) => this.records.get(tenant),
        updatePart: (tenant, change) => this.#updatePart(tenant, subscriber, change),
        dependents: () => this.#runnersAfter(name).map((runner) => runner.subscriber.name),
        isSettingUp: (tenant, part) => this.#runnerOf(part)?.isSettingUp(tenant) === true,
        setUp: (tenant) => {
          for (const runner of this.#runnersAfter(name)) if (runner.isSettingUp(tenant)) runner.nudge(tenant);
          if (!this.isSettingUp(tenant)) this.#setUpListeners.emit(tenant);
        },
      }),
    );
  }

  /** Tells the manager how a namespace stands now; no facts means that it does not exist. */
  observe(name: string, facts: NamespaceFacts | undefined): void {
    const { clock, signal } = this.#basics;
    if (!this.#started) every(clock, this.#options.healthCheckMs, signal, () => this.#checkHealth());
    this.#started = true;
    if (facts) this.#facts.set(name, facts);
    else this.#facts.delete(name);
    if (this.#held) return;

    const before = this.records.get(name);
    this.#follow(name, before);
    const after = this.records.get(name);
    if (before && after && isLive(before) && isLive(after) && !sameTenant(before, after)) {
      for (const runner of this.#runners) runner.addAgain(name);
    }
  }

  /** Until `resume`, it takes note of namespaces but makes no record, since stored ones may be on their way. */
  hold(): void {
    this.#held = true;
  }

  /**
   * Goes on from the records that an earlier leader left, in place of its own. Their parts are set up again
   * with no event, and only what differs from the namespaces as they are now is published.
   */
  resume(stored?: readonly NamespaceRecord[]): void {
    if (!stored && !this.#held) return;
    this.#held = false;
    const own = [...this.records.after()];
    const names = new Set(stored?.map(({ name }) => name));
    for (const { name } of own) if (!names.has(name)) this.records.forget(name);
    for (const record of stored ?? []) this.#takeOver(this.#withKnownLabels(record));
    for (const [name, facts] of this.#facts) {
      if (names.has(name)) continue;
      // Beside stored records, a tenant that has none is news, whatever its namespace says.
      const record = names.size === 0 && presumedRecord(name, facts, this.subscriberNames);
      if (record) this.records.publish({ kind: 'PHASE_CHANGED', record });
      if (record && isLive(record)) for (const runner of this.#runners) runner.setUpAgain(name);
      this.#advance(name);
    }
    // What this replica served on its own, and no record now stands for, would otherwise never be removed.
    for (const record of own.filter(({ phase }) => phase !== 'REMOVED')) {
      const present = this.records.get(record.name);
      if (present?.uid !== record.uid || present.phase === 'REMOVED')
        for (const runner of this.#runners) runner.accountFor(record);
    }
  }

  /** Whether a tenant that was taken over has parts that this server has yet to set up. */
  isSettingUp(name: string): boolean {
    return this.#runners.some((runner) => runner.isSettingUp(name));
  }

  /** Called when `isSettingUp` has become false. */
  onSetUp(listener: (name: string) => void, until: AbortSignal): Cancel {
    return this.#setUpListeners.add(listener, until);
  }

  /** Resolves when one part has had its turn at every tenant, however long that takes. */
  async partCaughtUp(part: string): Promise<void> {
    await this.#runnerOf(part)?.idle(undefined);
  }

  /** Runs every part now: active ones are checked, and failed ones do not wait for their retry. */
  resync(name: string): void {
    for (const runner of this.#runners) runner.runNow(name);
  }

  /** Has every part redo its work, or its removal, for each record. A former leader may have left any half done. */
  lead(): void {
    for (const record of this.records.after()) {
      for (const runner of this.#runners) {
        if (isLive(record)) runner.addAgain(record.name);
        else if (!runner.subscriber.durable) this.undoPart(record.name, runner.subscriber.name);
      }
    }
  }

  /** Has one part check a tenant, because something that it made may have changed. */
  recheck(name: string, part: string): void {
    if (this.records.get(name)) this.#runnerOf(part)?.nudge(name);
  }

  /** Has one part set up a tenant again, or every tenant, because what it should make has changed. That is no failure. */
  redoPart(part: string, name?: string): void {
    for (const record of name === undefined ? this.records.after() : [this.records.get(name)])
      if (record && isLive(record)) this.#runnerOf(part)?.addAgain(record.name);
  }

  /** Has one part remove what it has found of its own in a namespace that is no tenant. */
  undoPart(name: string, part: string): void {
    const facts = this.#facts.get(name);
    // A removal under way may have looked already, and the namespace may stop being wanted again before it ends.
    const isBeingRemoved = this.records.get(name)?.phase === 'DEREGISTERING';
    if (!facts || (facts.standing === 'wanted' && !isBeingRemoved)) return;
    const [tenancy, createdAt] = [tenancyIn(facts), this.#basics.clock.now()];
    this.#runnerOf(part)?.accountFor({ name, uid: facts.uid, tenancy, ...facts.settings, createdAt });
  }

  /**
   * Resolves when every part has had its turn at the tenant, or at all of them, or when the time is up.
   * Retries still to come do not count.
   */
  async caughtUp(name: string | undefined, limitMs: number): Promise<void> {
    const inTurn = async (): Promise<void> => {
      // Parts are added in this order, and removed in the opposite one.
      for (const runner of [...this.#runners, ...this.#runners.toReversed()]) await runner.idle(name);
    };
    await finishesWithin(this.#basics.clock, limitMs, inTurn());
  }

  /** To learn labels that were there all along is no change of them. */
  #withKnownLabels(stored: NamespaceRecord): NamespaceRecord {
    const facts = this.#facts.get(stored.name);
    const learns = stored.labels === unknownLabels && facts && tenancyIn(facts) === stored.tenancy;
    return learns ? { ...stored, labels: facts.settings.labels } : stored;
  }

  #takeOver(stored: NamespaceRecord): void {
    const { name } = stored;
    this.records.resume(stored);
    if (isLive(stored)) for (const runner of this.#runners) runner.setUpAgain(name);
    if (stored.phase === 'DEREGISTERING') for (const runner of this.#runners) runner.beginRemoval(name);
    const updatedAt = this.#basics.clock.now();
    const record = withParts(stored, this.subscriberNames, updatedAt);
    if (record !== stored) this.records.publish({ kind: 'UPDATED', record: { ...record, updatedAt } });
    this.#follow(name, this.records.get(name));
  }

  /** Publishes whatever the facts change about a record. */
  #follow(name: string, before: NamespaceRecord | undefined): void {
    const facts = this.#facts.get(name);
    const record = before && withFacts(before, facts);
    if (before && record && record !== before && !nextRecord(record, facts, 0)) {
      this.records.publish({ kind: 'UPDATED', record: { ...record, updatedAt: this.#basics.clock.now() } });
    }
    if (record?.purged) for (const runner of this.#runners) runner.tellOfPurge(record);
    this.#advance(name);
  }

  #advance(name: string): void {
    const facts = this.#facts.get(name);
    for (;;) {
      const now = this.#basics.clock.now();
      const current = this.records.get(name);
      const record =
        current && current.phase !== 'REMOVED'
          ? nextRecord(withFacts(current, facts), facts, now)
          : firstRecord(name, facts, current, this.subscriberNames, now);
      if (!record) break;
      this.records.publish({ kind: 'PHASE_CHANGED', record, previousPhase: record.transitions.at(-1)?.from });
      for (const runner of this.#runners) {
        if (record.phase === 'REGISTERING') runner.runNow(name);
        if (record.phase === 'DEREGISTERING') runner.beginRemoval(name);
      }
    }
    this.#trackRetention(name);
  }

  #updatePart(name: string, subscriber: Subscriber, change: Partial<Part>): void {
    const before = this.records.get(name);
    const old = before && partOf(before, subscriber.name);
    if (!before || !old || !alters(change, old)) return;

    const updatedAt = this.#basics.clock.now();
    const part = { ...old, ...change, updatedAt };
    const parts = before.parts.map((other) => (other === old ? part : other));
    const record = withFacts({ ...before, parts, updatedAt }, this.#facts.get(name));
    this.records.publish(change.state ? { kind: 'PART_CHANGED', record, part } : { kind: 'UPDATED', record });

    for (const runner of this.#runners) {
      const unblocked =
        (change.state === 'ACTIVE' && runner.subscriber.after?.includes(part.name)) ||
        (change.state === 'REMOVED' && subscriber.after?.includes(runner.subscriber.name));
      if (unblocked) runner.nudge(name);
    }
    this.#advance(name);
  }

  #runnerOf(part: string): PartRunner | undefined {
    return this.#runners.find((runner) => runner.subscriber.name === part);
  }

  #runnersAfter(part: string): PartRunner[] {
    return this.#runners.filter((runner) => runner.subscriber.after?.includes(part));
  }

  #checkHealth(): void {
    for (const record of this.records.after()) {
      if (isLive(record)) for (const runner of this.#runners) runner.nudge(record.name);
    }
    this.#forgetExpired();
  }

  #trackRetention(name: string): void {
    if (this.records.get(name)?.phase !== 'REMOVED' || this.#facts.get(name)?.standing === 'former') {
      this.#expendable.delete(name);
    } else if (!this.#expendable.has(name)) {
      this.#expendable.set(name, this.#basics.clock.now());
      this.#forgetExpired();
    }
  }

  #forgetExpired(): void {
    const { ms, count } = this.#options.retention;
    for (const [name, since] of this.#expendable) {
      if (this.#expendable.size <= count && this.#basics.clock.now() - since < ms) return;
      this.#expendable.delete(name);
      this.records.forget(name);
    }
  }
}

function sameTenant(a: NamespaceRecord, b: NamespaceRecord): boolean {
  return a.uid === b.uid && sameSettings(a, b);
}

function alters(change: Partial<Part>, part: Part): boolean {
  return (Object.keys(change) as Array<keyof Part>).some((key) =>
    key === 'warnings' ? !sameFields(change.warnings, part.warnings) : change[key] !== part[key],
  );
}
