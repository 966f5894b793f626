// Functions that call one another.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';

/** The guide's examples in one language. */
export function examplesIn(language: string): string[] {
  const guide = readFileSync('docs/guides/calling-functions.md', 'utf8');
  return [...guide.matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 'gs'))].map((match) => match[1]);
}

/**
 * Answers a request's URL with a status and a body. `via=a,b` has it call `a`, which calls `b`, and `loop=a,b` does
 * that for ever. `wide=N` makes N such calls at once, `job` queues them, and `url` sends them elsewhere.
 * `gate` holds the last of a chain, and `before` the first. The last answers with its depth.
 */
const relaying = `async function relay(path, headers) {
  const { TENANTRY_FUNCTIONS_URL: ownUrl, TENANTRY_FUNCTIONS_TOKEN: token } = process.env;
  const query = new URL(path, 'http://function').searchParams;
  if (query.has('access')) return [200, JSON.stringify({ url: ownUrl, token })];
  const depth = parseInt(headers['x-fission-call']);
  if (query.has('before')) await fetch(query.get('before'));
  const [next, ...rest] = (query.get('via') ?? query.get('loop') ?? '').split(',');
  if (!next) {
    if (query.has('gate')) await fetch(query.get('gate'));
    return [200, String(depth)];
  }
  const wide = Number(query.get('wide') ?? 1);
  const urls = query.getAll('url');
  for (const once of ['wide', 'before']) query.delete(once);
  if (query.has('via')) query.set('via', rest.join());
  else query.set('loop', [...rest, next].join());
  const sent = { authorization: 'Bearer ' + token, ...(query.has('job') && { 'x-fission-invoke-mode': 'async' }) };
  const ask = async () => {
    const answer = await fetch((urls[depth % urls.length] ?? ownUrl) + '/' + next + '?' + query, { headers: sent });
    return [answer.status, await answer.text()];
  };
  const answers = await Promise.all(Array.from({ length: wide }, ask));
  if (query.has('job')) console.log('queued at ' + depth + ': ' + answers[0][0]);
  return query.has('job') ? [200, ''] : answers.find(([status]) => status !== 200) ?? answers[0];
}`;

const exported = `module.exports = async ({ request }) => {
  const [status, body] = await relay(request.url, request.headers);
  return { status, body };
};`;

export const relay = `${relaying}\n${exported}`;

/** The same with a client that its host knows nothing of, so that the server has to tell which call is calling. */
export const unfollowedRelay = `const { connect } = require('node:net');
const { text } = require('node:stream/consumers');
async function fetch(url, { headers = {} } = {}) {
  const { hostname, port, host, pathname, search } = new URL(url);
  const lines = Object.entries({ host, ...headers }).map((entry) => entry.join(': '));
  const socket = connect(port, hostname);
  socket.write(['GET ' + pathname + search + ' HTTP/1.0', ...lines, '', ''].join('\\r\\n'));
  const [head, body] = (await text(socket)).split('\\r\\n\\r\\n');
  return { status: Number(head.split(' ')[1]), text: () => body };
}
${relay}`;

/** The same as a program for a container, on port 8080. */
export const relayServer = `${relaying}
require('node:http').createServer(async (request, response) => {
  const [status, body] = await relay(request.url, request.headers);
  response.writeHead(status).end(body);
}).listen(8080);
process.on('SIGTERM', process.exit);`;

export const cutAtDepth = { status: 508, body: expect.stringContaining('its limit of 16') };
