import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { startServer } from '../../../test/support/server.ts';
import { Api } from '../api/api.ts';
import { OnboardTenantDocument } from '../api/generated/operations.ts';
import { withProgress } from './tenant-progress.ts';

/** Passes connections on to `url`, and can hold back what comes from there. */
async function startDelayingRelay(url: string) {
  const { hostname, port } = new URL(url);
  const clients: Socket[] = [];
  const relay = createServer((client) => {
    clients.push(client);
    const upstream = connect(Number(port), hostname).on('error', () => client.destroy());
    client
      .on('error', () => upstream.destroy())
      .pipe(upstream)
      .pipe(client);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void relay.close());
  return {
    url: `http://127.0.0.1:${relay.address().port}`,
    hold() {
      for (const client of clients) client.cork();
    },
    release() {
      for (const client of clients) client.uncork();
    },
  };
}

test("every step is shown, even if the mutation's answer overtakes them all", async () => {
  const { admin } = await startServer();
  const relay = await startDelayingRelay(admin.url);
  const apiAt = (url: string) => new Api(() => ({ url, token: admin.token }));
  const lines: string[] = [];
  const client = {
    api: apiAt(relay.url),
    out: {
      stdout: {
        line: (line) =>
          lines.push(
            [line]
              .flat(Infinity)
              .map((part) => part.text ?? part)
              .join(''),
          ),
      },
    },
  };

  await withProgress(client, {
    name: 'acme',
    async start() {
      relay.hold();
      const { namespace } = await apiAt(admin.url).change(OnboardTenantDocument, {
        name: 'acme',
        wait: true,
      });
      setImmediate(relay.release);
      return namespace;
    },
    endsIn: ['ACTIVE'],
    timeoutSeconds: 60,
  });
  expect(lines.join('\n')).toMatch(/^acme: DISCOVERED.*\nacme: router ACTIVE.*\nacme: ACTIVE/s);
});
