import type { ObjectRef } from '../../cluster/index.ts';
import type { PodLogs } from '../../cluster/pod-logs.ts';
import { backoffDelay } from '../../lib/backoff.ts';
import { type Clock, sleep } from '../../lib/clock.ts';
import { messageOf } from '../../lib/errors.ts';
import { type CallLines, CallTagReader } from '../call-tags.ts';
import { inSmallPieces, outputThrottle } from '../output-throttle.ts';
import { StampReader } from './stamped-text.ts';

export interface ContainerLogDeps {
  readonly clock: Clock;
  readonly logs: PodLogs;
  readonly pod: ObjectRef;
  readonly container: string;
  readonly signal: AbortSignal;
  /** Whether the pod had its function before this leader's term, so that its log may be of any length. */
  readonly takenOver: boolean;
  /** The stamp of the last line that an earlier leader stored, if one did. */
  bookmark(): Promise<string | undefined>;
  /** Whether the container runs, as far as is known. */
  isRunning(): boolean;
  /** A notice of ours has no stamp. */
  write(at: number, written: CallLines, stamp?: string): void;
}

/** What a new leader takes over of a running container's log, if no line of it is stored. */
const linesTakenOver = 1000;
const reopening = { firstMs: 250, maxMs: 10_000 };

/** Follows the log of one of a pod's containers, across its restarts and any break in the stream. */
export class ContainerLog {
  /** Why it cannot be read, while it cannot. */
  problem: string | undefined;
  /** Resolves when the latest attempt to open it has had a result. */
  opened: Promise<unknown> = Promise.resolve();
  readonly #deps: ContainerLogDeps;
  readonly #throttle = outputThrottle();
  #following = false;
  #lastStamp = '';

  constructor(deps: ContainerLogDeps) {
    this.#deps = deps;
  }

  /** Reads what is new, and goes on for as long as the container runs. */
  async follow(): Promise<void> {
    const { clock, signal, isRunning } = this.#deps;
    if (this.#following) return;
    this.#following = true;
    for (let breaks = 1; !signal.aborted; breaks++) {
      const before = this.#lastStamp;
      await this.#read().catch((error: unknown) => this.#noteFailure(error));
      if (this.#lastStamp !== before) breaks = 1;
      // The end of the stream comes before the news that the container has ended.
      await sleep(clock, backoffDelay(reopening, breaks), signal);
      if (!isRunning()) break;
    }
    this.problem = undefined;
    this.#following = false;
  }

  async #read(): Promise<void> {
    const { signal, clock, write } = this.#deps;
    const opening = this.#open();
    this.opened = opening.catch((error: unknown) => this.#noteFailure(error));
    const stream = await opening;
    const seenUpTo = this.#lastStamp;
    this.problem = undefined;

    const stamps = new StampReader();
    const tags = new CallTagReader();
    let stamp = '';
    const pass = (completed: CallLines[]): void => {
      if (completed.length > 0 && stamp > this.#lastStamp) this.#lastStamp = stamp;
      for (const written of completed) write(Date.parse(stamp) || clock.now(), written, stamp);
    };
    try {
      for await (const text of inSmallPieces(stream)) {
        for (const part of stamps.push(text)) {
          stamp = part.stamp;
          if (stamp > seenUpTo) pass(tags.push(part.text));
        }
        const waitMs = this.#throttle(text);
        if (waitMs > 0) await sleep(clock, waitMs, signal);
      }
    } catch (error) {
      // The line that the break cut off is read again, but earlier ones are not.
      for (const written of tags.takeSetAside())
        write(Date.parse(stamp) || clock.now(), written, this.#lastStamp);
      throw error;
    }
    pass(tags.end());
  }

  async #open(): Promise<AsyncIterable<string>> {
    const { logs, pod, container, signal, takenOver, bookmark } = this.#deps;
    if (takenOver && !this.#lastStamp) this.#lastStamp = (await bookmark()) ?? '';
    const start = takenOver ? { tailLines: linesTakenOver } : {};
    const from = this.#lastStamp ? { sinceTime: this.#lastStamp } : start;
    return logs.followLog(pod, { container, timestamps: true, signal, ...from });
  }

  #noteFailure(error: unknown): void {
    const { pod, signal, clock, isRunning, write } = this.#deps;
    if (signal.aborted || !isRunning()) return;
    const isNews = this.problem === undefined;
    this.problem = `The log of ${pod.name} cannot be read: ${messageOf(error)}`;
    if (isNews) write(clock.now(), { requestId: undefined, lines: [this.problem] });
  }
}
