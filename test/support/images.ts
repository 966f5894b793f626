// The images that every test on the cluster may use.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadImages } from './cluster/control.ts';
import { Rootfs } from './rootfs.ts';

export const images = {
  gateway: 'test.local/tenantry:1',
  /** Stands where the official Node.js image would. */
  nodejs: 'test.local/node:1',
  /** An environment image of a tenant's own: it speaks Fission's runtime and builder protocols, as root. */
  runtime: 'test.local/own-runtime:1',
  /** The same builder, with a user of its own. */
  builder: 'test.local/own-builder:1',
  /** Has a fetcher at `/fetcher`, as Fission's image does. */
  fetcher: 'test.local/fetcher:1',
};

export default async function loadSharedImages(): Promise<void> {
  const files = new Rootfs().addProgram(process.execPath, 'usr/local/bin/node');
  // Without node_modules, which shows that the fetcher loads nothing of the server.
  files.add('dist', 'app/dist').add('package.json', 'app/package.json');
  files.add('test/fixtures/builder.cjs', 'builder');
  const launcher =
    "#!/usr/local/bin/node\nprocess.argv.splice(2, 0, 'fetcher');\nimport('/app/dist/main.js');\n";
  writeFileSync(join(files.path, 'fetcher'), launcher, { mode: 0o755 });
  await loadImages(
    files.path,
    { name: images.nodejs, entrypoint: [], cmd: ['node'] },
    { name: images.gateway, entrypoint: ['node', '/app/dist/main.js'], user: '1000' },
    { name: images.builder, entrypoint: [], cmd: ['/builder'], user: '1234' },
    { name: images.fetcher, entrypoint: [], cmd: ['/fetcher'], user: '1000' },
    { name: images.runtime, entrypoint: ['node', '/app/dist/runtimes/nodejs/host.mjs'] },
  );
  files.remove();
}
