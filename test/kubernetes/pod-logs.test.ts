import { expect, test } from 'vitest';
import { LogsDocument } from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { printing } from '../support/printing.ts';
import { startProxied } from '../support/proxied-server.ts';

test('a log that cannot be read is an error; afterwards, and after a restart, each line is there once', async () => {
  const { proxy, server } = await startProxied();
  const fn = { namespace: (await server.admin.onboard(uniqueName('logs'))).name, name: 'f' };
  const { url } = await server.admin.deploy({ ...fn, code: printing });
  const read = async () => {
    const { data, errors } = await server.admin.raw(LogsDocument, fn);
    return (
      errors?.[0].extensions.code ?? data.function.logs.flatMap((line) => (line.notice ? [] : line.text))
    );
  };
  await call(`${url}?say=one`);
  await expect.poll(read).toEqual(['one']);

  const mend = proxy.fail(({ path }) => path.endsWith('/log'), { status: 500 });
  await proxy.down()();
  await expect.poll(read).toBe('UNAVAILABLE');
  await call(`${url}?say=two`);
  mend();
  await expect.poll(read).toEqual(['one', 'two']);

  await server.restart();
  await expect.poll(read).toEqual(['one', 'two']);
});

test("a new pod's log is read from its first line, however much it wrote before it could be followed", async () => {
  const { proxy, server } = await startProxied();
  const fn = { namespace: (await server.admin.onboard(uniqueName('logs'))).name, name: 'f' };
  const { url } = await server.admin.deploy({ ...fn, code: printing });
  const mend = proxy.fail(({ path }) => path.endsWith('/log'), { status: 500 });
  await call(`${url}?say=x&times=1500`);
  mend();
  const read = async () =>
    (await server.admin.raw(LogsDocument, { ...fn, tail: 5000 })).data?.function.logs.filter(
      ({ notice }) => !notice,
    );
  await expect.poll(read).toHaveLength(1500);
});
