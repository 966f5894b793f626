// What 0.1.0 left in the middle of a change, written here as it wrote it.
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import * as fission from '../support/fission.ts';
import { publishProvisionally } from '../support/half-done.ts';
import { startServer } from '../support/server.ts';
import { whileDown } from '../support/tenants.ts';

const annotated = (annotations: Record<string, string>) => ({ metadata: { annotations } });

test('each change that 0.1.0 had under way is settled, and its marks go', async () => {
  const server = await startServer();
  const { name: namespace } = await server.admin.onboard(uniqueName('mid'));
  const names = ['undone', 'committed', 'added', 'built'];
  for (const name of names)
    await server.admin.deploy({ namespace, name, code: answering("'old'"), public: false });
  const route = (name: string) => ({ namespace, name: `${name}-route` });

  await whileDown(server, async (cluster) => {
    for (const name of ['undone', 'committed']) await publishProvisionally(cluster, namespace, name);
    await cluster.patch(
      kinds.function,
      { namespace, name: 'committed' },
      annotated({ 'tenantry.io/route-change': 'the-change' }),
    );
    await cluster.patch(
      kinds.httpTrigger,
      route('added'),
      annotated({ 'tenantry.io/provisional': '{"id":"the-change"}' }),
    );

    await cluster.create(kinds.package, fission.pkg(namespace, 'next', answering("'new'"), 'nodejs-env'));
    const revisions = ['built-pkg', 'next'].map((name, index) => ({
      number: index + 1,
      package: name,
      entrypoint: '',
      at: new Date().toISOString(),
    }));
    const waiting = {
      'tenantry.io/next-package': 'next',
      'tenantry.io/revisions': JSON.stringify(revisions),
    };
    await cluster.patch(kinds.function, { namespace, name: 'built' }, annotated(waiting));
  });

  const built = { namespace, name: 'built' };
  await expect
    .poll(() => server.admin.send(op.RevisionsDocument, built))
    .toMatchObject({ servingRevision: 2 });
  const marks = async (kind) =>
    JSON.stringify(
      (await server.cluster.list(kind, { namespace })).items.map(({ metadata }) => metadata.annotations),
    );
  await expect.poll(() => marks(kinds.httpTrigger)).not.toContain('provisional');
  expect(await marks(kinds.function)).not.toContain('next-package');
  expect(await server.cluster.get(kinds.httpTrigger, route('added'))).toBeUndefined();
  const statusOf = async (name: string) =>
    (await call(`${server.routerUrl}/${namespace}/${name}`, { method: 'PUT' })).status;
  expect([await statusOf('undone'), await statusOf('committed')]).toEqual([404, 405]);
  expect((await server.admin.change(op.InvokeFunctionDocument, built)).invocation.body).toBe('new');
});
