import { ignoring, type ObjectRef } from '../../cluster/index.ts';
import type { LogQuery, PodLogs } from '../../cluster/pod-logs.ts';
import { backoffDelay } from '../../lib/backoff.ts';
import { type Clock, finishesWithin, sleep } from '../../lib/clock.ts';
import { messageOf } from '../../lib/errors.ts';
import { onAbort } from '../../lib/signals.ts';
import { type CallLines, LiveOutput } from '../call-tags.ts';
import { inSmallPieces, outputThrottle } from '../output-throttle.ts';
import type { LogStreams } from './log-streams.ts';
import { LogPosition, StampReader } from './stamped-text.ts';

/** `ending`: it runs, but its pod is being deleted. `ended`: it may be started again. `gone`: with its pod. */
export type Stage = 'running' | 'ending' | 'ended' | 'gone';

export interface ContainerLogDeps {
  readonly clock: Clock;
  readonly logs: PodLogs;
  readonly streams: LogStreams;
  readonly node: string;
  readonly pod: ObjectRef;
  readonly container: string;
  readonly signal: AbortSignal;
  /** Whether the pod had its function before this leader's term, so that its log may be of any length. */
  readonly takenOver: boolean;
  /** The stamp of the last line that an earlier leader stored, if one did. */
  bookmark(): Promise<string | undefined>;
  /** As far as is known. */
  stage(): Stage;
  /** A notice of ours has no stamp. */
  write(at: number, written: CallLines, stamp?: string): void;
}

interface Reading {
  readonly by?: keyof PodLogs;
  /** If the text begins after this stamp, lines may be missing. The reading then passes on nothing, and gives false. */
  readonly joining?: string;
}

/** What a new leader takes over of a running container's log, if no line of it is stored. */
const linesTakenOver = 1000;
/** To find a time the kubelet parses the whole file, unless it is asked for no more than the end. */
const linesPolled = 200;
const rotationNotice = 'The node rotated this log before it was read, so lines may be missing here.';
const polling = { firstMs: 1000, maxMs: 10_000 };
const shortestRestMs = 250;
const refreshPatienceMs = 2000;
const demandHalfLifeMs = 10_000;
/** A new instance, and one whose log somebody reads, count as if they had just written this many characters. */
const demandOfInterest = 1000;

/**
 * Reads the log of one of a pod's containers, each line once, across its restarts and any failure. It is streamed
 * while its node has a stream to spare, and otherwise polled: less and less often for as long as it is quiet.
 */
export class ContainerLog {
  /** Why it cannot be read, while it cannot. */
  problem: string | undefined;
  readonly #deps: ContainerLogDeps;
  readonly #throttle = outputThrottle();
  readonly #output: LiveOutput;
  /** Set by the first poll that succeeds, or from a bookmark. */
  #position: LogPosition | undefined;
  #seen: { readonly run: string; readonly stage: Stage } | undefined;
  #hasRestarted = false;
  #isReading = false;
  #quietPolls = 0;
  #poll = { startedAt: 0, succeeded: Promise.resolve(true) };
  #rest = Promise.resolve();
  #wake = new AbortController();
  #stream = new AbortController();
  /** The characters that it has written, of which older ones count less and less. */
  #demand: { readonly amount: number; readonly at: number };

  constructor(deps: ContainerLogDeps) {
    this.#deps = deps;
    this.#output = new LiveOutput(deps.clock, 'container', (completed) => this.#pass(completed));
    this.#demand = { amount: demandOfInterest, at: deps.clock.now() };
    onAbort(deps.signal, () => {
      this.#stream.abort();
      this.#wake.abort();
    });
  }

