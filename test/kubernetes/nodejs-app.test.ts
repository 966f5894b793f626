import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { call } from '../support/api.ts';
import { temporaryDirectory, uniqueName } from '../support/backend.ts';
import { deployFolder } from '../support/projects.ts';
import { sharedServer } from '../support/server.ts';
import { cliOf } from '../support/transfer.ts';

const server = sharedServer();
const namespace = uniqueName('apps');
beforeAll(() => server.admin.onboard(namespace));

/** The cluster reaches no registry, so a project ships the checkout's copy of a package, with all that it needs. */
function ship(name: string, folder: string, from = '.'): void {
  const own = join(from, 'node_modules', name);
  const source = existsSync(own) ? own : join('node_modules', name);
  if (existsSync(join(folder, source)) && source !== own) return;
  cpSync(source, join(folder, source), { recursive: true });
  const { dependencies = {} } = JSON.parse(readFileSync(join(source, 'package.json'), 'utf8'));
  for (const dependency of Object.keys(dependencies)) ship(dependency, folder, source);
}

const deploy = (folder: string, name: string) =>
  deployFolder(cliOf(server.admin), folder, '--tenant', namespace, '--name', name);

const json = (value: object) => ({
  method: 'POST',
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(value),
});

test('an Express app that listens on a port of its own runs in a pod, below its prefix', async () => {
  const folder = temporaryDirectory();
  ship('express', folder);
  writeFileSync(join(folder, 'package.json'), '{"dependencies": {"express": "5"}}');
  writeFileSync(
    join(folder, 'server.js'),
    `const express = require('express');
    const app = express().use(express.json());
    app.post('/items/:id', (req, res) => res.json({ ...req.body, ...req.params, prefix: req.baseUrl }));
    app.get('/old', (req, res) => res.redirect('/new'));
    app.get('/new', (req, res) => res.sendFile('package.json', { root: '.' }));
    app.listen(3000);`,
  );
  const { url } = await deploy(folder, 'shop');
  const item = await fetch(`${url}/items/caf%C3%A9`, json({ count: 2 }));
  expect(await item.json()).toEqual({ count: 2, id: 'café', prefix: `/${namespace}/shop` });
  expect(await call(`${url}/old`)).toEqual({ status: 200, body: '{"dependencies": {"express": "5"}}' });
});

test('the example in Hono runs in a pod as TypeScript, and streams', async () => {
  const folder = temporaryDirectory();
  cpSync('examples/apps/hono', folder, { recursive: true });
  ship('hono', folder);
  const { url } = await deploy(folder, 'notes');
  const events = (await fetch(`${url}/api/events`)).body.pipeThrough(new TextDecoderStream()).getReader();
  await events.read();
  expect((await call(`${url}/api/notes`, json({ text: 'Hi' }))).status).toBe(201);
  expect((await events.read()).value).toBe('data: {"id":1,"text":"Hi"}\n\n');
  await events.cancel();
});
