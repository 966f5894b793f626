// Images for the test cluster, assembled from this machine's own Node.js, since there is no registry.
import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { loadImage } from './cluster/control.ts';

export const images = {
  gateway: 'test.local/tenantry:1',
  /** Stands where the official Node.js image would. */
  nodejs: 'test.local/node:1',
  /** An environment image of a tenant's own: it speaks Fission's runtime protocol, as root. */
  runtime: 'test.local/own-runtime:1',
  /** Has a fetcher at `/fetcher`, as Fission's image does. */
  fetcher: 'test.local/fetcher:1',
};

function copyInto(rootfs: string, source: string, destination = source): void {
  mkdirSync(join(rootfs, dirname(destination)), { recursive: true });
  cpSync(realpathSync(source), join(rootfs, destination), { recursive: true, dereference: true });
}

/** A program with the shared libraries that it needs. */
function addProgram(rootfs: string, program: string, destination: string): void {
  copyInto(rootfs, program, destination);
  const libraries = execFileSync('ldd', [program], { encoding: 'utf8' }).match(/\/\S+/g) ?? [];
  for (const library of libraries) copyInto(rootfs, library);
}

function addPackage(rootfs: string, name: string): void {
  copyInto(rootfs, `node_modules/${name}`, `app/node_modules/${name}`);
  const { dependencies = {} } = JSON.parse(readFileSync(`node_modules/${name}/package.json`, 'utf8'));
  for (const dependency of Object.keys(dependencies)) addPackage(rootfs, dependency);
}

export default async function loadImages(): Promise<void> {
  const rootfs = mkdtempSync(join(tmpdir(), 'rootfs-'));
  chmodSync(rootfs, 0o755);
  mkdirSync(join(rootfs, 'tmp'));
  chmodSync(join(rootfs, 'tmp'), 0o1777);
  addProgram(rootfs, process.execPath, 'usr/local/bin/node');
  await loadImage({ name: images.nodejs, rootfs, entrypoint: [], cmd: ['node'] });

  // Of the dependencies only the fetcher's, which shows that it loads nothing of the server.
  copyInto(rootfs, 'dist', 'app/dist');
  copyInto(rootfs, 'package.json', 'app/package.json');
  addPackage(rootfs, 'yauzl');
  const launcher =
    "#!/usr/local/bin/node\nprocess.argv.splice(2, 0, 'fetcher');\nimport('/app/dist/main.js');\n";
  writeFileSync(join(rootfs, 'fetcher'), launcher, { mode: 0o755 });
  await loadImage({ name: images.gateway, rootfs, entrypoint: ['node', '/app/dist/main.js'], user: '1000' });
  await loadImage({ name: images.fetcher, rootfs, entrypoint: [], cmd: ['/fetcher'], user: '1000' });
  await loadImage({
    name: images.runtime,
    rootfs,
    entrypoint: ['node', '/app/dist/runtimes/nodejs/host.mjs'],
  });
  rmSync(rootfs, { recursive: true });
}
