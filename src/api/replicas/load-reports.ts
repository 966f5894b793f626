// Followers tell the leader of the calls that they have on services, so that it scales those for them too.
import type { Election } from '../../cluster/election.ts';
import type { Installation } from '../../cluster/installation.ts';
import type { Executor } from '../../executor/index.ts';
import type { ServiceCalls } from '../../executor/tenant-runtime.ts';
import { sleep } from '../../lib/clock.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { SignedMessages } from './signed-messages.ts';

interface Report {
  readonly replica: string;
  readonly services: readonly ServiceCalls[];
}

const intervalMs = 250;

export interface LoadReportDeps {
  readonly election: Election;
  readonly installation: Installation;
  readonly executor: Executor;
}

export class LoadReports implements Module {
  readonly reports: SignedMessages<Report, object>;
  readonly #basics: Basics;
  readonly #deps: LoadReportDeps;

  constructor(basics: Basics, deps: LoadReportDeps) {
    this.#basics = basics;
    this.#deps = deps;
    this.reports = new SignedMessages(deps.installation, 'report', ({ replica, services }: Report) => {
      for (const each of services) deps.executor.noteCallsOf(replica, each);
      return {};
    });
  }

  async run(signal: AbortSignal): Promise<void> {
    for (;;) {
      await sleep(this.#basics.clock, intervalMs, signal);
      if (signal.aborted) return;
      const { leaderUrl, replicaId } = this.#deps.election;
      const services = this.#deps.executor.serviceCalls();
      // The next report replaces one that fails.
      if (leaderUrl && services.length > 0)
        await this.reports.send(leaderUrl, { replica: replicaId, services });
    }
  }
}
