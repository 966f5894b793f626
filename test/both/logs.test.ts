import { beforeAll, expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { printing } from '../support/printing.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({ settings: { TENANTRY_LOG_LINES_PER_SECOND: '100' } });
const namespace = uniqueName('logs');
const deploy = (name: string, more = {}) => server.admin.deploy({ namespace, name, code: printing, ...more });
const logsOf = async (name: string, more = {}) =>
  (await server.admin.send(op.LogsDocument, { namespace, name, ...more })).logs;
const textsOf = async (name: string, more = {}) => (await logsOf(name, more)).map(({ text }) => text);

beforeAll(() => server.admin.onboard(namespace));

test.each(['ws', 'sse'] as const)('a line arrives over %s, until the function goes', async (transport) => {
  const { url, name } = await deploy(`live-${transport}`);
  await call(`${url}?say=before`);
  await expect.poll(() => textsOf(name)).toEqual(['before']);
  const lines = server.admin.subscribe(op.FunctionLogsDocument, { namespace, name }, transport);
  await lines.until(({ text }) => text === 'before');
  await call(`${url}?say=Zo%C3%AB`);

  const [instance] = (await server.admin.fn(namespace, name)).instances;
  const line = await lines.until(({ text }) => text === 'Zoë');
  expect(line).toMatchObject({ instance: instance.name, notice: false });
  expect(await textsOf(name, { tail: 1 })).toEqual(['Zoë']);
  expect(await textsOf(name, { since: new Date(Date.parse(line.at) + 1).toISOString() })).toEqual([]);
  await server.admin.change(op.DeleteFunctionDocument, { namespace, name });
  await expect.poll(() => lines.ended).toBe(true);
  expect([lines.errors, lines.events.length]).toEqual([[], 2]);

  await deploy(name);
  expect(await logsOf(name)).toEqual([]);
});

test("a crashed instance's last lines stay, beside its successor's", async () => {
  const { url } = await deploy('crashing');
  await call(`${url}?say=first`);
  expect((await call(`${url}?say=last&exit=3`)).status).toBe(502);
  await expect.poll(() => textsOf('crashing')).toEqual(['first', 'last', 'The instance exited with code 3.']);
  await call(`${url}?say=again`);

  await expect.poll(() => textsOf('crashing')).toContain('again');
  const lines = await logsOf('crashing');
  expect(lines.map(({ notice }) => notice)).toEqual([false, false, true, false]);
  expect(new Set(lines.map(({ instance }) => instance)).size).toBe(2);
});

test('lines outlast an instance that was reaped', async () => {
  const { url } = await deploy('reaped', { idleSeconds: 0 });
  await call(`${url}?say=gone`);
  await expect.poll(async () => (await server.admin.fn(namespace, 'reaped')).instances).toEqual([]);
  await expect.poll(() => textsOf('reaped')).toEqual(['gone']);
});

test('a flood is cut short, and every line is either kept or counted', async () => {
  const { url } = await deploy('flooding');
  await call(`${url}?say=x&times=5000`);
  const tally = async () => {
    const lines = await logsOf('flooding', { tail: 5000 });
    const dropped = lines.map(({ text }) => Number(/^(\d+) lines were dropped/.exec(text)?.[1] ?? 0));
    const kept = lines.filter(({ notice }) => !notice).length;
    return { cut: kept < 5000, all: dropped.reduce((sum, count) => sum + count, kept) };
  };
  await expect.poll(tally).toEqual({ cut: true, all: 5000 });
});
