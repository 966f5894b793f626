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

/** Fission's fetcher gives one status for every failure, so the two fetchers' words have to tell them apart. */
const podFaults = [
  /^Cannot read (packages|secrets|configmaps)\//,
  /^The archive cannot be downloaded: (?!status 4)/,
  /^The runtime does not listen/,
  /^(ENOSPC|EIO|EROFS):/,
  /^error (getting package information|fetching secrets\/configs): .*Unauthorized/,
];

/** Whether a refusal to load is down to the pod, such as its token, network or disk, and not to the function. */
export function blamesPod({ status, body }: Answer): boolean {
  return status === 401 || status === 409 || podFaults.some((pattern) => pattern.test(body));
}

export function saysRuntimeEnded({ body }: Answer): boolean {
  return /^The runtime ended|^error specializing function pod: .*(EOF|connection reset)/.test(body);
}
