/** Shorthands for the tests of one language's host and build script. */
import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { runBuildScript } from './build-script.ts';
import { type Code, startHostProcess, writeCode } from './host-process.ts';

export const run = promisify(execFile);

export function hostChecks(language: string, command: string[]) {
  async function load(code: Code, functionName = '', style?: string) {
    const host = await startHostProcess(command);
    const answer = await host.specialize({ filepath: writeCode(host.folder, code), functionName, style });
    return { host, answer };
  }

  async function serve(code: Code, functionName = '', style?: string) {
    const { host, answer } = await load(code, functionName, style);
    expect(answer).toMatchObject({ status: 202, body: '' });
    return host;
  }

  /** Runs build.sh in `folder`. Returns where the result is, and its files. */
  async function build(folder: string, code: Code, env: Record<string, string> = {}) {
    const { succeeded, log, filepath } = await runBuildScript(language, writeCode(folder, code), {
      HOME: folder,
      ...env,
    });
    if (!succeeded) throw new Error(log);
    return { result: filepath, files: readdirSync(filepath, { recursive: true }) };
  }

  async function callExample() {
    const host = await startHostProcess(command);
    await host.specialize({ filepath: resolve('examples/functions', language), functionName: '' });
    return JSON.parse((await host.call({ path: '/?name=Ada' })).body);
  }

  return { load, serve, build, callExample };
}
