// Sends each message that its parent hands it to every client, with nothing but `ws`.
import { WebSocketServer } from 'ws';

const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }, () =>
  console.error(`listening on ${server.address().port}`),
);
process.on('message', (messages) => {
  for (const message of messages) for (const client of server.clients) client.send(message);
});
