// A server that reaches the test cluster through the fault proxy.
import { onTestFinished } from 'vitest';
import { type Clock, systemClock } from '../../src/lib/clock.ts';
import { SystemDocument } from '../generated/operations.ts';
import { type Credentials, type FaultProxy, type Match, startFaultProxy } from './cluster/fault-proxy.ts';
import { type ServerOptions, startServer, type TestServer } from './server.ts';
import { noHealthCheck } from './tenants.ts';

export const onNamespaces: Match = ({ path }) => path === '/api/v1/namespaces';

/** A proxy for one test. */
export async function openProxy(credentials?: Credentials): Promise<FaultProxy> {
  const proxy = await startFaultProxy(credentials);
  onTestFinished(() => proxy.close());
  return proxy;
}

export function startBehind(proxy: FaultProxy, options: ServerOptions = {}): Promise<TestServer> {
  return startServer({
    ...options,
    settings: { ...noHealthCheck, KUBECONFIG: proxy.kubeconfig, ...options.settings },
  });
}

export async function startProxied(options?: ServerOptions) {
  const proxy = await openProxy();
  return { proxy, server: await startBehind(proxy, options) };
}

export async function watchHealth(server: TestServer, name: string) {
  return (await server.admin.send(SystemDocument)).watches.find((watch) => watch.name === name);
}

/** Real time, with a record of the timers asked of it. */
export class CountingClock implements Clock {
  readonly delays: number[] = [];
  readonly pending = new Set<object>();
  readonly now = systemClock.now;

  after(delayMs: number, callback: () => void): () => void {
    const timer = {};
    this.delays.push(delayMs);
    this.pending.add(timer);
    const cancel = systemClock.after(delayMs, () => {
      this.pending.delete(timer);
      callback();
    });
    return () => {
      this.pending.delete(timer);
      cancel();
    };
  }
}
