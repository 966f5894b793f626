import { type Cache, keyOf } from '../../cluster/cache.ts';
import type { NamespacedObject } from '../../cluster/objects.ts';
import type { Basics } from '../../lib/index.ts';
import { KeyedQueue, type Outcome } from '../../lib/keyed-queue.ts';
import type { Figures } from '../../telemetry/figures.ts';
import { isLive, type Tenant } from '../../tenants/record.ts';
import type { RecordStore } from '../../tenants/record-store.ts';
import { CanaryJudge } from './canary.ts';

/** Gives the same judge for as long as `step` stays the same. */
export type JudgeOf = (
  step: string,
  subject: Omit<Parameters<Figures['startCounting']>[0], 'tenancy'>,
) => CanaryJudge;

export interface CanaryRounds<T extends NamespacedObject> {
  readonly name: string;
  readonly term: AbortSignal;
  readonly cache: Cache<T>;
  readonly records: RecordStore;
  readonly figures: Pick<Figures, 'startCounting'>;
  isRunning(object: T): boolean;
  look(tenant: Tenant, object: T, judgeOf: JudgeOf): Promise<void>;
}

/** The judge of each running canary, by its object's key. */
export type Judges = ReadonlyMap<string, { readonly step: string; readonly judge: CanaryJudge }>;

/** Replicas store their counts twice a second. */
const judgedEveryMs = 1000;

/** Looks at each running canary once a second, while its tenant is served and until the term ends. */
export function watchCanaries<T extends NamespacedObject>(basics: Basics, rounds: CanaryRounds<T>): Judges {
  const { name, term, cache, records, figures, isRunning, look } = rounds;
  const judges = new Map<string, { step: string; judge: CanaryJudge }>();

  async function work(key: string): Promise<Outcome> {
    const object = cache.at(key);
    if (!object || !isRunning(object)) return void judges.delete(key);
    const tenant = records.get(object.metadata.namespace);
    if (tenant && isLive(tenant) && !tenant.suspended) {
      await look(tenant, object, (step, subject) => {
        const known = judges.get(key);
        if (known?.step === step) return known.judge;
        const counting = () => figures.startCounting({ tenancy: tenant.tenancy, ...subject });
        const judge = new CanaryJudge(basics.clock, counting);
        judges.set(key, { step, judge });
        return judge;
      });
    } else {
      // Calls that fail because the tenant is not served say nothing about the function.
      judges.delete(key);
    }
    return { recheckAfterMs: judgedEveryMs };
  }

  const backoff = { firstMs: judgedEveryMs, maxMs: 5 * judgedEveryMs };
  const queue = new KeyedQueue(basics, { name, concurrency: 4, until: term, backoff, work });
  cache.track(({ current }) => {
    if (current && isRunning(current)) queue.add(keyOf(current.metadata));
  }, term);
  return judges;
}
