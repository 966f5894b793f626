// What each stored event has to tell a webhook. Receivers rely on these fields, so they keep their names.

import type { EventType } from '../client/webhook-events.ts';
import type { FissionFunction } from '../cluster/fission.ts';
import { activeNumberOf, rolloutOf } from '../cluster/revisions.ts';
import type { Progress } from '../functions/milestones.ts';
import type { FunctionState } from '../functions/views/function-view.ts';
import type { StreamName } from '../history/events/event-rows.ts';
import type { LimitEvent } from '../history/events/limit-events.ts';
import { latestOf } from '../history/queue/attempts.ts';
import { jobIn } from '../history/queue/rows.ts';
import { uidOf } from '../tenants/facts.ts';
import type { TenantMilestone } from '../tenants/milestones.ts';
import type { Tenant } from '../tenants/record.ts';
import type { RecordStore } from '../tenants/record-store.ts';
import { fromStored, type StoredRecord } from '../tenants/stored-record.ts';
import { blankSettings } from '../tenants/tenant-settings.ts';

export interface Message {
  readonly type: EventType;
  readonly data: object;
}

export type Records = Pick<RecordStore, 'get'>;

interface Source {
  /** What each of its types begins with. */
  readonly prefix: string;
  messagesIn(body: string, records: Records): Message[];
}

export const sources: Record<StreamName, Source> = {
  namespaces: {
    prefix: 'tenant.',
    messagesIn(body) {
      const stored: { record: StoredRecord; milestones?: TenantMilestone[] } = JSON.parse(body);
      return (stored.milestones ?? []).map(({ is, ...details }) => {
        const record = fromStored(stored.record);
        const error = is === 'failed' ? record.lastError : undefined;
        const { purged, purgeAt } = record;
        const kept = is === 'removed' && {
          purged,
          purgeAt: purgeAt ? new Date(purgeAt).toISOString() : null,
        };
        return {
          type: `tenant.${is}`,
          data: { tenant: tenantData(record), phase: record.phase, ...details, ...kept, error },
        };
      });
    },
  },
  functions: {
    prefix: 'function.',
    messagesIn(body, records) {
      const stored: Progress & { tenant: StoredRecord; object: FissionFunction; state: FunctionState } =
        JSON.parse(body);
      const { milestone, object, state } = stored;
      if (!milestone) return [];
      const { name, uid } = object.metadata;
      const hasFailed = milestone === 'failed';
      const revision = (hasFailed ? rolloutOf(object)?.revision : undefined) ?? activeNumberOf(object);
      const then = fromStored(stored.tenant);
      const data = {
        tenant: tenantData(present(records, then.name, then.tenancy) ?? then),
        function: { name, uid, revision },
        error: hasFailed ? (state.health.message ?? null) : undefined,
      };
      return [{ type: `function.${milestone}`, data }];
    },
  },
  jobs: {
    prefix: 'job.',
    messagesIn(body, records) {
      const job = jobIn({ body });
      if (job.status !== 'DEAD') return [];
      const data = {
        tenant: tenantNamedIn(job, records),
        function: { name: job.functionName, uid: job.functionUid },
        job: {
          id: job.id,
          reason: job.reason ?? null,
          attempts: latestOf(job)?.number ?? 0,
          schedule: job.schedule?.name ?? null,
        },
      };
      return [{ type: 'job.dead', data }];
    },
  },
  limits: {
    prefix: 'limit.',
    messagesIn(body, records) {
      const event: LimitEvent = JSON.parse(body);
      const { kind, limit: name, used, most } = event;
      const data = { tenant: tenantNamedIn(event, records), limit: { name, used, most } };
      return [{ type: kind === 'REACHED' ? 'limit.reached' : 'limit.nearing', data }];
    },
  },
};

/** A successor of its name is another customer. */
function present(records: Records, name: string, tenancy: string): Tenant | undefined {
  const record = records.get(name);
  return record?.tenancy === tenancy ? record : undefined;
}

function tenantNamedIn(
  { tenant: name, tenancy }: { tenant: string; tenancy: string },
  records: Records,
): object {
  return tenantData(
    present(records, name, tenancy) ?? { ...blankSettings, name, uid: uidOf(tenancy), tenancy },
  );
}

function tenantData(tenant: Omit<Tenant, 'createdAt'>): object {
  const { name, uid, tenancy, displayName = null, labels, plan = null, metadata = null, suspended } = tenant;
  return { name, uid, tenancy, displayName, labels, plan, metadata, suspended };
}
