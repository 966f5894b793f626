import type { Logger } from 'pino';
import type { NamespaceRecord } from './record.ts';
import type { RecordStore } from './record-store.ts';

/** Logs the tenants that are failing now, and from here on each phase worth a line. */
export function logTransitions(log: Logger, records: RecordStore): void {
  const report = ({ name: tenant, phase, lastError }: NamespaceRecord): void => {
    if (phase === 'FAILED') log.warn({ tenant, error: lastError }, 'tenant failed');
    if (phase === 'ACTIVE') log.info({ tenant }, 'tenant is active');
    if (phase === 'REMOVED') log.info({ tenant }, 'tenant is removed');
  };
  for (const record of records.after()) if (record.phase === 'FAILED') report(record);
  records.onChange(({ kind, record }) => kind === 'PHASE_CHANGED' && report(record));
}
