import type { Caches } from '../cluster/caches.ts';
import type { Executor } from '../executor/index.ts';
import type { History } from '../history/index.ts';
import { calmMs, forever, type LimitCrossings, levelOf } from '../history/ledgers/limit-crossings.ts';
import { sleep } from '../lib/clock.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import { Refusal } from '../lib/refusal.ts';
import { type QuotaLevel, quotaLevels, quotaReport } from '../tenants/quota.ts';
import { isLive, type NamespaceRecord } from '../tenants/record.ts';
import type { RecordStore } from '../tenants/record-store.ts';
import type { Metering } from '../workloads/index.ts';

export interface LimitWatchDeps {
  readonly history: History;
  readonly caches: Caches;
  readonly records: RecordStore;
  readonly executor: Pick<Executor, 'countInstancesOf' | 'onChange'>;
  readonly metering: Metering | undefined;
  readonly crossings: LimitCrossings;
}

const retryMs = 1000;

/** These rise and fall by themselves. Each deploy adds a package, and has an old one collected. */
const comesAndGoes = (limit: string): boolean => /^(instances|pods|packages)$|cpu$|memory$/.test(limit);

const levelIn = (each?: QuotaLevel) => each && levelOf(each.used, each.most);

/** Has the leader tell of each tenant that nears or reaches its limit on instances, or a limit of its quota. */
export class LimitWatch implements Module {
  readonly #basics: Basics;
  readonly #deps: LimitWatchDeps;

  constructor(basics: Basics, deps: LimitWatchDeps) {
    this.#basics = basics;
    this.#deps = deps;
  }

  lead(term: AbortSignal): void {
    const { caches, records, executor } = this.#deps;
    /** By tenancy, the limits that the history has it near or at. Only a change of these is worth a write. */
    const high = new Map<string, QuotaLevel[]>();
    const queue = new KeyedQueue(this.#basics, {
      name: 'limits',
      concurrency: 1,
      until: term,
      work: async (name) => {
        const record = records.get(name);
        if (!record) return undefined;
        const levels = this.#compare(record, high.get(record.tenancy) ?? []);
        if (levels.length > 0) high.set(record.tenancy, levels);
        else high.delete(record.tenancy);
        return undefined;
      },
    });
    const { functions, packages, httpTriggers, environments, timeTriggers, quotas } = caches;
    const look = (name: string): void => {
      const record = records.get(name);
      if (record && (high.has(record.tenancy) || record.limits.instances || quotas.countIn(name) > 0))
        queue.add(name);
    };
    for (const cache of [functions, packages, httpTriggers, environments, timeTriggers])
      cache.track(({ object, current, previous }) => {
        if (!current || !previous) look(object.metadata.namespace);
      }, term);
    quotas.onChange(({ object }) => look(object.metadata.namespace), term);
    executor.onChange(look, term);
    records.onChange(({ kind, record }) => kind !== 'PART_CHANGED' && look(record.name), term);

    // What an earlier leader saw high may have fallen since.
    void this.#recall(term, (name, tenancy, level) => {
      const known = high.get(tenancy) ?? [];
      if (!known.some((each) => each.name === level.name)) high.set(tenancy, [...known, level]);
      queue.add(name);
    });
  }

  /** Notes what differs from before, and returns the limits that the tenant is near or at. */
  #compare(record: NamespaceRecord, before: readonly QuotaLevel[]): QuotaLevel[] {
    const { crossings } = this.#deps;
    const { name: tenant, tenancy } = record;
    const at = this.#basics.clock.now();
    const present = isLive(record) ? this.#levelsOf(record) : [];
    for (const { name: limit } of before)
      if (!present.some(({ name }) => name === limit)) crossings.note({ tenancy, limit, most: Infinity });
    for (const each of present) {
      const { name: limit, used, most } = each;
      if (levelIn(each) === levelIn(before.find(({ name }) => name === limit))) continue;
      const lapsesAt = comesAndGoes(limit) ? at + calmMs : at;
      crossings.note({ tenant, tenancy, limit, used, most, at, holdsUntil: forever, lapsesAt });
    }
    return present.filter(levelIn);
  }

  #levelsOf(record: NamespaceRecord): QuotaLevel[] {
    const { caches, metering, executor } = this.#deps;
    const levels = quotaLevels(quotaReport(caches, record.name, metering));
    const most = record.limits.instances;
    if (most !== undefined) levels.push({ name: 'instances', used: executor.countInstancesOf(record), most });
    // A quota of none is a thing that the tenant lacks, and not one that it has used up.
    return levels.filter((each) => each.used + each.most > 0);
  }

  async #recall(
    term: AbortSignal,
    found: (tenant: string, tenancy: string, level: QuotaLevel) => void,
  ): Promise<void> {
    const { clock, log } = this.#basics;
    const { history, crossings } = this.#deps;
    for (; !term.aborted; await sleep(clock, retryMs, term)) {
      try {
        for await (const each of crossings.highUses((query) => history.readStored(query))) {
          const { tenant, tenancy, limit: name, used, most, until } = each;
          if (until.NEARING === forever) found(tenant, tenancy, { name, used, most });
        }
        return;
      } catch (err) {
        if (!(err instanceof Refusal))
          return log.error({ err }, 'the limits that tenants are at could not be read');
      }
    }
  }
}
