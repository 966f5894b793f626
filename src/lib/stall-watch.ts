import type { Socket } from 'node:net';

/** Node.js has no public way to tell how far a write has got. Its own timeouts read this too. */
type WritingSocket = Socket & {
  readonly _handle?: { readonly bytesWritten: number; readonly writeQueueSize: number } | null;
};

/** Finds the sockets whose peers have stopped taking what is written to them, by looking now and then. */
export class StallWatch {
  readonly #limitMs: number;
  #backlogs = new WeakMap<Socket, { sent: number; since: number }>();

  constructor(limitMs: number) {
    this.#limitMs = limitMs;
  }

  stalled(sockets: Iterable<WritingSocket>, now: number): Socket[] {
    const before = this.#backlogs;
    this.#backlogs = new WeakMap();
    return [...sockets].filter((socket) => {
      const { bytesWritten = 0, writeQueueSize = 0 } = socket._handle ?? {};
      if (writeQueueSize === 0) return false;
      const sent = bytesWritten - writeQueueSize;
      const last = before.get(socket);
      const since = last?.sent === sent ? last.since : now;
      this.#backlogs.set(socket, { sent, since });
      return now - since >= this.#limitMs;
    });
  }
}
