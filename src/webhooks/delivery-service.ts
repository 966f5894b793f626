import { randomUUID } from 'node:crypto';
import { eventTypes, testType } from '../client/webhook-events.ts';
import { firstKeyAt } from '../history/keys.ts';
import { revive } from '../history/queue/attempts.ts';
import type { JobChange, QueueEdit } from '../history/queue/edit.ts';
import type { JobQueue } from '../history/queue/index.ts';
import type { JobStatus } from '../history/queue/job.ts';
import {
  type Backlog,
  backlogs,
  countJobs,
  type JobFilter,
  jobWithId,
  pageOfJobs,
} from '../history/queue/queries.ts';
import { readMessages } from '../history/queue/rows.ts';
import { wake } from '../history/queue/turns.ts';
import { quote, Refusal, refusal } from '../lib/refusal.ts';
import { addDelivery, type Delivery } from './delivery.ts';
import { typesProblem, type Webhook } from './webhook.ts';
import type { WebhookService } from './webhook-service.ts';

export interface DeliveryFilter {
  readonly type?: string | undefined;
  readonly statuses?: readonly JobStatus[] | undefined;
}

/** Finds deliveries, and sends them again. */
export class DeliveryService {
  readonly #queue: JobQueue;
  readonly #webhooks: WebhookService;

  constructor(queue: JobQueue, webhooks: WebhookService) {
    this.#queue = queue;
    this.#webhooks = webhooks;
  }

  /** Nothing once its webhook is deleted. */
  async get(id: string): Promise<Delivery | undefined> {
    const delivery = await this.#queue.read((sql) => jobWithId(sql, id));
    return delivery && this.webhookOf(delivery) && delivery;
  }

  webhookOf({ tenancy }: Pick<Delivery, 'tenancy'>): Webhook | undefined {
    return this.#webhooks.withId(tenancy);
  }

  /** Newest event first. */
  page(
    webhook: Webhook,
    filter: DeliveryFilter,
    before: string | undefined,
    limit: number,
  ): Promise<Delivery[]> {
    const search = searchOf(webhook, filter);
    return this.#queue.read((sql) => pageOfJobs(sql, search, before, limit));
  }

  count(webhook: Webhook, filter: DeliveryFilter): Promise<number> {
    return this.#queue.read((sql) => countJobs(sql, searchOf(webhook, filter)));
  }

  /** The body that it sends, or the beginning of the last one that it got back. */
  async bodyOf({ id }: Delivery, of: 'request' | 'answer'): Promise<Buffer | undefined> {
    return (await this.#queue.read((sql) => readMessages(sql, `job_${of}s`, [id]))).get(id)?.body;
  }

  /** One for each webhook that has unfinished deliveries. */
  backlogs(): Promise<Backlog[]> {
    return this.#queue.read(backlogs);
  }

  onChanges(listener: (changes: readonly JobChange[]) => void): void {
    this.#queue.onChanges(listener);
  }

  /** Makes it due now, with all of its attempts and its age again. */
  async redeliver(id: string): Promise<Delivery> {
    const result = await this.#queue.edit(async (edit) => {
      const [delivery] = await edit.load([id]);
      const webhook = delivery && this.webhookOf(delivery);
      if (!delivery || !webhook) return refusal('NOT_FOUND', `There is no delivery ${quote(id)}.`, 'id');
      if (delivery.status === 'RUNNING') return refusal('CONFLICT', 'It is being sent just now.', 'id');
      return whyNotTo(webhook) ?? hurried(edit, await revive(edit, delivery));
    });
    if (result instanceof Refusal) throw result;
    return result;
  }

  /** Does so for a webhook's dead deliveries, of the events from `since` on. Resolves to how many they are. */
  async redeliverDead(
    name: string,
    { type, since = 0 }: { readonly type?: string | undefined; readonly since?: number | undefined } = {},
  ): Promise<number> {
    const webhook = this.#webhooks.require(name);
    const refused = whyNotTo(webhook);
    if (refused) throw refused;
    const count = await this.#queue.changeAll(searchOf(webhook, { type }), 'DEAD', revive, firstKeyAt(since));
    await this.#queue.edit((edit) => resume(edit, webhook.id));
    return count;
  }

  async sendTest(name: string): Promise<Delivery> {
    const webhook = this.#webhooks.require(name);
    const refused = whyNotTo(webhook);
    if (refused) throw refused;
    const test = {
      type: testType,
      data: { webhook: { name } },
      tenant: '',
      position: 0,
      origin: randomUUID(),
    };
    return this.#queue.edit(async (edit) =>
      hurried(edit, await addDelivery(edit, webhook, { ...test, at: edit.now })),
    );
  }
}

/** Ends any pause that an endpoint has asked for, and gives its deliveries a turn. */
export async function resume(edit: QueueEdit, webhookId: string): Promise<void> {
  for (const lane of await wake(edit, [webhookId])) Object.assign(lane, { setbacks: 0, paused_until: 0 });
}

/** Whoever asks for a delivery by hand is watching for it. */
async function hurried(edit: QueueEdit, delivery: Delivery): Promise<Delivery> {
  await resume(edit, delivery.tenancy);
  return delivery;
}

function whyNotTo({ name, disabled }: Webhook): Refusal | undefined {
  return disabled === undefined
    ? undefined
    : refusal('CONFLICT', `The webhook ${quote(name)} is disabled. Enable it first.`);
}

function searchOf({ id }: Webhook, { type, statuses }: DeliveryFilter): JobFilter {
  const problem = type !== undefined && typesProblem([type], [...eventTypes, testType]);
  if (problem) throw refusal('INVALID', problem);
  return { tenancy: id, functionName: type, statuses };
}
