// Followers tell the leader of the calls that they have on services, so that it scales those for them too. They also
// tell it of the calls of tenants that have limits, and are told in return of those on all the other replicas.
import type { Meters } from '../../calls/meters.ts';
import type { TenantLoad } from '../../calls/tenant-meter.ts';
import type { Election } from '../../cluster/election.ts';
import type { Installation } from '../../cluster/installation.ts';
import type { Executor } from '../../executor/index.ts';
import type { ServiceCalls } from '../../executor/tenant-runtime.ts';
import { sleep } from '../../lib/clock.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { SignedMessages } from './signed-messages.ts';

interface Loads {
  readonly replica: string;
  /** A replica of an earlier version sends none. */
  readonly tenants?: readonly TenantLoad[];
}

interface Report extends Loads {
  readonly services: readonly ServiceCalls[];
}

const intervalMs = 250;
const forgottenAfterMs = 3000;

export interface LoadReportDeps {
  readonly election: Election;
  readonly installation: Installation;
  readonly executor: Executor;
  readonly meters: Meters;
}

export class LoadReports implements Module {
  readonly reports: SignedMessages<Report, { news?: Loads[] }>;
  readonly #basics: Basics;
  readonly #deps: LoadReportDeps;
  /** By follower: when it last reported, and what it has yet to be told. */
  readonly #followers = new Map<string, { at: number; news: Loads[] }>();

  constructor(basics: Basics, deps: LoadReportDeps) {
    this.#basics = basics;
    this.#deps = deps;
    this.reports = new SignedMessages(deps.installation, 'report', (report: Report) => {
      const { replica, services, tenants = [] } = report;
      for (const each of services) deps.executor.noteCallsOf(replica, each);
      deps.meters.noteLoadsOf(replica, tenants);
      this.#passOn(replica, tenants);
      const news = this.#followers.get(replica)?.news;
      this.#followers.set(replica, { at: basics.clock.now(), news: [] });
      return { news };
    });
  }

  async run(signal: AbortSignal): Promise<void> {
    const { election, executor, meters } = this.#deps;
    for (;;) {
      await sleep(this.#basics.clock, intervalMs, signal);
      if (signal.aborted) return;
      const { leaderUrl, replicaId: replica } = election;
      const tenants = meters.takeLoads();
      this.#passOn(replica, tenants);
      if (!leaderUrl) continue;
      // One that fails is not sent again. Its calls are then missing from the others' counts until they read the history.
      const answer = await this.reports.send(leaderUrl, {
        replica,
        services: executor.serviceCalls(),
        tenants,
      });
      for (const each of answer?.news ?? []) meters.noteLoadsOf(each.replica, each.tenants ?? []);
    }
  }

  #passOn(replica: string, tenants: readonly TenantLoad[]): void {
    for (const [follower, { at, news }] of this.#followers) {
      if (this.#basics.clock.now() - at > forgottenAfterMs) this.#followers.delete(follower);
      else if (follower !== replica && tenants.length > 0) news.push({ replica, tenants });
    }
  }
}
