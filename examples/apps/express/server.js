// A list of notes, kept in memory. `npm start` runs it at home.
import { createHash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import express from 'express';
import multer from 'multer';

const notes = [];
const changes = new EventEmitter().setMaxListeners(0);

function addNote(text) {
  const note = { id: notes.length + 1, text };
  notes.push(note);
  changes.emit('note', note);
  return note;
}

function requireText(request, response, next) {
  if (typeof request.body?.text === 'string') next();
  else response.status(422).json({ error: 'A note needs a text.' });
}

const app = express();
app.use(express.static('public'));

app.post('/notes', express.urlencoded(), requireText, (request, response) => {
  response.redirect(303, `/api/notes/${addNote(request.body.text).id}`);
});

app.post('/api/notes', express.json(), requireText, (request, response) => {
  const note = addNote(request.body.text);
  response.status(201).json({ ...note, link: `${request.baseUrl}/api/notes/${note.id}` });
});

app.get('/api/notes/:id', (request, response) => {
  const note = notes[request.params.id - 1];
  if (note) response.json(note);
  else response.status(404).json({ error: 'There is no such note.' });
});

const upload = multer({ limits: { fileSize: 20_000_000 } });
app.post('/api/files/checksum', upload.single('file'), ({ file }, response) => {
  if (!file) return response.status(422).json({ error: 'Send a file.' });
  const sha256 = createHash('sha256').update(file.buffer).digest('hex');
  response.json({ name: file.originalname, sha256 });
});

app.get('/api/events', (_request, response) => {
  const send = (note) => response.write(`data: ${JSON.stringify(note)}\n\n`);
  changes.on('note', send);
  response.on('close', () => changes.off('note', send));
  response.type('text/event-stream').write(': listening\n\n');
});

app.listen(process.env.PORT ?? 3000, () => console.log('The notes are ready.'));
