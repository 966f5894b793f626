import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A receiver for the billing example. It keeps the events that it accepts. */
export async function startBillingWebhook() {
  const webhook = { url: '', status: 204, events: [] as unknown[] };
  const server = createServer(async (request, response) => {
    const event = await json(request);
    if (webhook.status === 204) webhook.events.push(event);
    response.writeHead(webhook.status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  webhook.url = `http://127.0.0.1:${server.address().port}/`;
  return webhook;
}
