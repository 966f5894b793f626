import type { TimeTrigger } from '../cluster/fission.ts';
import { kinds } from '../cluster/kinds.ts';
import { madeByUs } from '../cluster/markers.ts';
import { nameProblem } from '../cluster/names.ts';
import { Problems } from '../lib/refusal.ts';
import type { NamespaceRecord } from '../tenants/record.ts';
import { readSchedule } from '../timer/time-trigger.ts';
import { requestPathProblem } from './invoke.ts';
import { createWithinQuota, type QuotaParts } from './quota-gate.ts';
import { changeTenant, existing, requireFreeName, type TenantChangeParts } from './tenant-changes.ts';

/** A field that is left out stays as it is. */
export interface TimeTriggerChanges {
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
  readonly #parts: TenantChangeParts & QuotaParts;

  constructor(parts: TenantChangeParts & QuotaParts) {
    this.#parts = parts;
  }

  create(tenant: NamespaceRecord, input: NewTimeTrigger): Promise<TimeTrigger> {
    const { name, functionName, cron, method = 'POST', subpath = '' } = input;
    return changeTenant(this.#parts, tenant, 'refused', () => {
      this.#check(tenant, input, nameProblem(name));
      requireFreeName(this.#parts.caches.timeTriggers, tenant, name);
      return createWithinQuota(this.#parts, kinds.timeTrigger, {
        metadata: { namespace: tenant.name, name, labels: madeByUs },
        spec: { cron: cron.trim(), functionref: { type: 'name', name: functionName }, method, subpath },
      });
    });
  }

  update(tenant: NamespaceRecord, name: string, changes: TimeTriggerChanges): Promise<TimeTrigger> {
    const { cluster, caches } = this.#parts;
    const { functionName, cron, method, subpath } = changes;
    return changeTenant(this.#parts, tenant, 'refused', () => {
      const { metadata } = existing(caches.timeTriggers, tenant, name);
      this.#check(tenant, changes, undefined);
      const functionref = functionName === undefined ? undefined : { type: 'name', name: functionName };
      const spec = { cron: cron?.trim(), functionref, method, subpath };
      return cluster.patch(kinds.timeTrigger, metadata, { spec });
    });
  }

  async delete(tenant: NamespaceRecord, name: string): Promise<void> {
    const { cluster, caches } = this.#parts;
    await changeTenant(this.#parts, tenant, 'allowed', () =>
      cluster.delete(kinds.timeTrigger, existing(caches.timeTriggers, tenant, name).metadata),
    );
  }

  #check(tenant: NamespaceRecord, changes: TimeTriggerChanges, badName: string | undefined): void {
    const { functionName, cron, subpath } = changes;
    const { caches, clock } = this.#parts;
    const problems = new Problems();
    problems.add('name', badName);
    const schedule = cron === undefined ? undefined : readSchedule(cron, clock.now());
    if (schedule && 'problem' in schedule) problems.add('cron', schedule.problem);
    problems.add('subpath', requestPathProblem(subpath ?? ''));
    problems.throwIfAny();
    if (functionName !== undefined) existing(caches.functions, tenant, functionName, 'functionName');
  }
}
