import type { Basics } from '../../lib/index.ts';
import { heldLevelOf, type LimitCrossings } from '../ledgers/limit-crossings.ts';
import type { Step } from './event-log.ts';
import type { StreamDeps } from './event-stream.ts';
import { type LimitEvent, limitEventRows } from './limit-events.ts';
import { StoredFeed, type StoredFollower } from './stored-feed.ts';

export type LimitStep = Step<LimitEvent, LimitEvent>;

export interface LimitFollower extends StoredFollower<LimitEvent> {
  /** Set if its snapshot needs no other. */
  readonly tenancy: string | undefined;
}

export interface LimitFeedDeps extends Pick<StreamDeps, 'history' | 'installation'> {
  readonly crossings: LimitCrossings;
  isServed(owner: Pick<LimitEvent, 'tenant' | 'tenancy'>): boolean;
}

/** Its snapshot has the limits that tenants are near or at. */
export class LimitFeed extends StoredFeed<LimitEvent, LimitEvent, LimitFollower> {
  constructor(basics: Basics, { history, installation, crossings, isServed }: LimitFeedDeps) {
    super(basics, {
      name: 'limits',
      history,
      installation,
      rows: limitEventRows,
      onStored: (listener, until) => crossings.onEvent(listener, until),
      changeOf: (event) => event,
      async *snapshot({ tenancy }, _position, read) {
        for await (const use of crossings.highUses(read, tenancy)) {
          const { until: _, ...seen } = use;
          const kind = heldLevelOf(use, basics.clock.now());
          if (kind && isServed(seen)) yield { kind, ...seen };
        }
      },
    });
  }
}
