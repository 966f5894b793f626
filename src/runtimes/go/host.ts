/** The warm Go host: waits to be specialized, then hands its listening socket to the function's executable. */
import { once } from 'node:events';
import { closeSync, renameSync, writeSync } from 'node:fs';
import { prepareExecutable } from './executable.ts';
import { launch, type RunningFunction } from './launch.ts';
import { createLauncherServer } from './server.ts';

const RUNTIME_PORT = 8888;
const READINESS_DESCRIPTOR = 3;

const socketPath = process.env.TENANTRY_HOST_SOCKET;
delete process.env.TENANTRY_HOST_SOCKET;

let running: RunningFunction | undefined;
process.on('SIGTERM', () => (running ? running.stop() : process.exit(0)));

const server = createLauncherServer({
  loopbackOnly: !socketPath,
  async load(codePath, entrypoint) {
    running = await launch(await prepareExecutable(codePath), entrypoint, server);
    void running.ended.then((code) => process.exit(code));
    server.close();
  },
});

if (socketPath) {
  // Closing a server removes the path that it was bound to, and the function still needs this one.
  const boundPath = `${socketPath}~`;
  await once(server.listen(boundPath), 'listening');
  renameSync(boundPath, socketPath);
  signalReadiness();
} else {
  server.listen(RUNTIME_PORT);
}

function signalReadiness(): void {
  try {
    writeSync(READINESS_DESCRIPTOR, '\n');
    closeSync(READINESS_DESCRIPTOR);
  } catch {
    // Started by hand, with nobody waiting for the signal.
  }
}
