// Loaded before the server. On SIGUSR2 it collects garbage, and prints what is still alive.

// Each subscription's source has a signal, which stays alive for as long as anything would wake that source.
const signals = new Set();
globalThis.AbortController = class extends AbortController {
  constructor() {
    super();
    signals.add(new WeakRef(this.signal));
  }
};

process.on('SIGUSR2', () => {
  globalThis.gc();
  globalThis.gc();
  for (const signal of signals) if (!signal.deref()) signals.delete(signal);
  const count = (kind) => process.getActiveResourcesInfo().filter((each) => each === kind).length;
  const { heapUsed, external } = process.memoryUsage();
  const census = {
    sockets: count('TCPSocketWrap'),
    timers: count('Timeout'),
    signals: signals.size,
    bytes: heapUsed + external,
  };
  console.log(`census ${JSON.stringify(census)}`);
});
