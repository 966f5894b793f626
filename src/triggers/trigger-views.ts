import { type Run, timeTriggerMarks } from '../cluster/annotations.ts';
import { type TimeTrigger, weightsOf } from '../cluster/fission.ts';
import { type PublicUrls, RouteView } from '../functions/views/route-view.ts';
import type { ScheduleKey, SlotEntry } from '../history/ledgers/slots.ts';
import type { Router } from '../router/index.ts';
import { ObjectView } from '../tenants/catalog.ts';
import type { Timer } from '../timer/index.ts';
import { methodOf, runOptionsOf } from '../timer/time-trigger.ts';

export class HttpTriggerView extends RouteView<{ readonly urls: PublicUrls; readonly router: Router }> {
  readonly prefix = this.object.spec.prefix || undefined;
  readonly route = this.prefix ? undefined : this.written;
  readonly keepPrefix = this.object.spec.keepPrefix === true;
  readonly host = this.object.spec.host || undefined;
  readonly targets = weightsOf(this.object.spec.functionref).map(([name, weight]) => ({ name, weight }));

  get problem(): string | undefined {
    return this.deps.router.problemOf(this.object);
  }
}

export class TimeTriggerView extends ObjectView<TimeTrigger, Timer> {
  readonly cron = this.object.spec.cron;
  readonly functionName = this.object.spec.functionref.name;
  readonly method = methodOf(this.object);
  readonly subpath = this.object.spec.subpath ?? '';
  readonly options = runOptionsOf(this.object);
  readonly #key: ScheduleKey = { tenancy: this.tenant.tenancy, uid: this.uid };

  async lastRun(): Promise<Run | undefined> {
    return (await this.deps.lastRun(this.#key)) ?? timeTriggerMarks.read(this.object, 'lastRun');
  }

  /** Newest first, from before the entry with that number. */
  entries(before: number | undefined, limit: number): Promise<SlotEntry[]> {
    return this.deps.entries(this.#key, before, limit);
  }

  countEntries(): Promise<number> {
    return this.deps.countEntries(this.#key);
  }

  get problem(): string | undefined {
    return this.deps.problemOf(this.object);
  }

  nextRuns(count: number): number[] {
    return this.deps.nextRuns(this.object, count);
  }
}
