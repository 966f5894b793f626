// A server outside Tenantry, which a function tells of each run of a job.
import { once } from 'node:events';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import type { BuiltServer } from '../../support/built-server.ts';

export interface JobRun {
  readonly id: string;
  readonly attempt: number;
  /** The job's body. */
  readonly key: string;
  /** Nothing if it had died before the witness heard of the run. */
  readonly server: BuiltServer | undefined;
  readonly startedAt: number;
  /** By then the function had handed its whole answer to the network. */
  answeredAt?: number;
}

const functionCode = (url: string) => `
  const http = require('node:http');
  const agent = new http.Agent({ keepAlive: true });
  const tell = (path, facts) => new Promise((resolve, reject) =>
    http.get('${url}' + path + '?' + new URLSearchParams(facts), { agent }, (answer) => answer.resume().on('end', resolve))
      .on('error', reject));
  module.exports = async ({ request, response }) => {
    const [id, attempt] = ['id', 'attempt'].map((name) => request.headers['x-fission-invocation-' + name]);
    request.socket.label ??= request.socket.remotePort + ' ' + Math.random();
    await tell('started', { id, attempt, key: request.body.key, connection: request.socket.label });
    response.on('finish', () => tell('answered', { id, attempt }).catch(() => {}));
    return { status: 200, body: 'done' };
  };`;

/** The server that has a TCP connection from this port, as Linux tells it. */
function callerAt(port: number, servers: BuiltServer[]): BuiltServer | undefined {
  const sockets = readFileSync('/proc/net/tcp', 'utf8')
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, local]) => Number.parseInt(local?.split(':')[1], 16) === port)
    .map((fields) => `socket:[${fields[9]}]`);
  const unlessGone = <T>(read: () => T): T | undefined => {
    try {
      return read();
    } catch {
      return undefined;
    }
  };
  return servers.find(({ child: { pid } }) =>
    unlessGone(() => readdirSync(`/proc/${pid}/fd`))?.some((fd) =>
      sockets.includes(unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`))),
    ),
  );
}

/** `serving` is the list of the servers that run, which the test keeps up to date. */
export async function startJobWitness(serving: BuiltServer[]) {
  const host = process.env.NODE_IP ?? '127.0.0.1';
  const callers = new Map<string, BuiltServer | undefined>();
  const witness = {
    code: '',
    /** By job. */
    runs: new Map<string, JobRun[]>(),
    /** By key, what a job's first run waits for. */
    holds: new Map<string, Promise<void>>(),
    /** Any other run lasts until what this returns has resolved. */
    during: (_run: JobRun): unknown => undefined,
  };
  const listener = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://witness');
    const { id, key, connection, ...rest } = Object.fromEntries(searchParams);
    const [attempt, earlier] = [Number(rest.attempt), witness.runs.get(id) ?? []];
    if (pathname === '/started') {
      // A sandboxed process is called over a Unix socket, which has no port. Its backend has only one server.
      const port = Number.parseInt(connection, 10);
      if (!callers.has(connection)) callers.set(connection, port ? callerAt(port, serving) : serving[0]);
      const run = { id, attempt, key, server: callers.get(connection), startedAt: performance.now() };
      witness.runs.set(id, [...earlier, run]);
      await ((earlier.length === 0 && witness.holds.get(key)) || witness.during(run));
    } else earlier.find((run) => run.attempt === attempt).answeredAt = performance.now();
    response.end();
  });
  listener.keepAliveTimeout = 0;
  await once(listener.listen(0, host), 'listening');
  onTestFinished(() => listener.close().closeAllConnections());
  witness.code = functionCode(`http://${host}:${listener.address().port}/`);
  return witness;
}
