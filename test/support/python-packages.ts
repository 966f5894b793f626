// Python's web frameworks and clients, the server that a build brings, and uv, fetched once for each version of Python.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';

/** The one that the cluster's Python image is made of. */
export const imagePython = '/usr/bin/python3';

const installed = [
  'fastapi<1',
  'starlette<2',
  'python-multipart<1',
  'flask<4',
  'django<7',
  'uvicorn<1',
  'a2wsgi<2',
  'wsproto<2',
  'requests<3',
  'httpx<1',
  'aiohttp<4',
];
/** For builds and tests to choose from. */
const onlyFetched = [
  'uv<1',
  'setuptools',
  'wheel',
  'hatchling',
  'editables',
  'httptools',
  'uvloop',
  'websockets',
];

/** Test files may run it side by side, so the result gets its name only once it is whole. */
const fetchScript = `set -eu
python=$0 cache=$1 installed=$2
shift 2
[ ! -d "$cache" ] || exit 0
mkdir -p "$cache.$$"
trap 'rm -rf "$cache.$$"' EXIT
"$python" -m pip download --quiet --only-binary :all: --dest "$cache.$$/wheels" $installed "$@"
"$python" -m pip install --quiet --no-index --find-links "$cache.$$/wheels" --target "$cache.$$/packages" $installed
"$python" -c 'import os, sys; os.rename(*sys.argv[1:])' "$cache.$$" "$cache" || [ -d "$cache" ]`;

const abis: Record<string, string> = {};

function cacheOf(python: string): string {
  const tag = 'import sysconfig; print(sysconfig.get_config_var("SOABI"))';
  abis[python] ??= spawnSync(python, ['-c', tag], { encoding: 'utf8' }).stdout?.trim();
  const list = createHash('sha256').update([installed, onlyFetched].join()).digest('hex').slice(0, 8);
  return resolve('node_modules/.cache/python-packages', `${abis[python]}-${list}`);
}

const fetchArguments = (python: string) => [
  '-c',
  fetchScript,
  python,
  cacheOf(python),
  installed.join(' '),
  ...onlyFetched,
];

function fetched(python: string, part: 'packages' | 'wheels'): string {
  execFileSync('sh', fetchArguments(python));
  return join(cacheOf(python), part);
}

/** For `suiteNeeding`. Checking it is what fills the cache. */
export const pythonPackageNeeds = (python = 'python3') => ({
  'Python with pip and a package registry': ['sh', ...fetchArguments(python)],
});

/** A folder as `pip install --target` leaves it, to put on PYTHONPATH or to copy into a project. */
export const pythonPackages = (python = 'python3'): string => fetched(python, 'packages');

/** A folder of wheels, from which a build can install the same packages with no registry. */
export const pythonWheels = (python = 'python3'): string => fetched(python, 'wheels');

export interface IndexOptions {
  /** Wheels by their file names. */
  wheels?: Record<string, Buffer>;
  /** A folder with more of them. */
  folder?: string;
  /** `user:password`, which it then demands. */
  login?: string;
  host?: string;
}

/** Serves a package index, until it is closed. */
export async function servePythonIndex({ wheels = {}, folder, login, host = '127.0.0.1' }: IndexOptions) {
  const names = [...Object.keys(wheels), ...(folder ? readdirSync(folder) : [])];
  const contentOf = (name: string) => wheels[name] ?? readFileSync(join(folder, name));
  const linkTo = (name: string) =>
    `<a href="/files/${name}#sha256=${createHash('sha256').update(contentOf(name)).digest('hex')}">${name}</a>`;
  const server = createServer((request, response) => {
    const [, kind, name] = new URL(request.url, 'http://index').pathname.split('/');
    const files = names.filter((file) => file.split('-')[0].toLowerCase().replace(/[_.]/g, '-') === name);
    if (login && request.headers.authorization !== `Basic ${btoa(login)}`) response.writeHead(401).end();
    else if (kind === 'files' && names.includes(name)) response.end(contentOf(name));
    else if (files.length === 0) response.writeHead(404).end();
    else response.setHeader('content-type', 'text/html').end(`<!DOCTYPE html>${files.map(linkTo).join('')}`);
  });
  await once(server.listen(0, host), 'listening');
  const origin = `http://${host}:${server.address().port}`;
  const close = () => void server.close().closeAllConnections();
  return { origin, url: `${origin}/simple`, close };
}
