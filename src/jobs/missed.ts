// A slot's job may wait behind any number of others, but must not run late because nothing could run.
//
// While a function has such jobs and nothing hinders them, its lane is stamped with the time. So an old stamp means
// that they were hindered or that no server looked, and every replica can tell, also one that has just started.
import type { QueueEdit } from '../history/queue/edit.ts';
import type { Job } from '../history/queue/job.ts';
import { lanesWithSeries, seriesJobsOf } from '../history/queue/queries.ts';
import { destinationOf } from './targets.ts';
import { miss } from './transitions.ts';
import { hindranceOf, type Wait, type WaitDeps } from './waits.ts';

/** How long a slot may be kept from running. It covers a restart, and not an outage. */
export const latenessAllowedMs = 60_000;
const stampEveryMs = 5000;
const missedPerRound = 1000;

/** Ends the jobs that have missed their time, and tells whether that was all. */
export async function endMissed(deps: WaitDeps, edit: QueueEdit, steadyForMs: number): Promise<boolean> {
  const lanes = (await lanesWithSeries(edit)).map((lane) => {
    const hindrance = hindranceOf(deps, destinationOf(lane));
    // No wait mends a broken function, so each of its slots says so at once.
    const lateBefore = hindrance?.reason === 'FUNCTION_BROKEN' ? Infinity : edit.now - latenessAllowedMs;
    return { lane, hindrance, lateBefore };
  });
  const suspects = new Map(
    lanes
      .filter(({ lane, lateBefore }) => lane.open_at < lateBefore)
      .map((each) => [each.lane.function_uid, each]),
  );
  let left = missedPerRound;
  for (const job of await seriesJobsOf(edit, [...suspects.keys()])) {
    const suspect = suspects.get(job.functionUid);
    if (!suspect || !canMiss(job) || job.createdAt >= suspect.lateBefore) continue;
    if (left-- === 0) return false;
    await miss(edit, deps.targets, job, causeOf(suspect.hindrance, steadyForMs));
  }
  for (const { lane, hindrance } of lanes)
    if (!hindrance && Math.abs(edit.now - lane.open_at) >= stampEveryMs)
      edit.accounts.lane(lane).open_at = edit.now;
  return true;
}

const canMiss = ({ status, isPunctual, attempts }: Job): boolean =>
  status === 'QUEUED' && isPunctual === true && attempts.length === 0;

function causeOf(hindrance: Wait | undefined, steadyForMs: number): string {
  // A server that has just started serves no tenant yet.
  const isStarting = hindrance?.reason === 'TENANT_NOT_SERVED' && steadyForMs < latenessAllowedMs;
  if (hindrance && !isStarting) return hindrance.message;
  return steadyForMs < latenessAllowedMs
    ? 'No server was running jobs, or the history store was away.'
    : 'The function could not run for a minute.';
}
