import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { beforeAll, expect, onTestFinished } from 'vitest';
import { runCli } from '../../src/cli/index.ts';
import { publishAddress } from '../../src/cli/local-server.ts';
import { temporaryDirectory, uniqueName } from './backend.ts';
import { type Run, runNode } from './built-server.ts';
import { sharedServer, startServer, type TestServer } from './server.ts';

const main = resolve('dist/main.js');

/** The command line, with only these variables. It runs in the test's process, unless a method says otherwise. */
export class Cli {
  constructor(
    readonly variables: Record<string, string> = { TENANTRY_DATA_DIR: temporaryDirectory() },
    readonly place: { cwd?: string; isTTY?: boolean; hasKeyboard?: boolean } = {},
  ) {}

  with(variables: Record<string, string>, place: Cli['place'] = {}): Cli {
    return new Cli({ ...this.variables, ...variables }, { ...this.place, ...place });
  }

  /** For a command that goes on running. It is interrupted at the end of the test, and must stop then. */
  start(...args: string[]) {
    const run = this.#start('', args);
    onTestFinished(async () => void (await run.interrupt()));
    return run;
  }

  run(...args: string[]) {
    return this.fed('', ...args);
  }

  fed(input: string | Buffer, ...args: string[]) {
    return outcomeOf(this.#start(input, args));
  }

  /** Runs the built command in a process of its own. */
  spawn(...args: string[]): Run {
    return runNode([main, ...args], this.variables);
  }

  /** The standard output of a command that must succeed. */
  async ok(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.run(...args);
    expect(code, stderr).toBe(0);
    return stdout;
  }

  async json(...args: string[]) {
    return JSON.parse(await this.ok(...args, '--json'));
  }

  /** Runs the built command on a pseudo-terminal, with util-linux's `script`. */
  onTerminal(...args: string[]) {
    const line = [process.execPath, main, ...args].map((word) => `'${word}'`).join(' ');
    const env = { PATH: process.env.PATH, TERM: 'xterm', ...this.variables };
    const child = spawn('script', ['--quiet', '--return', '--command', line, '/dev/null'], { env });
    const terminal = {
      shown: '',
      ended: once(child, 'close').then(([code]) => code),
      type: (text: string) => child.stdin.write(text),
    };
    child.stdout.setEncoding('utf8').on('data', (text) => {
      terminal.shown += text;
    });
    onTestFinished(() => void child.kill());
    return terminal;
  }

  #start(input: string | Buffer, args: string[]) {
    if (args[0] === 'serve') throw new Error('`serve` takes over its process. Use spawn().');
    const { cwd = process.cwd(), isTTY = false, hasKeyboard = false } = this.place;
    const printed = { stdout: '', stderr: '' };
    const [stdout, stderr] = (['stdout', 'stderr'] as const).map((name) => {
      const write = (chunk: Buffer, _encoding: string, done: () => void) => {
        printed[name] += chunk;
        done();
      };
      return Object.assign(new Writable({ write }), { isTTY });
    });
    const interruption = new AbortController();
    const { signal } = interruption;
    const stdin = Object.assign(new PassThrough(), { isTTY: hasKeyboard });
    if (!hasKeyboard) stdin.end(input);
    const ended = runCli(args, { env: this.variables, cwd, stdin, stdout, stderr, signal });
    const interrupt = () => {
      interruption.abort();
      return ended;
    };
    return Object.assign(printed, { ended, interrupt, type: (text: string) => stdin.write(text) });
  }
}

export async function outcomeOf(run: Omit<Run, 'child'>) {
  return { code: await run.ended, stdout: run.stdout, stderr: run.stderr };
}

/** Lets commands find a server in the test's process as they find `tenantry serve`, by its data directory. */
export function cliBeside({ app, admin }: TestServer): Cli {
  publishAddress(app.dataDir.path, admin.url, 'embedded');
  return new Cli({ TENANTRY_DATA_DIR: app.dataDir.path, TENANTRY_ADMIN_TOKEN: admin.token });
}

/** For a test that looks at all of a server's tenants. It starts with `acme`, which is the commands' default. */
export async function startServerAndCli() {
  const server = await startServer();
  await server.admin.onboard('acme');
  return { server, cli: cliBeside(server).with({ TENANTRY_TENANT: 'acme' }) };
}

/** A server for a whole file. `newTenant` gives each test a tenant, and commands that work in it. */
export function sharedServerAndCli() {
  const server = sharedServer();
  let cli: Cli;
  beforeAll(() => {
    cli = cliBeside(server);
  });
  async function newTenant() {
    const { name: namespace } = await server.admin.onboard(uniqueName('acme'));
    return { namespace, cli: cli.with({ TENANTRY_TENANT: namespace }) };
  }
  return { server, newTenant };
}

/** Writes the files into a new folder, and returns a function that gives paths within it. */
export function writeFiles(files: Record<string, string | Buffer>): (name: string) => string {
  const folder = temporaryDirectory();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return (name) => join(folder, name);
}

export const failure = (code: number, message: string) => ({
  code,
  stdout: '',
  stderr: expect.stringContaining(message),
});
