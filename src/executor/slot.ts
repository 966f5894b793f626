import type { Socket } from 'node:net';
import { buildConnector, type Dispatcher, Pool } from 'undici';
import type { Address } from '../fetcher/runtime-protocol.ts';
import type { Instance } from '../workloads/index.ts';

const connectTimeoutMs = 2000;

/** An instance as the executor uses it: its connections and its calls. */
export class Slot {
  instance: Instance;
  readonly connections: Dispatcher;
  inFlight = 0;
  lastUsedAt: number;
  /** The calls in a row that were given up without a word from it, and when the first would have timed out. */
  silence: { calls: number; deadline: number } | undefined;
  /** Set once it takes no more calls, to what becomes of it when those in flight have ended. */
  fate: 'release' | 'discard' | undefined;
  /** It is draining only because there were too many, so it can take calls again. */
  isSurplus = false;

  constructor(instance: Instance, now: number) {
    this.instance = instance;
    this.lastUsedAt = now;
    this.connections = connect(instance.address);
  }
}

function connect(address: Address): Pool {
  const socketPath = 'socketPath' in address ? address.socketPath : undefined;
  const open = buildConnector({ socketPath, timeout: connectTimeoutMs });
  return new Pool(originOf(address), {
    // The router keeps each call's deadline, so the client needs none of its own.
    headersTimeout: 0,
    bodyTimeout: 0,
    connect: (options, done) =>
      open(options, (...outcome) => {
        if (outcome[1]) readOnAfterFailedWrite(outcome[1]);
        done(...outcome);
      }),
  });
}

function originOf(address: Address): string {
  if ('socketPath' in address) return 'http://localhost';
  return `http://${address.host.includes(':') ? `[${address.host}]` : address.host}:${address.port}`;
}

type Written = (error?: Error | null) => void;

/**
 * A function may refuse a body, and hang up while that is still being sent. Node.js would drop the connection
 * at the next write, with the answer unread. So a write's error waits until all has been read.
 */
function readOnAfterFailedWrite(socket: Socket): void {
  const { _write: write, _writev: writeMany } = socket;
  const patient =
    (done: Written): Written =>
    (error) => {
      if (error && socket.readable) socket.once('end', () => done(error));
      else done(error);
    };
  socket._write = (chunk, encoding, done) => write.call(socket, chunk, encoding, patient(done));
  socket._writev = (chunks, done) => writeMany?.call(socket, chunks, patient(done));
}
