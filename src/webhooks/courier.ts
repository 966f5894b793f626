import { Agent } from 'undici';
import { dayMs, rowsPerStep } from '../history/pruning.ts';
import type { CutShort } from '../history/queue/attempts.ts';
import type { JobQueue } from '../history/queue/index.ts';
import { type JobRequest, jobStatuses } from '../history/queue/job.ts';
import { accountsAfter, nextJobs, pastDeadline } from '../history/queue/queries.ts';
import { QueueWorker } from '../history/queue/worker.ts';
import { sleep, systemClock } from '../lib/clock.ts';
import { messageOf } from '../lib/errors.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue, type Outcome } from '../lib/keyed-queue.ts';
import { Refusal } from '../lib/refusal.ts';
import { whenAborted } from '../lib/signals.ts';
import type { OwnSecrets } from '../tenants/own-secrets.ts';
import { type Delivery, expire, goneStatus, settle } from './delivery.ts';
import { resume } from './delivery-service.ts';
import type { FanOut, FanOutDeps } from './fan-out.ts';
import { type Sent, send } from './send.ts';
import { maxWebhooks, type Webhook } from './webhook.ts';
import type { WebhookService } from './webhook-service.ts';

export interface CourierDeps extends Pick<FanOutDeps, 'refresh'> {
  readonly queue: JobQueue;
  readonly stored: Pick<OwnSecrets<Webhook>, 'onChange'>;
  readonly webhooks: WebhookService;
  readonly fanOut: FanOut;
  /** How long finished deliveries are kept. */
  readonly keptDays: number;
  /** Once it aborts, no more attempts are started. */
  readonly stopping: AbortSignal;
}

/** Every webhook has room for this many at once, so one that hangs takes none of another's. */
const attemptsAtOnce = 10;
/** How soon a stored event is seen. The wait is for the store, so it goes by the real clock. */
const pollMs = 200;
const pruneMs = 600_000;
const storeAwayMs = 1000;

/** Sends deliveries, on the leader. That is where webhooks are changed, so no attempt has an old URL or secret. */
export class Courier implements Module {
  readonly #basics: Basics;
  readonly #deps: CourierDeps;

  constructor(basics: Basics, deps: CourierDeps) {
    this.#basics = basics;
    this.#deps = deps;
  }

  async lead(term: AbortSignal): Promise<void> {
    const { stored, webhooks, fanOut, refresh } = this.#deps;
    let isFresh = false;
    /** It lasts for as long as there is a webhook. */
    let shift: { readonly end: AbortController; readonly ended: Promise<void> } | undefined;
    const toResume = new Set<string>();

    const review = async (): Promise<Outcome> => {
      if (!isFresh) await refresh(term);
      isFresh = true;
      if (webhooks.list().length === 0) {
        shift?.end.abort();
        await shift?.ended;
        shift = undefined;
      } else if (!shift && !term.aborted) {
        const end = new AbortController();
        shift = { end, ended: this.#work(end.signal) };
      }
      try {
        await this.#resume(toResume);
        await this.#removeOrphans(term);
        await (shift ? this.#prune(term) : fanOut.releaseIfUnused());
      } catch (error) {
        // A store that is away has been reported.
        if (error instanceof Refusal) return { recheckAfterMs: storeAwayMs };
        throw error;
      }
      return shift && { recheckAfterMs: pruneMs };
    };
    const reviews = new KeyedQueue(this.#basics, {
      name: 'webhooks',
      concurrency: 1,
      until: term,
      work: review,
    });
    const stopListening = stored.onChange((previous, current) => {
      if (previous && current && (previous.url !== current.url || previous.disabled !== current.disabled))
        toResume.add(current.id);
      if (previous || current) reviews.add('');
    });
    fanOut.onBetween(() => reviews.add(''), term);
    reviews.add('');

    await whenAborted(term);
    stopListening();
    shift?.end.abort();
    await shift?.ended;
  }

  /** Reads events and makes attempts until the signal aborts. */
  async #work(signal: AbortSignal): Promise<void> {
    const { queue, webhooks, stopping } = this.#deps;
    const agent = new Agent();
    const atOnce = { total: attemptsAtOnce * maxWebhooks };
    const worker = new QueueWorker<Sent>(
      { ...this.#basics, signal },
      // Whatever is running was left by an earlier term, so it is taken up with no wait for its lease.
      { queue, atOnce, isAlone: true, stopping },
      {
        placesOf: () => attemptsAtOnce,
        concurrencyOf: ({ tenancy }) => (enabled(webhooks.withId(tenancy)) ? attemptsAtOnce : 0),
        attempt: (delivery, request, cut) => this.#attempt(agent, delivery, request, cut),
        settle,
        expire,
      },
    );
    await Promise.all([worker.run(signal), this.#readEvents(signal)]);
    await agent.destroy();
  }

  async #readEvents(signal: AbortSignal): Promise<void> {
    for (; !signal.aborted; await sleep(systemClock, pollMs, signal)) {
      await this.#deps.fanOut.catchUp(signal).catch((err: unknown) => {
        if (!(err instanceof Refusal)) this.#basics.log.error({ err }, 'reading events for webhooks failed');
      });
    }
  }

  async #attempt(
    agent: Agent,
    { id, tenancy }: Delivery,
    { body }: JobRequest,
    signal: AbortSignal,
  ): Promise<Sent | CutShort> {
    const [{ clock, log }, { webhooks }] = [this.#basics, this.#deps];
    const webhook = enabled(webhooks.withId(tenancy));
    if (!webhook) return { kind: 'unsent' };
    const sent = await send({ clock, agent }, webhook, { id, body: body.toString() }, signal);
    if (sent.answer?.status !== goneStatus) return sent;
    try {
      if (await webhooks.disable(webhook, `Its endpoint answered ${goneStatus}.`))
        log.warn({ webhook: webhook.name }, 'a webhook is disabled, since its endpoint is gone');
    } catch (error) {
      // Its next delivery meets the same answer.
      log.warn({ webhook: webhook.name, error: messageOf(error) }, 'cannot disable a webhook');
    }
    return sent;
  }

  async #resume(ids: Set<string>): Promise<void> {
    for (const id of ids) {
      await this.#deps.queue.edit((edit) => resume(edit, id));
      ids.delete(id);
    }
  }

  async #removeOrphans(term: AbortSignal): Promise<void> {
    const { queue, webhooks } = this.#deps;
    for (const { tenancy } of await queue.read((sql) => accountsAfter(sql, '', rowsPerStep))) {
      if (webhooks.withId(tenancy)) continue;
      // Running ones come first, since they may become any other.
      for (const status of new Set(['RUNNING', ...jobStatuses] as const))
        await queue.removeAll(term, (edit) => nextJobs(edit, { tenancy }, status, '', rowsPerStep));
    }
  }

  async #prune(term: AbortSignal): Promise<void> {
    const { queue, keptDays } = this.#deps;
    for (const status of ['SUCCEEDED', 'DEAD'] as const)
      await queue.removeAll(term, (edit) =>
        pastDeadline(edit, status, edit.now - keptDays * dayMs, rowsPerStep),
      );
  }
}

const enabled = (webhook: Webhook | undefined): Webhook | undefined =>
  webhook?.disabled === undefined ? webhook : undefined;
