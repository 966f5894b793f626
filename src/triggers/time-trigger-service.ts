import { requestPathProblem } from '../calls/invocation.ts';
import { timeTriggerMarks } from '../cluster/annotations.ts';
import type { TimeTrigger } from '../cluster/fission.ts';
import { kinds } from '../cluster/kinds.ts';
import { type Marked, markAnnotations } from '../cluster/manifest-marks.ts';
import { madeByUs } from '../cluster/markers.ts';
import { nameProblem } from '../cluster/names.ts';
import type { Draft } from '../cluster/objects.ts';
import { jobBounds } from '../jobs/policy.ts';
import { Problems } from '../lib/refusal.ts';
import { createWithinQuota, type QuotaDeps } from '../tenants/quota-gate.ts';
import {
  type ChangeTarget,
  changeTenant,
  existing,
  requireFreeName,
  type TenantChangeDeps,
} from '../tenants/tenant-changes.ts';
import { mostCatchUp, type RunOptions, readSchedule } from '../timer/time-trigger.ts';

/** A field that is left out stays as it is. */
export interface TimeTriggerChanges extends Partial<RunOptions>, Marked {
  readonly functionName?: string;
  readonly cron?: string;
  readonly method?: string;
  readonly subpath?: string;
}

export interface NewTimeTrigger extends TimeTriggerChanges {
  readonly name: string;
  readonly functionName: string;
  readonly cron: string;
}

/** Creates, updates and deletes time triggers. The timer fires them. */
export class TimeTriggerService {
  readonly #deps: TenantChangeDeps & QuotaDeps;

  constructor(deps: TenantChangeDeps & QuotaDeps) {
    this.#deps = deps;
  }

  /** What a create would store. It refuses what is wrong whatever else the tenant has. */
  draft(namespace: string, input: NewTimeTrigger): Draft<TimeTrigger> {
    const { name, functionName, cron, method = 'POST', subpath = '', maxAttempts, catchUp } = input;
    this.#check(input, nameProblem(name));
    const annotations = { ...timeTriggerMarks.write({ maxAttempts, catchUp }), ...markAnnotations(input) };
    return {
      metadata: { namespace, name, labels: madeByUs, annotations },
      spec: { cron: cron.trim(), functionref: { type: 'name', name: functionName }, method, subpath },
    };
  }

  create(tenant: ChangeTarget, input: NewTimeTrigger): Promise<TimeTrigger> {
    const { caches } = this.#deps;
    return changeTenant(this.#deps, tenant, 'refused', () => {
      const draft = this.draft(tenant.name, input);
      existing(caches.functions, tenant, input.functionName, 'functionName');
      requireFreeName(caches.timeTriggers, tenant, input.name);
      return createWithinQuota(this.#deps, kinds.timeTrigger, draft);
    });
  }

  update(tenant: ChangeTarget, name: string, changes: TimeTriggerChanges): Promise<TimeTrigger> {
    const { cluster, caches } = this.#deps;
    const { functionName, cron, method, subpath, maxAttempts, catchUp } = changes;
    return changeTenant(this.#deps, tenant, 'refused', () => {
      const { metadata } = existing(caches.timeTriggers, tenant, name);
      this.#check(changes, undefined);
      if (functionName !== undefined) existing(caches.functions, tenant, functionName, 'functionName');
      const functionref = functionName === undefined ? undefined : { type: 'name', name: functionName };
      const spec = { cron: cron?.trim(), functionref, method, subpath };
      const annotations = {
        ...timeTriggerMarks.write({ maxAttempts, catchUp }),
        ...markAnnotations(changes, { metadata }),
      };
      return cluster.patch(kinds.timeTrigger, metadata, { metadata: { annotations }, spec });
    });
  }

  /** Resolves to what is gone. */
  delete(tenant: ChangeTarget, name: string): Promise<TimeTrigger> {
    const { cluster, caches } = this.#deps;
    return changeTenant(this.#deps, tenant, 'allowed', async () => {
      const trigger = existing(caches.timeTriggers, tenant, name);
      await cluster.delete(kinds.timeTrigger, trigger.metadata);
      return trigger;
    });
  }

  #check(changes: TimeTriggerChanges, badName: string | undefined): void {
    const { cron, subpath } = changes;
    const { clock } = this.#deps;
    const problems = new Problems();
    problems.add('name', badName);
    const schedule = cron === undefined ? undefined : readSchedule(cron, clock.now());
    if (schedule && 'problem' in schedule) problems.add('cron', schedule.problem);
    problems.add('subpath', requestPathProblem(subpath ?? ''));
    problems.requireWithin('maxAttempts', changes.maxAttempts, 1, jobBounds.maxAttempts);
    problems.requireWithin('catchUp', changes.catchUp, 0, mostCatchUp);
    problems.throwIfAny();
  }
}
