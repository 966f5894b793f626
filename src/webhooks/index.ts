// Webhooks tell other systems what happens to tenants, as Standard Webhooks describes. A webhook and its secrets
// are in the Cluster. The leader reads the stored events, makes a delivery of each for every webhook that wants
// it, and sends those through a queue of their own.
//
// An event that has been stored is never lost: its delivery succeeds, or is kept as dead with the reason. It may
// arrive twice, always with the same id. One endpoint delays no other, and with no webhook nothing is polled.
import type { Cache } from '../cluster/cache.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Secret } from '../cluster/objects.ts';
import { JobQueue } from '../history/queue/index.ts';
import { deliveryLayout } from '../history/queue/layouts.ts';
import type { Basics, Feature } from '../lib/index.ts';
import { OwnSecrets } from '../tenants/own-secrets.ts';
import { Courier, type CourierDeps } from './courier.ts';
import { DeliveryService } from './delivery-service.ts';
import { FanOut, type FanOutDeps } from './fan-out.ts';
import { webhookShape } from './webhook.ts';
import { WebhookService } from './webhook-service.ts';

export interface WebhooksDeps
  extends Pick<FanOutDeps, 'history' | 'records'>,
    Pick<CourierDeps, 'keptDays' | 'stopping'> {
  readonly cluster: CachedCluster;
  readonly ownSecrets: Cache<Secret>;
  /** If so, no other server has changed a webhook. */
  readonly isAlone: boolean;
}

export interface WebhookServices {
  readonly webhooks: WebhookService;
  readonly deliveries: DeliveryService;
}

export function createWebhooks(basics: Basics, deps: WebhooksDeps): Feature<WebhookServices> {
  const { cluster, ownSecrets, history, records, keptDays, stopping, isAlone } = deps;
  const stored = new OwnSecrets(cluster, ownSecrets, 'webhook', webhookShape);
  const queue = new JobQueue(basics, history, deliveryLayout);
  const refresh = async (signal: AbortSignal): Promise<void> => {
    if (!isAlone) await cluster.catchUp(ownSecrets, signal);
  };
  const fanOut = new FanOut(basics, { history, queue, records, webhooks: stored, refresh });
  const webhooks = new WebhookService({ clock: basics.clock, stored, fanOut });
  return {
    services: { webhooks, deliveries: new DeliveryService(queue, webhooks) },
    modules: [new Courier(basics, { queue, stored, webhooks, fanOut, refresh, keptDays, stopping })],
  };
}
