import { expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { failure, sharedServerAndCli, writeFiles } from '../support/cli.ts';
import { ConsoleUser } from '../support/console.ts';

const { server, newTenant } = sharedServerAndCli();

const defaults = {
  maxAttempts: 3,
  maxAgeSeconds: 86_400,
  concurrency: null,
  allowPublic: false,
  onSuccess: null,
  onDead: null,
};
const chosen = {
  maxAttempts: 7,
  maxAgeSeconds: 5400,
  concurrency: 2,
  allowPublic: true,
  onSuccess: 'next',
  onDead: 'next',
};
const code = answering('process.pid');

async function settingsOf(namespace: string, name = 'work') {
  const query = `query ($namespace: String, $name: String!) {
    function(namespace: $namespace, name: $name) { jobSettings { ${Object.keys(defaults).join(' ')} } }
  }`;
  return (await server.admin.send(query, { namespace, name })).jobSettings;
}

async function tenantWithWork(jobSettings?: op.JobSettingsInput) {
  const { namespace, cli } = await newTenant();
  await server.admin.deploy({ namespace, name: 'next', code });
  const { url } = await server.admin.deploy({ namespace, name: 'work', code, jobSettings });
  const update = (changes: Partial<op.UpdateFunctionInput>) =>
    server.admin.change(op.UpdateFunctionDocument, { namespace, name: 'work', ...changes });
  return { namespace, cli, url, update };
}

test('a setting that is left out stays, and null returns it to its default', async () => {
  const { namespace, update } = await tenantWithWork(chosen);
  expect(await settingsOf(namespace, 'next')).toEqual(defaults);
  expect(await settingsOf(namespace)).toEqual(chosen);

  await update({ jobSettings: { maxAttempts: 100, concurrency: null, onDead: null } });
  const changed = { ...chosen, maxAttempts: 100, concurrency: null, onDead: null };
  expect(await settingsOf(namespace)).toEqual(changed);
  await update({ jobSettings: null });
  expect(await settingsOf(namespace)).toEqual(changed);
  await update({ jobSettings: Object.fromEntries(Object.keys(defaults).map((field) => [field, null])) });
  expect(await settingsOf(namespace)).toEqual(defaults);
});

test('a change counts from the next request, with the same instance and revision', async () => {
  const { cli, url, update } = await tenantWithWork();
  const enqueue = () => call(url, { headers: { 'x-fission-invoke-mode': 'async' } });
  const before = await call(url);
  expect(await enqueue()).toMatchObject({ status: 403 });

  await update({ jobSettings: { allowPublic: true } });
  expect((await cli.json('fn', 'get', 'work')).revisions).toMatchObject([{ number: 1 }]);
  expect(await call(url)).toEqual(before);
  expect(await enqueue()).toMatchObject({ status: 202 });
});

test('the settings outlast new code, a rollback, other settings and the console API', async () => {
  const { namespace, update } = await tenantWithWork({ maxAttempts: 2 });
  await update({ code: answering('2'), jobSettings: chosen });
  await update({ code: answering('3') });
  await server.admin.change(op.RollbackFunctionDocument, { namespace, name: 'work', revision: 1 });
  await update({ timeoutSeconds: 5, variables: [{ name: 'A', value: 'b' }] });
  const user = new ConsoleUser(server, (await server.admin.withNewToken(namespace)).token);
  await user.ok('PUT', '/functions/work/code', { code: answering('4'), timeout: 9 });
  expect(await settingsOf(namespace)).toEqual(chosen);
});

test('bad values are refused together, each with its field', async () => {
  const { namespace } = await tenantWithWork();
  for (const jobSettings of [
    { maxAttempts: 0, maxAgeSeconds: -1, concurrency: 0 },
    { maxAttempts: 101, maxAgeSeconds: 30 * 86_400 + 1, concurrency: 1001 },
  ]) {
    const expected = Object.entries(jobSettings).map(([field, value]) => ({
      code: 'INVALID',
      field: ['input', field],
      message: expect.stringMatching(new RegExp(`^${field} must be between 1 and \\d+, not ${value}`)),
    }));
    const created = { namespace, name: 'new', language: 'NODEJS', code, jobSettings } as const;
    expect(await server.admin.refusals(op.CreateFunctionDocument, created)).toEqual(expected);
    const updated = { namespace, name: 'work', jobSettings };
    expect(await server.admin.refusals(op.UpdateFunctionDocument, updated)).toEqual(expected);
  }
  expect(await settingsOf(namespace)).toEqual(defaults);
});

test("a destination must be another of the tenant's own functions", async () => {
  const { namespace } = await tenantWithWork();
  const foreign = uniqueName('foreign');
  await server.admin.deploy({ namespace: (await newTenant()).namespace, name: foreign, code });
  for (const [operation, input] of [
    [op.CreateFunctionDocument, { name: 'new', language: 'NODEJS', code }],
    [op.UpdateFunctionDocument, { name: 'work' }],
  ] as const) {
    const jobSettings = { onSuccess: input.name, onDead: foreign };
    expect(await server.admin.refusals(operation, { namespace, ...input, jobSettings })).toEqual([
      { code: 'INVALID', field: ['input', 'onSuccess'], message: expect.stringContaining('itself') },
      { code: 'NOT_FOUND', field: ['input', 'onDead'], message: expect.stringContaining(foreign) },
    ]);
  }
  expect(await server.admin.fn(namespace, 'new')).toBeNull();
});

test('a destination that has since been deleted holds up no other change', async () => {
  const { namespace, update } = await tenantWithWork(chosen);
  await server.admin.change(op.DeleteFunctionDocument, { namespace, name: 'next' });
  await update({ jobSettings: { maxAttempts: 1 } });
  expect(await settingsOf(namespace)).toEqual({ ...chosen, maxAttempts: 1 });
});

test('fn deploy sets, keeps and resets them, and fn get shows them', async () => {
  const { cli } = await tenantWithWork();
  const deploy = ['fn', 'deploy', writeFiles({ 'mail.js': code })('mail.js')];
  const shown = async () => /^Jobs:? +(.*)$/m.exec(await cli.ok('fn', 'get', 'mail'))?.[1];
  const flags =
    '--job-attempts 7 --job-age 90m --job-concurrency 2 --public-jobs --on-success next --on-dead next';
  await cli.ok(...deploy, ...flags.split(' '));
  await cli.ok(...deploy);
  expect((await cli.json('fn', 'get', 'mail')).jobSettings).toEqual(chosen);
  expect(await shown()).toBe(
    '7 attempts within 90m, 2 at once, also from public routes, successes go to next, dead jobs go to next',
  );

  expect(await cli.run(...deploy, '--job-attempts', '0')).toEqual(failure(2, '--job-attempts'));
  expect(await cli.run(...deploy, '--job-age', '60')).toEqual(failure(2, '--job-age'));
  expect((await cli.run(...deploy, '--on-dead', 'nobody')).stderr).toContain('onDead names "nobody"');

  const emptied = flags.match(/--(job|on)-\w+/g).flatMap((flag) => [flag, '']);
  await cli.ok(...deploy, ...emptied, '--no-public-jobs');
  expect(await shown()).toBe('3 attempts within 1d');
});
