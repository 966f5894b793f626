/**
 * How the host ends on SIGTERM. A function with no listener of its own ends as soon as its calls have. One with
 * a listener ends as any Node.js program does, when nothing is left to wait for, since a listener that uses
 * callbacks has no other way to say that it has finished.
 */
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers';

type Emit = (event: string | symbol, ...args: unknown[]) => boolean;

/** Call it before any code is loaded. `drain` resolves when the host itself keeps nothing open. */
export function endOnSigterm(drain: () => Promise<void>): void {
  const runningIntervals = trackIntervals();
  const keepSignalCaught = (): void => {};

  async function end(args: unknown[]): Promise<void> {
    const listeners = process.rawListeners('SIGTERM').filter((listener) => listener !== keepSignalCaught);
    // These would never let it end. One that a listener starts is part of the clean-up.
    const intervals = runningIntervals();
    await Promise.all([drain(), ...listeners.map((listener) => runListener(listener, args))]);
    if (listeners.length === 0) flushLogsAndExit();
    for (const interval of intervals) interval.unref();
  }

  // `emit` drops the promises that listeners return. Node binds it to a signal when the first listener is added.
  const emit = process.emit.bind(process) as Emit;
  (process as { emit: Emit }).emit = (event, ...args) => {
    if (event !== 'SIGTERM') return emit(event, ...args);
    void end(args);
    return true;
  };
  process.on('SIGTERM', keepSignalCaught);
}

async function runListener(listener: CallableFunction, args: unknown[]): Promise<void> {
  try {
    await Reflect.apply(listener, process, args);
  } catch (error) {
    console.error('A SIGTERM listener failed:', error);
  }
}

/** Node cannot list its timers, and an async hook that did would slow every call. */
function trackIntervals(): () => NodeJS.Timeout[] {
  const started = new Set<WeakRef<NodeJS.Timeout>>();
  const collected = new FinalizationRegistry<WeakRef<NodeJS.Timeout>>((gone) => started.delete(gone));
  const tracking = new Proxy(setInterval, {
    apply(start, _receiver, args) {
      const interval: NodeJS.Timeout = Reflect.apply(start, undefined, args);
      const reference = new WeakRef(interval);
      started.add(reference);
      collected.register(interval, reference);
      return interval;
    },
  });
  for (const owner of [globalThis, timers]) owner.setInterval = tracking;
  syncBuiltinESMExports();
  return () => [...started].flatMap((reference) => reference.deref() ?? []);
}

/** The exit is explicit because the function's timers and connections would keep the process alive. */
function flushLogsAndExit(): void {
  process.stdout.write('', () => process.stderr.write('', () => process.exit(0)));
}
