import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { temporaryDirectory } from './backend.ts';
import { type Run, runNode, startBuiltServer } from './built-server.ts';

const main = resolve('dist/main.js');

/** The built command, with only these variables. */
export class Cli {
  constructor(readonly variables: Record<string, string> = { TENANTRY_DATA_DIR: temporaryDirectory() }) {}

  with(variables: Record<string, string>): Cli {
    return new Cli({ ...this.variables, ...variables });
  }

  /** For a command that goes on running. */
  start(...args: string[]): Run {
    return runNode([main, ...args], this.variables);
  }

  async run(...args: string[]) {
    return this.fed('', ...args);
  }

  async fed(input: string | Buffer, ...args: string[]) {
    const run = this.start(...args);
    run.child.stdin.end(input);
    return { code: await run.ended, stdout: run.stdout, stderr: run.stderr };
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

  /** Runs it on a pseudo-terminal, with util-linux's `script`. */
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
}

/** A server with the tenant `acme`, and a command line that knows only its data directory and that tenant. */
export async function startServerAndCli(settings: Record<string, string> = {}) {
  const server = await startBuiltServer({ TENANTRY_ADMIN_TOKEN: '', ...settings });
  await server.admin.onboard('acme');
  const cli = new Cli({ TENANTRY_DATA_DIR: server.settings.TENANTRY_DATA_DIR, TENANTRY_TENANT: 'acme' });
  return { server, cli };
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
