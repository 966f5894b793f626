import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Api } from './api.ts';
import { onKubernetes, temporaryDirectory } from './backend.ts';
import { zip } from './zip.ts';

export const zipped = (files: Parameters<typeof zip>[0]) => ({
  archiveBase64: zip(files).toString('base64'),
});

export function filesIn(folder: string): Record<string, Buffer> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name))]));
}

/** The function, once it is no longer building. */
export async function built(api: Api, namespace: string, name: string) {
  await expect
    .poll(async () => (await api.fn(namespace, name)).status, { timeout: 280_000, interval: 100 })
    .not.toBe('BUILDING');
  return api.fn(namespace, name);
}

/** Serves one file where builds can reach it, and resolves to its URL. */
export async function serveFile(name: string, content: Buffer): Promise<string> {
  const host = onKubernetes ? process.env.NODE_IP : '127.0.0.1';
  const server = createServer((_request, response) => response.end(content));
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => void server.close());
  return `http://${host}:${server.address().port}/${name}`;
}

export function npmPackage(name: string, code: string): Buffer {
  const folder = temporaryDirectory();
  mkdirSync(join(folder, 'package'));
  writeFileSync(join(folder, 'package/package.json'), JSON.stringify({ name, version: '1.0.0' }));
  writeFileSync(join(folder, 'package/index.js'), code);
  return execFileSync('tar', ['-cz', '-C', folder, 'package']);
}

export function wheel(name: string, code: string): Buffer {
  const info = `${name}-1.0.dist-info`;
  return zip({
    [`${name}.py`]: code,
    [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: 1.0\n`,
    [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    [`${info}/RECORD`]: '',
  });
}

/** A Node.js source whose build runs this script. Its one dependency lies inside it. */
export function builtFiles(script: string, handler: string) {
  const manifest = { dependencies: { local: 'file:local' }, scripts: { postinstall: 'node build.js' } };
  return {
    'package.json': JSON.stringify(manifest),
    'local/package.json': JSON.stringify({ name: 'local', version: '1.0.0' }),
    'build.js': script,
    'index.js': handler,
  };
}

export const builtBy = (script: string, handler: string) => zipped(builtFiles(script, handler));
