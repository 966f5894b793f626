import { type Run, timeTriggerMarks } from '../cluster/annotations.ts';
import { type TimeTrigger, weightsOf } from '../cluster/fission.ts';
import { type PublicUrls, RouteView } from '../functions/views/route-view.ts';
import type { Router } from '../router/index.ts';
import { ObjectView } from '../tenants/catalog.ts';
import type { Timer } from '../timer/index.ts';
import { methodOf } from '../timer/time-trigger.ts';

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

  get lastRun(): Run | undefined {
    return timeTriggerMarks.read(this.object, 'lastRun');
  }

  get problem(): string | undefined {
    return this.deps.problemOf(this.object);
  }

  nextRuns(count: number): number[] {
    return this.deps.nextRuns(this.object, count);
  }
}
