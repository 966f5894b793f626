import { beforeAll, expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { onKubernetes, uniqueName } from '../support/backend.ts';
import { builtBy } from '../support/builds.ts';
import { steadyCalls } from '../support/gate.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer();
const namespace = uniqueName('canaries');
const failing = "module.exports = () => ({ status: 500, body: 'bad' });";

beforeAll(() => server.admin.onboard(namespace));

async function withCanary(name: string, code: string, canary: op.CanaryInput, more = {}) {
  const fn = { namespace, name };
  const { url } = await server.admin.deploy({ ...fn, code: answering("'old'"), ...more });
  const events = server.admin.subscribe(op.RolloutsDocument, fn);
  await events.until(({ kind }) => kind === 'SYNCED');
  await server.admin.change(op.UpdateFunctionDocument, { ...fn, code, canary });
  const shares = () =>
    events.events.flatMap(({ kind, function: seen }) =>
      kind === 'ROLLOUT_CHANGED' ? [seen.canary?.percent ?? null] : [],
    );
  return { fn, url, shares, view: () => server.admin.send(op.CanaryDocument, fn) };
}

async function bodiesOf(url: string, count: number): Promise<Record<string, number>> {
  const counts = {};
  for (let made = 0; made < count; made++) {
    const { body } = await call(url);
    counts[body] = (counts[body] ?? 0) + 1;
  }
  return counts;
}

test('a canary that answers 500 is rolled back unaided', async () => {
  const { url, view, shares, fn } = await withCanary('bad', failing, {
    percent: 20,
    stepPercent: 40,
    stepSeconds: 1,
  });
  const load = steadyCalls(url, 2, 2);
  await expect.poll(view).toMatchObject({
    status: 'FAILED',
    statusMessage: expect.stringMatching(
      /^The previous code is still served\. The canary of revision 2 was rolled back: (\d+) of its last \1 calls failed/,
    ),
    servingRevision: 1,
    canary: null,
    revisions: [{ state: 'FAILED' }, { state: 'SERVING' }],
  });
  await load.stop();
  expect(await bodiesOf(url, 50)).toEqual({ old: 50 });
  expect([...new Set(shares())]).toEqual([20, null]);

  await server.admin.change(op.RollbackFunctionDocument, fn);
  expect(await view()).toMatchObject({ status: 'READY', servingRevision: 1 });
});

test('a good canary of a service steps up to all the calls, and goes on after a restart', async () => {
  const canary = { percent: 20, stepPercent: 40, stepSeconds: 1, minCalls: 5 };
  const { url, view, shares } = await withCanary('good', answering("'new'"), canary, {
    executor: 'NEWDEPLOY',
  });
  const before = steadyCalls(url, 1, 20);
  await expect.poll(shares).toContain(60);
  await before.stop();
  await server.restart();

  const after = steadyCalls(url, 2, 2);
  await expect.poll(view).toMatchObject({ status: 'READY', servingRevision: 2, canary: null });
  expect([...before.answers, ...(await after.stop())].filter(({ status }) => status !== 200)).toEqual([]);
  expect(await bodiesOf(url, 50)).toEqual({ new: 50 });
});

if (!onKubernetes) {
  test('a canary gets its share, has figures of its own, and is promoted by hand', async () => {
    const { fn, url, view } = await withCanary('hand', answering("'new'"), { percent: 20 });
    const counts = await bodiesOf(url, 1000);
    // Six standard deviations.
    expect(counts.new).toSatisfy((count) => Math.abs(count - 200) < 76);
    await expect
      .poll(async () => (await view()).revisions.map(({ state, figures }) => [state, figures.total.calls]))
      .toEqual([
        ['CANARY', counts.new],
        ['SERVING', counts.old],
      ]);

    const share = await server.admin.change(op.PromoteCanaryDocument, { ...fn, percent: 90 });
    expect(share.function).toMatchObject({ servingRevision: 1, canary: { revision: 2, percent: 90 } });
    const whole = await server.admin.change(op.PromoteCanaryDocument, fn);
    expect(whole.function).toMatchObject({ servingRevision: 2, canary: null });
    expect(await bodiesOf(url, 50)).toEqual({ new: 50 });
  });

  test('an aborted canary gets no more calls, and is never rolled back to', async () => {
    const { fn, url, view } = await withCanary('aborted', answering("'new'"), { percent: 99 });
    await server.admin.change(op.AbortCanaryDocument, fn);
    expect(await bodiesOf(url, 50)).toEqual({ old: 50 });
    expect(await view()).toMatchObject({
      status: 'READY',
      revisions: [{ state: 'FAILED' }, { state: 'SERVING' }],
    });
    expect(await server.admin.refusals(op.AbortCanaryDocument, fn)).toMatchObject([{ code: 'NOT_FOUND' }]);
    await server.admin.change(op.UpdateFunctionDocument, { ...fn, code: answering("'third'") });
    await server.admin.change(op.RollbackFunctionDocument, fn);
    expect(await bodiesOf(url, 1)).toEqual({ old: 1 });
  });

  test('a canary tells the calls of its step, and a wish for an earlier one leaves it alone', async () => {
    const { fn, url } = await withCanary('steps', failing, { percent: 99, minCalls: 1000 });
    const progress = () => server.admin.send(op.CanaryProgressDocument, { ...fn, revision: 2 });
    await expect.poll(progress).toMatchObject({ canary: { step: { calls: 0, errors: 0 } } });
    const { bad } = await bodiesOf(url, 10);
    await expect.poll(progress).toMatchObject({ canary: { step: { calls: bad, errors: bad } } });
    await server.admin.change(op.PromoteCanaryDocument, { ...fn, percent: 50, expectedRevision: 2 });
    expect((await progress()).canary.step?.calls ?? 0).toBe(0);

    await server.admin.change(op.UpdateFunctionDocument, {
      ...fn,
      code: answering('3'),
      canary: { percent: 5 },
    });
    for (const mutation of [op.PromoteCanaryDocument, op.AbortCanaryDocument])
      expect(await server.admin.refusals(mutation, { ...fn, expectedRevision: 2 })).toMatchObject([
        { code: 'CONFLICT', message: 'The canary is now revision 3, not 2.' },
      ]);
    expect(await progress()).toMatchObject({
      canary: { revision: 3 },
      revisions: [{ number: 2, asCanary: true, state: 'FAILED' }],
    });
  });

  test('a canary stays one when its code is deployed again', async () => {
    const { fn, view } = await withCanary('again', answering("'new'"), { percent: 5 });
    const variables = [{ name: 'V', value: '1' }];
    await server.admin.change(op.UpdateFunctionDocument, { ...fn, code: answering("'new'"), variables });
    expect(await view()).toMatchObject({
      servingRevision: 1,
      canary: { revision: 2, percent: 5, since: expect.any(String) },
    });
  });

  test('a canary whose build fails is over', async () => {
    const fn = { namespace, name: 'unbuilt' };
    await server.admin.deploy({ ...fn, code: answering('1') });
    await server.admin.change(op.UpdateFunctionDocument, {
      ...fn,
      ...builtBy('process.exit(1)', answering('2')),
      canary: { percent: 5 },
    });
    await expect
      .poll(() => server.admin.send(op.CanaryDocument, fn))
      .toMatchObject({ status: 'FAILED', servingRevision: 1, canary: null });
  });

  test.each([
    [{ entrypoint: 'other', canary: { percent: 20 } }, 'A canary needs new code, or a new image.'],
    [{ canary: { percent: 20 } }, 'A canary needs new code, or a new image.'],
    [{ code: '1', canary: { percent: 100 } }, 'percent must be between 1 and 99, not 100.'],
    [{ code: '1', canary: { percent: 5 }, check: false }, 'A canary is always checked.'],
  ])('%j is refused', async (changes, message) => {
    const fn = { namespace, name: uniqueName('f') };
    await server.admin.deploy({ ...fn, code: answering('1') });
    expect(await server.admin.refusals(op.UpdateFunctionDocument, { ...fn, ...changes })).toMatchObject([
      { code: 'INVALID', message },
    ]);
  });
}
