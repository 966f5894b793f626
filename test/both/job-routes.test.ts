// Making a job with a header on a route.
import { request } from 'undici';
import { beforeAll, expect, test } from 'vitest';
import { functionMarks } from '../../src/cluster/annotations.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import { adminToken, uniqueName } from '../support/backend.ts';
import { rowsIn } from '../support/history.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({ settings: { TENANTRY_JOB_BYTES_PER_TENANT: String(1.5 * 2 ** 20) } });
const namespace = uniqueName('job-routes');
const code = `module.exports = async ({ request: { method, url, headers, rawBody } }) => ({
  status: Number(headers['x-status'] ?? 200),
  body: { method, url, headers, size: rawBody?.length, start: rawBody?.toString('hex', 0, 4) },
});`;

beforeAll(async () => {
  await server.admin.onboard(namespace);
  await server.admin.deploy({
    namespace,
    name: 'work',
    code,
    route: `/${namespace}/work/*`,
    methods: ['POST'],
  });
});

async function post(port: 'public' | 'private', headers = {}, body?, path = '') {
  const { api, router } = server.app.urls;
  const credential = port === 'private' && { authorization: `Bearer ${adminToken}` };
  const answer = await request(`${port === 'private' ? `${api}/fn` : router}/${namespace}/work${path}`, {
    method: 'POST',
    headers: { 'x-fission-invoke-mode': 'async', ...credential, ...headers },
    body,
  });
  return { status: answer.statusCode, headers: answer.headers, ...((await answer.body.json()) as object) };
}

async function ended({ invocationId }, status = 'SUCCEEDED') {
  const { jobs } = server.app.controlPlane.services;
  await expect.poll(async () => (await jobs.get(invocationId)).status).toBe(status);
  const job = await jobs.get(invocationId);
  return { job, seen: JSON.parse(String((await jobs.answerOf(job)).body)) };
}

test('a request is answered with 202, and its function gets it whole', async () => {
  const sent = {
    'x-fission-invocation-attempt': '9',
    'x-hub-signature-256': 'sha256=1',
    'content-type': 'image/png',
  };
  const accepted = await post('private', sent, Buffer.alloc(2 ** 20, 0xfe), '/a%20b?c=1');
  expect(accepted).toMatchObject({
    status: 202,
    headers: { 'x-fission-invocation-id': accepted.invocationId },
  });
  expect((await ended(accepted)).seen).toMatchObject({
    method: 'POST',
    url: '/a%20b?c=1',
    size: 2 ** 20,
    start: 'fefefefe',
    headers: {
      ...sent,
      'x-fission-invocation-attempt': '1',
      'x-fission-invocation-id': accepted.invocationId,
    },
  });
});

test('a public route takes jobs only if the function allows it, and no credential is stored', async () => {
  expect(await post('public')).toMatchObject({
    status: 403,
    error: expect.stringContaining('public routes'),
  });
  const annotations = functionMarks.write({ jobs: { allowPublic: true } });
  await server.app.controlPlane.cluster.patch(
    kinds.function,
    { namespace, name: 'work' },
    { metadata: { annotations } },
  );
  const secrets = {
    authorization: 'Digest hush',
    'x-api-key': 'hush',
    'x-gitlab-token': 'hush',
    'x-mine': 'Bearer hush',
    'x-ours': `key=tnt_${'0'.repeat(16)}_${'hush'.repeat(8)}`,
  };
  const { job } = await ended(
    await post('public', { ...secrets, cookie: 'a=hush', 'x-status': '400' }),
    'DEAD',
  );
  const { history, services } = server.app.controlPlane;
  expect((await services.jobs.requestOf(job)).droppedHeaders).toEqual(
    expect.arrayContaining(Object.keys(secrets)),
  );
  await ended(await post('private', { 'x-status': '400' }), 'DEAD');
  const stored = JSON.stringify(
    await Promise.all(['jobs', 'job_requests', 'events'].map((table) => rowsIn(history, table))),
  );
  expect(stored).toContain('x-status');
  expect(stored).not.toMatch(new RegExp(`hush|${adminToken}`));
});

test('either header of a key makes one job', async () => {
  const first = await post('private', { 'x-fission-dedup-key': 'order 1' });
  expect(await post('private', { 'idempotency-key': 'order 1' })).toMatchObject({
    status: 202,
    invocationId: first.invocationId,
  });
  expect((await post('private', { 'idempotency-key': 'order 2' })).invocationId).not.toBe(first.invocationId);
});

test('what cannot be a job is refused with its cause, and sync is a call', async () => {
  const inChunks = (async function* () {
    for (let count = 0; count < 17; count++) yield Buffer.alloc(2 ** 16);
  })();
  const refusals = [
    [await post('private', { 'x-fission-invoke-mode': 'asnyc' }), 400, '"asnyc"'],
    [await post('private', { 'idempotency-key': 'k'.repeat(257) }), 400, '256 characters'],
    [await post('private', {}, undefined, '/v2/specialize'), 400, 'reserved'],
    [await post('private', {}, Buffer.alloc(2 ** 20 + 1)), 413, '1048576 bytes'],
    [await post('private', {}, inChunks), 413, '1048576 bytes'],
  ];
  for (const [answer, status, cause] of refusals)
    expect(answer).toMatchObject({ status, error: expect.stringContaining(cause) });
  expect(await post('private', { 'x-fission-invoke-mode': 'sync' })).toMatchObject({
    status: 200,
    method: 'POST',
  });

  await ended(await post('private', { 'x-status': '400' }, Buffer.alloc(2 ** 20)), 'DEAD');
  expect(await post('private', {}, Buffer.alloc(2 ** 20))).toMatchObject({
    status: 429,
    headers: { 'retry-after': '1' },
    error: expect.stringContaining('TENANTRY_JOB_BYTES_PER_TENANT'),
  });
});
