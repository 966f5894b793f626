// The manual's set-ups, run as they stand with the real libraries.
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { temporaryDirectory } from '../support/backend.ts';
import { runNode } from '../support/built-server.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer();
const sections = readFileSync('docs/guides/graphql-clients.md', 'utf8').split('\n## ');

/** Prints the method of each request, and whether it had a query's text, its hash or both. */
const requestLog = `
  const send = globalThis.fetch;
  globalThis.fetch = (url, options) => {
    const { query, extensions } = options.body ? JSON.parse(options.body) : Object.fromEntries(new URL(url).searchParams);
    const hasHash = JSON.stringify(extensions ?? '').includes('sha256Hash');
    console.error([options.method, query && 'text', hasHash && 'hash'].filter(Boolean).join(' '));
    return send(url, options);
  };`;

/** A project with only the packages that a section installs, and each of its files under the name before it. */
function projectOf(heading: string): string {
  const folder = temporaryDirectory();
  const text = sections
    .filter((each) => each.startsWith(heading) || each.startsWith('The WebSocket'))
    .join('');
  const packages = /npm install (.*)/.exec(text)[1].split(' ');
  const links = [...packages.map((name) => [name, `node_modules/${name}`]), ['tenantry/schema', 'schema']];
  for (const [name, target] of links) {
    const link = join(folder, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(resolve(target), link);
  }
  for (const [, name, code] of text.matchAll(/`([\w.]+\.js(?:on)?)`[^\n]*\n\n```js(?:on)?\n(.*?)```/gs))
    writeFileSync(join(folder, name), code.replace('http://127.0.0.1:4000', server.admin.url));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(folder, 'request-log.js'), requestLog);
  return folder;
}

const firstPages = ['GET hash', 'POST text hash', 'GET hash'];
const deletion = ['POST hash', 'POST text hash'];

test.each([
  ['Apollo', [...firstPages, ...deletion]],
  ['urql', ['GET hash', 'GET text hash', 'GET hash', ...deletion, 'GET hash']],
  ['Relay', ['POST text', 'POST text', 'POST text']],
])('%s pages, deletes and follows changes', async (library, requests) => {
  const namespace = library.toLowerCase();
  await server.admin.onboard(namespace);
  const tenant = await server.admin.withNewToken(namespace);
  const deploy = (name: string) => tenant.deploy({ name, code: 'module.exports = () => {};' });
  for (const name of ['first', 'old', 'second']) await deploy(name);
  const folder = projectOf(library);
  if (library === 'Relay')
    await promisify(execFile)(process.execPath, ['node_modules/relay-compiler/cli.js'], { cwd: folder });

  const run = runNode(['--import', join(folder, 'request-log.js'), join(folder, 'main.js')], {
    TOKEN: tenant.token,
  });
  await expect.poll(() => run.stdout.includes('SYNCED') || run.child.exitCode !== null).toBe(true);
  expect(run.stdout, run.stderr).toBe(
    'first old second\nfirst second\nSNAPSHOT first\nSNAPSHOT second\nSYNCED \n',
  );
  await deploy('new');
  await expect.poll(() => run.stdout).toContain('CREATED new\n');
  expect(run.stderr.trim().split('\n')).toEqual(requests);
});
