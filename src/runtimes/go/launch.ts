import { spawn } from 'node:child_process';
import type { Server } from 'node:net';
import { constants } from 'node:os';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { ENTRYPOINT_VARIABLE, type Executable } from './executable.ts';
import { describePanic } from './panic.ts';

const CHANNEL_DESCRIPTOR = 4;
/** Says that the real stderr comes after the channel, which it does not under a launcher of an earlier release. */
const STDERR_VARIABLE = 'TENANTRY_GO_STDERR';
/** An executable that an earlier release has built does not say this, and drains on SIGTERM. */
const STOPS_ON_REQUEST = 'stops on request';
const STDERR_KEPT = 64 * 1024;

export interface RunningFunction {
  /** Has it finish its calls and end. */
  stop(): void;
  /** Resolves to the exit code that the launcher should end with. */
  readonly ended: Promise<number>;
}

/** Starts a function's executable on the server's listening socket, and resolves once it serves. */
export function launch(executable: Executable, entrypoint: string, server: Server): Promise<RunningFunction> {
  // Node has no public way to pass a socket to a program that is not Node.
  const listener = (server as Server & { _handle: { fd: number } })._handle.fd;
  const child = spawn(executable.path, {
    cwd: executable.folder,
    env: { ...process.env, [ENTRYPOINT_VARIABLE]: entrypoint, [STDERR_VARIABLE]: '1' },
    stdio: ['ignore', 'inherit', 'pipe', listener, 'pipe', process.stderr],
  });
  const channel = child.stdio[CHANNEL_DESCRIPTOR] as Duplex;
  let stderr = Buffer.alloc(0);
  child.stderr?.pipe(process.stderr);
  child.stderr?.on('data', (bytes: Buffer) => {
    stderr = Buffer.concat([stderr, bytes]).subarray(-STDERR_KEPT);
  });

  let stopsOnRequest = false;
  let isStopping = false;
  const running: RunningFunction = {
    stop() {
      isStopping = true;
      if (stopsOnRequest) channel.write('\n');
      else child.kill('SIGTERM');
    },
    ended: new Promise((resolve) =>
      child.on('exit', (code, signal) => {
        if (isStopping && signal === 'SIGTERM') resolve(0);
        else resolve(signal ? 128 + constants.signals[signal] : (code ?? 0));
      }),
    ),
  };

  return new Promise((resolve, reject) => {
    child.on('error', ({ code }: NodeJS.ErrnoException) => {
      reject(new Error(`The executable could not be run (${code}).`));
    });
    child.on('close', async (code, signal) => {
      const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
      const panic = await describePanic(stderr.toString(), executable.path).catch(() => undefined);
      reject(
        new Error(
          panic ?? `The function ${how} while its packages were initialized. Its log has the details.`,
        ),
      );
    });
    createInterface(channel)
      .on('error', reject)
      .once('line', (problem) => (problem ? reject(new Error(problem)) : resolve(running)))
      .on('line', (line) => {
        stopsOnRequest ||= line === STOPS_ON_REQUEST;
      });
  });
}
