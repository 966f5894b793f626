import { randomBytes } from 'node:crypto';
import { nameProblem } from '../cluster/names.ts';
import type { Clock } from '../lib/clock.ts';
import { KeyedLock } from '../lib/keyed-lock.ts';
import { Problems, quote, type Refusal, refusal } from '../lib/refusal.ts';
import type { OwnSecrets } from '../tenants/own-secrets.ts';
import type { FanOut } from './fan-out.ts';
import {
  formerSecretsAt,
  maxWebhooks,
  newSecret,
  typesProblem,
  urlProblem,
  type Webhook,
} from './webhook.ts';

export interface WebhookServiceDeps {
  readonly clock: Clock;
  readonly stored: OwnSecrets<Webhook>;
  readonly fanOut: Pick<FanOut, 'between'>;
}

export interface WebhookChanges {
  readonly url?: string | undefined;
  readonly types?: readonly string[] | undefined;
  /** Returns it to every type. */
  readonly allTypes?: boolean | undefined;
  readonly enabled?: boolean | undefined;
}

export const overlapSeconds = { usual: 86_400, most: 30 * 86_400 } as const;
const maxFormerSecrets = 4;

/** Makes and changes webhooks. */
export class WebhookService {
  readonly #deps: WebhookServiceDeps;
  readonly #writes = new KeyedLock();

  constructor(deps: WebhookServiceDeps) {
    this.#deps = deps;
  }

  /** By name. */
  list(): Webhook[] {
    return this.#deps.stored.all().sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  get(name: string): Webhook | undefined {
    return this.#deps.stored.get(name);
  }

  withId(id: string): Webhook | undefined {
    return this.#deps.stored.all().find((webhook) => webhook.id === id);
  }

  require(name: string): Webhook {
    const webhook = this.get(name);
    if (!webhook) throw noSuchWebhook(name);
    return webhook;
  }

  async create(input: {
    name: string;
    url: string;
    types?: readonly string[] | undefined;
  }): Promise<Webhook> {
    const [{ clock, stored, fanOut }, { name, url, types }] = [this.#deps, input];
    const problems = problemsIn(input);
    problems.add('name', nameProblem(name));
    problems.throwIfAny();
    return fanOut.between(() =>
      stored.change(name, (present) => {
        if (present)
          throw refusal('ALREADY_EXISTS', `There is already a webhook named ${quote(name)}.`, 'name');
        if (stored.all().length >= maxWebhooks)
          throw refusal('QUOTA_EXCEEDED', `There may be at most ${maxWebhooks} webhooks.`);
        return {
          id: randomBytes(12).toString('hex'),
          name,
          url,
          types: types && [...new Set(types)],
          secret: newSecret(),
          formerSecrets: [],
          createdAt: clock.now(),
        };
      }),
    );
  }

  async update(name: string, changes: WebhookChanges): Promise<Webhook> {
    problemsIn(changes).throwIfAny();
    const { url, types, allTypes, enabled } = changes;
    return this.#deps.fanOut.between(() =>
      this.#change(name, (webhook) => ({
        ...webhook,
        ...(url !== undefined && { url }),
        ...((types || allTypes) && { types: types && [...new Set(types)] }),
        ...(enabled !== undefined && { disabled: enabled ? undefined : 'An admin disabled it.' }),
      })),
    );
  }

  /** No earlier secret signs for longer than the overlap. */
  async rotateSecret(name: string, overlap: number = overlapSeconds.usual): Promise<Webhook> {
    const problems = new Problems();
    problems.requireWithin('overlapSeconds', overlap, 0, overlapSeconds.most);
    problems.throwIfAny();
    return this.#change(name, (webhook) => {
      const now = this.#deps.clock.now();
      const end = now + overlap * 1000;
      const formerSecrets = [{ secret: webhook.secret, until: end }, ...formerSecretsAt(webhook, now)]
        .map(({ secret, until }) => ({ secret, until: Math.min(until, end) }))
        .filter(({ until }) => until > now);
      // To drop the oldest would lock out a receiver that has yet to take up any of the others.
      if (formerSecrets.length > maxFormerSecrets)
        throw refusal(
          'CONFLICT',
          `${maxFormerSecrets} earlier secrets still sign. Wait for one to end, or end them all with an overlap of 0.`,
        );
      return { ...webhook, secret: newSecret(), formerSecrets };
    });
  }

  /** Resolves to what is gone. */
  delete(name: string): Promise<Webhook> {
    return this.#writes.run(name, async () => {
      const webhook = this.require(name);
      await this.#deps.stored.delete(name);
      return webhook;
    });
  }

  /** For an endpoint that wants no more. Tells whether it did so, which it does not if the URL has changed since. */
  async disable({ id, name, url }: Webhook, reason: string): Promise<boolean> {
    let isDue = false;
    await this.#change(name, (present) => {
      isDue = present.id === id && present.url === url && present.disabled === undefined;
      return isDue ? { ...present, disabled: reason } : present;
    });
    return isDue;
  }

  async #change(name: string, changed: (webhook: Webhook) => Webhook): Promise<Webhook> {
    // Text that is no name must not get into a request to the Cluster.
    this.require(name);
    return this.#writes.run(name, () =>
      this.#deps.stored.change(name, (present) => {
        if (!present) throw noSuchWebhook(name);
        return changed(present);
      }),
    );
  }
}

const noSuchWebhook = (name: string): Refusal =>
  refusal('NOT_FOUND', `There is no webhook named ${quote(name)}.`, 'name');

function problemsIn({ url, types, allTypes }: WebhookChanges): Problems {
  const problems = new Problems();
  if (url !== undefined) problems.add('url', urlProblem(url));
  if (types) problems.add('types', allTypes ? 'Give either types or allTypes.' : typesProblem(types));
  return problems;
}
