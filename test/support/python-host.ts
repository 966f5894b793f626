// Shorthands for the tests of the Python host in each of its styles.
import { resolve } from 'node:path';
import { expect } from 'vitest';
import { type Code, startHostProcess, writeCode } from './host-process.ts';

export interface Load {
  style?: string;
  entrypoint?: string;
  /** A folder of packages that the code can import. It has no others, as on a stock image. */
  packages?: string;
}

export const startPythonHost = (packages?: string) =>
  startHostProcess(
    ['python3', '-B', '-S', resolve('src/runtimes/python/host.py')],
    packages ? { PYTHONPATH: packages } : {},
  );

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
