/** Shorthands for the tests of one language's host and build script. */
import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { type Code, startHostProcess, writeCode } from './host-process.ts';

export const run = promisify(execFile);

export function hostChecks(language: string, command: string[]) {
  async function load(code: Code, functionName = '') {
    const host = await startHostProcess(command);
    const answer = await host.specialize({ filepath: writeCode(host.folder, code), functionName });
    return { host, answer };
  }

  async function serve(code: Code, functionName = '') {
    const { host, answer } = await load(code, functionName);
    expect(answer).toMatchObject({ status: 202, body: '' });
    return host;
  }

  /** Runs build.sh in `folder`. Returns where the result is, and its files. */
  async function build(folder: string, code: Code, env: Record<string, string> = {}) {
    const [source, home, result] = [writeCode(folder, code), join(folder, 'home'), join(folder, 'result')];
    mkdirSync(home);
    await run('sh', [resolve('src/runtimes', language, 'build.sh')], {
      cwd: source,
      env: { PATH: process.env.PATH, HOME: home, TMPDIR: home, SRC_PKG: source, DEPLOY_PKG: result, ...env },
    });
    return { result, files: readdirSync(result, { recursive: true }) };
  }

  async function callExample() {
    const host = await startHostProcess(command);
    await host.specialize({ filepath: resolve('examples/functions', language), functionName: '' });
    return JSON.parse((await host.call({ path: '/?name=Ada' })).body);
  }

  return { load, serve, build, callExample };
}
