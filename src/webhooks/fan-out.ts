import type { Logger } from 'pino';
import { eventTypes } from '../client/webhook-events.ts';
import {
  forgetPositions,
  hasPositions,
  markRead,
  type StoredEvent,
  takeUnread,
  type Unread,
  unreadStreams,
} from '../history/events/unread-events.ts';
import type { History } from '../history/index.ts';
import type { QueueEdit } from '../history/queue/edit.ts';
import type { JobQueue } from '../history/queue/index.ts';
import type { Basics } from '../lib/index.ts';
import { KeyedLock } from '../lib/keyed-lock.ts';
import { Listeners } from '../lib/listeners.ts';
import { addDelivery } from './delivery.ts';
import { type Message, type Records, sources } from './messages.ts';
import { type Webhook, wants } from './webhook.ts';

export interface FanOutDeps {
  readonly history: History;
  readonly queue: JobQueue;
  readonly records: Records;
  readonly webhooks: { all(): Webhook[] };
  /** Brings the webhooks up to all that an earlier leader can have written. */
  refresh(signal: AbortSignal): Promise<void>;
}

/** How far the clocks of two replicas may differ. */
const clockSkewMs = 60_000;

/**
 * Makes deliveries of stored events. All webhooks share one position in each stream, which moves in the
 * transaction that stores the deliveries. So an event is neither lost nor read twice, whoever leads next.
 */
export class FanOut {
  readonly #basics: Basics;
  readonly #deps: FanOutDeps;
  readonly #changes = new KeyedLock();
  readonly #listeners: Listeners<[]>;

  constructor(basics: Basics, deps: FanOutDeps) {
    this.#basics = basics;
    this.#deps = deps;
    this.#listeners = new Listeners((err) => basics.log.error({ err }, 'a webhook listener failed'));
  }

  /** Reads all the events that are stored now. */
  async catchUp(until: AbortSignal): Promise<void> {
    const { history, queue } = this.#deps;
    for (const { stream, head } of await history.readStored(unreadStreams)) {
      const step = async (edit: QueueEdit): Promise<boolean> => {
        const unread = (await unreadStreams(edit.sql)).find((each) => each.stream === stream);
        // A deposed leader may not know of every webhook.
        return unread !== undefined && !until.aborted && (await this.#read(edit, unread)) < head;
      };
      while (await queue.edit(step));
    }
  }

  /** Runs a change of who gets which events, so that it holds for all that happens after it, and nothing before. */
  between<T>(change: () => Promise<T>): Promise<T> {
    const [{ signal }, { history, refresh }] = [this.#basics, this.#deps];
    return this.#changes.run('', async () => {
      try {
        await Promise.all([refresh(signal), history.flush()]);
        await this.catchUp(signal);
        return await change();
      } finally {
        this.#listeners.emit();
      }
    });
  }

  /** Called after each `between`, which leaves positions behind even if its change fails. */
  onBetween(listener: () => void, until: AbortSignal): void {
    this.#listeners.add(listener, until);
  }

  /** With no webhook, no event is kept from pruning. */
  releaseIfUnused(): Promise<void> {
    const { history, webhooks } = this.#deps;
    return this.#changes.run('', async () => {
      if (webhooks.all().length === 0 && (await history.readStored(hasPositions)))
        await history.transaction(forgetPositions);
    });
  }

  /** Resolves to the position that it has reached. */
  async #read(edit: QueueEdit, unread: Unread): Promise<number> {
    const { stream, position, head } = unread;
    const { log } = this.#basics;
    const types = eventTypes.filter((type) => type.startsWith(sources[stream].prefix));
    const webhooks = this.#deps.webhooks.all().filter((each) => types.some((type) => wants(each, type)));
    if (webhooks.length === 0) return markRead(edit.sql, stream, head).then(() => head);

    const { events, reached } = await takeUnread(edit.sql, unread);
    const missing = reached - (position ?? reached) - events.length;
    if (missing > 0) log.warn({ stream, missing }, 'events were never stored, so no webhook gets them');
    for (const event of events) {
      const { at, tenant, mark } = event;
      for (const message of messagesIn(event, unread, this.#deps.records, log)) {
        const occurrence = { ...message, at, tenant, position: event.position, origin: `${stream} ${mark}` };
        // Only a history that does not know the webhook, such as one from an older backup, has such old events unread.
        for (const webhook of webhooks)
          if (wants(webhook, message.type) && at >= webhook.createdAt - clockSkewMs)
            await addDelivery(edit, webhook, occurrence);
      }
    }
    return reached;
  }
}

/** One event that cannot be read must not hold up all that follow it. */
function messagesIn(
  { body, position }: StoredEvent,
  { stream }: Unread,
  records: Records,
  log: Logger,
): Message[] {
  try {
    return sources[stream].messagesIn(body, records);
  } catch (err) {
    log.error({ err, stream, position }, 'an event cannot be read for webhooks');
    return [];
  }
}