  /** Call it on each change of the pod, with the id of the container's latest run. */
  observe(run: string): void {
    const [seen, stage] = [this.#seen, this.#deps.stage()];
    if (seen?.run === run && seen.stage === stage) return;
    this.#seen = { run, stage };
    if (seen && seen.run !== run) this.#hasRestarted = true;
    this.#wake.abort();
    if (!this.#isReading) void this.#keepReading();
  }

  /** For somebody who is about to read the lines. Resolves once the latest are in, unless that takes long. */
  async refresh(): Promise<void> {
    const { clock } = this.#deps;
    this.#addDemand(Math.max(0, demandOfInterest - this.#demandNow()));
    if (Math.abs(clock.now() - this.#poll.startedAt) >= shortestRestMs) {
      this.#wake.abort();
      await this.#rest;
    }
    await finishesWithin(clock, refreshPatienceMs, this.#poll.succeeded);
  }

  async #keepReading(): Promise<void> {
    const { clock, signal, stage } = this.#deps;
    this.#isReading = true;
    while (!signal.aborted && stage() !== 'gone') {
      const hadEnded = stage() === 'ended';
      this.#wake = new AbortController();
      this.#quietPolls++;
      this.#poll = { startedAt: clock.now(), succeeded: this.#tryToCatchUp() };
      if (await this.#poll.succeeded) {
        if (!hadEnded) await this.#streamIfRoom();
        else if (stage() === 'ended' && !this.#hasRestarted) break;
      }
      // A log goes with its pod, so the last lines cannot wait.
      const restMs = stage() === 'ending' ? shortestRestMs : backoffDelay(polling, this.#quietPolls || 1);
      this.#rest = sleep(clock, restMs, this.#wake.signal);
      await this.#rest;
    }
    this.#output.end();
    this.problem = undefined;
    this.#isReading = false;
  }

  async #tryToCatchUp(): Promise<boolean> {
    const { pod, signal, clock, stage, write } = this.#deps;
    try {
      await (this.#position ? this.#catchUp(this.#position) : this.#begin());
      this.problem = undefined;
      return true;
    } catch (error) {
      if (signal.aborted || stage() !== 'running') return false;
      const isNews = this.problem === undefined;
      this.problem = `The log of ${pod.name} cannot be read: ${messageOf(error)}`;
      if (isNews) write(clock.now(), { requestId: undefined, lines: [this.problem] });
      return false;
    }
  }

  async #begin(): Promise<void> {
    const { takenOver, bookmark } = this.#deps;
    const stored = takenOver ? await bookmark() : undefined;
    if (stored === undefined && !this.#hasRestarted) {
      await this.#read(takenOver ? { tailLines: linesTakenOver } : {});
    } else {
      this.#position = new LogPosition(stored);
      await this.#catchUp(this.#position);
    }
  }

  async #catchUp(position: LogPosition): Promise<void> {
    if (!this.#hasRestarted && (await this.#read({ tailLines: linesPolled }, { joining: position.stamp })))
      return;
    // The rest of what came before may be in an earlier run's log, even if the pod does not show a restart yet.
    const run = this.#seen?.run;
    const hasEarlierRun = await this.#read({ previous: true }).catch(ignoring('Invalid'));
    if (!hasEarlierRun && !this.#hasRestarted && position.stamp) {
      if (await this.#read({}, { joining: position.stamp })) return;
      this.#deps.write(this.#deps.clock.now(), { requestId: undefined, lines: [rotationNotice] });
    }
    if (this.#hasRestarted) this.#output.end();
    this.#hasRestarted &&= this.#seen?.run !== run;
    await this.#read({});
  }

  async #streamIfRoom(): Promise<void> {
    const { streams, node, signal, stage } = this.#deps;
    // A stream of the new run would lead past the last lines of the old one.
    if (signal.aborted || this.#hasRestarted) return;
    const stream = new AbortController();
    this.#stream = stream;
    const need = (): number => (stage() === 'ending' ? Number.MAX_VALUE : this.#demandNow());
    await streams
      .runIfRoom(node, need, stream, async () => {
        await this.#read({ signal: stream.signal }, { by: 'followLog' });
        if (!stream.signal.aborted) this.#output.end();
      })
      // The next poll goes on from where it broke, and reports a failure that lasts.
      .catch(() => {});
  }

  /** Passes on what is new. */
  async #read(query: Partial<LogQuery>, { by = 'readLog', joining }: Reading = {}): Promise<boolean> {
    const { logs, pod, container, signal, clock } = this.#deps;
    const sinceTime = this.#position?.stamp || undefined;
    const log = await logs[by](pod, { container, timestamps: true, sinceTime, signal, ...query });
    this.#position ??= new LogPosition();
    const [stamps, unread] = [new StampReader(), this.#position.startReading()];
    let isJoined = joining === undefined;
    for await (const text of inSmallPieces(log)) {
      for (const part of stamps.push(text)) {
        isJoined ||= part.stamp <= (joining ?? '');
        if (!isJoined) return false;
        this.#take(unread(part));
      }
      const waitMs = this.#throttle(text);
      if (waitMs > 0) await sleep(clock, waitMs, signal);
    }
    return true;
  }

  #take(text: string): void {
    if (text === '') return;
    this.#quietPolls = 0;
    this.#addDemand(text.length);
    this.#output.push(text);
  }

  #pass(completed: CallLines[]): void {
    const { clock, write } = this.#deps;
    const stamp = this.#position?.stamp ?? '';
    for (const written of completed) write(Date.parse(stamp) || clock.now(), written, stamp);
  }

  #demandNow(): number {
    const { amount, at } = this.#demand;
    return amount / 2 ** (Math.max(0, this.#deps.clock.now() - at) / demandHalfLifeMs);
  }

  #addDemand(amount: number): void {
    this.#demand = { amount: this.#demandNow() + amount, at: this.#deps.clock.now() };
  }
}
