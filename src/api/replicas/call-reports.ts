// Followers tell the leader of their calls, for its figures and so that it scales services for them.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import type { CallRecord } from '../../calls/call.ts';
import type { Invoker } from '../../calls/index.ts';
import type { Election } from '../../cluster/election.ts';
import type { Installation } from '../../cluster/installation.ts';
import type { Executor } from '../../executor/index.ts';
import type { ServiceCalls } from '../../executor/tenant-runtime.ts';
import { sleep } from '../../lib/clock.ts';
import { sha256 } from '../../lib/hash.ts';
import { sendJson } from '../../lib/http-listener.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { RecentMap } from '../../lib/recent-map.ts';
import { sameSecret } from '../../lib/secrets.ts';
import type { Figures } from '../../telemetry/figures/figures.ts';

export const reportPath = '/replicas/report';

interface Report {
  readonly replica: string;
  /** Grows with each batch of calls, so that one which is sent again is counted once. */
  readonly batch: number;
  readonly calls: readonly CallRecord[];
  readonly services: readonly ServiceCalls[];
}

const intervalMs = 250;
const timeoutMs = 2000;
const callsPerBatch = 10_000;
/** While no leader can be reached, calls beyond these go uncounted. */
const callsKept = 200_000;

export interface CallReportDeps {
  readonly election: Election;
  readonly installation: Installation;
  readonly invoker: Invoker;
  readonly executor: Executor;
  readonly figures: Figures;
}

export class CallReports implements Module {
  readonly #basics: Basics;
  readonly #deps: CallReportDeps;
  readonly #lastBatches = new RecentMap<string, number>(1000);
  readonly #waiting: CallRecord[] = [];
  #unconfirmed: CallRecord[] = [];
  #batch = 0;
  #sending: Promise<unknown> = Promise.resolve();

  constructor(basics: Basics, deps: CallReportDeps) {
    this.#basics = basics;
    this.#deps = deps;
  }

  async run(signal: AbortSignal): Promise<void> {
    const { invoker, election } = this.#deps;
    invoker.onCall(({ tenant: { name, uid }, ...call }) => {
      if (!election.leads && this.#waiting.length < callsKept)
        this.#waiting.push({ ...call, tenant: { name, uid } });
    }, signal);
    for (;;) {
      await sleep(this.#basics.clock, intervalMs, signal);
      if (signal.aborted) return;
      await this.flush();
    }
  }

  /** Sends what is waiting, once. It never rejects: what fails is sent again next time. */
  flush(): Promise<unknown> {
    this.#sending = this.#sending.then(() => this.#send()).catch(() => {});
    return this.#sending;
  }

  /** The signature covers the body's hash, and is checked first, so that no stranger's body is read. */
  async receive(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [hash = '', signature = ''] = String(request.headers.authorization).split(' ');
    const body = sameSecret(signature, this.#signatureOf(hash)) ? await text(request) : undefined;
    if (body === undefined || sha256(body) !== hash)
      return sendJson(response, 403, { error: 'This is for replicas.' });
    const { replica, batch, calls, services } = JSON.parse(body) as Report;
    if (batch > (this.#lastBatches.get(replica) ?? 0)) {
      this.#lastBatches.set(replica, batch);
      for (const call of calls) this.#deps.figures.count(call);
    }
    for (const each of services) this.#deps.executor.noteCallsOf(replica, each);
    sendJson(response, 200, {});
  }

  async #send(): Promise<void> {
    const { leads, leaderUrl, replicaId } = this.#deps.election;
    if (leads) {
      for (const call of [...this.#unconfirmed.splice(0), ...this.#waiting.splice(0)])
        this.#deps.figures.count(call);
      return;
    }
    if (this.#unconfirmed.length === 0) {
      this.#unconfirmed = this.#waiting.splice(0, callsPerBatch);
      this.#batch++;
    }
    const services = this.#deps.executor.serviceCalls();
    if (!leaderUrl || this.#unconfirmed.length + services.length === 0) return;
    const body = JSON.stringify({
      replica: replicaId,
      batch: this.#batch,
      calls: this.#unconfirmed,
      services,
    } satisfies Report);
    const hash = sha256(body);
    const headers = { authorization: `${hash} ${this.#signatureOf(hash)}` };
    const answer = await fetch(leaderUrl + reportPath, {
      method: 'POST',
      headers,
      body,
      signal: AbortSignal.timeout(timeoutMs),
    });
    await answer.body?.cancel();
    if (answer.ok) this.#unconfirmed = [];
  }

  #signatureOf(hash: string): string {
    return this.#deps.installation.sign('report', hash).toString('base64url');
  }
}
