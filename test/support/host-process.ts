import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { Agent, request as httpRequest, type IncomingMessage, type RequestOptions } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';

/** A body given in parts is sent chunked. */
export type Call = RequestOptions & { body?: string | Buffer | Buffer[] };
/** Inline code, or an archive's files by name. */
export type Code = string | Record<string, string | Buffer>;
/** The body of a request to specialize. */
export interface Target {
  filepath: string;
  functionName: string;
  /** Absent for Fission's style. */
  style?: string;
}
export type HostProcess = Awaited<ReturnType<typeof startHostProcess>>;

/** Starts a function host as the embedded backend does, and ends it with the test. */
export async function startHostProcess([program, ...args]: string[], env: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'host test-'));
  const child = spawn(program, args, {
    env: { PATH: process.env.PATH, ...env, TENANTRY_HOST_SOCKET: join(folder, 'first-socket') },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    // A process group of its own, so that any workers end with it.
    detached: true,
  });
  const closed = once(child, 'close');
  const exited = once(child, 'exit');
  const agent = new Agent({ keepAlive: true });
  onTestFinished(async () => {
    agent.destroy();
    if (child.pid) killGroup(child.pid);
    await closed;
    rmSync(folder, { recursive: true });
  });
  const log = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (chunk) => {
      log[name] += chunk;
    });
  }
  expect(await text(child.stdio[3] as Readable), log.stderr).toBe('\n');
  // The gateway moves the socket out of the function's reach.
  const socketPath = join(folder, 'socket');
  renameSync(join(folder, 'first-socket'), socketPath);

  async function open({ body, ...options }: Call = {}) {
    const request = httpRequest({ socketPath, agent, ...options });
    if (Array.isArray(body)) for (const part of body) request.write(part);
    request.end(Array.isArray(body) ? undefined : body);
    return (await once(request, 'response'))[0] as IncomingMessage;
  }
  async function call(options?: Call) {
    const response = await open(options);
    const { statusCode: status, headers, socket } = response;
    const bytes = await buffer(response);
    return { status, headers, bytes, body: bytes.toString(), connection: socket };
  }
  const specialize = (target: Target) =>
    call({ method: 'POST', path: '/v2/specialize', body: JSON.stringify(target) });
  /** Resolves once the log is complete. */
  async function stop() {
    child.kill('SIGTERM');
    const [exitCode] = await closed;
    return { exitCode, ...log };
  }
  return { pid: child.pid, folder, socketPath, log, exited, open, call, specialize, stop };
}

/** Writes code as the fetcher does: a file with no extension, or a directory. Returns its path. */
export function writeCode(folder: string, code: Code): string {
  const filepath = join(folder, 'deployarchive');
  for (const [name, content] of Object.entries(typeof code === 'string' ? { '': code } : code)) {
    mkdirSync(dirname(join(filepath, name)), { recursive: true });
    writeFileSync(join(filepath, name), content);
  }
  return filepath;
}

function killGroup(leader: number): void {
  try {
    process.kill(-leader, 'SIGKILL');
  } catch {
    // All of it has ended already.
  }
}
