/** Starts the built Node.js host, for the tests in src/runtimes/nodejs. */
import { symlinkSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import { WebSocket } from 'ws';
import { type Code, startHostProcess, writeCode } from './host-process.ts';

/** Set to try the host on another version of Node.js. */
const NODE = process.env.TENANTRY_TEST_NODE ?? process.execPath;
export const PLAIN_TEXT = 'text/plain; charset=utf-8';

export interface Setup {
  entrypoint?: string;
  style?: string;
  env?: Record<string, string>;
  /** A package.json in a directory above the code. */
  outerPackage?: object;
  /** Lets the code import this project's dependencies. */
  hasPackages?: boolean;
}

export const cjs = (handler: string) => `module.exports = ${handler};`;

/** What the router adds to a call of `https://example.com/acme/shop/…`. */
export const routed = {
  host: 'example.com',
  'x-forwarded-host': 'example.com',
  'x-forwarded-prefix': '/acme/shop',
  'x-forwarded-proto': 'https',
  'x-forwarded-for': '192.0.2.7',
  'x-real-ip': '192.0.2.7',
};

export async function startHost({ env, style, outerPackage, hasPackages }: Setup = {}) {
  const host = await startHostProcess([NODE, resolve('dist/runtimes/nodejs/host.mjs')], env);
  if (outerPackage) writeFileSync(join(host.folder, 'package.json'), JSON.stringify(outerPackage));
  if (hasPackages) symlinkSync(resolve('node_modules'), join(host.folder, 'node_modules'));
  return {
    ...host,
    specialize(code: Code, functionName = '') {
      const target = { filepath: writeCode(join(host.folder, 'code'), code), functionName, style };
      return host.call({ method: 'POST', path: '/v2/specialize', body: JSON.stringify(target) });
    },
    openWebSocket: (headers: Record<string, string> = {}, path = '/') =>
      new WebSocket(`ws://host${path}`, { headers, createConnection: () => connect(host.socketPath) }),
  };
}

export async function startFunction(code: Code, setup: Setup = {}) {
  const host = await startHost(setup);
  expect(await host.specialize(code, setup.entrypoint)).toMatchObject({ status: 202, body: '' });
  return host;
}
