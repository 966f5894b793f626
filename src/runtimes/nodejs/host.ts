/** The Node.js function host: starts empty, is specialized to one function, and then serves it. */
import { closeSync, writeSync } from 'node:fs';
import { currentRequestId } from './current-call.ts';
import { loadHandler } from './load.ts';
import { createHostServer } from './server.ts';
import { tagOutput } from './tagged-output.ts';
import { endOnSigterm } from './termination.ts';
import { warmUp } from './warm-up.ts';

const RUNTIME_PORT = 8888;
const READINESS_DESCRIPTOR = 3;

const socketPath = process.env.TENANTRY_HOST_SOCKET;
delete process.env.TENANTRY_HOST_SOCKET;

tagOutput(currentRequestId);
await warmUp();

const { server, drain } = createHostServer({
  load: loadHandler,
  bodyLimit: process.env.BODY_PARSER_LIMIT || '1mb',
  loopbackOnly: !socketPath,
});

server.listen(socketPath ? { path: socketPath } : { port: RUNTIME_PORT }, () => {
  // One call's stray error must not end the others. Set only now, so that a failure to listen is fatal.
  process.on('uncaughtException', (error) => console.error('Uncaught exception:', error));
  process.on('unhandledRejection', (reason) => console.error('Unhandled rejection:', reason));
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
