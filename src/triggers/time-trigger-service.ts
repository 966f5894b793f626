import { requestPathProblem } from '../calls/invocation.ts';
import { timeTriggerMarks } from '../cluster/annotations.ts';
import type { TimeTrigger } from '../cluster/fission.ts';
import { kinds } from '../cluster/kinds.ts';
import { madeByUs } from '../cluster/markers.ts';
import { nameProblem } from '../cluster/names.ts';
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
export interface TimeTriggerChanges extends Partial<RunOptions> {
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

  create(tenant: ChangeTarget, input: NewTimeTrigger): Promise<TimeTrigger> {
    const { name, functionName, cron, method = 'POST', subpath = '', maxAttempts, catchUp } = input;
    return changeTenant(this.#deps, tenant, 'refused', () => {
      this.#check(tenant, input, nameProblem(name));
      requireFreeName(this.#deps.caches.timeTriggers, tenant, name);
      return createWithinQuota(this.#deps, kinds.timeTrigger, {
        metadata: {
          namespace: tenant.name,
          name,
          labels: madeByUs,
          annotations: timeTriggerMarks.write({ maxAttempts, catchUp }),
        },
        spec: { cron: cron.trim(), functionref: { type: 'name', name: functionName }, method, subpath },
      });
    });
  }

  update(tenant: ChangeTarget, name: string, changes: TimeTriggerChanges): Promise<TimeTrigger> {
    const { cluster, caches } = this.#deps;
    const { functionName, cron, method, subpath, maxAttempts, catchUp } = changes;
    return changeTenant(this.#deps, tenant, 'refused', () => {
      const { metadata } = existing(caches.timeTriggers, tenant, name);
      this.#check(tenant, changes, undefined);
      const functionref = functionName === undefined ? undefined : { type: 'name', name: functionName };
      const spec = { cron: cron?.trim(), functionref, method, subpath };
      const annotations = timeTriggerMarks.write({ maxAttempts, catchUp });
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

  #check(tenant: ChangeTarget, changes: TimeTriggerChanges, badName: string | undefined): void {
    const { functionName, cron, subpath } = changes;
    const { caches, clock } = this.#deps;
    const problems = new Problems();
    problems.add('name', badName);
    const schedule = cron === undefined ? undefined : readSchedule(cron, clock.now());
    if (schedule && 'problem' in schedule) problems.add('cron', schedule.problem);
    problems.add('subpath', requestPathProblem(subpath ?? ''));
    problems.requireWithin('maxAttempts', changes.maxAttempts, 1, jobBounds.maxAttempts);
    problems.requireWithin('catchUp', changes.catchUp, 0, mostCatchUp);
    problems.throwIfAny();
    if (functionName !== undefined) existing(caches.functions, tenant, functionName, 'functionName');
  }
}
