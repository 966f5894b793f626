// The test cluster enforces no limit, so nothing in it is ever killed for lack of memory.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { clusterFile, kubectl } from './cluster/control.ts';

/** Code that ends as a process does on SIGKILL. The first process of a container cannot send itself that. */
export const dying = 'process.exit(137)';

/**
 * For the rest of the test, a container of this namespace that is killed has `OOMKilled` in its status. A webhook
 * rewrites what the kubelet reports, so the news comes as late as it really would.
 */
export async function takeKillsForLackOfMemory(namespace: string): Promise<void> {
  const [cert, key] = await Promise.all(
    ['crt', 'key'].map((end) => readFile(clusterFile(`api-server.${end}`))),
  );
  const server = createServer({ cert, key }, async (incoming, response) => {
    const { apiVersion, kind, request } = await json(incoming);
    const value = JSON.parse(JSON.stringify(request.object.status), (field, part) =>
      field === 'terminated' && part.exitCode === 137 ? { ...part, reason: 'OOMKilled' } : part,
    );
    const patch = Buffer.from(JSON.stringify([{ op: 'replace', path: '/status', value }])).toString('base64');
    const verdict = { uid: request.uid, allowed: true, patchType: 'JSONPatch', patch };
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ apiVersion, kind, response: verdict }));
  });
  await once(server.listen(0, process.env.NODE_IP), 'listening');
  const webhook = {
    name: 'memory.test.local',
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    clientConfig: {
      url: `https://${process.env.NODE_IP}:${server.address().port}`,
      caBundle: cert.toString('base64'),
    },
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
    rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['UPDATE'], resources: ['pods/status'] }],
  };
  const configuration = JSON.stringify({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'MutatingWebhookConfiguration',
    metadata: { name: namespace },
    webhooks: [webhook],
  });
  await kubectl(['create', '-f', '-'], configuration);
  onTestFinished(async () => {
    await kubectl(['delete', '-f', '-'], configuration);
    server.close().closeAllConnections();
  });
}

export async function killContainer(pod, name: string): Promise<void> {
  const { containerID } = pod.status.containerStatuses.find((status) => status.name === name);
  const runtime = ['--address', clusterFile('containerd.sock'), '--namespace', 'k8s.io'];
  await promisify(execFile)('ctr', [...runtime, 'task', 'kill', '-s', 'KILL', containerID.split('://')[1]]);
}
