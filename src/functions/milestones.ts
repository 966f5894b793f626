// What a function's change means to other systems. It is told as the change is published, and stored with its
// event, since the event before may be pruned by the time that this one is read.
import { liveRolloutOf, rolloutOf } from '../cluster/revisions.ts';
import type { FunctionView } from './views/function-view.ts';

export interface Progress {
  readonly milestone?: 'deployed' | 'failed' | 'deleted' | undefined;
  /** The last revision that was READY, or 0 for none. It is left out if that is the active one. */
  readonly lastReady?: number | undefined;
}

/** Of the revision that was last deployed, which may not serve. */
const latestNumberOf = ({ object, activeRevision }: FunctionView): number =>
  rolloutOf(object)?.revision ?? activeRevision;

/** A function is deployed when it is READY with another revision than last time, so a recovery is no deploy. */
export function progressOf(
  before: (Progress & { view: FunctionView }) | undefined,
  view: FunctionView,
): Progress {
  const { object, health, activeRevision } = view;
  const lastReady = before ? (before.lastReady ?? before.view.activeRevision) : 0;
  // A first revision is READY even while it is being checked, since no other serves meanwhile.
  const isOnTrial = liveRolloutOf(object)?.revision === activeRevision;
  if (health.status === 'READY' && !isOnTrial)
    return { milestone: lastReady === activeRevision ? undefined : 'deployed' };
  const hadFailed =
    before?.view.health.status === 'FAILED' && latestNumberOf(before.view) === latestNumberOf(view);
  return {
    milestone: health.status === 'FAILED' && !hadFailed ? 'failed' : undefined,
    lastReady: lastReady === activeRevision ? undefined : lastReady,
  };
}
