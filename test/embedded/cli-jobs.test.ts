import { expect, test } from 'vitest';
import { failure, sharedServerAndCli, startServerAndCli, writeFiles } from '../support/cli.ts';
import { echoCode } from '../support/jobs.ts';

const { server, newTenant } = sharedServerAndCli();

async function tenantWithFunction() {
  const { namespace, cli } = await newTenant();
  await server.admin.deploy({ namespace, name: 'f', code: echoCode });
  const enqueue = async (...args: string[]) => (await cli.ok('job', 'enqueue', 'f', ...args)).trim();
  async function dead(...args: string[]) {
    const id = await enqueue('/?status=400', ...args);
    expect((await cli.run('job', 'wait', id)).code).toBe(1);
    return id;
  }
  return { namespace, cli, enqueue, dead };
}

test('a job is enqueued once for its key, listed, and waited for', async () => {
  const { namespace, cli, enqueue } = await tenantWithFunction();
  const id = await enqueue('--data', `@${writeFiles({ order: 'an anvil' })('order')}`, '--key', 'k');
  expect(await cli.ok('job', 'wait', id)).toBe('an anvil');
  expect(await cli.run('job', 'enqueue', 'f', '--key', 'k')).toEqual({
    code: 0,
    stdout: `${id}\n`,
    stderr: expect.stringContaining('A job with this key exists'),
  });
  expect(await cli.fed('piped', 'job', 'enqueue', 'f', '--data-binary', '-', '--wait')).toMatchObject({
    code: 0,
    stdout: 'piped',
  });
  expect(await cli.run('job', 'enqueue', 'f', '/?times=20000', '-d', 'x', '-w')).toMatchObject({
    stdout: 'x'.repeat(16_384),
    stderr: expect.stringContaining("Only the first 16384 of the answer's 20000 bytes"),
  });

  const later = await cli.json('job', 'enqueue', 'f', '--at', '2h', '--max-attempts', '7');
  expect(later).toMatchObject({ status: 'QUEUED', maxAttempts: 7, isNew: true });
  expect(await cli.run('job', 'wait', later.id, '--timeout', '1')).toEqual(
    failure(6, 'still queued after 1 s'),
  );
  expect(await cli.run('job', 'list', '-n', '2')).toMatchObject({
    stdout: expect.stringMatching(
      /^ID .*\n\w+ +f +QUEUED +0 .*It is due in 2h\.\n\w+ +f +SUCCEEDED +1 .*\n$/,
    ),
    stderr: expect.stringContaining('There are older jobs.'),
  });
  expect(
    await cli.with({ TENANTRY_TENANT: '' }).json('job', 'list', '--status', 'queued,dead'),
  ).toMatchObject([{ id: later.id, namespaceName: namespace }]);
});

test("a dead job's cause, request, answer and output are shown, and its text stays text", async () => {
  const { cli, dead } = await tenantWithFunction();
  const id = await dead('-d', 'a\x1b]0;title\x07\nStatus  SUCCEEDED', '-H', 'Cookie: a=b');
  expect(await cli.with({}, { isTTY: true }).with({ NO_COLOR: '1' }).run('job', 'wait', id)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('a\\u001b]0;title\\u0007'),
    stderr: expect.stringContaining(`The job ${id} is dead. The function answered 400.`),
  });
  const shown = await cli.ok('job', 'get', id);
  expect(shown).toMatch(
    /\nDropped headers +cookie\n\nAttempts:\n {2}1 .* 400 .*\n\nRequest:\n {2}POST \/\?status=400\n/,
  );
  expect(shown).toMatch(/\nAnswer:\n {2}400\n.*\n {2}a\\u001b\]0;title\\u0007\n {2}Status {2}SUCCEEDED\n$/s);
  expect(shown).not.toContain('\x1b');
  expect(await cli.json('job', 'get', id)).toMatchObject({
    answer: { body: expect.stringContaining('\x1b') },
  });

  await cli.ok('job', 'retry', id);
  await cli.run('job', 'wait', id);
  await expect.poll(() => cli.ok('job', 'logs', id)).toMatch(/^#1 .* attempt 1\n#2 .* attempt 2\n$/);

  const long = await dead('-d', `a${'é'.repeat(3000)}`);
  expect(await cli.ok('job', 'get', long)).toContain(`a${'é'.repeat(999)}\n  ... of 6001 bytes\n`);
  const binary = await dead('--data-binary', writeFiles({ bytes: Buffer.from([97, 255]) })('bytes'));
  expect(await cli.ok('job', 'get', binary)).toContain('2 bytes that are not text');
});

test('jobs are retried and cancelled, one or all', async () => {
  const { cli, enqueue, dead } = await tenantWithFunction();
  const ids = [await dead(), await dead()];
  expect(await cli.ok('job', 'retry', '--all', '--function', 'f')).toBe('Queued 2 dead jobs again.\n');
  for (const id of ids) await cli.run('job', 'wait', id);

  const [one] = [await enqueue('--at', '1d'), await enqueue('--at', '1d')];
  const waiting = cli.start('job', 'wait', one);
  expect(await cli.json('job', 'cancel', one)).toMatchObject({ status: 'CANCELLED' });
  expect([await waiting.ended, waiting.stderr]).toEqual([1, expect.stringContaining('cancelled by admin')]);
  expect(await cli.ok('job', 'cancel', '--all')).toBe('Cancelled 1 job.\n');
  expect(await cli.json('job', 'cancel', '--all', '--status', 'dead')).toEqual({ cancelledCount: 2 });

  for (const [line, code, message] of [
    [`retry ${one}`, 1, 'Only a dead job can be retried'],
    ['cancel', 2, "Give either a job's id or --all."],
    [`cancel ${one} --all`, 2, "Give either a job's id or --all."],
    [`cancel ${one} --function f`, 2, 'A filter goes with --all'],
    ['cancel --all --status=', 2, 'Expected one of queued, running, dead'],
    ['enqueue f --timeout 5', 2, 'give both'],
    ['enqueue f --at soon', 2, 'Expected a span such as 10m'],
    ['enqueue typo', 3, 'There is no function "typo".'],
    ['list -t nobody', 3, 'There is no tenant named "nobody".'],
    ...['get', 'logs', 'wait', 'retry', 'cancel'].flatMap((verb) => [
      [`${verb} 0`, 3, 'There is no job "0"'],
      [`${verb} ${one} -t other`, 3, `There is no job "${one}"`],
    ]),
  ])
    expect(await cli.run('job', ...line.split(' ')), line).toEqual(failure(code, message));
});

test('wait and watch go on across a restart of the server', async () => {
  const { server, cli } = await startServerAndCli();
  await server.admin.deploy({ namespace: 'acme', name: 'f', code: echoCode });
  const { id } = await cli.json('job', 'enqueue', 'f', '--at', '1d');
  const [watching, waiting] = [
    cli.start('job', 'watch'),
    cli.with({}, { isTTY: true }).start('job', 'wait', id),
  ];
  await expect.poll(() => watching.stderr + waiting.stderr).toMatch(/Watching.*QUEUED/s);
  await server.restart();
  await cli.ok('job', 'cancel', id);
  expect([await waiting.ended, waiting.stderr]).toEqual([1, expect.stringContaining('is cancelled')]);
  await expect
    .poll(() => watching.stdout)
    .toMatch(new RegExp(`^\\S+ ${id} f QUEUED It is due in \\w+\\.\n\\S+ ${id} f CANCELLED It was .*\n$`));
});
