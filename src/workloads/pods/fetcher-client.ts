import type { KeyObject } from 'node:crypto';
import type { Pod } from '../../cluster/workload-objects.ts';
import { fetcherPort, signatureHeader, signRequest } from '../../fetcher/protocol.ts';
import { type Answer, postJson } from '../../fetcher/runtime-protocol.ts';

/** One signed request to a pod's fetcher. */
export function askFetcher(
  { metadata, status }: Pod,
  key: KeyObject,
  path: '/specialize' | '/fetch' | '/upload',
  request: object,
  signal: AbortSignal,
): Promise<Answer> {
  const body = JSON.stringify(request);
  const signed = { namespace: metadata.namespace, pod: metadata.name, path, body };
  const headers = { [signatureHeader]: signRequest(key, signed) };
  return postJson({ host: status?.podIP ?? '', port: fetcherPort }, path, body, { headers, signal });
}
