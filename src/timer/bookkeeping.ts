// Settles schedules in one transaction of the queue: their jobs, their entries and their accounts are stored together.
import type { TimeTrigger } from '../cluster/fission.ts';
import {
  accountsOf,
  dropEntriesAfter,
  idOf,
  type Posting,
  post,
  type ScheduleAccount,
  type ScheduleKey,
  type SlotEntry,
} from '../history/ledgers/slots.ts';
import type { QueueEdit } from '../history/queue/edit.ts';
import { isUnfinished, type Job } from '../history/queue/job.ts';
import { jobsOfSeries } from '../history/queue/queries.ts';
import type { JobService } from '../jobs/job-service.ts';
import { latenessAllowedMs } from '../jobs/missed.ts';
import type { Target } from '../jobs/targets.ts';
import { Refusal } from '../lib/refusal.ts';
import type { Tenant } from '../tenants/record.ts';
import { type Era, type Situation, type Stretch, settle, stretchOf } from './settlement.ts';
import { callOf, jobFor, seriesOf, withdraw } from './slot-jobs.ts';
import { lastSlotOf, readSchedule, runOptionsOf } from './time-trigger.ts';

/** A schedule as the leader has seen it. */
export interface Sighting extends Pick<Situation, 'watchedFrom' | 'hindrance'> {
  readonly tenant: Tenant;
  readonly trigger: TimeTrigger;
  readonly fn: Target['fn'] | undefined;
  /** Those since it was last settled. */
  readonly earlier: readonly Era[];
  readonly present: Era;
}

export interface Settled {
  readonly settled: number;
  readonly next: number | undefined;
}

export interface BookkeepingDeps {
  readonly jobs: Pick<JobService, 'add'>;
  readonly history: { readonly createdAt: number };
}

const keyOf = ({ tenant, trigger }: Sighting): ScheduleKey => ({
  tenancy: tenant.tenancy,
  uid: trigger.metadata.uid,
});
const seriesIn = ({ tenant, trigger }: Sighting): string => seriesOf(tenant.tenancy, trigger.metadata.name);
const originOf = ({ metadata }: TimeTrigger): number => Date.parse(metadata.creationTimestamp);

export async function settleAll<Seen extends Sighting>(
  deps: BookkeepingDeps,
  edit: QueueEdit,
  sightings: readonly Seen[],
): Promise<Array<Seen & Settled>> {
  const unfinished = await jobsOfSeries(edit, sightings.map(seriesIn));
  const accounts = await accountsOf(edit.sql, sightings.map(keyOf));
  await edit.accounts.fetch(
    sightings.flatMap(({ tenant: { name, tenancy }, fn }) =>
      fn ? { tenant: name, tenancy, functionName: fn.metadata.name, functionUid: fn.metadata.uid } : [],
    ),
  );
  const postings: Posting[] = [];
  const results: Array<Seen & Settled> = [];
  for (const sighting of sightings) {
    const [stored, series] = [accounts.get(idOf(keyOf(sighting))), seriesIn(sighting)];
    const account = stored ?? newAccount(sighting, deps.history.createdAt);
    const own = unfinished.filter((job) => job.series === series);
    const { next, ...posting } = await settleOne(deps, edit, sighting, account, own);
    if (JSON.stringify(posting.account) !== JSON.stringify(stored)) postings.push(posting);
    results.push({ ...sighting, settled: posting.account.settled, next });
  }
  await post(edit.sql, postings);
  return results;
}

/** Slots from before this history or this tenant began may have been run by another server, so they are left alone. */
function newAccount(sighting: Sighting, historyBegan: number): ScheduleAccount {
  const { tenant, trigger, earlier, present } = sighting;
  const settled = Math.max(
    originOf(trigger),
    lastSlotOf(trigger) ?? Math.max(historyBegan, tenant.createdAt),
  );
  const { cron, pause } = earlier[0] ?? present;
  const names = { tenant: tenant.name, name: trigger.metadata.name };
  return {
    ...keyOf(sighting),
    ...names,
    settled,
    taken: 0,
    standing: { cron, pause },
    call: callOf(trigger),
  };
}

async function settleOne(
  { jobs }: BookkeepingDeps,
  edit: QueueEdit,
  sighting: Sighting,
  account: ScheduleAccount,
  unfinished: readonly Job[],
): Promise<Posting & Pick<Settled, 'next'>> {
  const { tenant, trigger, fn, earlier, present } = sighting;
  const call = callOf(trigger);
  let unfinishedJobs = 0;
  for (const job of unfinished) {
    const left =
      call === account.call
        ? job
        : await withdraw(edit, job, 'Its schedule was given another function, method or path.');
    if (isUnfinished(left)) unfinishedJobs++;
  }

  let { settled, latest } = account;
  let taken = Math.max(account.taken, lastSlotOf(trigger) ?? 0);
  const entries = new Map<number, SlotEntry>();
  // The clock has been set back. Slots that were only skipped have yet to come, and must not hold the schedule up.
  if (settled > Math.max(taken, edit.now + latenessAllowedMs)) {
    settled = Math.max(taken, edit.now);
    latest = cutShort(
      await dropEntriesAfter(edit.sql, account, settled),
      account,
      originOf(trigger),
      settled,
    );
    if (latest) entries.set(latest.number, latest);
  }
  function enter(stretch: Stretch): void {
    latest =
      latest?.reason && latest.reason === stretch.reason
        ? { ...latest, last: stretch.last, count: latest.count + stretch.count }
        : { ...stretch, number: (latest?.number ?? 0) + 1 };
    entries.set(latest.number, latest);
  }

  const settlement = settle({
    ...sighting,
    now: edit.now,
    settled: Math.max(settled, taken),
    origin: originOf(trigger),
    eras: [{ ...account.standing, from: 0 }, ...earlier, present],
    catchUp: runOptionsOf(trigger).catchUp,
    unfinishedJobs,
  });
  for (const stretch of settlement.skipped) enter(stretch);
  for (const slot of settlement.toRun) {
    const alone = { first: slot, last: slot, count: 1 };
    const added = fn && (await jobs.add(edit, { tenant, fn }, ...jobFor(tenant.tenancy, trigger, slot)));
    if (!added || added instanceof Refusal) {
      enter({ ...alone, reason: added ? 'QUEUE_FULL' : 'FUNCTION_MISSING' });
    } else {
      enter({ ...alone, jobId: added.job.id });
      taken = slot;
    }
  }
  const standing = { cron: present.cron, pause: present.pause };
  return {
    account: { ...account, settled: settlement.settled, taken, standing, call, latest },
    entries: [...entries.values()],
    next: settlement.next,
  };
}

function cutShort(
  entry: SlotEntry | undefined,
  { standing }: ScheduleAccount,
  origin: number,
  until: number,
): SlotEntry | undefined {
  const schedule = readSchedule(standing.cron, origin);
  if (!entry || entry.last <= until || 'problem' in schedule) return entry;
  const rest = stretchOf(schedule, entry.first, until);
  return { ...entry, last: rest?.last ?? entry.first, count: 1 + (rest?.count ?? 0) };
}
