import { describe, expect, test } from 'vitest';
import { fakeBasics } from '../../../test/support/fake-clock.ts';
import { newSecret, type StepAnswer, startStep } from '../../../test/support/steps.ts';
import { systemClock } from '../../lib/clock.ts';
import { StartError } from '../../lib/errors.ts';
import { readConfig } from '../../settings/index.ts';
import type { Subscriber } from '../subscriber.ts';
import { blankSettings } from '../tenant-settings.ts';
import { withSteps } from './index.ts';

function partsFrom(variables: Record<string, string>, subscribers: Subscriber[] = []) {
  const basics = { ...fakeBasics(), clock: systemClock };
  return withSteps(basics, { builtIn: [{ name: 'router' }], subscribers, ...readConfig(variables) });
}

describe('declaring steps', () => {
  const secret = newSecret();
  const declared = (steps: object[], a = secret) => ({
    TENANTRY_STEPS: JSON.stringify(steps.map((step) => ({ name: 'a', url: 'http://localhost/', ...step }))),
    TENANTRY_STEP_SECRET_A: a,
    TENANTRY_STEP_SECRET_B_2: secret,
    TENANTRY_STEP_SECRET_ROUTER: secret,
  });

  test("works in any order, with an embedding program's parts too", () => {
    const own = { name: 'own', after: ['a'] } as unknown as Subscriber;
    const parts = partsFrom(declared([{ after: ['b-2', 'router'] }, { name: 'b-2' }]), [own]);
    expect(parts.map(({ name }) => name)).toEqual(['b-2', 'a', 'own']);
  });

  test.each([
    [declared([{}, {}]), 'Two parts are named a.'],
    [declared([{ name: 'router' }]), 'Two parts are named router.'],
    [declared([{ after: ['dns'] }]), 'a comes after "dns", which is no part. The parts are: router, a.'],
    [declared([{ after: ['b-2'] }, { name: 'b-2', after: ['a'] }]), 'none could start: a after b-2 after a.'],
    [declared([{ name: 'A b' }]), 'TENANTRY_STEPS: name: "A b" is not a valid name'],
    [declared([{ url: 'ftp://localhost/hush' }]), 'url: expected a URL'],
    [declared([{ url: 'http://me:hush@localhost/' }]), 'url: expected no user or password'],
    [declared([{ resyncSeconds: 0 }]), 'resyncSeconds: expected a whole number from 1'],
    [declared([{ secret: 'hush' }]), 'Unrecognized key: "secret"'],
    [declared([{}], ' '), 'The step a needs its signing secret in TENANTRY_STEP_SECRET_A.'],
    [declared([{}], 'whsec_hush'), 'Bad value for TENANTRY_STEP_SECRET_A: expected whsec_ and then 24'],
    [declared([{}], `${secret} hush`), 'Bad value for TENANTRY_STEP_SECRET_A'],
  ])('refuses case %# by its cause, and repeats no secret', async (variables, message) => {
    const error = await (async () => partsFrom(variables))().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(StartError);
    expect(error.message).toContain(message);
    expect(error.message).not.toContain('hush');
  });
});

describe("a step's answer", () => {
  const tenant = { ...blankSettings, name: 'acme', uid: '1', tenancy: '1', createdAt: 0 };
  const { signal } = new AbortController();
  async function stepAnswering(answer: StepAnswer, variables = {}) {
    const step = await startStep();
    step.answer = () => answer;
    const [part] = partsFrom({ ...step.settings(), ...variables }) as [Subscriber];
    const outcomeOf = (method: 'add' | 'resync') =>
      part[method](tenant, signal).catch(({ message }) => message);
    return { step, outcomeOf };
  }
  const working = (message?: string, retryAfterMs?: number) => ({ stillWorking: { message, retryAfterMs } });
  const inUtf16 = Buffer.from('\uFEFF{"message":"Prüfung"}', 'utf16le');

  test.each<[StepAnswer, unknown]>([
    [{ status: 200, body: '<html>' }, { warnings: [] }],
    [{ status: 200, body: { warnings: [7, ...'abcdefg'] } }, { warnings: [...'abcde'] }],
    [{ status: 202, body: { message: 'Wait.' }, headers: { 'retry-after': '7' } }, working('Wait.', 7000)],
    [{ status: 202, body: { message: {} }, headers: { 'retry-after': 'soon' } }, working()],
    [
      { status: 202, body: 'null', headers: { 'retry-after': new Date(0).toUTCString() } },
      working(undefined, 0),
    ],
    [{ status: 202, body: { message: '😀'.repeat(501) } }, working(`${'😀'.repeat(499)}…`)],
    [{ status: 202, body: { message: 'x'.repeat(1e6) } }, working()],
    [{ status: 202, body: inUtf16 }, working('Prüfung')],
    [{ status: 202, body: Buffer.from('{"message":"Prüfung"}', 'latin1') }, working()],
    [{ status: 422, body: { message: 'The card was declined.' } }, 'The card was declined.'],
    [{ status: 404, body: { message: 'No route /private' } }, 'The step answered 404.'],
    [{ status: 500, body: { message: 'db.internal is down' } }, 'The step answered 500.'],
    [
      { status: 307, headers: { location: '/other' } },
      'The step answered 307, and redirects are not followed.',
    ],
  ])('to add, case %#, is read as it should be', async (answer, outcome) => {
    const { step, outcomeOf } = await stepAnswering(answer);
    expect(await outcomeOf('add')).toEqual(outcome);
    expect(step.requests).toHaveLength(1);
  });

  const unchecked = (why: string) => ({
    warnings: [`billing: Its last check got no result. The step ${why}.`],
  });

  test.each<[StepAnswer, unknown]>([
    [{ status: 404 }, 'The step answered 404.'],
    [{ status: 503 }, unchecked('answered 503')],
    [undefined, unchecked('could not be reached (UND_ERR_HEADERS_TIMEOUT)')],
  ])('to resync, %j, is drift only if it is about the tenant', async (answer, outcome) => {
    const { outcomeOf } = await stepAnswering(answer, { TENANTRY_PART_TIMEOUT_SECONDS: answer ? '30' : '1' });
    expect(await outcomeOf('resync')).toEqual(outcome);
  });

  test('never gives its address away', async () => {
    const { step, outcomeOf } = await stepAnswering(undefined);
    step.close();
    expect(await outcomeOf('add')).toBe('The step could not be reached (ECONNREFUSED).');
  });

  test('is to a request that either of two secrets verifies, and no other', async () => {
    const [old, next] = [newSecret(), newSecret()];
    const { step, outcomeOf } = await stepAnswering(
      { status: 204 },
      { TENANTRY_STEP_SECRET_BILLING: `${old} ${next}\n` },
    );
    expect(await outcomeOf('add')).toBe('The step answered 401.');
    for (step.secret of [old, next]) expect(await outcomeOf('add')).toEqual({ warnings: [] });
    expect(new Set(step.requests.map(({ id }) => id)).size).toBe(2);
  });
});
