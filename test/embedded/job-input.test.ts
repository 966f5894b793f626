// What is kept of a job's headers and its key, by whichever way it comes, and what is told of its wait.
import { request } from 'undici';
import { expect, test } from 'vitest';
import { headerText } from '../../src/calls/headers.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import { withoutCredentials } from '../../src/jobs/credentials.ts';
import * as op from '../generated/operations.ts';
import { adminToken, uniqueName } from '../support/backend.ts';
import { rowsIn } from '../support/history.ts';
import { echoCode, jobIn } from '../support/jobs.ts';
import { sharedServer } from '../support/server.ts';
import { cliOf } from '../support/transfer.ts';

const server = sharedServer();

async function startTenant() {
  const { name: namespace } = await server.admin.onboard(uniqueName('acme'));
  await server.admin.deploy({ namespace, name: 'f', code: echoCode, route: '/f/{token}', methods: ['POST'] });
  async function post(headers: Record<string, string>) {
    const { body } = await request(`${server.admin.url}/fn/${namespace}/f/abc?status=400`, {
      method: 'POST',
      headers: { ...server.admin.headers, 'x-fission-invoke-mode': 'async', ...headers },
    });
    const { invocationId: id, error } = await body.json();
    return { id, error };
  }
  const enqueue = async (input: Partial<op.EnqueueJobInput>) =>
    (await server.admin.change(op.EnqueueJobDocument, { namespace, functionName: 'f', ...input })).job;
  return { namespace, post, enqueue };
}

test("none of the server's tokens is stored from a header of any name, or as a key", async () => {
  const { namespace, post, enqueue } = await startTenant();
  const own = (await server.admin.withNewToken(namespace)).headers.authorization.split(' ')[1];
  const given = { 'x-a': adminToken, 'x-b': `Token ${adminToken}, more`, 'x-c': `key="${own}"` };
  const headers = Object.entries(given).map(([name, value]) => ({ name, value }));
  for (const made of [await post(given), await enqueue({ path: '/?status=400', headers })])
    expect((await jobIn(server.admin, made, 'DEAD')).request.droppedHeaders).toEqual(Object.keys(given));
  for (const key of [adminToken, `order ${own}`])
    expect((await post({ 'idempotency-key': key })).error).toContain('must not hold a token');

  const { history } = server.app.controlPlane;
  await expect.poll(async () => JSON.stringify(await rowsIn(history, 'audit'))).toContain(namespace);
  for (const table of ['jobs', 'job_requests', 'job_answers', 'events', 'audit'] as const) {
    const rows = JSON.stringify(await rowsIn(history, table));
    for (const token of [adminToken, own]) expect(rows, table).not.toContain(token);
  }
});

test('headers that only look like credentials are kept, and count by their own length', async () => {
  const { post } = await startTenant();
  const given = { 'x-tenant': 'tnt_42', 'x-quoted': '"'.repeat(9000) };
  const job = await jobIn(server.admin, await post(given), 'DEAD');
  const kept = Object.fromEntries(job.request.headers.map(({ name, value }) => [name, value]));
  expect(kept).toMatchObject({ ...given, 'x-fission-params-token': 'abc' });
});

test('a short admin token is not looked for inside other text', () => {
  expect(withoutCredentials({ 'x-a': 'dev', 'x-b': 'device' }, 'dev').droppedHeaders).toEqual(['x-a']);
});

test('a job on a function that cannot run says so, but only to those who may read it', async () => {
  const { namespace, enqueue } = await startTenant();
  const ref = { namespace, name: 'f' };
  const { spec } = await server.cluster.get(kinds.function, ref);
  await server.cluster.patch(kinds.function, ref, { spec: { environment: { name: 'absent' } } });
  const { id } = await enqueue({});
  const cause = 'The function cannot run. Its environment "absent" does not exist.';
  const cli = cliOf(server.admin);
  expect(await cli.ok('job', 'get', id)).toMatch(new RegExp(`Waiting +${cause}`));
  expect(await cli.ok('job', 'list', '--tenant', namespace)).toContain(cause);
  const caller = await server.admin.withNewToken(namespace, { scope: 'CALL' });
  expect(
    await caller.send(
      'mutation { enqueueJob(input: { functionName: "f" }) { job { waiting { message } } } }',
    ),
  ).toEqual({ job: { waiting: null } });
  await server.cluster.patch(kinds.function, ref, { spec });
  await jobIn(server.admin, { id }, 'SUCCEEDED');
});

test.each(['Zoë', '订单-1'])('the key %s is the same on a route as in the API', async (key) => {
  const { post, enqueue } = await startTenant();
  const { id } = await post({ 'idempotency-key': headerText(key) });
  expect(await enqueue({ idempotencyKey: key })).toMatchObject({ id, idempotencyKey: key });
});
