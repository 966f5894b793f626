// A function's request may come to another replica than the call that made it. If its host has not said which call
// that was, every replica is asked what it runs on the function. They learn of one another through the leader.
import { likeliest } from '../../calls/depth.ts';
import type { Invoker } from '../../calls/index.ts';
import type { Election } from '../../cluster/election.ts';
import type { Installation } from '../../cluster/installation.ts';
import { type Clock, sleep } from '../../lib/clock.ts';
import type { Module } from '../../lib/index.ts';
import { SignedMessages } from './signed-messages.ts';

export interface MarkQuery {
  readonly tenantUid: string;
  readonly functionName: string;
  readonly hint: string | undefined;
}

export interface PeerDeps {
  readonly election: Election;
  readonly installation: Installation;
  readonly invoker: Invoker;
}

const greetingMs = 1000;
const forgottenAfterMs = 5000;

export class Peers implements Module {
  /** A follower tells the leader its URL, and is told those of the other followers. */
  readonly greetings: SignedMessages<string, string[]>;
  readonly queries: SignedMessages<MarkQuery, { mark?: string | undefined }>;
  readonly #clock: Clock;
  readonly #election: Election;
  /** By URL, when each was last heard of. */
  readonly #heard = new Map<string, number>();

  constructor(clock: Clock, { election, installation, invoker }: PeerDeps) {
    this.#clock = clock;
    this.#election = election;
    this.greetings = new SignedMessages(installation, 'greeting', (url: string) => {
      this.#heard.set(url, clock.now());
      return [...this.#heard.keys()];
    });
    this.queries = new SignedMessages(
      installation,
      'marks',
      ({ tenantUid, functionName, hint }: MarkQuery) => ({
        mark: likeliest(invoker.marksOn(tenantUid, functionName), hint),
      }),
    );
  }

  async run(signal: AbortSignal): Promise<void> {
    const clock = this.#clock;
    for (; !signal.aborted; await sleep(clock, greetingMs, signal)) {
      const { leaderUrl, ownUrl, leads } = this.#election;
      const others = leaderUrl && ownUrl ? await this.greetings.send(leaderUrl, ownUrl) : undefined;
      if (others) this.#heard.clear();
      for (const url of others ?? []) if (url !== ownUrl) this.#heard.set(url, clock.now());
      // While no leader answers, the last list is the best that there is.
      if (leads)
        for (const [url, at] of this.#heard) if (clock.now() - at > forgottenAfterMs) this.#heard.delete(url);
    }
  }

  /** One that does not answer may be running a call at any depth, and so counts as having one at the least. */
  async marksElsewhere(query: MarkQuery): Promise<string[]> {
    const urls = new Set([this.#election.leaderUrl ?? [], [...this.#heard.keys()]].flat());
    const answers = await Promise.all([...urls].map((url) => this.queries.send(url, query)));
    return answers.flatMap((answer) => (answer ? (answer.mark ?? []) : '0'));
  }
}
