// A list of notes, kept in memory. It has no build step: Tenantry runs the TypeScript as it is.
import { Hono } from 'hono';
import { html } from 'hono/html';
import { streamSSE } from 'hono/streaming';
import { addNote, findNote, onNote } from './notes';

const app = new Hono();
const noText = { error: 'A note needs a text.' };

app.get('/', (c) =>
  c.html(html`<!doctype html>
    <html lang="en">
      <title>Notes</title>
      <form method="post" action="notes">
        <label>A new note <input name="text" required /></label>
        <button type="submit">Add</button>
      </form>
    </html>`),
);

app.post('/notes', async (c) => {
  const { text } = await c.req.parseBody();
  return typeof text === 'string' ? c.redirect(`/api/notes/${addNote(text).id}`, 303) : c.json(noText, 422);
});

app.post('/api/notes', async (c) => {
  const { text } = await c.req.json<{ text?: unknown }>();
  if (typeof text !== 'string') return c.json(noText, 422);
  const note = addNote(text);
  const prefix = c.req.header('x-forwarded-prefix') ?? '';
  return c.json({ ...note, link: `${prefix}/api/notes/${note.id}` }, 201);
});

app.get('/api/notes/:id', (c) => {
  const note = findNote(Number(c.req.param('id')));
  return note ? c.json(note) : c.json({ error: 'There is no such note.' }, 404);
});

app.post('/api/files/checksum', async (c) => {
  const { file } = await c.req.parseBody();
  if (!(file instanceof File)) return c.json({ error: 'Send a file.' }, 422);
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', await file.arrayBuffer()));
  const sha256 = Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
  return c.json({ name: file.name, sha256 });
});

app.get('/api/events', (c) =>
  streamSSE(c, async (stream) => {
    const stop = onNote((note) => void stream.writeSSE({ data: JSON.stringify(note) }));
    const left = new Promise<void>((resolve) => stream.onAbort(resolve));
    await stream.write(': listening\n\n');
    await left;
    stop();
  }),
);

export default app;
