import { existsSync, readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { Agent, get } from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../lib/errors.ts';
import { FetchError } from './fetch-error.ts';
import { accountDirectory } from './protocol.ts';

const attempts = 5;

export type ReadObject = <T>(plural: 'packages' | 'secrets' | 'configmaps', name: string) => Promise<T>;

/** Reads objects of the pod's own namespace, as its service account. The official client would triple our memory. */
export function podApi(namespace: string): ReadObject {
  if (!existsSync(accountDirectory))
    return () => Promise.reject(new FetchError(500, 'This fetcher has no service account token.'));
  const agent = new Agent({ keepAlive: true, ca: readFileSync(`${accountDirectory}/ca.crt`) });
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;

  async function request(path: string): Promise<{ status: number; body: string }> {
    // Read each time, since the kubelet rotates it.
    const headers = { authorization: `Bearer ${readFileSync(`${accountDirectory}/token`, 'utf8').trim()}` };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      get({ host, port, path, agent, headers, signal: AbortSignal.timeout(10_000) }, resolve).on(
        'error',
        reject,
      );
    });
    return { status: response.statusCode ?? 0, body: await text(response) };
  }

  // Opens the connection while the pod is still warm, so that a cold start need not.
  request('/version').catch(() => {});

  return async <T>(plural: string, name: string): Promise<T> => {
    const root = plural === 'packages' ? '/apis/fission.io/v1' : '/api/v1';
    const path = `${root}/namespaces/${namespace}/${plural}/${encodeURIComponent(name)}`;
    for (let attempt = 1; ; attempt++) {
      const { status, body } = await request(path).catch((error: unknown) => ({
        status: 0,
        body: messageOf(error),
      }));
      if (status === 200) return JSON.parse(body) as T;
      if (status === 404) throw new FetchError(404, `The ${plural.slice(0, -1)} ${name} does not exist.`);
      if (attempt === attempts)
        throw new FetchError(500, `Cannot read ${plural}/${name}: ${body.slice(0, 500)}`);
      await sleep(100 * (attempt - 1) ** 2);
    }
  };
}
