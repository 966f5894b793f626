import { type Dispatcher, Pool } from 'undici';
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
  // The router keeps each call's deadline, so the client needs none of its own.
  const options = { headersTimeout: 0, bodyTimeout: 0, connectTimeout: connectTimeoutMs };
  if ('socketPath' in address)
    return new Pool('http://localhost', { ...options, socketPath: address.socketPath });
  const host = address.host.includes(':') ? `[${address.host}]` : address.host;
  return new Pool(`http://${host}:${address.port}`, options);
}
