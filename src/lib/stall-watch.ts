import type { Socket } from 'node:net';

/** Node.js has no public way to tell how far a write has got. Its own timeouts read this too. */
type WritingSocket = Socket & { readonly _handle?: { readonly writeQueueSize: number } | null };

/** Finds the sockets whose peers have stopped taking what is written to them, by looking now and then. */
export class StallWatch {
  readonly #limitMs: number;
  #backlogs = new WeakMap<Socket, { progress: string; since: number }>();

  constructor(limitMs: number) {
    this.#limitMs = limitMs;
  }

  stalled(sockets: Iterable<WritingSocket>, now: number): Socket[] {
    const before = this.#backlogs;
    this.#backlogs = new WeakMap();
    return [...sockets].filter((socket) => {
      const unsent = socket._handle?.writeQueueSize;
      if (!unsent) return false;
      // The writes that have ended, and what is left of the one under way.
      const progress = `${socket.bytesWritten - socket.writableLength} ${unsent}`;
      const last = before.get(socket);
      const since = last?.progress === progress ? last.since : now;
      this.#backlogs.set(socket, { progress, since });
      return now - since >= this.#limitMs;
    });
  }
}
