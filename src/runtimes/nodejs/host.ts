/** The Node.js function host: starts empty, is specialized to one function, and then serves it. */
import { closeSync, writeSync } from 'node:fs';
import { currentRequestId } from './current-call.ts';
import { loadService } from './load.ts';
import { createHostServer } from './server.ts';
import { markSiblingCalls } from './sibling-calls.ts';
import { tagOutput } from './tagged-output.ts';
import { endOnSigterm } from './termination.ts';
import { traceOf } from './traces.ts';
import { warmUp } from './warm-up.ts';

const RUNTIME_PORT = 8888;
const READINESS_DESCRIPTOR = 3;

const socketPath = process.env.TENANTRY_HOST_SOCKET;
delete process.env.TENANTRY_HOST_SOCKET;

tagOutput(currentRequestId);
markSiblingCalls();
await warmUp();

const { server, drain } = createHostServer({ load: loadService, loopbackOnly: !socketPath });

server.listen(socketPath ? { path: socketPath } : { port: RUNTIME_PORT }, () => {
  // One call's stray error must not end the others. Set only now, so that a failure to listen is fatal.
  process.on('uncaughtException', (error) => console.error('Uncaught exception:', traceOf(error)));
  process.on('unhandledRejection', (reason) => console.error('Unhandled rejection:', traceOf(reason)));
  endOnSigterm(drain);
  if (socketPath) signalReadiness();
});

function signalReadiness(): void {
  try {
    writeSync(READINESS_DESCRIPTOR, '\n');
    closeSync(READINESS_DESCRIPTOR);
  } catch {
    // Started by hand, with nobody waiting for the signal.
  }
}
