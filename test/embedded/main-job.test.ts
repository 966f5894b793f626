import { expect, test } from 'vitest';
import { NamespaceEventsDocument, UpdateFunctionDocument } from '../generated/operations.ts';
import { answering, brief, call } from '../support/api.ts';
import { runNode, startBuiltServer } from '../support/built-server.ts';
import { hostMark, isRunning } from '../support/processes.ts';

test('a tenant is onboarded live, runs a function across a crash, and is retired', async () => {
  const first = await startBuiltServer();
  const onboarding = first.admin.subscribe(NamespaceEventsDocument, { name: 'acme' });
  await onboarding.until((event) => event.kind === 'SYNCED');

  await first.admin.onboard('acme');
  await onboarding.until((event) => brief(event) === 'ACTIVE');
  const seen = onboarding.events.map(brief);
  expect(seen.filter((step) => !step.includes(' '))).toEqual([
    'SYNCED',
    'DISCOVERED',
    'REGISTERING',
    'ACTIVE',
  ]);
  expect(seen.at(-1)).toBe('ACTIVE');
  for (const part of ['provisioner', 'executor', 'router', 'buildermgr', 'timer']) {
    expect(seen.filter((step) => step.startsWith(part))).toEqual([`${part} REGISTERING`, `${part} ACTIVE`]);
  }
  expect(seen.indexOf('executor REGISTERING')).toBeGreaterThan(seen.indexOf('provisioner ACTIVE'));

  const hello = { namespace: 'acme', name: 'hello' };
  const { url } = await first.admin.deploy({ ...hello, code: answering("'one'") });
  expect(url).toBe(`${first.routerUrl}/acme/hello`);
  expect(await call(url)).toEqual({ status: 200, body: 'one' });

  await first.admin.change(UpdateFunctionDocument, { ...hello, code: answering(hostMark) });
  const firstHost = (await call(url)).body;
  expect(isRunning(firstHost)).toBe(true);

  first.child.kill('SIGKILL');
  await expect.poll(() => isRunning(firstHost)).toBe(false);
  const second = await startBuiltServer(first.settings);
  const secondHost = (await call(url)).body;
  expect(isRunning(secondHost)).toBe(true);

  const retirement = second.admin.subscribe(NamespaceEventsDocument, { name: 'acme' });
  await retirement.until((event) => event.kind === 'SYNCED');
  expect(await second.admin.retire('acme')).toMatchObject({ phase: 'REMOVED' });
  expect(isRunning(secondHost)).toBe(false);
  expect((await call(url)).status).toBe(404);
  await retirement.until((event) => brief(event) === 'REMOVED');
});

test('the example script does the same', async () => {
  const { admin } = await startBuiltServer();
  const example = runNode(['examples/main-job.mjs'], {
    TENANTRY_URL: admin.url,
    TENANTRY_TOKEN: admin.token,
  });

  expect([await example.ended, example.stderr]).toEqual([0, '']);
  expect(example.stdout.match(/^GET.*/gm)).toEqual([
    'GET /example/hello -> 200 Hello',
    'GET /example/hello -> 200 Hello again',
    'GET /example/hello -> 404 ',
  ]);
  expect(example.stdout.match(/(?<=^example is )\w+/gm)).toEqual([
    'DISCOVERED',
    'REGISTERING',
    'ACTIVE',
    'DEREGISTERING',
    'REMOVED',
  ]);
});
