import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { adminToken, uniqueName } from '../support/backend.ts';
import { runNode } from '../support/built-server.ts';
import { Cli } from '../support/cli.ts';
import { scrape, withMetrics } from '../support/metrics.ts';
import { startServer } from '../support/server.ts';
import { newSecret, startStep } from '../support/steps.ts';
import { makeNamespace, reaches, whileDown } from '../support/tenants.ts';

const manual = readFileSync('docs/guides/extending.md', 'utf8');
const firstBlock = (language: string) => new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 's').exec(manual)[1];
const partEvents =
  'subscription($name: String) { namespaceEvents(name: $name) { kind part { name state message } } }';

test('a step hears of each change once, works across a restart, and tells a detach from a purge', async () => {
  const step = await startStep();
  const server = await startServer({ settings: { ...step.settings({ after: ['router'] }), ...withMetrics } });
  const { admin } = server;
  const { name: settled, uid } = await admin.onboard(uniqueName('settled'), {
    labels: [{ key: 'region', value: 'eu' }],
  });
  const [first] = step.requests;
  expect(first).toMatchObject({
    type: 'step.add',
    step: 'billing',
    tenant: { uid, tenancy: uid, labels: { region: 'eu' } },
  });
  expect(Object.keys(first.tenant)).toEqual(Object.keys(JSON.parse(firstBlock('json')).tenant));
  await admin.change(op.SuspendTenantDocument, { name: settled });
  expect(step.requests.at(-1).tenant).toMatchObject({ suspended: true });

  step.answer = () => ({ status: 202, body: { message: 'Prüfe die Karte …' } });
  const slow = await makeNamespace(server.cluster, 'slow');
  const events = admin.subscribe(partEvents, { name: slow });
  await events.until(({ kind }) => kind === 'SYNCED');
  await admin.change(op.OnboardTenantDocument, { name: slow });
  const { part } = await events.until((event) => event.part?.message);
  expect(part).toEqual({ name: 'billing', state: 'REGISTERING', message: 'Prüfe die Karte …' });
  expect((await scrape(server)).sum('tenantry_part_working_tenants', { part: 'billing' })).toBe(1);
  events.stop();

  await server.restart();
  const { phase, parts } = await admin.send(
    `{ namespace(name: "${slow}") { phase parts { name state message } } }`,
  );
  expect([phase, parts.at(-1)]).toEqual(['REGISTERING', part]);
  step.answer = () => ({ status: 204 });
  await reaches(server, slow, 'ACTIVE');

  await admin.retire(slow);
  expect(step.heard(slow).at(-1)).toBe('remove');
  await admin.retire(slow, 'PURGE');
  await expect.poll(() => step.heard(slow).slice(-2)).toEqual(['remove', 'remove purged']);
  await admin.change(op.RetireTenantDocument, { name: settled, mode: 'PURGE' });
  await expect.poll(() => step.heard(settled)).toEqual(['add', 'add', 'remove purged']);
  expect(JSON.stringify(server.logs)).not.toContain(step.secret);
});

test("the manual's endpoint onboards a tenant, and the command line shows its message", async () => {
  const secret = { TENANTRY_STEP_SECRET_BILLING: newSecret() };
  const endpoint = runNode(['--input-type=module', '--eval', firstBlock('js')], { ...secret, PORT: '0' });
  await expect.poll(() => endpoint.stdout).toMatch(/^\d+\n/);
  const steps = /TENANTRY_STEPS='(.*)'/.exec(manual)[1].replace('7000', endpoint.stdout.trim());
  const { admin } = await startServer({ settings: { ...secret, TENANTRY_STEPS: steps } });
  const cli = new Cli({ TENANTRY_URL: admin.url, TENANTRY_TOKEN: adminToken });
  const name = uniqueName('acme');
  expect(await cli.ok('tenant', 'onboard', name)).toMatch(
    /billing REGISTERING - Opening the account\.\n.*billing ACTIVE/,
  );
  expect(await admin.retire(name)).toMatchObject({ phase: 'REMOVED' });
});

test('a step and a subscriber hear of tenants that were deleted, replaced or unlabelled while no server ran', async () => {
  const step = await startStep();
  const [removed, nothing] = [new Set<string>(), async () => {}];
  const dns = {
    name: 'dns',
    add: nothing,
    resync: nothing,
    remove: async ({ uid }) => void removed.add(uid),
  };
  const server = await startServer({ settings: step.settings(), subscribers: [dns] });
  const onboard = (name: string) => server.admin.onboard(uniqueName(name));
  const [deleted, replaced, unlabelled] = await Promise.all(
    ['deleted', 'replaced', 'unlabelled'].map(onboard),
  );
  const managed = (value: string | null) => ({ 'fission.io/managed': value });
  await whileDown(server, async (cluster) => {
    await cluster.patch(kinds.namespace, { name: unlabelled.name }, { metadata: { labels: managed(null) } });
    for (const { name } of [deleted, replaced]) await cluster.delete(kinds.namespace, { name });
    for (const { name } of [deleted, replaced])
      await expect.poll(() => cluster.get(kinds.namespace, { name })).toBeUndefined();
    await cluster.create(kinds.namespace, { metadata: { name: replaced.name, labels: managed('true') } });
  });
  await expect
    .poll(() => [deleted, replaced, unlabelled].map(({ name }) => step.heard(name)))
    .toEqual([
      ['add', 'remove purged'],
      ['add', 'remove purged', 'add'],
      ['add', 'remove'],
    ]);
  for (const { uid } of [deleted, replaced, unlabelled]) await expect.poll(() => removed).toContain(uid);
});
