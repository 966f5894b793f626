// Fission's objects as its CLI or a user's YAML would have them, with no mark of Tenantry's.

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { applyMergePatch } from '../../src/lib/merge-patch.ts';
import { asking } from './asking.ts';
import { onKubernetes, uniqueName } from './backend.ts';
import { images } from './images.ts';
import type { TestServer } from './server.ts';

const patience = { timeout: 30_000, interval: 5 };
const patched = (base, patch) => applyMergePatch(base, patch ?? {});

export function environment(namespace: string, name = 'node', spec?: object) {
  const image = onKubernetes ? images.runtime : 'fission/node-env';
  const runtime = {
    image,
    container: { name, resources: {} },
    podspec: { containers: [{ name, image, resources: {} }] },
  };
  const defaults = {
    version: 3,
    runtime,
    builder: {},
    poolsize: 1,
    resources: {},
    terminationGracePeriod: 360,
  };
  return {
    apiVersion: 'fission.io/v1',
    kind: 'Environment',
    metadata: { namespace, name },
    spec: patched(defaults, spec),
  };
}

export function pkg(namespace: string, name: string, code: string | Buffer, environmentName = 'node') {
  const deployment = { type: 'literal', literal: Buffer.from(code).toString('base64'), checksum: {} };
  const spec = { environment: { namespace, name: environmentName }, source: { checksum: {} }, deployment };
  return {
    apiVersion: 'fission.io/v1',
    kind: 'Package',
    metadata: { namespace, name },
    spec,
    status: { buildstatus: 'succeeded' },
  };
}

export function fn(namespace: string, name: string, spec?: object) {
  const defaults = {
    environment: { namespace, name: 'node' },
    package: { packageref: { namespace, name } },
    secrets: null,
    resources: {},
    InvokeStrategy: { StrategyType: 'execution', ExecutionStrategy: { ExecutorType: 'poolmgr' } },
  };
  return {
    apiVersion: 'fission.io/v1',
    kind: 'Function',
    metadata: { namespace, name },
    spec: patched(defaults, spec),
  };
}

export function trigger(namespace: string, name: string, spec?: object) {
  const functionref = { type: 'name', name, functionweights: null };
  const defaults = {
    functionref,
    relativeurl: `/${namespace}/${name}`,
    methods: ['GET', 'POST'],
    prefix: '',
  };
  return {
    apiVersion: 'fission.io/v1',
    kind: 'HTTPTrigger',
    metadata: { namespace, name },
    spec: patched(defaults, spec),
  };
}

export function weightedTrigger(namespace: string, name: string, functionweights: object) {
  return trigger(namespace, name, { functionref: { type: 'function-weights', name: '', functionweights } });
}

export function timeTrigger(namespace: string, name: string, spec?: object) {
  return {
    apiVersion: 'fission.io/v1',
    kind: 'TimeTrigger',
    metadata: { namespace, name },
    spec: patched({ cron: '@yearly', functionref: { type: 'name', name } }, spec),
  };
}

export function canaryConfig(namespace: string, name: string, spec?: object) {
  const defaults = {
    trigger: 'split',
    oldfunction: 'old',
    newfunction: 'new',
    weightincrement: 40,
    duration: '10s',
    failurethreshold: 10,
    failureType: 'status-code',
  };
  return {
    apiVersion: 'fission.io/v1',
    kind: 'CanaryConfig',
    metadata: { namespace, name },
    spec: patched(defaults, spec),
    status: { status: 'pending' },
  };
}

export function strategy(ExecutorType: string, more?: object) {
  return { InvokeStrategy: { ExecutionStrategy: { ExecutorType, MinScale: 0, MaxScale: 1, ...more } } };
}

/** Code whose answer is the id of its instance. With `?gate=URL` it first waits for that URL to answer. */
export function identifying(version = ''): string {
  return `const id = ${JSON.stringify(version)} + require('node:crypto').randomUUID();
    module.exports = async ({ request }) => {
      if (request.query.gate) await ${asking('request.query.gate')};
      if (request.query.exit) process.exit(1);
      return { status: 200, body: id };
    };`;
}

/** Answers as Fission's storage service does, from and into `archives`. */
export async function startStorage(
  archives: Record<string, string | Buffer>,
  onUpload = async () => {},
): Promise<string> {
  const storage = createServer(async (request, response) => {
    if (request.method === 'POST') {
      const form = await new Response(await buffer(request), { headers: request.headers }).formData();
      const content = Buffer.from(await form.get('uploadfile').arrayBuffer());
      if (Number(request.headers['x-file-size']) !== content.length) return response.writeHead(400).end();
      const id = `/fission/fission-functions/${randomUUID()}`;
      archives[id] = content;
      await onUpload();
      return response.end(JSON.stringify({ id }));
    }
    const content = archives[new URL(request.url, 'http://host').searchParams.get('id')];
    response.writeHead(content ? 200 : 404).end(content);
  });
  await once(storage.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => storage.close().closeAllConnections());
  return `http://127.0.0.1:${storage.address().port}`;
}

/** A tenant whose objects are written straight to the cluster. */
export class RawTenant {
  constructor(
    readonly server: TestServer,
    readonly name = uniqueName('raw'),
  ) {}

  async start(environmentSpec?: object | false, labels = {}): Promise<this> {
    const metadata = { name: this.name, labels: { 'fission.io/managed': 'true', ...labels } };
    await this.server.cluster.create(kinds.namespace, { metadata });
    const isActive = async () => (await this.server.admin.tenant(this.name))?.phase === 'ACTIVE';
    await vi.waitUntil(isActive, { ...patience, interval: onKubernetes ? 40 : 10 });
    if (environmentSpec !== false) await this.create(environment(this.name, 'node', environmentSpec));
    return this;
  }

  /** Resolves once the server has seen the objects. */
  async create(...objects): Promise<void> {
    for (const object of objects) {
      const kind = Object.values(kinds).find((each) => each.kind === object.kind);
      await this.#seen(kind, await this.server.cluster.create(kind, object));
    }
  }

  async patch(kind, name: string, patch: object): Promise<void> {
    await this.#seen(kind, await this.server.cluster.patch(kind, { namespace: this.name, name }, patch));
  }

  get(kind, name: string) {
    return this.server.cluster.get(kind, { namespace: this.name, name });
  }

  async delete(kind, name: string): Promise<void> {
    await this.server.cluster.delete(kind, (await this.get(kind, name)).metadata);
  }

  /** A package, function and trigger of one name. Resolves to the URL. */
  async deploy(name: string, code: string | Buffer, spec?: object, triggerSpec?: object): Promise<string> {
    await this.create(
      pkg(this.name, name, code),
      fn(this.name, name, spec),
      trigger(this.name, name, triggerSpec),
    );
    return `${this.server.routerUrl}/${this.name}/${name}`;
  }

  async instances(name: string) {
    return (await this.server.admin.fn(this.name, name)).instances;
  }

  async lastError(kind, name: string): Promise<string | undefined> {
    return (await this.get(kind, name)).metadata.annotations?.['tenantry.io/last-error'];
  }

  async pods(labels = {}) {
    const { items } = await this.server.cluster.list(kinds.pod, { namespace: this.name, labels });
    return items;
  }

  async #seen(kind, { metadata }): Promise<void> {
    const cache = Object.values(this.server.app.controlPlane.caches).find((each) => each.kind === kind);
    const version = () => Number(cache.get(this.name, metadata.name)?.metadata.resourceVersion);
    if (cache) await vi.waitUntil(() => version() >= Number(metadata.resourceVersion), patience);
  }
}
