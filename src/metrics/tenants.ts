import type { Basics } from '../lib/index.ts';
import type { NamespaceManager } from '../tenants/manager.ts';
import { type NamespaceRecord, type Part, phases } from '../tenants/record.ts';
import type { Meter } from './meter.ts';

/** The lifecycle. Only a tenant that is on its way somewhere, or has failed, has a series of its own. */
export function measureTenants(meter: Meter, { clock }: Basics, manager: NamespaceManager): void {
  const { records } = manager;
  meter.readGauge('tenantry_tenants', 'Tenants in each phase.', ['phase'], () =>
    records.summary().phases.map(({ phase, count }) => [{ phase }, count]),
  );
  meter.readGauge(
    'tenantry_tenant_unsettled_seconds',
    'For how long a tenant that is neither ACTIVE nor REMOVED has been in its phase.',
    ['tenant', 'phase'],
    function* () {
      for (const { name: tenant, phase, transitions, updatedAt } of records.after()) {
        if (phase === 'ACTIVE' || phase === 'REMOVED') continue;
        yield [{ tenant, phase }, (clock.now() - (transitions.at(-1)?.at ?? updatedAt)) / 1000];
      }
    },
  );
  meter.readGauge(
    'tenantry_part_working_tenants',
    'Tenants for which a part has answered that it is still working.',
    ['part'],
    () => {
      const counts = new Map(manager.subscriberNames.map((part) => [part, 0]));
      for (const { parts } of records.after())
        for (const { name, message } of parts) if (message) counts.set(name, (counts.get(name) ?? 0) + 1);
      return [...counts].map(([part, count]) => [{ part }, count]);
    },
  );

  const transitions = meter.counter(
    'tenantry_tenant_transitions_total',
    'Times that a tenant entered a phase.',
    ['phase'],
  );
  const onboardings = meter.histogram(
    'tenantry_onboarding_duration_seconds',
    'From DISCOVERED until first ACTIVE, retries included.',
    [],
  );
  const partDurations = meter.histogram(
    'tenantry_part_duration_seconds',
    'How long a part took to add or remove a tenant, retries included.',
    ['part', 'operation'],
  );
  const partRetries = meter.counter(
    'tenantry_part_retries_total',
    'Times that a part failed or found drift, and was set to try again.',
    ['part'],
  );
  // A counter that appears with its first count would hide that count from `rate`.
  for (const phase of phases) transitions.inc({ phase }, 0);
  for (const part of manager.subscriberNames) partRetries.inc({ part }, 0);

  /** By name, the tenants that have yet to be ACTIVE. */
  const discoveredAt = new Map<string, number>();

  function phaseChanged({ name, phase, updatedAt }: NamespaceRecord): void {
    transitions.inc({ phase });
    const since = discoveredAt.get(name);
    if (phase === 'DISCOVERED') discoveredAt.set(name, updatedAt);
    if (phase === 'ACTIVE' && since !== undefined) onboardings.observe((updatedAt - since) / 1000);
    if (phase === 'ACTIVE' || phase === 'DEREGISTERING') discoveredAt.delete(name);
  }

  function partChanged({ name: part, state, nextRetryAt, durationMs }: Part): void {
    if (nextRetryAt !== undefined) partRetries.inc({ part });
    if (durationMs !== undefined)
      partDurations.observe({ part, operation: state === 'REMOVED' ? 'remove' : 'add' }, durationMs / 1000);
  }

  records.onChange(({ kind, record, part }) => {
    if (kind === 'PHASE_CHANGED') phaseChanged(record);
    if (kind === 'PART_CHANGED' && part) partChanged(part);
  });
}
