// Shorthands for the tests of the Python host in each of its styles.

import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect } from 'vitest';
import { type Code, startHostProcess, writeCode } from './host-process.ts';

export interface Load {
  style?: string;
  entrypoint?: string;
  /** A folder of packages that the code can import. It has no others, as on a stock image. */
  packages?: string;
}

/** Where `python3` really is, as the server finds it. A version manager's shim takes longer to start than a host. */
export const python3 =
  spawnSync('python3', ['-Sc', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).stdout?.trim() ||
  'python3';
export const pythonHostCommand = [python3, '-B', '-S', resolve('src/runtimes/python/host.py')];

export const startPythonHost = (packages?: string) =>
  startHostProcess(pythonHostCommand, packages ? { PYTHONPATH: packages } : {});

export async function loadPython(code: Code, { style, entrypoint = '', packages }: Load = {}) {
  const host = await startPythonHost(packages);
  const filepath = writeCode(host.folder, code);
  return { host, answer: await host.specialize({ filepath, functionName: entrypoint, style }) };
}

export async function servePython(code: Code, load?: Load) {
  const { host, answer } = await loadPython(code, load);
  expect(answer).toMatchObject({ status: 202, body: '' });
  return host;
}

export const posting = (type: string, body: string | Buffer | Buffer[], headers = {}) => ({
  method: 'POST',
  headers: { 'content-type': type, ...headers },
  body,
});
