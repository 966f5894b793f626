import { randomUUID } from 'node:crypto';
import { Agent, request } from 'undici';
import { codeOf, messageOf } from '../../lib/errors.ts';
import type { Basics } from '../../lib/index.ts';
import { onAbort } from '../../lib/signals.ts';
import { signedHeaders } from '../../lib/signed-headers.ts';
import type { Tenant } from '../record.ts';
import type { LeavingTenant, PartReport, Subscriber } from '../subscriber.ts';
import { type Answer, readAnswer } from './answer.ts';

export interface Step {
  readonly name: string;
  readonly url: string;
  readonly after: readonly string[];
  readonly resyncSeconds: number;
  readonly deadlineSeconds?: number | undefined;
  /** More than one while the endpoint moves to a new one. */
  readonly secrets: readonly string[];
}

type Method = 'add' | 'resync' | 'remove';

/** The endpoint is down or busy, which says nothing about the tenant. */
class Outage extends Error {}

/** A part whose work is done by an operator's endpoint. Tenants can read all that it reports or throws. */
export class HttpStep implements Subscriber {
  readonly name: string;
  readonly after: readonly string[];
  readonly durable = true;
  readonly resyncMs: number;
  readonly deadlineMs: number | undefined;
  readonly #basics: Basics;
  readonly #step: Step;
  readonly #partTimeoutMs: number;
  readonly #dispatcher = new Agent();

  constructor(basics: Basics, step: Step, partTimeoutMs: number) {
    this.name = step.name;
    this.after = step.after;
    this.resyncMs = step.resyncSeconds * 1000;
    this.deadlineMs = step.deadlineSeconds && step.deadlineSeconds * 1000;
    this.#basics = basics;
    this.#step = step;
    this.#partTimeoutMs = partTimeoutMs;
    onAbort(basics.signal, () => void this.#dispatcher.destroy());
  }

  add(tenant: Tenant, signal: AbortSignal): Promise<PartReport> {
    return this.#ask('add', tenant, signal);
  }

  /** An outage is no drift. Otherwise it would fail one healthy tenant after another. */
  async resync(tenant: Tenant, signal: AbortSignal): Promise<PartReport> {
    try {
      return await this.#ask('resync', tenant, signal);
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      return { warnings: [`${this.name}: Its last check got no result. ${error.message}`] };
    }
  }

  remove(tenant: LeavingTenant, signal: AbortSignal): Promise<PartReport> {
    return this.#ask('remove', tenant, signal);
  }

  async #ask(method: Method, tenant: LeavingTenant, signal: AbortSignal): Promise<PartReport> {
    const warn = (cause: object): void =>
      this.#basics.log.warn({ step: this.name, method, tenant: tenant.name, ...cause }, 'a step failed');
    const { status, message, warnings, retryAfterMs } = await this.#send(method, tenant, signal).catch(
      (error: unknown) => {
        if (!signal.aborted) warn({ error: messageOf(error) });
        // The error's message has the endpoint's address.
        const code = codeOf(error);
        throw new Outage(`The step could not be reached${code ? ` (${code})` : ''}.`);
      },
    );
    if (status === 202) return { stillWorking: { message, retryAfterMs } };
    if (status >= 200 && status < 300) return { warnings };
    warn({ status });
    // Only here is a message meant for the tenant. Frameworks put paths and exceptions in those of other errors.
    if (status === 422 && message) throw new Error(message);
    if (status >= 300 && status < 400)
      throw new Error(`The step answered ${status}, and redirects are not followed.`);
    const isOutage = status >= 500 || status === 408 || status === 429;
    throw new (isOutage ? Outage : Error)(`The step answered ${status}.`);
  }

  async #send(method: Method, tenant: LeavingTenant, signal: AbortSignal): Promise<Answer> {
    const { clock } = this.#basics;
    const sentAt = clock.now();
    const body = JSON.stringify({
      type: `step.${method}`,
      timestamp: new Date(sentAt).toISOString(),
      step: this.name,
      tenant: described(tenant),
    });
    // Each request has a new id, or a receiver that drops repeats would never say that it has finished.
    const headers = signedHeaders({ id: `step_${randomUUID()}`, sentAt, body }, this.#step.secrets);
    const options = { method: 'POST', headers, body, signal, dispatcher: this.#dispatcher } as const;
    // A check gives up before the part's time limit does, which would count silence as drift.
    const timeoutMs = method === 'resync' ? Math.ceil(this.#partTimeoutMs / 3) : 0;
    const timeouts = { headersTimeout: timeoutMs, bodyTimeout: timeoutMs };
    return readAnswer(await request(this.#step.url, { ...options, ...timeouts }), clock);
  }
}

/** Field by field, since what is passed is a whole record. Each is always there, for the sake of typed receivers. */
function described(tenant: LeavingTenant): object {
  const { name, uid, tenancy, labels, limits, suspended, domains } = tenant;
  const { displayName = null, metadata = null, plan = null, quota = null, purged = false } = tenant;
  const createdAt = new Date(tenant.createdAt).toISOString();
  return {
    name,
    uid,
    tenancy,
    createdAt,
    displayName,
    labels,
    metadata,
    plan,
    quota,
    limits,
    domains,
    suspended,
    purged,
  };
}
