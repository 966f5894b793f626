// A small npm registry, which may ask for a token.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { basename, dirname } from 'node:path';
import { onKubernetes } from './backend.ts';
import { writeSource } from './build-script.ts';

export interface Published {
  readonly manifest: { name: string; version: string; [field: string]: unknown };
  readonly tarball: Buffer;
}

/** Unless it is given an index.js, the package exports its version. */
export function published(manifest: Published['manifest'], files: Record<string, string> = {}): Published {
  const index = `module.exports = '${manifest.version}';`;
  return packed(
    manifest,
    writeSource({ 'package.json': JSON.stringify(manifest), 'index.js': index, ...files }),
  );
}

export function packed(manifest: Published['manifest'], folder: string): Published {
  const args = ['-c', '-I', 'gzip -1', '-C', dirname(folder), basename(folder)];
  return { manifest, tarball: execFileSync('tar', args, { maxBuffer: 2 ** 28 }) };
}

/** It lies below a path, as a mirror often does. Builds can reach it on either backend. */
export async function startRegistry(packages: readonly Published[], token?: string) {
  const host = onKubernetes ? process.env.NODE_IP : '127.0.0.1';
  const fileOf = ({ name, version }: Published['manifest']) => `${name}/-/${basename(name)}-${version}.tgz`;
  /** Each as its status and path. */
  const requests: string[] = [];

  function contentAt(path: string): Buffer | string | undefined {
    const named = packages.filter(({ manifest }) => manifest.name === path);
    if (named.length === 0) return packages.find(({ manifest }) => fileOf(manifest) === path)?.tarball;
    const versions = named.map(({ manifest, tarball }) => {
      const shasum = createHash('sha1').update(tarball).digest('hex');
      const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;
      return [
        manifest.version,
        { ...manifest, dist: { tarball: url + fileOf(manifest), shasum, integrity } },
      ];
    });
    const time = Object.fromEntries(versions.map(([version]) => [version, '2020-01-01T00:00:00.000Z']));
    const latest = versions.at(-1)[0];
    return JSON.stringify({
      name: path,
      'dist-tags': { latest },
      versions: Object.fromEntries(versions),
      time,
    });
  }

  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url);
    const content = path.startsWith('/npm/') ? contentAt(path.slice('/npm/'.length)) : undefined;
    const status = token && request.headers.authorization !== `Bearer ${token}` ? 401 : content ? 200 : 404;
    requests.push(`${status} ${path}`);
    const type = Buffer.isBuffer(content) ? 'application/octet-stream' : 'application/json';
    response.writeHead(status, { 'content-type': type }).end(status === 200 ? content : '{}');
  });
  await once(server.listen(0, host), 'listening');
  const url = `http://${host}:${server.address().port}/npm/`;
  return {
    url,
    requests,
    login: `${url.slice('http:'.length)}:_authToken`,
    close: () => void server.close(),
  };
}
