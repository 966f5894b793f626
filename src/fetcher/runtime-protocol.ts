// Fission's protocol between whoever places the code and the runtime that loads it.
import { request } from 'node:http';
import type { ObjectMeta, StringMap } from '../cluster/objects.ts';

export type Address = { readonly socketPath: string } | { readonly host: string; readonly port: number };

export interface LoadRequest {
  readonly filepath: string;
  readonly functionName: string;
  readonly url: string;
  readonly FunctionMetadata: Pick<ObjectMeta, 'name' | 'namespace' | 'uid' | 'resourceVersion'>;
  readonly envVersion: number;
  /** Ours only: how to call the code. Without it, as Fission does. */
  readonly style?: 'app' | 'fetch' | 'lambda' | undefined;
  /** Ours only: environment variables to set before the code is loaded. */
  readonly variables?: StringMap | undefined;
}

export interface Answer {
  readonly status: number;
  readonly body: string;
}

/** One POST on a connection of its own. Any status is an answer; only a broken exchange rejects. */
export function postJson(
  address: Address,
  path: string,
  body: string,
  options: { signal?: AbortSignal; headers?: Record<string, string>; maxLength?: number } = {},
): Promise<Answer> {
  const { maxLength = 8192 } = options;
  const headers = {
    'content-type': 'application/json',
    'content-length': Buffer.byteLength(body),
    ...options.headers,
  };
  return new Promise((resolve, reject) => {
    request(
      { ...address, method: 'POST', path, headers, agent: false, signal: options.signal },
      (response) => {
        let received = '';
        response.setEncoding('utf8').on('error', reject);
        // The peer runs a tenant's code, so what we keep of its answer is bounded.
        response.on('data', (chunk: string) => {
          if (received.length < maxLength) received += chunk;
        });
        response.on('end', () =>
          resolve({ status: response.statusCode ?? 0, body: received.slice(0, maxLength).trim() }),
        );
      },
    )
      .on('error', reject)
      .end(body);
  });
}
