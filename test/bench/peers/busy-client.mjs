// On its parent's word, onboards tenants or has a zip linted. It answers with what went wrong, if anything.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';

const { API, TENANTS, ZIP } = process.env;
const archive = ZIP && readFileSync(ZIP);

async function post(path, type, body) {
  const headers = { authorization: 'Bearer tnt_bench', 'content-type': type };
  return (await fetch(API + path, { method: 'POST', headers, body })).json();
}

const ask = (query, variables) => post('/graphql', 'application/json', JSON.stringify({ query, variables }));

async function onboard() {
  const tenants = Array.from({ length: Number(TENANTS) }, () => ({ name: `t-${randomUUID()}` }));
  const answer = await ask(
    'mutation ($tenants: [TenantInput!]!) { onboardTenants(input: {tenants: $tenants, wait: true}) { results { namespace { phase } } } }',
    { tenants },
  );
  return [
    answer,
    answer.data?.onboardTenants.results.every(({ namespace }) => namespace?.phase === 'ACTIVE'),
  ];
}

async function lint() {
  const { upload } = await post('/uploads', 'application/zip', archive);
  const answer = await ask('query ($upload: String) { lintArchive(upload: $upload) { ok } }', { upload });
  return [answer, answer.data?.lintArchive.ok];
}

await ask('{ __typename }');
process.once('message', async () => {
  const [answer, right] = await (ZIP ? lint() : onboard());
  process.send(right ? '' : JSON.stringify(answer).slice(0, 500));
});
console.error('ready');
