// Onboards a tenant, watches it go live, deploys a function, calls it, updates it and retires the tenant.
//
//   npm start                      (in one terminal)
//   node examples/main-job.mjs     (in another)
//
// For a server elsewhere, set TENANTRY_URL and TENANTRY_TOKEN.
import { readFileSync } from 'node:fs';
import { createClient } from 'graphql-ws';
import { watchNamespaces } from 'tenantry/client';
import WebSocket from 'ws';

const url = `${process.env.TENANTRY_URL ?? 'http://127.0.0.1:4000'}/graphql`;
const token = process.env.TENANTRY_TOKEN ?? readFileSync('.tenantry/admin-token', 'utf8').trim();
const authorization = `Bearer ${token}`;
const tenant = 'example';

async function mutate(name, input, fields = '') {
  const type = `${name[0].toUpperCase()}${name.slice(1)}Input!`;
  const query = `mutation ($input: ${type}) { ${name}(input: $input) { ${fields} userErrors { message } } }`;
  const headers = { authorization, 'content-type': 'application/json' };
  const response = await fetch(url, {
    method: 'POST',
    headers,
    body: JSON.stringify({ query, variables: { input } }),
  });
  const { data, errors } = await response.json();
  const [problem] = errors ?? data[name].userErrors;
  if (problem) throw new Error(`${name}: ${problem.message}`);
  return data[name];
}

async function call(address) {
  const response = await fetch(address);
  console.log(
    `GET ${new URL(address).pathname} -> ${response.status} ${response.ok ? await response.text() : ''}`,
  );
}

const socket = createClient({
  url: url.replace('http', 'ws'),
  webSocketImpl: WebSocket,
  connectionParams: { authorization },
});
let announce;
const next = (what) =>
  new Promise((resolve) => {
    announce = (seen) => seen === what && resolve();
  });
const synced = next('SYNCED');
const watch = watchNamespaces(socket, {
  name: tenant,
  onEvent({ kind, namespace, part }) {
    if (kind === 'PHASE_CHANGED') console.log(`${tenant} is ${namespace.phase}`);
    if (kind === 'PART_CHANGED') console.log(`  ${part.name} is ${part.state}`);
    announce(kind === 'PHASE_CHANGED' ? namespace.phase : kind);
  },
  onError(error) {
    throw error;
  },
});
await synced;

await mutate('onboardTenant', { name: tenant, wait: true });

const hello = { namespace: tenant, name: 'hello' };
const saying = (text) => `export default async () => ({ status: 200, body: ${JSON.stringify(text)} });`;
const created = await mutate(
  'createFunction',
  { ...hello, language: 'NODEJS', public: true, code: saying('Hello') },
  'function { url }',
);
await call(created.function.url);

await mutate('updateFunction', { ...hello, code: saying('Hello again') });
await call(created.function.url);

await Promise.all([next('REMOVED'), mutate('retireTenant', { name: tenant, mode: 'PURGE' })]);
await call(created.function.url);

watch.stop();
await socket.dispose();
