// What a server needs in order to be one of several.

import type { IncomingMessage } from 'node:http';
import { answeredByLeader, isPassedOnByReplica } from '../api/replicas/leader-forwarding.ts';
import { LoadReports } from '../api/replicas/load-reports.ts';
import { Peers } from '../api/replicas/peers.ts';
import type { Election } from '../cluster/election.ts';
import type { Installation } from '../cluster/installation.ts';
import type { History } from '../history/index.ts';
import { finishesWithin } from '../lib/clock.ts';
import { messageOf, StartError } from '../lib/errors.ts';
import type { HttpHandlers } from '../lib/http-listener.ts';
import type { Basics, Module } from '../lib/index.ts';
import type { Readiness } from '../lib/readiness.ts';
import type { ControlPlane } from './control-plane.ts';

const handOverMs = 2000;

export class Replication implements Module {
  /** Resolves if this replica finds that it cannot work beside another. */
  readonly impossible: Promise<StartError>;
  readonly peers: Peers;
  readonly #basics: Basics;
  readonly #election: Election;
  readonly #installation: Installation;
  readonly #reports: LoadReports;
  readonly #history: History;
  readonly #streams: ReadonlyArray<{ readonly isOpen: boolean }>;

  constructor(
    basics: Basics,
    sharesArchives: boolean,
    election: Election,
    { installation, executor, history, services }: ControlPlane,
  ) {
    this.#basics = basics;
    this.#election = election;
    this.#installation = installation;
    this.#history = history;
    this.#streams = [services.recordFeed.stream, services.functionFeed.stream];
    this.#reports = new LoadReports(basics, { election, installation, executor, meters: services.meters });
    this.peers = new Peers(basics.clock, { election, installation, invoker: services.invoker });
    const message =
      'Another replica is running, and this one keeps archives on its own disk. Set STORAGE_S3_BUCKET_NAME, or share the archives folder and set TENANTRY_SHARED_DATA_DIR.';
    this.impossible = new Promise((resolve) => {
      // A holder that renews is alive. One that does not may be this server's predecessor.
      if (!sharesArchives)
        election.onHolder((renewed) => renewed && election.leaderUrl && resolve(new StartError(message)));
    });
  }

  async run(signal: AbortSignal): Promise<void> {
    await Promise.all([this.#reports.run(signal), this.peers.run(signal)]);
  }

  /** Whether another replica has passed the request on, and so has settled who made it. */
  hasPassedOn(request: IncomingMessage): boolean {
    return isPassedOnByReplica(this.#installation, request);
  }

  apiPort(own: HttpHandlers, readiness: Readiness): HttpHandlers {
    // A new leader's own records have the dates of its own start, until it has taken over the stored ones.
    const hasTakenOver = (): boolean => !readiness.started || this.#streams.every(({ isOpen }) => isOpen);
    const receiving = (
      handlers: HttpHandlers,
      ...kinds: Array<Pick<Peers['queries'], 'path' | 'receive'>>
    ): HttpHandlers => ({
      ...handlers,
      request(request, response) {
        const kind = kinds.find(({ path }) => path === request.url);
        return kind ? kind.receive(request, response) : handlers.request(request, response);
      },
    });
    const byLeader = answeredByLeader(
      this.#basics,
      { election: this.#election, installation: this.#installation, readiness, hasTakenOver },
      receiving(own, this.#reports.reports),
    );
    return receiving(byLeader, this.peers.greetings, this.peers.queries);
  }

  async handOver(): Promise<void> {
    const { clock, log } = this.#basics;
    // The next leader goes on from the events and log lines that it finds stored.
    const store = (): Promise<unknown> =>
      finishesWithin(
        clock,
        handOverMs / 2,
        this.#history.flush().catch(() => {}),
      );
    const withdrawn = this.#election
      .withdraw(store)
      .catch((error: unknown) => log.warn({ error: messageOf(error) }, 'the Lease is left to lapse'));
    await finishesWithin(clock, handOverMs, withdrawn);
  }
}
