import type { ServerResponse } from 'node:http';
import { systemClock } from '../../lib/clock.ts';
import type { Basics } from '../../lib/index.ts';
import { Pacer } from '../../lib/pacer.ts';
import { refusal } from '../../lib/refusal.ts';
import type { Spool } from '../../storage/spool.ts';
import { AuthError } from '../auth/auth-error.ts';
import type { Caller } from '../auth/caller.ts';
import type { ApiLimits } from '../limits.ts';
import { Budget, tenantsPart } from './budget.ts';
import { type Holder, Holding } from './holding.ts';
import { ParkedBody } from './parked-body.ts';
import { type CallCount, type Party, ThreadTurns } from './thread-turns.ts';

const diskPerMemory = 8;
/** What an ordinary request takes. The limit on the rate of requests already covers that. */
const ordinaryMs = 2;
/** Receiving takes time outside any turn: in the kernel, on other threads and to collect garbage. */
const receivedBytesPerMs = 256 * 1024;

export function partyOf(caller: Caller | AuthError | undefined): Party {
  if (!caller || caller instanceof AuthError) return { key: 'strangers', isTenant: false };
  return { key: caller.namespace?.uid ?? 'admins', isTenant: caller.namespace !== undefined };
}

/** What the API's requests have to share, on every transport: the thread, memory and the disk. */
export class Commons {
  readonly turns: ThreadTurns;
  readonly memory: Budget;
  readonly disk: Budget;
  /** Counted in the fields of costly queries. */
  readonly work: Budget;
  readonly spool: Spool;

  constructor(
    basics: Basics,
    { spool, invoker }: { spool: Spool; invoker: CallCount },
    { maxBufferedBytes, maxQueryCost, clientTimeoutSeconds }: ApiLimits,
  ) {
    const budget = (total: number, what: string): Budget =>
      new Budget(basics.clock, { total, what, patienceMs: 2 * clientTimeoutSeconds * 1000 });
    const large = 'large requests and answers at once (TENANTRY_MAX_BUFFERED_BYTES)';
    // How busy the thread is has nothing to do with any clock that a test may move.
    this.turns = new ThreadTurns({ clock: systemClock, signal: basics.signal }, invoker);
    this.memory = budget(maxBufferedBytes, large);
    this.disk = budget(maxBufferedBytes * diskPerMemory, large);
    this.work = budget(maxQueryCost / tenantsPart, 'costly queries at once (TENANTRY_MAX_QUERY_COST)');
    this.spool = spool;
  }

  /** Runs an HTTP request in its turn. Its share lasts until the work is over and the answer has left. */
  async serve(
    caller: Caller | AuthError | undefined,
    response: ServerResponse,
    work: (share: Share) => Promise<void> | void,
  ): Promise<void> {
    const gone = new AbortController();
    const closed = new Promise<void>((resolve) => {
      const onClose = (): void => {
        if (!response.writableEnded) gone.abort(refusal('UNAVAILABLE', 'The request was cancelled.'));
        resolve();
      };
      if (response.destroyed) onClose();
      else response.once('close', onClose);
    });
    const share = new Share(this, partyOf(caller), gone.signal);
    try {
      await share.turn();
      await work(share);
    } finally {
      void closed.then(() => share.end());
    }
  }
}

/** One request's part of the commons. */
export class Share implements Holder {
  readonly party: string;
  readonly gone: AbortSignal;
  /** Each of its pauses waits for another turn. */
  readonly pacer: Pacer;
  readonly request: Holding;
  readonly answer: Holding;
  readonly work: Holding;
  readonly #commons: Commons;
  readonly #party: Party;
  readonly #holdings: Holding[] = [];
  readonly #bodies: ParkedBody[] = [];
  #hasEnded = false;

  constructor(commons: Commons, party: Party, gone: AbortSignal) {
    this.#commons = commons;
    this.party = party.key;
    this.#party = party;
    this.gone = gone;
    this.pacer = new Pacer(() => commons.turns.take(party));
    this.request = this.#holdingOf(commons.memory);
    this.answer = this.#holdingOf(commons.memory);
    this.work = this.#holdingOf(commons.work, 0);
  }

  /** If not, the answer is small enough to be made in one go. */
  get mayHaveLargeAnswer(): boolean {
    return this.answer.held > 0 || this.work.held > 0;
  }

  /** Begins a step that every request has. */
  turn(): Promise<void> {
    return this.pacer.restartAfter(this.#commons.turns.take(this.#party, ordinaryMs));
  }

  /** Waits until more of a long body may be received. */
  afterReceiving(bytes: number): Promise<void> {
    this.#commons.turns.noteBusy(this.#party, bytes / receivedBytesPerMs);
    return this.pacer.pause();
  }

  /** A place for a body that is still arriving. */
  park(): ParkedBody {
    const { spool, memory, disk } = this.#commons;
    const body = new ParkedBody(spool, this.#holdingOf(memory), this.#holdingOf(disk));
    this.#bodies.push(body);
    return body;
  }

  heldOf(budget: Budget): number {
    return this.#holdings.reduce((sum, each) => sum + (each.budget === budget ? each.held : 0), 0);
  }

  hasEnded(): boolean {
    return this.#hasEnded;
  }

  end(): void {
    this.#hasEnded = true;
    for (const body of this.#bodies.splice(0)) void body.discard();
    for (const holding of this.#holdings) holding.release();
  }

  #holdingOf(budget: Budget, free?: number): Holding {
    const holding = new Holding(budget, this, free);
    this.#holdings.push(holding);
    return holding;
  }
}
