// On its parent's word, repeats one abuse of the API for a while. It answers with how often each outcome came.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { setPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import WebSocket from 'ws';

const { API, ROUTER, TOKEN, ABUSE, SECONDS } = process.env;
const megabyte = 1e6;
const pauseAfterRefusalMs = 100;

const filled = (unit, bytes) => unit.repeat(bytes / unit.length);
const operation = (query, variables) => Buffer.from(JSON.stringify({ query, variables }));
const withVariable = (json) => `{"query":"{ __typename }","variables":{"a":${json}}}`;
const emptyObjects = () => `[${filled('{},', 70 * megabyte)}{}]`;
const aliases = (count, field) => Array.from({ length: count }, (_, at) => `a${at}: ${field}`).join(' ');

/** An answer may be very long, and says at one of its ends whether it is a refusal. */
function outcomeOf(head, tail, status = 200) {
  return /"code":"(\w+)"/.exec(head + tail)?.[1] ?? (status === 200 ? 'OK' : String(status));
}

function post(path, body, headers = {}) {
  const all = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json', ...headers };
  return async () => {
    const sent = request(API + path, { method: 'POST', headers: all, agent: false }).on('error', () => {});
    const [answer] = await once(sent.end(body), 'response');
    let [head, tail] = ['', ''];
    for await (const chunk of answer) {
      head ||= chunk.toString('latin1', 0, 500);
      tail = chunk.subarray(-500).toString('latin1');
    }
    sent.destroy();
    return outcomeOf(head, tail, answer.statusCode);
  };
}

function overSocket(payload) {
  const message = Buffer.from(`{"id":"1","type":"subscribe","payload":${payload}}`);
  return async () => {
    // A mask of zeros spares this process a pass over the message.
    const options = { generateMask: (mask) => mask.fill(0) };
    const socket = new WebSocket(`${API}/graphql`, 'graphql-transport-ws', options);
    await once(socket, 'open');
    socket.send(JSON.stringify({ type: 'connection_init', payload: { authorization: `Bearer ${TOKEN}` } }));
    await once(socket, 'message');
    socket.send(message, { binary: false });
    const [answer] = await Promise.race([once(socket, 'message'), once(socket, 'close')]);
    socket.terminate();
    return Buffer.isBuffer(answer) ? outcomeOf(answer.toString('latin1', 0, 500), '') : `closed ${answer}`;
  };
}

const invocation = (field) =>
  operation(
    `mutation { invokeFunction(input: {name: "zeros"}) { invocation { ${field} } userErrors { code } } }`,
  );
const lint = (language, code) =>
  post(
    '/graphql',
    operation(`query ($code: String!) { lintCode(language: ${language}, code: $code) { ok } }`, { code }),
  );
const functions = (fields) => `functions(first: 20) { nodes { ${fields} } }`;
const siblings = (fields) => `package { environment { namespace { ${functions(fields)} } } }`;

/** Each gives how many requests it keeps going at once, and those that it takes in turn. */
const abuses = {
  manyValues: () => [4, post('/graphql', Buffer.from(withVariable(emptyObjects())))],
  manyValuesOnSocket: () => [2, overSocket(withVariable(emptyObjects()))],
  manyValuesInConsole: () => [4, post('/console/api/functions', Buffer.from(emptyObjects()))],
  longInvocation: () => [4, post('/console/api/functions/idle-0/invoke', Buffer.from(emptyObjects()))],
  deepNesting: () => [4, post('/graphql', Buffer.from(withVariable(filled('[', 70 * megabyte))))],
  longText: () => {
    const zip = randomBytes(50 * megabyte).toString('base64');
    const query = 'query ($zip: String) { lintArchive(archiveBase64: $zip) { ok } }';
    return [4, post('/graphql', operation(query, { zip }))];
  },
  stranger: () => [4, post('/graphql', Buffer.from(withVariable(emptyObjects())), { authorization: '' })],
  largeAnswers: () => [10, post('/graphql', invocation('body'))],
  lints: () => [
    20,
    lint('PYTHON', filled('def f(a, b):\n    return [x * b for x in a if x > 1]\n', megabyte)),
    lint('PYTHON', filled('a;', megabyte)),
    lint('RUBY', filled('def f(a) = a.map { |x| x * 2 }\n', megabyte)),
    lint('NODEJS', filled('a;', megabyte)),
  ],
  costlyQueries: () => [
    30,
    post('/graphql', operation(`{ ${functions(siblings(siblings(aliases(25, 'name'))))} }`)),
  ],
  logFlood: () => [
    10,
    async () => {
      const answer = await fetch(`${ROUTER}/noisy/loud`);
      return outcomeOf(await answer.text(), '', answer.status);
    },
  ],
};

const [atOnce, ...requests] = abuses[ABUSE]();
// A real abuser has a machine of its own, and takes no processor from the neighbour's client.
setPriority(19);
process.once('message', async () => {
  const [outcomes, endAt] = [{}, performance.now() + 1000 * Number(SECONDS)];
  let sent = 0;
  const keepSending = async () => {
    while (performance.now() < endAt) {
      const outcome = await requests[sent++ % requests.length]().catch((error) => error.code ?? 'failed');
      outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
      if (outcome !== 'OK') await sleep(pauseAfterRefusalMs);
    }
  };
  await Promise.all(Array.from({ length: atOnce }, keepSending));
  process.send(outcomes);
});
console.error('ready');
