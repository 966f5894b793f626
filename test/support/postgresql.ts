// A real PostgreSQL server.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';
import { afterAll, beforeAll } from 'vitest';
import type { Needs } from './needs.ts';
import { freePorts, withTools } from './tools.ts';

export const postgresqlNeeds: Needs = { PostgreSQL: ['env', withTools, 'postgres', '--version'] };

const password = 'the-password';
/** It refuses to run as root. In a user namespace root passes for another user, and can still read its own home. */
const asOrdinaryUser = process.getuid() === 0 ? ['unshare', '--map-user=1000', '--map-group=1000'] : [];
const command = (...words: string[]): string[] => [withTools, ...asOrdinaryUser, ...words];

export class Postgresql {
  /** On a cluster it is the node's address, which pods can reach too. */
  readonly host = process.env.NODE_IP ?? '127.0.0.1';
  port: number;
  folder: string;
  #server: ChildProcess | undefined;

  async create(settings: string[] = []): Promise<void> {
    this.folder = mkdtempSync('/tmp/tenantry-postgresql-');
    [this.port] = await freePorts(1);
    const initdb = `echo ${password} >password && initdb --no-sync --encoding=UTF8 --locale=C --username=tenantry --pwfile=password data && echo 'host all all all scram-sha-256' >data/pg_hba.conf`;
    await this.#shell(initdb);
    await this.start(settings);
  }

  /** `settings` are PostgreSQL's, such as `ssl=on`. */
  async start(settings: string[] = []): Promise<void> {
    const own = [
      `listen_addresses=${this.host}`,
      `port=${this.port}`,
      'unix_socket_directories=',
      'fsync=off',
    ];
    const flags = [...own, ...settings].flatMap((setting) => ['-c', setting]);
    this.#server = spawn('env', command('postgres', '-D', 'data', ...flags), {
      cwd: this.folder,
      stdio: 'ignore',
    });
    // Not `vi.waitFor`, since the benchmarks use this too.
    const giveUpAt = performance.now() + 60_000;
    const isUp = () =>
      this.query(this.urlOf('postgres'), 'select 1').catch(
        (error) => performance.now() > giveUpAt && Promise.reject(error),
      );
    while (!(await isUp())) await pause(50);
  }

  /** Starts it again so that it takes only TLS. Resolves to the file of its certificate, which is its own CA. */
  async requireTls(): Promise<string> {
    await this.stop();
    const openssl = `openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=postgresql -addext subjectAltName=IP:${this.host} -keyout data/server.key -out data/server.crt`;
    // Only the database through which this class looks after the server stays open without it.
    const access = `printf '%s all all scram-sha-256\\n' 'host postgres' 'hostssl all' >data/pg_hba.conf`;
    await this.#shell(`${openssl} && ${access}`);
    await this.start(['ssl=on']);
    return `${this.folder}/data/server.crt`;
  }

  /** Cuts its connections with no farewell, as a crash does. */
  async stop(): Promise<void> {
    const server = this.#server;
    this.#server = undefined;
    if (server) await Promise.all([once(server, 'exit'), server.kill('SIGQUIT')]);
  }

  urlOf(database: string): string {
    return `postgres://tenantry:${password}@${this.host}:${this.port}/${database}`;
  }

  /** The URL of a new, empty database. */
  async newDatabase(): Promise<string> {
    const name = `test_${randomBytes(4).toString('hex')}`;
    await this.query(this.urlOf('postgres'), `create database ${name}`);
    return this.urlOf(name);
  }

  async query(connectionString: string, text: string) {
    const client = new pg.Client({ connectionString }).on('error', () => {});
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  }

  async destroy(): Promise<void> {
    await this.stop();
    if (this.folder) rmSync(this.folder, { recursive: true, force: true });
  }

  async #shell(script: string): Promise<void> {
    await promisify(execFile)('env', command('sh', '-c', script), { cwd: this.folder });
  }
}

/** A server for all the tests of a file or group. */
export function sharedPostgresql(): Postgresql {
  const server = new Postgresql();
  beforeAll(() => server.create());
  afterAll(() => server.destroy());
  return server;
}

/** The settings of servers that are replicas of one another, with a new database for their history. */
export async function replicaSettings(postgresql: Postgresql): Promise<Record<string, string>> {
  return {
    TENANTRY_LEADER_ELECTION: 'true',
    TENANTRY_SHARED_DATA_DIR: 'true',
    TENANTRY_DATABASE_URL: await postgresql.newDatabase(),
  };
}
