// The apps in examples/apps, deployed as their readers would deploy them.
import { createHash, createHmac, randomBytes } from 'node:crypto';
import { beforeAll, expect, test } from 'vitest';
import { call } from '../support/api.ts';
import { sharedServerAndCli } from '../support/cli.ts';
import { suiteNeeding } from '../support/needs.ts';
import { buildTimeoutMs, deployFolder, needsNpmRegistry, needsPythonRegistry } from '../support/projects.ts';

const { newTenant } = sharedServerAndCli();

const noteApps = { express: needsNpmRegistry, hono: needsNpmRegistry, fastapi: needsPythonRegistry };

for (const [name, needs] of Object.entries(noteApps)) {
  suiteNeeding(`the example in ${name}`, needs, () => {
    let url: string;
    const addNote = (note: object) =>
      fetch(`${url}/api/notes`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(note),
      });

    beforeAll(async () => {
      ({ url } = await deployFolder((await newTenant()).cli, `examples/apps/${name}`));
    }, buildTimeoutMs);

    test('takes JSON, and links to what it has made', async () => {
      const created = await addNote({ text: 'Café' });
      const { link, ...note } = await created.json();
      expect([created.status, note.text]).toEqual([201, 'Café']);
      expect(await (await fetch(new URL(link, url))).json()).toEqual(note);
    });

    test('gives its own errors', async () => {
      expect((await addNote({})).status).toBe(422);
      expect(await call(`${url}/api/notes/999`)).toEqual({
        status: 404,
        body: expect.stringContaining('There is no such note.'),
      });
    });

    test("takes its page's form, and redirects to the note", async () => {
      const page = await fetch(url, { headers: { accept: 'text/html' } });
      const action = new URL(/action="(.*?)"/.exec(await page.text())[1], page.url);
      const shown = await fetch(action, { method: 'POST', body: new URLSearchParams({ text: 'a&b é' }) });
      const note = await shown.json();
      expect([shown.url, note.text]).toEqual([`${url}/api/notes/${note.id}`, 'a&b é']);
    });

    test('takes a file of 10 MB', async () => {
      const [body, content] = [new FormData(), randomBytes(10_000_000)];
      body.set('file', new File([content], 'photo.jpg'));
      const response = await fetch(`${url}/api/files/checksum`, { method: 'POST', body });
      const sha256 = createHash('sha256').update(content).digest('hex');
      expect(await response.json()).toEqual({ name: 'photo.jpg', sha256 });
    });

    test('streams each event as it happens', async () => {
      const response = await fetch(`${url}/api/events`);
      expect(response.headers.get('content-type')).toMatch(/^text\/event-stream/);
      const events = response.body.pipeThrough(new TextDecoderStream()).getReader();
      expect((await events.read()).value).toBe(': listening\n\n');
      for (const text of ['first', 'second']) {
        const { id } = await (await addNote({ text })).json();
        expect((await events.read()).value).toBe(`data: ${JSON.stringify({ id, text })}\n\n`);
      }
      await events.cancel();
    });
  });
}

test('the webhook takes a body only with the signature of its very bytes', async () => {
  const { cli } = await newTenant();
  const { url } = await deployFolder(cli, 'examples/apps/webhook');
  const deliver = (body: string, signed = body) =>
    call(`${url}/billing/paid`, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'x-signature': `sha256=${createHmac('sha256', 'shared').update(signed).digest('hex')}`,
      },
      body,
    });
  expect((await deliver('{}')).status).toBe(503);

  await deployFolder(cli, 'examples/apps/webhook', '--env', 'WEBHOOK_SECRET=shared');
  expect(await deliver('{"a": 1.0}')).toEqual({ status: 202, body: '{"source":"/billing/paid","bytes":10}' });
  expect((await deliver('{"a": 1.0}', '{"a":1}')).status).toBe(401);
});
