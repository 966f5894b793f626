import express from 'express';

const app = express();
app.get('/items/:id', (request, response) => response.json({ id: Number(request.params.id) }));
app.get('/cpu', (_request, response) => {
  const { user, system } = process.cpuUsage();
  response.json(user + system);
});
app.listen(process.env.PORT, '127.0.0.1');
