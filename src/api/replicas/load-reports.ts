// Followers tell the leader of the calls that they have on services, so that it scales those for them too.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Election } from '../../cluster/election.ts';
import type { Installation } from '../../cluster/installation.ts';
import type { Executor } from '../../executor/index.ts';
import type { ServiceCalls } from '../../executor/tenant-runtime.ts';
import { sleep } from '../../lib/clock.ts';
import { sha256 } from '../../lib/hash.ts';
import { sendJson } from '../../lib/http-listener.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { sameSecret } from '../../lib/secrets.ts';

export const reportPath = '/replicas/report';

interface Report {
  readonly replica: string;
  readonly services: readonly ServiceCalls[];
}

const intervalMs = 250;
const timeoutMs = 2000;

export interface LoadReportDeps {
  readonly election: Election;
  readonly installation: Installation;
  readonly executor: Executor;
}

export class LoadReports implements Module {
  readonly #basics: Basics;
  readonly #deps: LoadReportDeps;

  constructor(basics: Basics, deps: LoadReportDeps) {
    this.#basics = basics;
    this.#deps = deps;
  }

  async run(signal: AbortSignal): Promise<void> {
    for (;;) {
      await sleep(this.#basics.clock, intervalMs, signal);
      if (signal.aborted) return;
      // The next report replaces one that fails.
      await this.#send().catch(() => {});
    }
  }

  /** The signature covers the body's hash, and is checked first, so that no stranger's body is read. */
  async receive(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [hash = '', signature = ''] = String(request.headers.authorization).split(' ');
    const body = sameSecret(signature, this.#signatureOf(hash)) ? await text(request) : undefined;
    if (body === undefined || sha256(body) !== hash)
      return sendJson(response, 403, { error: 'This is for replicas.' });
    const { replica, services } = JSON.parse(body) as Report;
    for (const each of services) this.#deps.executor.noteCallsOf(replica, each);
    sendJson(response, 200, {});
  }

  async #send(): Promise<void> {
    const { leaderUrl, replicaId } = this.#deps.election;
    const services = this.#deps.executor.serviceCalls();
    if (!leaderUrl || services.length === 0) return;
    const body = JSON.stringify({ replica: replicaId, services } satisfies Report);
    const hash = sha256(body);
    const headers = { authorization: `${hash} ${this.#signatureOf(hash)}` };
    const answer = await fetch(leaderUrl + reportPath, {
      method: 'POST',
      headers,
      body,
      signal: AbortSignal.timeout(timeoutMs),
    });
    await answer.body?.cancel();
  }

  #signatureOf(hash: string): string {
    return this.#deps.installation.sign('report', hash).toString('base64url');
  }
}
