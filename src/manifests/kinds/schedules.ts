import type { TimeTrigger } from '../../cluster/fission.ts';
import type { Draft } from '../../cluster/objects.ts';
import { methodOf, runOptionsOf } from '../../timer/time-trigger.ts';
import { changesBetween } from '../changes.ts';
import type { TenantComparison } from '../tenant-comparison.ts';

export async function compareSchedules(tenant: TenantComparison): Promise<void> {
  const { caches, timeTriggers } = tenant.deps;
  const stored = tenant.stored(caches.timeTriggers);
  for (const [name, wanted] of Object.entries(tenant.wanted.schedules ?? {})) {
    const now = stored.get(name);
    const item = await tenant.item('SCHEDULE', name, now);
    const fresh = await item.check(() => timeTriggers.draft(tenant.name, { ...wanted, name }));
    await item.refersTo({ kind: 'FUNCTION', name: wanted.functionName }, 'functionName');
    if (!fresh) continue;
    if (now) {
      const input = { ...described(fresh), cron: fresh.spec.cron, subpath: fresh.spec.subpath };
      item.set({
        mutation: 'updateTimeTrigger',
        input,
        changes: changesBetween(described(now), described(fresh)),
      });
    } else {
      const changes = changesBetween(undefined, wanted);
      item.set({ mutation: 'createTimeTrigger', input: wanted, changes, room: { schedules: 1 } });
    }
  }
  for (const [name, trigger] of stored) {
    if (tenant.lists({ kind: 'SCHEDULE', name })) continue;
    (await tenant.item('SCHEDULE', name, trigger)).prune({
      mutation: 'deleteTimeTrigger',
      room: { schedules: -1 },
    });
  }
}

function described(trigger: Draft<TimeTrigger>) {
  const { functionref, cron, subpath } = trigger.spec;
  return {
    functionName: functionref.name,
    cron: cron.trim().replace(/\s+/g, ' '),
    method: methodOf(trigger),
    subpath: subpath || '/',
    ...runOptionsOf(trigger),
  };
}
