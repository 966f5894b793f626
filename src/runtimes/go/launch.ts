import { type ChildProcess, spawn } from 'node:child_process';
import type { Server } from 'node:net';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { ENTRYPOINT_VARIABLE } from './executable.ts';

const REPORT_DESCRIPTOR = 4;

/** Starts a function's executable on the server's listening socket, and resolves once it serves. */
export function launch(executable: string, entrypoint: string, server: Server): Promise<ChildProcess> {
  // Node has no public way to pass a socket to a program that is not Node.
  const listener = (server as Server & { _handle: { fd: number } })._handle.fd;
  const child = spawn(executable, {
    env: { ...process.env, [ENTRYPOINT_VARIABLE]: entrypoint },
    stdio: ['ignore', 'inherit', 'inherit', listener, 'pipe'],
  });
  return new Promise((resolve, reject) => {
    child.on('error', ({ code }: NodeJS.ErrnoException) => {
      reject(new Error(`The executable could not be run (${code}).`));
    });
    child.on('close', (code, signal) => {
      const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
      reject(new Error(`The function ${how} while its packages were initialized. Its log has the details.`));
    });
    createInterface(child.stdio[REPORT_DESCRIPTOR] as Readable)
      .on('error', reject)
      .once('line', (problem) => (problem ? reject(new Error(problem)) : resolve(child)));
  });
}
